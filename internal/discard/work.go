package discard

import (
	"os"
	"path/filepath"
	"slices"
)

// No command line says what a formatter or a script will overwrite, so a person's work is copied before the
// agent starts on it. These copies are many, and must leave the store room for those of discards.
const (
	maxWorkFileSize = 512 << 10
	maxWorkSize     = 4 << 20
	maxWorkFiles    = 500
)

// saveWork copies as many as fit of a work tree's files, the latest first.
func (s Store) saveWork(top string, paths []string) error {
	type file struct {
		path string
		info os.FileInfo
	}
	var files []file
	for _, path := range paths {
		path = filepath.Join(top, path)
		info, err := os.Lstat(path)
		if err == nil && info.Mode().IsRegular() && info.Size() <= maxWorkFileSize {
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
	_, err := s.save(&work, Copy{Command: "(your work before a conversation)", Dir: top})
	return err
}
