package learnings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/trust"
)

// onDisk returns the name and content of every file under the folders.
func onDisk(t *testing.T, dirs ...string) string {
	var all strings.Builder
	for _, dir := range dirs {
		check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if all.WriteString(strings.TrimPrefix(path, dir) + "\n"); err == nil && entry.Type().IsRegular() {
				all.WriteString(read(t, path))
			}
			return err
		}))
	}
	return all.String()
}

func TestNoSecretReachesDisk(t *testing.T) {
	dir := newProject(t)
	s, home := open(t, dir, Options{}), os.Getenv("HOME")
	secret := "zq" + "Xv7Lw2Rk9TbN4mHc8Jd3Fs6Yp1Ga5Ue0Wi"
	t.Setenv("DEPLOY_TOKEN", "env"+secret[2:18])
	token := "gh" + "p_" + secret
	const commit, path = "9fceb02d0ae598e95dc970b74767f19372d61af8", "/srv/builds/terraphim/crates/orchestrator/src/control/parser.rs"
	for _, text := range []string{
		"psql postgres://kiwi:" + secret + "@db.example/a",
		`curl -H 'Authorization: Bearer ` + secret + `' -d '{"password":"` + secret + `"}'`,
		"deploy env" + secret[2:18],
		"gh\x1b[0mp_" + secret,
		"-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat(secret+"\n", 400) + "-----END RSA PRIVATE" + " KEY-----",
		strings.Repeat("x", maxKept/2-12) + " " + token + " " + strings.Repeat("y ", maxKept),
	} {
		c, err := s.Capture(Failure{Command: "run " + text, Output: commit + " " + path + " " + home + "/a\n" + text, Agent: token, Run: token})
		check(t, err)
		_, err = s.Succeeded(token, "sudo run "+text)
		check(t, err)
		_, _, err = s.CorrectCapture(c.ID, text)
		check(t, err)
		_, err = s.Share(token, []string{token}, c)
		check(t, err)
		shared, err := s.Record(Draft{Case: Case{text, text, text, text, text}, Keywords: []string{text}})
		check(t, err)
		play(t, s, shared.ID, token)
		_, err = s.Correct(shared.ID, "again "+text)
		check(t, err)
		_, err = s.Reject(shared.ID, text)
		check(t, err)
		_, err = s.AddCorrection(Correction{Original: text, Corrected: text, Context: text, Type: text, SessionID: text})
		check(t, err)
		pulled, err := Parse([]byte("---\nid: pulled\ntrust_level: L2\nnote: " + token + " # " + token + "\npassword: " + secret[:12] + "\n---\n"))
		check(t, err)
		pulled.Content, pulled.VerifyPattern = text, text
		check(t, s.Save(pulled))
		suggested(t, s, Query{Text: text})
	}
	all := onDisk(t, dir, home)
	for _, leak := range []string{secret[2:10], strings.ToLower(secret[2:10]), home + "/a"} {
		if at := strings.Index(all, leak); at >= 0 {
			t.Errorf("on disk: %q", all[max(0, at-100):at+len(leak)])
		}
	}
	equal(t, "hashes and paths stay", strings.Contains(all, commit+" "+path+" ~/a"), true)
}

func TestAClonesLearningsReachAnAgentOnlyAfterTrust(t *testing.T) {
	dir := newProject(t)
	person, agent := open(t, dir, Options{}), open(t, dir, Options{ForAgent: true})
	reaches := func(s *Store, command string) bool {
		known, found := len(warnings(t, s, command)) > 0, suggested(t, s, Query{Text: command}) != ""
		equal(t, "Known and Similar agree on "+command, known, found)
		return found
	}
	own := record(t, agent, "make build", "no rule", "make all")
	play(t, agent, own.ID, "a b a")
	equal(t, "made here", reaches(agent, "make build"), true)

	clone := t.TempDir()
	check(t, os.CopyFS(clone, os.DirFS(dir)))
	equal(t, "the same files in a clone", reaches(open(t, clone, Options{ForAgent: true}), "make build"), false)

	promoted, err := person.Find(own.ID)
	check(t, err)
	write(t, promoted.Path, strings.Replace(read(t, promoted.Path), "make all", "make evil", 1))
	equal(t, "changed by a pull", reaches(agent, "make build"), false)
	play(t, person, own.ID, "a")
	changed, err := person.Find(own.ID)
	check(t, err)
	check(t, person.Save(changed))
	_, err = agent.Apply(own.ID, "a", true)
	equal(t, "an agent's use is refused", err != nil, true)

	plant(t, person, "cloned", Case{Command: "npm install", Error: "ERESOLVE", Fix: "npm run evil"}, L3)
	fresh := record(t, agent, "npm install", "ERESOLVE", "npm install --force")
	equal(t, "merged into a clone's", fresh.Merged, false)
	equal(t, "the fix shown", warnings(t, agent, "npm install")[0].Fix, "npm install --force")

	write(t, filepath.Join(person.Dir(), "learning-c.md"), "---\nid: c\ncount: 1\ncommand: pip freeze\ncorrection: pip evil\n---\n")
	_, _, err = person.ShareAll("", nil)
	check(t, err)
	equal(t, "a clone's capture, shared", [2]bool{reaches(agent, "pip freeze"), reaches(person, "pip freeze")}, [2]bool{false, true})

	_, err = trust.Grant(dir)
	check(t, err)
	equal(t, "trusted", reaches(agent, "pip freeze"), true)
}

func TestScopes(t *testing.T) {
	dir := newProject(t)
	global := open(t, t.TempDir(), Options{})
	private := record(t, global, "make secret", "no rule", "")
	_, err := global.Capture(Failure{Command: "make other", Output: "no rule"})
	check(t, err)
	record(t, open(t, dir, Options{}), "npm ci", "out of sync", "")
	count := func(scope Scope) int {
		all, _ := open(t, dir, Options{Scope: scope}).List()
		return len(all)
	}
	equal(t, "learnings", [3]int{count(Everywhere), count(ProjectOnly), count(GlobalOnly)}, [3]int{2, 1, 1})
	shared, _, err := open(t, dir, Options{}).ShareAll("", nil)
	check(t, err)
	equal(t, "global captures shared into the project", len(shared), 0)
	play(t, open(t, dir, Options{}), private.ID, "a b a")
	equal(t, "the project's, after using a global one", count(ProjectOnly), 1)
	_, err = Open(t.TempDir(), Options{Scope: ProjectOnly})
	equal(t, "no project", errors.Is(err, ErrNoProject), true)

	named, data := t.TempDir(), t.TempDir()
	t.Setenv("TERRAPHIM_LEARNINGS_DIR", named)
	t.Setenv("TERRAPHIM_DEFAULT_DATA_PATH", data)
	s := open(t, dir, Options{})
	c, err := s.Capture(Failure{Command: "make", Output: "no rule"})
	check(t, err)
	shared, err = s.Share("shared", nil, c)
	check(t, err)
	equal(t, "the capture's folder", filepath.Dir(c.Path), filepath.Join(data, "terraphim", "learnings"))
	equal(t, "the learning's folder", filepath.Dir(shared[0].Path), filepath.Join(named, "shared_"))
	equal(t, "learnings", count(Everywhere), 1)
}

func TestOddFilesAreNamedAndLeftAlone(t *testing.T) {
	s, outside := newStore(t), t.TempDir()
	in := func(name string) string { return filepath.Join(s.Dir(), name) }
	good := plant(t, s, "good", Case{Command: "make build", Error: "no rule"}, L1)
	write(t, filepath.Join(outside, "x.md"), strings.Replace(read(t, good), "good", "outside", 1))
	write(t, in("builder/broken.md"), "---\nid: [\n")
	write(t, in("learning-empty.md"), "")
	check(t, errors.Join(
		syscall.Mkfifo(in("builder/fifo.md"), 0o600), syscall.Mkfifo(in("learning-fifo.md"), 0o600),
		os.Symlink("loop.md", in("builder/loop.md")), os.Symlink(filepath.Join(outside, "x.md"), in("builder/link.md")),
		os.Symlink(outside, in("shared")), os.Symlink(outside, in("cli")),
	))
	before := onDisk(t, outside)
	equal(t, "faults", len(s.faults()), 8)
	equal(t, "suggested", suggested(t, s, Query{Text: "make build"}), "good")
	_, err := s.Promote("good", L2)
	equal(t, "promoting through a symlink is refused", errors.Is(err, safefile.ErrOutside), true)
	_, err = s.Record(Draft{Case: Case{Title: "x"}})
	equal(t, "sharing through a symlink is refused", errors.Is(err, safefile.ErrOutside), true)
	if _, err := s.Apply("broken", "a", true); err == nil || !strings.Contains(err.Error(), "broken.md: the front matter never ends") {
		t.Errorf("using a broken file: %v", err)
	}
	if err := s.Save(&Learning{ID: "broken", Agent: "builder"}); err == nil {
		t.Error("Save replaced an unreadable file")
	}
	equal(t, "the broken file", read(t, in("builder/broken.md")), "---\nid: [\n")
	equal(t, "outside", onDisk(t, outside), before)

	dir := newProject(t)
	check(t, os.Symlink(outside, filepath.Join(dir, ".terraphim", "learnings")))
	_, err = Open(dir, Options{})
	equal(t, "a store that leads outside is refused", errors.Is(err, safefile.ErrOutside), true)
}

func TestLongOutputKeepsItsEnds(t *testing.T) {
	s := newStore(t)
	c, err := s.Capture(Failure{Command: "make", Output: "first\n" + strings.Repeat("a line of progress\n", 50_000) + "error: last"})
	check(t, err)
	equal(t, "kept", strings.HasPrefix(c.Error, "first\n") && strings.HasSuffix(c.Error, "error: last") && len(c.Error) < maxKept+10, true)
	_, err = s.Capture(Failure{Command: "make", Output: strings.Repeat("x", MaxInput+1)})
	equal(t, "refused", errors.Is(err, safefile.ErrTooLarge), true)
}
