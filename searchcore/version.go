package searchcore

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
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
// if that is the known one. It reports false if the engine does not see them all.
func (e *Engine) State(dir string, known uint64) (worktree.State, bool) {
	inside, seen := e.sees(dir)
	if !seen {
		return worktree.State{}, false
	}
	e.mu.RLock()
	defer e.mu.RUnlock()
	return worktree.StateWithin(e.tree.Root, inside, e.index.Files, known), true
}

func (e *Engine) sees(dir string) (inside string, seen bool) {
	inside, err := filepath.Rel(e.tree.Root, dir)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside) && e.tree.covers(filepath.ToSlash(inside))
}
