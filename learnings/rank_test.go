package learnings

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/thesaurus"
)

// TestRelevance uses a store of two, where no statistics help.
func TestRelevance(t *testing.T) {
	s := newStore(t)
	plant(t, s, "push", Case{Command: "git push -f", Error: "remote: rejected\nerror: failed to push some refs", Fix: "git push --force-with-lease"}, L1)
	plant(t, s, "files", Case{Command: "node crawl.js", Error: "Error: EMFILE: too many open files", Fix: "ulimit -n 8192"}, L1)
	noise := strings.Repeat("Enumerating objects, counting deltas, writing packs with threads\n", 40)
	for text, want := range map[string]string{
		"git push rejected": "push", "GIT PUSH": "push", "rejected": "push", "force-with-lease": "push",
		"git push -f origin main": "push", "the remote refused my push": "push", "why does the importer die with EMFILE?": "files",
		noise + "remote: rejected\nerror: failed to push some refs": "push",
		"git status": "", "git log -f": "", "which node": "", "ls -f": "", "the": "", "git rebase failed with an error": "",
		`git commit -m "fix the rejected push of refs"`: "", "rg 'too many open files' logs": "", `why do I get "too many open files"`: "files",
		"node app.js\nError: listen EADDRINUSE: address already in use": "",
	} {
		equal(t, fmt.Sprintf("%.60s", text), suggested(t, s, Query{Text: text}), want)
	}
}

func TestAProgramsNameAloneIsNotItsFailure(t *testing.T) {
	s := newStore(t)
	plant(t, s, "redis", Case{Command: "redis-cli set a", Error: "MISCONF Redis cannot save snapshots"}, L1)
	equal(t, "another command", suggested(t, s, Query{Text: "redis-cli ping"}), "")
	equal(t, "with the error's word", suggested(t, s, Query{Text: "redis-cli misconf today"}), "redis")
}

func TestTrustAndAgentsShapeTheRanking(t *testing.T) {
	s := newStore(t)
	plant(t, s, "closer", Case{Command: "git push", Error: "rejected"}, L1)
	plant(t, s, "approved", Case{Command: "git push origin main --tags", Error: "rejected by the hook of the remote"}, L3)
	plant(t, s, "unrelated", Case{Command: "git gc", Error: "out of memory"}, L3)
	path := plant(t, s, "extracted", Case{Command: "git push", Error: "rejected"}, L0)
	equal(t, "order", suggested(t, s, Query{Text: "git push rejected"}), "approved closer extracted")
	equal(t, "limit", suggested(t, s, Query{Text: "git push rejected", Limit: 1}), "approved")
	write(t, path, strings.Replace(read(t, path), "applicable_agents: []", "applicable_agents: [reviewer]", 1))
	for agent, want := range map[string]int{"reviewer": 3, "builder": 2} {
		ranking, err := s.Suggest(agent, Query{Text: "git push rejected"})
		check(t, err)
		equal(t, "suggestions for "+agent, len(ranking.Matches), want)
	}
}

func TestTheGraphFindsOtherNames(t *testing.T) {
	s := newStore(t)
	plant(t, s, "own", Case{Title: "The llm backend times out"}, L1)
	plant(t, s, "synonym", Case{Title: "The AnthropicProvider times out"}, L1)
	plant(t, s, "other", Case{Title: "The renderer times out"}, L1)
	provider := thesaurus.Term{NTerm: "provider"}
	graph := thesaurus.New("test", []thesaurus.Entry{{Key: "llm backend", Term: provider}, {Key: "AnthropicProvider", Term: provider}})
	equal(t, "with no graph", suggested(t, s, Query{Text: "llm backend"}), "own")
	equal(t, "with the graph", suggested(t, s, Query{Text: "llm backend", Vocabulary: graph}), "own synonym")
}

func TestDecomposedAccentsMatch(t *testing.T) {
	s := newStore(t)
	plant(t, s, "x", Case{Title: "Le cafe\u0301 est ferme\u0301"}, L1)
	equal(t, "suggested", suggested(t, s, Query{Text: "CAFÉ fermé"}), "x")
}

// TestTheCacheNeverChangesAResult edits files in place, adds, removes and breaks them, and damages the cache.
func TestTheCacheNeverChangesAResult(t *testing.T) {
	s, random := newStore(t), rand.New(rand.NewPCG(1, 2))
	pool := strings.Fields("alpha bravo delta gamma kappa omega sigma theta")
	word := func() string { return pool[random.IntN(len(pool))] }
	edit := func() {
		id := fmt.Sprint("l", random.IntN(40))
		switch path := plant(t, s, id, Case{Command: word() + " " + word(), Error: word(), Fix: "retry"}, Trust(random.IntN(4))); random.IntN(8) {
		case 0:
			check(t, os.Remove(path))
		case 1:
			write(t, path, "broken")
		}
	}
	cache := t.TempDir()
	for round := range 25 {
		for range []int{30, 1, 3, 10, 0}[round%5] {
			edit()
		}
		if round%2 == 0 {
			settleClock()
		}
		if paths, _ := filepath.Glob(cache + "/*/learnings.*"); round%3 == 0 {
			for _, path := range paths {
				data := []byte(read(t, path))
				for range 1 + random.IntN(len(data)/500+1) {
					data[random.IntN(len(data))]++
				}
				write(t, path, string(data))
			}
		}
		text := word() + " " + word()
		answer := func(cache string) (all string) {
			t.Setenv("TKG_CACHE_DIR", cache)
			ranking, err := s.Similar(Query{Text: text, Limit: 30})
			check(t, err)
			for _, match := range ranking.Matches {
				all += fmt.Sprintln(match.ID, match.Score)
			}
			for _, known := range warnings(t, s, text) {
				all += known.Learning.ID
			}
			return all + fmt.Sprint(ranking.Searched, len(ranking.Faults))
		}
		equal(t, fmt.Sprint("round ", round), answer(cache), answer(os.DevNull))
	}
}

func TestBeforeSeesNewFilesAndRereadsWhatItShows(t *testing.T) {
	s := newStore(t)
	path := plant(t, s, "a", Case{Command: "make a", Fix: "make b"}, L1)
	settleClock()
	equal(t, "at first", warnings(t, s, "make a")[0].Fix, "make b")
	write(t, path, strings.Replace(read(t, path), "make b", "make c", 1))
	equal(t, "after an edit in place", warnings(t, s, "make a")[0].Fix, "make c")
	settleClock()
	warnings(t, s, "make a")
	write(t, path, strings.Replace(read(t, path), "make a", "make e", 1))
	equal(t, "the old command, edited in place", len(warnings(t, s, "make a")), 0)
	equal(t, "the new one", len(warnings(t, s, "make e")), 1)
	plant(t, s, "b", Case{Command: "make a", Fix: "make d"}, L2)
	equal(t, "after a new file", warnings(t, s, "make a")[0].Fix, "make d")
}

func TestBeforeFindsTheLastOfALargeStoreAtOnce(t *testing.T) {
	s := newStore(t)
	for i := range index.Large {
		write(t, filepath.Join(s.Dir(), "0", fmt.Sprint(i, ".md")), "")
	}
	for _, target := range []string{"make a", "make c"} {
		plant(t, s, target[5:], Case{Command: target, Fix: "make b"}, L1)
		settleClock()
		equal(t, target, len(warnings(t, s, target)), 1)
		equal(t, "another command", len(warnings(t, s, "make d")), 0)
		equal(t, target+" again", len(warnings(t, s, target)), 1)
	}
	plant(t, s, "c", Case{Command: "make d", Fix: "make b"}, L1)
	settleClock()
	newAgent(t, s, "one").fails("grep a f", "")
	equal(t, "edited in place, after a failure", len(warnings(t, s, "make d")), 1)

	plant(t, s, "c", Case{Command: "make d", Fix: "make e"}, L1)
	equal(t, "a new fix, at once", warnings(t, s, "make d")[0].Fix, "make e")
	for command, notice := range map[string]func(){
		"make f": s.Recheck,
		"make g": func() { _, _ = s.After(Run{}, "python edit.py .terraphim/learnings/a/c.md", "", 0) },
	} {
		plant(t, s, "c", Case{Command: command, Fix: "make b"}, L1)
		equal(t, "the old command, at once", len(warnings(t, s, "make d")), 0)
		notice()
		equal(t, command, len(warnings(t, s, command)), 1)
	}
}

func TestTheLatestAreTheFirstOfAll(t *testing.T) {
	s, _, published := publishedDeploy(t)
	for i := range 12 {
		id := record(t, s, fmt.Sprint("tool", i), fmt.Sprintf("bash: tool%d: command not found", i), "make").ID
		if i%5 == 0 {
			play(t, s, []string{id, published.ID}[i%2], "d")
		}
	}
	_, err := s.Forget(Entry{Learning: record(t, s, "frob", "no frob", "make").Learning})
	check(t, err)
	all, _ := s.Browse(Filter{})
	for n := 1; n <= len(all)+1; n++ {
		latest, total, _ := s.Latest(Filter{}, n)
		equal(t, "total", total, 13)
		isSame := func(a, b Entry) bool { return a.Learning.ID == b.Learning.ID }
		equal(t, fmt.Sprint("the latest ", n), slices.EqualFunc(latest, all[:min(n, len(all))], isSame), true)
	}
}
