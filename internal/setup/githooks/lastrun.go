package githooks

import (
	"path/filepath"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/statefile"
)

// NoteRun records that a hook has just refreshed the project at root. After is "merge" or
// "rebase", or empty for a commit.
func NoteRun(root, after string) {
	hook := hookNames[0]
	switch after {
	case "merge":
		hook = "post-merge"
	case "rebase":
		hook = "post-rewrite"
	}
	_ = statefile.Write(runPath(root, hook), "") // only `tkg doctor` would miss it
}

// LastRuns returns when each hook last ran in the project at root, leaving out those that never have.
func LastRuns(root string) map[string]time.Time {
	runs := map[string]time.Time{}
	for _, hook := range hookNames {
		if when := statefile.ModTime(runPath(root, hook)); !when.IsZero() {
			runs[hook] = when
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
