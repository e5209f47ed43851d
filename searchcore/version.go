package searchcore

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Version returns a text that stands for the files under the absolute path dir, as of the last refresh,
// for callers that cache what they make of them. It is empty if the engine does not see them all.
func (e *Engine) Version(dir string) string {
	if _, seen := e.sees(dir); !seen {
		return ""
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.version == "" {
		e.version = strconv.FormatUint(cmp.Or(worktree.Fingerprint(e.index.Files), rand.Uint64()), 16)
	}
	return e.version
}

// State returns the files under the absolute path dir as of the last refresh, or only their fingerprint
// if that is the known one. Those of repositories inside are left out, as they are no part of a project.
// It reports false if the engine does not see them all.
func (e *Engine) State(dir string, known uint64) (worktree.State, bool) {
	inside, seen := e.sees(dir)
	e.mu.RLock()
	defer e.mu.RUnlock()
	nested := e.listing.Repositories
	if !seen || len(e.listing.Closed) > 0 || liesInAny(nested, inside) {
		return worktree.State{}, false
	}
	files := e.index.Files
	if len(nested) > 0 {
		files = slices.DeleteFunc(slices.Clone(files), func(f worktree.File) bool { return liesInAny(nested, f.Path) })
	}
	return worktree.StateWithin(e.tree.Root, inside, files, known), true
}

func (e *Engine) sees(dir string) (inside string, seen bool) {
	inside, err := filepath.Rel(e.tree.Root, dir)
	inside = filepath.ToSlash(inside)
	if err != nil || !filepath.IsLocal(inside) || !e.tree.covers(inside) {
		return "", false
	}
	_, listed := slices.BinarySearch(e.Listing().Dirs, inside)
	return inside, listed || slices.Contains(e.tree.Paths, inside) // git may ignore a folder that was named
}
