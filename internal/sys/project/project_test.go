package project

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

func TestFindTakesTheNearestFolder(t *testing.T) {
	dir := t.TempDir()
	sandbox.Write(t, dir, map[string]string{".terraphim/a": "", "in/.terraphim/a": "", "in/deep/a": "", "file/.terraphim": ""})
	for from, want := range map[string]string{".": ".", "in/deep": "in", "file": "."} {
		if got, _ := Find(filepath.Join(dir, from)); got != filepath.Join(dir, want) {
			t.Errorf("from %s: %s, want %s", from, got, want)
		}
	}
}

func TestUserFoldersAreNeverRelative(t *testing.T) {
	home := sandbox.Home(t)
	t.Setenv("XDG_STATE_HOME", "in-the-clone")
	if got := UserStateDir(); got != home+"/.local/state/tkg" {
		t.Errorf("the state is in %s", got)
	}
	t.Setenv("HOME", "")
	if err := os.MkdirAll(UserConfigDir(), 0o700); !NeedsHome(err) {
		t.Errorf("with no home: %v", err)
	}
	if NeedsHome(errors.New("a text that names " + os.DevNull)) {
		t.Error("an error's text chose the hint")
	}
}
