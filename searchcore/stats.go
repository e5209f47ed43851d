package searchcore

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// stats counts a selection, and names what the filter would have taken if it could be searched.
func (e *Engine) stats(f *compiledFilter, s selection) Stats {
	binary := s.skipped - len(s.unread)
	stats := Stats{FilesSearched: s.Count, FilesSkipped: binary, FilesBinary: binary}
	for _, i := range s.unread {
		file, why := e.index.Files[i], fs.ErrPermission
		if file.Size > MaxFileSize {
			why = safefile.ErrTooLarge
		}
		stats.count(f.shown(file.Path), why)
	}
	stats.addOmitted(f, e.listing.Omitted)
	return stats
}

// count counts a file by what came of reading it.
func (s *Stats) count(shownPath string, err error) {
	switch {
	case err == nil:
		s.FilesSearched++
	case errors.Is(err, errBinary):
		s.FilesSkipped++
		s.FilesBinary++
	case errors.Is(err, safefile.ErrTooLarge):
		s.FilesSkipped++
		s.PassedOver = append(s.PassedOver, Omission{shownPath, fmt.Sprintf("over %d MiB", MaxFileSize>>20)})
	case !safefile.IsAbsent(err) && !errors.Is(err, safefile.ErrNotRegular):
		s.FilesSkipped++
		s.PassedOver = append(s.PassedOver, Omission{shownPath, "unreadable"})
	}
}

func (s *Stats) addOmitted(f *compiledFilter, folders []worktree.Omission) {
	for _, folder := range folders {
		if (Tree{Paths: f.Paths}).covers(folder.Path) {
			s.PassedOver = append(s.PassedOver, Omission{f.shown(folder.Path), folder.Why})
		}
	}
}
