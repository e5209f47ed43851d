package discard

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

func saveFiles(t *testing.T, store Store, paths ...string) (id string, err error) {
	t.Helper()
	var c contents
	for _, path := range paths {
		info, err := os.Lstat(path)
		sandbox.Must(t, err)
		sandbox.Must(t, c.addFile(path, info))
	}
	return store.save(&c, Copy{})
}

func TestRestoringCanBeUndoneAndFollowsNoSymlink(t *testing.T) {
	store, dir := Store(t.TempDir()), safefile.Resolve(t.TempDir())
	odd := "\xff\n" + strings.Repeat("n", 200)
	if runtime.GOOS == "darwin" { // whose names must be UTF-8
		odd = odd[1:]
	}
	sandbox.Write(t, dir, map[string]string{"a": "first", "other": "other", odd: "odd"})
	sandbox.Shell(t, dir, "ln -s other link; mkdir empty")
	id, err := saveFiles(t, store, dir+"/a", dir+"/link", dir+"/empty", dir+"/"+odd)
	sandbox.Must(t, err)
	sandbox.Shell(t, dir, "rm -r a link empty *nnn; ln -s other a; echo later > link")

	done, err := store.Restore(id[:4], nil)
	sandbox.Must(t, err)
	if got := sandbox.Shell(t, dir, "cat a other *nnn; readlink link; ls -d empty"); got != "firstotheroddother\nempty\n" {
		t.Errorf("got %q", got)
	}
	_, err = store.Restore(done.Replaced, []string{dir + "/link"})
	sandbox.Must(t, err)
	if got := sandbox.Shell(t, dir, "cat a link"); got != "firstlater\n" {
		t.Errorf("got %q", got)
	}
}

func TestOldCopiesMakeRoomAndRecentOnesDoNot(t *testing.T) {
	store, dir := Store(t.TempDir()), t.TempDir()
	sandbox.Write(t, dir, map[string]string{"a": "a"})
	fake := func(id string, size int64, age time.Duration) {
		when := time.Now().Add(-age)
		sandbox.Write(t, string(store), map[string]string{id + copySuffix: ""})
		sandbox.Must(t, errors.Join(os.Truncate(store.path(id), size), os.Chtimes(store.path(id), when, when)))
	}
	fake("expired", 1, CopyLife+time.Hour)
	fake("large", MaxStoreSize, 3*leastLife)
	fake("kept", 1, 2*leastLife)
	_, err := saveFiles(t, store, dir+"/a")
	copies, damaged := store.List()
	if err != nil || len(copies) != 1 || len(damaged) != 1 || !safefile.Exists(store.path("kept")) {
		t.Errorf("got %v, with %v and %v", err, copies, damaged)
	}
	fake("today", MaxStoreSize, time.Hour)
	if _, err := saveFiles(t, store, dir+"/a"); err == nil || !safefile.Exists(store.path("today")) {
		t.Errorf("a copy of the last day gave way (%v)", err)
	}
}
