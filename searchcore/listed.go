package searchcore

import (
	"slices"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Lists reports whether a path from the root is a file or folder of the tree as it was last listed.
func (e *Engine) Lists(path string) (asFile, asFolder bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, asFile = slices.BinarySearch(e.listing.Paths, path)
	_, asFolder = slices.BinarySearch(e.listing.Dirs, path)
	return asFile, asFolder
}

// ListedUnder returns the listed files in and below a folder. The caller must not change the slice.
func (e *Engine) ListedUnder(dir string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	paths := e.listing.Paths
	from, to := worktree.Under(dir, len(paths), func(i int) string { return paths[i] })
	return paths[from:to:to]
}
