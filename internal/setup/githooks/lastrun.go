package githooks

import (
	"path/filepath"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/statefile"
)

// NoteRun records that a hook has just refreshed the project at root. after is that hook's.
func NoteRun(root, after string) {
	_ = statefile.Write(runPath(root, hookAfter(after).name), "") // only `tkg doctor` would miss it
}

// LastRuns returns when each hook last ran in the project at root, leaving out those that never have.
func LastRuns(root string) map[string]time.Time {
	runs := map[string]time.Time{}
	for _, h := range hooks {
		if when := statefile.ModTime(runPath(root, h.name)); !when.IsZero() {
			runs[h.name] = when
		}
	}
	return runs
}

func runPath(root, hook string) string {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved // git and the user's shell may spell it differently
	}
	return filepath.Join(project.CacheDir(root), hook+".ran")
}
