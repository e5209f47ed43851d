package learnings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// play applies uses such as "a b -c", where - marks a failure, and returns the level after each.
func play(t *testing.T, s *Store, id, uses string) string {
	t.Helper()
	levels := ""
	for use := range strings.FieldsSeq(uses) {
		agent, failed := strings.CutPrefix(use, "-")
		applied, err := s.Apply(id, agent, !failed)
		check(t, err)
		levels += applied.Trust.String()[1:]
	}
	return levels
}

func TestUsesSetTheLevel(t *testing.T) {
	for _, c := range []struct {
		start        Trust
		uses, levels string
	}{
		{L1, "a b a", "112"},
		{L0, "a b a", "002"},
		{L1, "a a a a b", "11112"},
		{L1, "-a -b -c -d", "1111"},
		{L1, "a a a -b", "1111"},
		{L1, "a b -c -c -c a", "111112"},
		{L1, "a b a -a -b -a", "112221"},
		{L1, "a b a -a -a -a a a a b", "1122211112"},
		{L2, "-a b b b -a b b b -a", "222222222"},
		{L2, "-a -a -a", "221"},
		{L3, "-a -b -a -b -a", "33333"},
	} {
		s := newStore(t)
		plant(t, s, "x", Case{Title: "x"}, c.start)
		equal(t, c.start.String()+" "+c.uses, play(t, s, "x", c.uses), c.levels)
		l, err := s.Find("x")
		check(t, err)
		equal(t, c.uses+": withdrawn", l.Withdrawn(), strings.HasSuffix(c.levels, "21"))
	}
}

func TestRejectionIsForGood(t *testing.T) {
	s := newStore(t)
	id := record(t, s, "make build", "No rule to make target 'build'", "rm Makefile").ID
	_, err := s.Reject(id, "destructive")
	check(t, err)
	equal(t, "levels", play(t, s, id, "a b c"), "111")
	again := record(t, s, "make build", "No rule to make target 'build'", "rm Makefile")
	equal(t, "shared again", again.Merged && again.Rejected && again.RejectionReason == "destructive", true)
	equal(t, "suggested", suggested(t, s, Query{Text: "make build"}), "")
	equal(t, "known", len(warnings(t, s, "make build")), 0)
	_, err = s.Promote(id, L3)
	check(t, err)
	equal(t, "suggested once promoted", suggested(t, s, Query{Text: "make build"}), id)
}

func TestMergeKeepsDecisions(t *testing.T) {
	s := newStore(t)
	id := record(t, s, "make build", "no rule", "make clean").ID
	latest := func() *Learning {
		l, err := s.Find(id)
		check(t, err)
		return l
	}
	older := latest()
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"promoted by uses", func() error { play(t, s, id, "a b a"); return nil }},
		{"demoted by uses", func() error { play(t, s, id, "-a -a -a"); return nil }},
		{"promoted again", func() error { play(t, s, id, "a b a"); return nil }},
		{"corrected", func() error { _, err := s.Correct(id, "make all"); return err }},
		{"approved", func() error { _, err := s.Promote(id, L3); return err }},
		{"rejected", func() error { _, err := s.Reject(id, "no"); return err }},
		{"restored", func() error { _, err := s.Promote(id, L2); return err }},
	} {
		check(t, step.do())
		newer := latest()
		equal(t, step.name+": newer", newer.ModifiedAt().After(older.ModifiedAt()), true)
		equal(t, step.name, marshal(t, Merge(older, newer)), marshal(t, newer))
		equal(t, step.name+", the other way", marshal(t, Merge(newer, older)), marshal(t, newer))
		older = newer
	}
}

func TestSaveKeepsUsesMadeMeanwhile(t *testing.T) {
	s := newStore(t)
	pulled := record(t, s, "make build", "no rule", "make clean").Clone()
	play(t, s, pulled.ID, "a")
	pulled.Content = "A person's note."
	check(t, s.Save(pulled, &Learning{ID: "new", Agent: "../../etc", Trust: L2, Case: Case{Title: "new"}}))
	all, faults := s.List()
	equal(t, "faults", len(faults), 0)
	equal(t, "saved", all[0].Content+strings.Join(all[0].Quality().Agents, ""), "A person's note.a")
	equal(t, "folder", filepath.Dir(all[1].Path), filepath.Join(s.Dir(), "shared"))
}

func TestTwoCopiesAreOneLearning(t *testing.T) {
	s := newStore(t)
	agents := plant(t, s, "x", Case{Title: "the agent's"}, L1)
	write(t, filepath.Join(s.Dir(), "shared", "builder-x.md"), strings.NewReplacer("the agent's", "shared", "L1", "L2").Replace(read(t, agents)))
	all, _ := s.List()
	equal(t, "learnings", len(all), 1)
	equal(t, "merged", all[0].Title+", "+all[0].Variants[0].Title+", "+all[0].Trust.String(), "the agent's, shared, L2")
	play(t, s, "x", "a")
	_, err := os.Stat(agents)
	equal(t, "the agent's copy is gone", os.IsNotExist(err), true)
}

// TestBranchesMergeUnderPlainGit uses no attribute and no driver, as a merge on a server would not.
func TestBranchesMergeUnderPlainGit(t *testing.T) {
	for _, c := range []struct {
		left, right, join string
		level             Trust
	}{
		{"a c", "b -d a", "merge", L2},
		{"a c", "b -d a", "rebase", L2},
		{"-a -a -a", "b", "merge", L1},
		{"-a -a -a", "-b -c -b -b", "merge", L1},
	} {
		dir := newProject(t)
		s := open(t, dir, Options{})
		git(t, dir, "init", "-q", "-b", "main")
		id := record(t, s, "make build", "no rule", "make all").ID
		play(t, s, id, "a b")
		equal(t, "what git sees of L1", git(t, dir, "status", "--porcelain", "-uall"), "")
		play(t, s, id, "a")
		commit := func() {
			git(t, dir, "add", "-A")
			git(t, dir, "commit", "-qm", "Use")
		}
		commit()
		for _, branch := range [][2]string{{"left", c.left}, {"right", c.right}} {
			git(t, dir, "checkout", "-qb", branch[0], "main")
			play(t, s, id, branch[1])
			_, err := s.Promote(record(t, s, branch[0], "command not found: "+branch[0], "").ID, L2)
			check(t, err)
			commit()
		}
		git(t, dir, c.join, "left")

		clone := t.TempDir()
		git(t, clone, "clone", "-q", dir, ".")
		all, faults := open(t, clone, Options{}).List()
		equal(t, "faults", len(faults), 0)
		equal(t, "learnings", len(all), 3)
		equal(t, "uses", all[2].Quality().Applied, 3+len(strings.Fields(c.left+" "+c.right)))
		equal(t, "level", all[2].Trust, c.level)
		equal(t, "withdrawn", all[2].Withdrawn(), c.level == L1)
	}
}

func TestGitKeepsSightOfTerraphimsL2(t *testing.T) {
	dir := newProject(t)
	s := open(t, dir, Options{})
	git(t, dir, "init", "-q")
	plant(t, s, "proven", Case{Title: "a"}, L2)
	plant(t, s, "unproven", Case{Title: "b"}, L1)
	_, err := s.Capture(Failure{Command: "make", Output: "no rule"})
	check(t, err)
	equal(t, "status", git(t, dir, "status", "--porcelain", "-uall"), "?? .terraphim/learnings/builder/proven.md\n")
}

func TestMeetingATrackedFailureAgainLeavesItsFileAlone(t *testing.T) {
	s := newStore(t)
	l, err := s.Promote(record(t, s, "make build", "/a/Makefile: No rule to make target 'build'", "make all").ID, L2)
	check(t, err)
	before := read(t, l.Path)
	for _, fix := range []string{"make all", "make release"} {
		_, err = s.Capture(Failure{Command: "make build", Output: "/b/Makefile: No rule to make target 'build'", Run: "one"})
		check(t, err)
		learned, err := s.Succeeded("one", fix)
		check(t, err)
		equal(t, "merged", len(learned) == 1 && learned[0].Merged, true)
		equal(t, "unchanged by "+fix, read(t, l.Path) == before, fix == "make all")
	}
}

func TestATrackedFileSaysThatItsCountsStop(t *testing.T) {
	dir := newProject(t)
	git(t, dir, "init", "-q")
	s := open(t, dir, Options{})
	id := record(t, s, "make a", "no rule", "make b").ID
	for _, level := range []Trust{L2, L3} {
		l, err := s.Promote(id, level)
		check(t, err)
		equal(t, "notes in the file", strings.Count(read(t, l.Path), usesNote), 1)
		equal(t, "notes in the learning", strings.Count(marshal(t, l), usesNote), 0)
	}
}

func TestSaveJoinsVersionsAndCountsFailures(t *testing.T) {
	s := newStore(t)
	all := []*Learning{{ID: "../a"}, {ID: "../b"}}
	for i := range 4 * savers {
		all = append(all, &Learning{ID: fmt.Sprint("l", i/2), Trust: L2, Uses: []Use{{At: now(), Agent: fmt.Sprint("a", i)}}})
	}
	if err := s.Save(all...); err == nil || !strings.HasPrefix(err.Error(), "2 of 66 ") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
	saved, _ := s.List()
	equal(t, "learnings", len(saved), 2*savers)
	for _, l := range saved {
		equal(t, "uses of "+l.ID, l.Quality().Applied, 2)
	}
}
