package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
)

type repo struct {
	*testing.T
	top string
}

func newRepo(t *testing.T) repo {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := repo{t, top}
	r.git("init", "-qb", "main")
	return r
}

func (r repo) git(args ...string) []byte {
	r.Helper()
	out, err := Git(r.top, nil, append([]string{"-c", "user.name=T", "-c", "user.email=t@example.invalid"}, args...)...)
	if err != nil {
		r.Fatal(err)
	}
	return out
}

func (r repo) write(path, text string) {
	r.Helper()
	path = project.UserPath(r.top, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		r.Fatal(err)
	}
}

// expect lists twice, late enough for the stamps to be sure, so that the next change meets a valid cache.
func (r repo) expect(want ...string) {
	r.Helper()
	for range 2 {
		files, err := Scan(r.top, nil)
		var got []string
		for _, file := range files {
			got = append(got, file.Path)
		}
		if err != nil || !slices.Equal(got, want) {
			r.Fatalf("got %q and %v, want %q", got, err, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestTheListFollowsFilesAndIgnoreRules(t *testing.T) {
	r := newRepo(t)
	r.write("a", "")
	r.expect("a")
	r.write("new/deep/b", "")
	r.expect("a", "new/deep/b")
	r.write("new/.gitignore", "*\n")
	r.expect("a")
	r.git("add", "-f", "new/deep/b")
	r.expect("a", "new/deep/b")
	r.write(".git/info/exclude", "a\n")
	r.expect("new/deep/b")
}

func TestTheListFollowsIncludedSettings(t *testing.T) {
	r := newRepo(t)
	r.write("a", "")
	r.write("b", "")
	r.write("~/no-a", "a\n")
	r.write("~/no-b", "b\n")
	r.write("~/.gitconfig", "[include]\npath = conf/first\n[includeIf \"onbranch:topic\"]\npath = ~/topic\n")
	r.write("~/topic", "[core]\nexcludesFile = ~/no-a\n")
	r.expect("a", "b")
	r.write("~/conf/first", "[core]\nexcludesFile = ~/no-a\n[include]\npath = second\n")
	r.expect("b")
	r.write("~/conf/second", "[core]\nexcludesFile = ~/no-b\n")
	r.expect("a")
	r.write("~/no-b", "")
	r.expect("a", "b")
	r.git("symbolic-ref", "HEAD", "refs/heads/topic")
	r.expect("b")
	t.Setenv("GIT_CONFIG_PARAMETERS", "'core.excludesFile'='~/no-b'")
	r.expect("a", "b")
}

func TestTheIndexHoldsWhatIsStaged(t *testing.T) {
	r := newRepo(t)
	r.write("sub/a", "staged")
	r.git("add", ".")
	r.write("sub/a", "edited")
	index, err := ReadIndex(filepath.Join(r.top, "sub"))
	if err != nil {
		t.Fatal(err)
	}
	objects := index.Objects()
	defer objects.Close()
	entry, _ := index.Lookup("a")
	if content, err := objects.Read(entry.Object, 100); string(content) != "staged" || entry.Object != ObjectID(content) {
		t.Errorf("got %q and %v for %+v", content, err, entry)
	}
	if err := index.Stage(map[string][]byte{"a": []byte("other")}, nil); err != nil {
		t.Fatal(err)
	}
	if onDisk, _ := os.ReadFile(r.top + "/sub/a"); string(r.git("show", ":sub/a")) != "other" || string(onDisk) != "edited" {
		t.Errorf("staging left %q on disk", onDisk)
	}
}

func TestAnOperationBelongsToOneWorkTree(t *testing.T) {
	r := newRepo(t)
	r.git("commit", "-qm", "Start", "--allow-empty")
	linked := repo{t, filepath.Join(t.TempDir(), "linked")}
	r.git("worktree", "add", "-q", linked.top)
	linked.git("bisect", "start")
	if InOperation(r.top) || !InOperation(linked.top) {
		t.Errorf("main: %t, linked: %t", InOperation(r.top), InOperation(linked.top))
	}
}
