package discard

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// No command line says what a formatter or a script will overwrite, so a person's work is copied before the
// agent starts on it. These copies are many, and must leave the store room for those of discards.
const (
	maxWorkFileSize = 512 << 10
	maxWorkSize     = 4 << 20
	maxWorkFiles    = 500
)

// LastEvent returns when the agent was last heard of, or the zero time.
func (l Ledger) LastEvent() time.Time {
	seen, called := statefile.ModTime(l.path(seenFile)), statefile.ModTime(l.path(callFile))
	if called.After(seen) {
		return called
	}
	return seen
}

// SaveTyped copies the uncommitted files of the work tree around dir that were written after a time.
func (s Store) SaveTyped(ctx context.Context, dir string, since time.Time) error {
	top, inGit := worktree.Top(dir)
	if !inGit {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, baselineTime)
	defer cancel()
	changes, err := status(ctx, top, "--untracked-files=all")
	if err != nil {
		return err
	}
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.path
	}
	return s.saveWork(top, paths, since, "(your changes before a prompt)")
}

// saveWork copies as many as fit of the files that were written after a time, the latest first.
func (s Store) saveWork(top string, paths []string, since time.Time, occasion string) error {
	type file struct {
		path string
		info os.FileInfo
	}
	var files []file
	for _, path := range paths {
		path = filepath.Join(top, path)
		info, err := os.Lstat(path)
		if err == nil && info.Mode().IsRegular() && info.Size() <= maxWorkFileSize && info.ModTime().After(since) {
			files = append(files, file{path, info})
		}
	}
	slices.SortStableFunc(files, func(a, b file) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	var work contents
	for _, f := range files[:min(len(files), maxWorkFiles)] {
		if work.size+f.info.Size() <= maxWorkSize {
			work.addIfPossible(f.path, f.info)
		}
	}
	_, err := s.save(&work, Copy{Command: occasion, Dir: top})
	return err
}
