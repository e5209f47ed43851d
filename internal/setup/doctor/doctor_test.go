package doctor

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/kgbuild"
)

func TestEachFaultIsFoundInItsArea(t *testing.T) {
	const project = "mkdir -p .terraphim/kg; echo 'synonyms:: basket' > .terraphim/kg/cart.md; "
	for area, script := range map[string]string{
		"":          "",
		"graph":     "echo '{' > .terraphim/config.json",
		"learnings": `mkdir -p .terraphim/learnings/shared; printf -- '---\n[' > .terraphim/learnings/shared/learning-a.md`,
		"commands":  "echo '[' > .terraphim/guard.toml",
		"claude":    "mkdir .claude; echo '{' > .claude/settings.json",
		"state":     "rmdir $XDG_STATE_HOME; touch $XDG_STATE_HOME",
	} {
		t.Run(area, func(t *testing.T) {
			root := sandbox.Repository(t, project+"true")
			w, err := app.Open(root, "")
			sandbox.Must(t, err)
			sandbox.Must(t, w.Refresh(t.Context(), app.RefreshRequest{}, func(kgbuild.Graph, *anchors.Plan, error) {}))
			sandbox.Shell(t, root, script)
			report := Run(w)
			var faulty []string
			for _, check := range report.Checks {
				if check.Status == Fault {
					faulty = append(faulty, check.Area)
				}
				if check.Status == Fault && check.Remedy == "" {
					t.Errorf("no remedy for %s", check.Summary)
				}
			}
			if got := strings.Join(slices.Compact(faulty), " "); got != area || report.Healthy() != (area == "") {
				t.Errorf("faults in %q: %+v", got, report.Checks)
			}
		})
	}
}

func TestAFileThatSpellsOutReplacedFixesIsNamed(t *testing.T) {
	root := sandbox.Repository(t, "true")
	const file = ".terraphim/learnings/shared/a.md"
	sandbox.Write(t, root, map[string]string{file: "---\nid: a\ntrust_level: L3\nreplaced_corrections: [pear]\n---\n"})
	w, err := app.Open(root, "")
	sandbox.Must(t, err)
	isNamed := func(c Check) bool {
		return strings.Contains(c.Summary, file) && strings.Contains(c.Remedy, "promote a --to l3")
	}
	if checks := Run(w).Checks; !slices.ContainsFunc(checks, isNamed) {
		t.Errorf("got %+v", checks)
	}
}
