package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// InOperation reports whether git is writing the index of the work tree at top, or has stopped in
// the middle of a merge, rebase, cherry-pick, revert or bisection.
func InOperation(top string) bool {
	out, err := Git(top, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return false
	}
	marks := []string{"index.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply"}
	return slices.ContainsFunc(marks, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(strings.TrimSuffix(string(out), "\n"), mark))
		return err == nil
	})
}
