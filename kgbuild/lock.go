package kgbuild

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const lockWait = time.Minute

// ErrLeftOut marks a graph that git tracks and a sparse checkout leaves out.
var ErrLeftOut = errors.New("is outside this sparse checkout")

// CheckPresent returns ErrLeftOut if writing to the graph could replace files that are not checked out.
func (g Graph) CheckPresent() error {
	for _, dir := range []string{project.DirName, g.Dir} {
		if worktree.LeavesOut(g.Abs(dir)) {
			_, prefix, _ := worktree.Prefix(g.Root) // LeavesOut has found the repository
			return fmt.Errorf("the project's graph %w; `git sparse-checkout add %s` brings it in",
				ErrLeftOut, prefix+dir)
		}
	}
	return nil
}

// Create makes the graph's folder, and the project's own, if they are not there.
func (g Graph) Create() error {
	if err := g.CheckPresent(); err != nil {
		return err
	}
	for _, dir := range []string{project.DirName, g.Dir} {
		target, err := g.writable(dir)
		if err == nil {
			err = os.MkdirAll(target, 0o755)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Lock keeps other tkg processes from writing the project's graph until unlock is called. Hold it
// from reading the concepts to writing the thesaurus. It is not re-entrant.
func (g Graph) Lock() (unlock func(), err error) {
	// Locking the folder itself needs no cache folder in common.
	return safefile.LockFolder(g.Abs(project.DirName), lockWait)
}
