package rolefile

import (
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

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
