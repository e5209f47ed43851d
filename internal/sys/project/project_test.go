package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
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

func TestRoles(t *testing.T) {
	dir := t.TempDir()
	sandbox.Write(t, dir+"/.terraphim", map[string]string{
		"config.json":    `{"selected_role": "Ops", "roles": {"Ops": {"shortname": "old"}, "Web Team": {"shortname": "web"}}}`,
		"role-site.json": `{"name": "Ops"}`,
	})
	roles, err := ReadRoles(dir)
	sandbox.Must(t, err)
	for name, want := range map[string]string{"WEB": "Web Team", "web team": "Web Team", "ops": "site", "old": ""} {
		if role, _ := roles.Named(name); role.Key != want {
			t.Errorf("%q names %q, want %q", name, role.Key, want)
		}
	}
	if role, err := roles.Default(); err != nil || role.Key != "site" {
		t.Errorf("the default is %q (%v), not the file that replaced the selected role", role.Key, err)
	}
	roles.Preferred = nil
	if _, err := roles.Default(); err == nil {
		t.Error("one of several roles was chosen unasked")
	}
	sandbox.Write(t, dir, map[string]string{".terraphim/role-bad.json": "{\n\"name\": 1}"})
	if _, err := ReadRoles(dir); err == nil || !strings.Contains(err.Error(), "role-bad.json:2") {
		t.Errorf("a bad role file gave %v", err)
	}
}
