package resident

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/kgbuild"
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
	root := sandbox.Repository(t, script)
	engine := New(root)
	sandbox.Must(t, engine.Prepare(t.Context(), nil))
	t.Cleanup(engine.Close)
	return &fixture{t, root, engine}
}

func (f *fixture) sh(script string) { sandbox.Shell(f, f.root, script) }

func (f *fixture) write(file, text string) {
	sandbox.Write(f, f.root, map[string]string{file: text + "\n"})
}

// onIndex runs a job without the engine.
func onIndex(ctx context.Context, root string, job Job) (*Outcome, error) {
	core, err := searchcore.Open(searchcore.Tree{Root: root}, nil)
	if err != nil {
		return nil, err
	}
	defer core.Close()
	return job.Run(ctx, core, nil)
}

func (f *fixture) filesWith(run Runner, text string) string {
	f.Helper()
	out, err := run(f.Context(), f.root, Job{Exact: &searchcore.GrepRequest{Patterns: []string{text}, Literal: true}})
	sandbox.Must(f, err)
	var files []string
	for _, file := range out.Exact {
		files = append(files, file.Source)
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

func TestQuerySeesAWriteThroughAHardLinkElsewhere(t *testing.T) {
	f := newFixture(t, "echo old > a; ln a ../elsewhere")
	time.Sleep(50 * time.Millisecond) // until its stamp is sure
	f.expect("old", "a")
	f.sh("echo something else > ../elsewhere")
	f.expect("something else", "a")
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
		{"git init -q inner; echo needle > inner/f", "inner/f"},
		{"mkdir inner/d; echo needle > inner/d/g; git -C inner add d; git -C inner -c user.name=T -c user.email=t@example.invalid commit -qm one", "inner/d/g inner/f"},
		{"echo f >> inner/.git/info/exclude; git add inner 2>/dev/null", "inner/d/g"},
		{"rm -rf inner", ""},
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
		f.expect("needle", f.filesWith(onIndex, "needle"))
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
	f.engine.turn <- struct{}{} // which keeps the queue from being read
	for i := range room + 1 {
		_ = os.Chmod(filepath.Join(f.root, []string{"a", "b"}[i%2]), 0o644)
	}
	f.write("sub/c", "needle")
	f.write("new/d", "needle")
	<-f.engine.turn
	f.expect("needle", "new/d sub/c")
	f.write("new/e", "needle")
	f.expect("needle", "new/d new/e sub/c")
}

func (f *fixture) conceptOf(query string) string {
	f.Helper()
	job := Job{Graph: kgbuild.Selection{Dir: f.root}, Ranked: &searchcore.Request{Query: query}}
	out, err := f.engine.Run(f.Context(), f.root, job)
	sandbox.Must(f, err)
	return append(out.Ranked.Concepts, searchcore.Concept{})[0].Name
}

func TestSearchSeesEachChangeToTheGraph(t *testing.T) {
	for _, ignored := range []string{".terraphim", "nothing"} {
		f := newFixture(t, "echo "+ignored+" > .gitignore")
		for _, step := range [][2]string{
			{"mkdir -p .terraphim/kg; echo 'synonyms:: alpha' > .terraphim/kg/one.md", "one"},
			{"echo 'synonyms:: beta' > .terraphim/kg/one.md", ""},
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
			time.Sleep(30 * time.Millisecond) // nothing is cached of a file that has just changed
			if got := f.conceptOf("alpha"); got != step[1] {
				t.Fatalf("ignoring %s, after %s: the concept is %q, want %q", ignored, step[0], got, step[1])
			}
		}
	}
}

func TestAnchorsAndStateLeaveOutARepositoryInside(t *testing.T) {
	f := newFixture(t, `mkdir -p .terraphim/kg inner; echo 'anchors:: *Store' > .terraphim/kg/storage.md
		echo 'pub struct OwnStore;' > own.rs
		cd inner; git init -q; echo 'pub struct OtherStore;' > other.rs`)
	f.expect("OtherStore", "inner/other.rs")
	if own, other := f.conceptOf("OwnStore"), f.conceptOf("OtherStore"); own != "storage" || other != "" {
		t.Errorf("OwnStore is in %q, and OtherStore in %q", own, other)
	}
	out, err := f.engine.Run(t.Context(), f.root, Job{State: &StateRequest{Dir: f.root}})
	sandbox.Must(t, err)
	if !out.State.Has("own.rs") || out.State.Has("inner/other.rs") {
		t.Errorf("the files are %v", out.State.Files)
	}
}

func TestTheEngineOutlivesAJobThatGivesUpOrPanics(t *testing.T) {
	f := newFixture(t, "true")
	err := f.engine.locked(t.Context(), func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err := f.engine.Run(ctx, f.root, Job{Names: &searchcore.Request{}})
		panic(err)
	})
	if fmt.Sprint(err) != "internal error: "+context.DeadlineExceeded.Error() {
		t.Errorf("got %v", err)
	}
	f.expect("first", "first.txt")
}
