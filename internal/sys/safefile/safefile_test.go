package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestReadRefusesWhatCouldHangOrFlood(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("fifo", 0o600), os.WriteFile("big", make([]byte, 2049), 0o600))
	if _, err := Read("fifo", 2048); !errors.Is(err, ErrNotRegular) {
		t.Errorf("a FIFO gave %v", err)
	}
	if _, err := Read("big", 2048); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a large file gave %v", err)
	}
	if _, err := ReadAll(strings.NewReader("abc"), 2); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a long stream gave %v", err)
	}
}

func TestText(t *testing.T) {
	for data, want := range map[string]string{"\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é", "\xe9 stays": "\xe9 stays"} {
		if got := string(Text([]byte(data))); got != want {
			t.Errorf("%q gave %q", data, got)
		}
	}
}

func TestWriteKeepsPermissionsAndSkipsEqualContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, []byte("old"), 0o700))
	for _, want := range []bool{true, false} {
		if changed, err := Write(path, []byte("new"), 0o644); changed != want || err != nil {
			t.Fatalf("changed %v, error %v", changed, err)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o700 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestLockExcludes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := Lock(path, time.Second)
	check(t, err)
	if _, err := Lock(path, 20*time.Millisecond); err == nil {
		t.Fatal("the lock was taken twice")
	}
	unlock()
	_, err = Lock(path, time.Second)
	check(t, err)
}

func TestInside(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("root", 0o700), os.Symlink("..", "root/up"), os.Symlink("../new", "root/dangling"), os.Symlink("loop", "root/loop"))
	for path, inside := range map[string]bool{"root/a/new": true, "root/up/root/a": true, "root/up/a": false, "root/dangling": false, "root/loop/a": false} {
		if _, err := Inside("root", path); (err == nil) != inside {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		dir, path string
		want      bool
	}{
		{"/a", "/a", true}, {"/a", "/a/b", true}, {"/", "/a", true}, {"a", "a/b", true},
		{"/a", "/ab", false}, {"/a/b", "/a", false}, {"", "/a", false}, {"", "", false},
	} {
		if got := Within(c.dir, c.path); got != c.want {
			t.Errorf("Within(%q, %q) = %v", c.dir, c.path, got)
		}
	}
}
