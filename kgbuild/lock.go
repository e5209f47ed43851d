package kgbuild

import (
	"os"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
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
	// Locking the folder itself needs no cache folder in common.
	return safefile.LockFolder(g.Abs(project.DirName), lockWait)
}
