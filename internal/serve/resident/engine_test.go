package resident

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/searchcore"
)

// fixture is a git repository that an engine follows.
type fixture struct {
	*testing.T
	root   string
	engine *Engine
}

func newFixture(t *testing.T, script string) *fixture {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, root: filepath.Join(root, "above", "repo")}
	f.write("first.txt", "first")
	f.sh("git init -q -b main; git config user.name T; git config user.email t@example.invalid; " + script)
	if f.engine, err = Open(f.root, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.engine.Close)
	return f
}

func (f *fixture) sh(script string) {
	f.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.root
	if out, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (f *fixture) write(file, text string) {
	f.Helper()
	file = filepath.Join(f.root, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text+"\n"), 0o644)); err != nil {
		f.Fatal(err)
	}
}

// scope fails the test if a runner that is not nil leaves a search to the index.
func (f *fixture) scope(runner Runner) *Scope {
	s := &Scope{Trees: []searchcore.Tree{{Root: f.root}}, Filter: searchcore.Filter{Dir: f.root}, Resident: runner}
	if runner != nil {
		s.Progress = func() (func(int64, int64), func()) {
			f.Error("the search was declined")
			return nil, func() {}
		}
	}
	f.Cleanup(s.Close)
	return s
}

func (f *fixture) filesWith(runner Runner, text string) string {
	f.Helper()
	var files []string
	_, err := f.scope(runner).Grep(searchcore.GrepRequest{Patterns: []string{text}, Literal: true}, func(m searchcore.FileMatches) error {
		files = append(files, m.Source)
		return nil
	})
	if err != nil {
		f.Fatal(err)
	}
	return strings.Join(files, " ")
}

func (f *fixture) expect(text, want string) {
	f.Helper()
	if got := f.filesWith(f.engine.Run, text); got != want {
		f.Fatalf("%q is in %q, want %q", text, got, want)
	}
}

func needsEvents(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("file events are followed only on Linux")
	}
}

func TestQuerySeesTheWriteBeforeIt(t *testing.T) {
	f := newFixture(t, "mkdir src; for i in 0 1 2 3 4 5 6; do echo x > src/f$i.go; done")
	for round := range 1000 {
		file, word := fmt.Sprintf("src/f%d.go", round%7), fmt.Sprintf("word%04dx", round)
		switch {
		case round%50 == 0:
			file = fmt.Sprintf("new%d/deep/f.go", round)
			f.write(file, word)
		case round%3 == 0: // as an editor saves
			f.write(file+"~", word)
			if err := os.Rename(filepath.Join(f.root, file+"~"), filepath.Join(f.root, file)); err != nil {
				t.Fatal(err)
			}
		default:
			f.write(file, word)
		}
		f.expect(word, file)
	}
	if status := f.engine.Status(); status.NoEvents == "" && status.FullChecks > 10 {
		t.Errorf("%d full checks: events should have been enough", status.FullChecks)
	}
}

func TestChangesToWhichFilesCount(t *testing.T) {
	f := newFixture(t, "mkdir -p a/b build; echo needle > a/b/f; echo needle > build/out; echo build > .gitignore; git add .; git commit -qm one")
	for _, step := range [][2]string{
		{"mv a z", "z/b/f"},
		{"echo needle > z/b/g", "z/b/f z/b/g"},
		{"mv z ../away; echo needle > ../away/b/h", ""},
		{"mv ../away a", "a/b/f a/b/g a/b/h"},
		{"rm -r a; mkdir -p a/b; echo needle > a/b/i", "a/b/i"},
		{"echo needle > a/b/j", "a/b/i a/b/j"},
		{"echo j > a/.gitignore", "a/b/i"},
		{"echo i > a/.gitignore", "a/b/j"},
		{"echo j >> .git/info/exclude", ""},
		{": > .gitignore", "build/out"},
		{"echo needle > build/more", "build/more build/out"},
		{"mkdir -p ~/.config/git; echo build > ~/.config/git/ignore", ""},
		{"git add -f build/out", "build/out"},
		{"mv build ../real; ln -s ../real build", ""},
		{"rm build; git add -A; git commit -qm two; git checkout -q -b old HEAD~", "a/b/f a/b/i"},
		{"git checkout -q main", ""},
		{"rm first.txt; mkdir first.txt; echo needle > first.txt/in; mkfifo pipe; ln -s loop loop", "first.txt/in"},
		{"cd ../..; mv above gone; mkdir -p above/repo; cd above/repo; git init -q; echo needle > fresh", "fresh"},
		{"echo needle > later", "fresh later"},
	} {
		f.sh(step[0])
		t.Log(step[0])
		f.expect("needle", step[1])
		f.expect("needle", step[1]) // which leaves nothing pending to hide a missing watch
	}
}

func TestRandomChangesMatchAFullCheck(t *testing.T) {
	f := newFixture(t, "true")
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() string {
		path := f.root
		for range 1 + random.IntN(3) {
			path = filepath.Join(path, string(rune('a'+random.IntN(3))))
		}
		return path
	}
	for round := range 60 {
		for range 1 + random.IntN(6) { // many fail, as when a file is in a folder's way
			switch path := somewhere(); random.IntN(6) {
			case 0:
				_ = os.RemoveAll(path)
			case 1, 2:
				_ = os.Rename(path, somewhere())
			default:
				_ = os.MkdirAll(path, 0o755)
				_ = os.WriteFile(filepath.Join(path, "f"), []byte([]string{"needle", "haycock"}[random.IntN(2)]), 0o644)
			}
		}
		t.Log("round", round)
		f.expect("needle", f.filesWith(nil, "needle"))
	}
}

func TestOverflowFallsBackToAFullCheck(t *testing.T) {
	needsEvents(t)
	f := newFixture(t, "echo x > a; echo x > b; mkdir sub; echo x > sub/c")
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	var room int
	if _, scanErr := fmt.Sscan(string(setting), &room); err != nil || scanErr != nil || room > 1<<20 {
		t.Skip("cannot fill this system's event queue")
	}
	f.expect("needle", "")
	f.engine.mu.Lock() // which keeps the queue from being read
	for i := range room + 1 {
		_ = os.Chmod(filepath.Join(f.root, []string{"a", "b"}[i%2]), 0o644)
	}
	f.write("sub/c", "needle")
	f.write("new/d", "needle")
	f.engine.mu.Unlock()
	f.expect("needle", "new/d sub/c")
	f.write("new/e", "needle")
	f.expect("needle", "new/d new/e sub/c")
}

func TestGraphIsKeptUntilItChanges(t *testing.T) {
	f := newFixture(t, "mkdir -p .terraphim/kg; echo .terraphim > .gitignore; echo 'synonyms:: alpha' > .terraphim/kg/one.md")
	s := f.scope(f.engine.Run)
	for _, step := range [][2]string{
		{"true", "one"},
		{"echo 'synonyms:: alpha, beta' > .terraphim/kg/one.md; mv .terraphim/kg/one.md .terraphim/kg/two.md", "two"},
		{"mkdir .terraphim/kg/sub; echo 'synonyms:: x' | tee .terraphim/kg/two.md .terraphim/kg/sub/three.md", ""},
		{"echo 'synonyms:: alpha' > .terraphim/kg/sub/three.md", "three"},
		{`mkdir -p d/kg; echo 'synonyms:: alpha' > d/kg/four.md
		  echo '{"name": "R", "kg": {"knowledge_graph_local": {"path": "d/kg"}}}' > .terraphim/role-r.json`, "four"},
		{"mv d e; mkdir -p d/kg; echo 'synonyms:: x' > target.txt; ln -s ../../target.txt d/kg/five.md", ""},
		{"echo 'synonyms:: alpha' > target.txt", "five"},
		{"rm -r .terraphim", ""},
	} {
		f.sh(step[0])
		result, err := s.Search(searchcore.Request{Query: "alpha"})
		if err != nil {
			t.Fatal(err)
		}
		if got := append(result.Concepts, searchcore.Concept{})[0].Name; got != step[1] {
			t.Fatalf("after %s: the concept is %q, want %q", step[0], got, step[1])
		}
		if selection := s.Graph; step[1] == "four" && runtime.GOOS == "linux" {
			selection.Dir = f.root
			first, _ := f.engine.Vocabulary(selection)
			if second, _ := f.engine.Vocabulary(selection); first != second {
				t.Error("an unchanged graph was loaded again")
			}
		}
	}
}

func TestWhatTheEngineDeclinesIsStillFound(t *testing.T) {
	f := newFixture(t, "mkdir build; echo build > .gitignore; echo needle > build/out")
	f.write("big.txt", strings.Repeat("needle\n", maxHeldBytes/heldOverhead))
	for _, paths := range [][]string{{"build"}, {"build/out"}, {"big.txt"}} {
		request := searchcore.GrepRequest{Patterns: []string{"needle"}}
		if _, err := f.engine.Run(f.root, Job{Filter: searchcore.Filter{Paths: paths}, Exact: &request}); !errors.Is(err, ErrDeclined) {
			t.Errorf("%s: got %v, want it declined", paths, err)
		}
		var found [2][]searchcore.FileMatches
		for i, runner := range []Runner{nil, f.engine.Run} {
			s := f.scope(nil)
			s.Trees[0].Paths, s.Resident = slices.Clone(paths), runner
			if _, err := s.Grep(request, func(m searchcore.FileMatches) error { found[i] = append(found[i], m); return nil }); err != nil {
				t.Fatal(err)
			}
		}
		if len(found[0]) != 1 || !reflect.DeepEqual(found[0], found[1]) {
			t.Errorf("%s: %d files without the engine, and %d or others with it", paths, len(found[0]), len(found[1]))
		}
	}
}
