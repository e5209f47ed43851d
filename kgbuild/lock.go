package kgbuild

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/terraphim/tkg/internal/project"
)

const lockWait = time.Minute

// Create makes the graph's folder, and the project's own, if they are not there.
func (g Graph) Create() error {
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
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	// Locking the folder itself leaves no file in the work tree, and needs no cache folder in common.
	lock := flock.New(g.Abs(project.DirName), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s against other tkg processes: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}
