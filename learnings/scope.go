package learnings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Terraphim, and tkg's first release, put what they captured in a repository with no .terraphim folder
// in the global store, or in that of a project above. Such a record stays there, and is seen only
// from its own repository. What is added to the global store now is meant for all, and is marked so.

// unconfinedFolder has an empty file for each such id.
const unconfinedFolder = ".everywhere"

func (r *root) markUnconfined(id string) error {
	if !r.global {
		return nil
	}
	return r.write(path.Join(unconfinedFolder, id), nil)
}

// confinedTo returns the folder in which a record in r was captured automatically, if it may be seen
// only from the repository there.
func (s *Store) confinedTo(r *root, record anyRecord) string {
	id := record.advice()[0]
	if !r.crossesRepositories || safefile.Exists(r.path(path.Join(unconfinedFolder, id))) {
		return ""
	}
	var seen Sighting
	switch record := record.(type) {
	case *Correction:
		if record.SessionID != "" || strings.HasPrefix(record.Context, "From a prompt") {
			seen = record.Sighting
		}
	case *Capture:
		if record.Agent != "" || record.byTerraphim {
			seen = record.Sighting
		}
	default: // a learning's id is the name of its first capture's file
		for _, in := range s.captureRoots {
			if first, err := captures().read(in, id+".md"); err == nil {
				return s.confinedTo(in, first)
			}
		}
	}
	dir := project.UserPath("/", seen.WorkingDir)
	_, inClone := worktree.FindClone(dir)
	isGone := !safefile.Exists(dir) && s.options.ForAgent && !seen.byTerraphim
	if seen.WorkingDir == "" || !inClone && !isGone {
		return ""
	}
	return dir
}

// isElsewhere reports whether a record in r belongs to another repository. A person who is in none,
// or asks for the global store, sees all.
func (s *Store) isElsewhere(r *root, record anyRecord) bool {
	if s.options.Scope == GlobalOnly || s.clone == nil && !s.options.ForAgent {
		return false
	}
	dir := s.confinedTo(r, record)
	if dir == "" {
		return false
	}
	origin, found := worktree.FindClone(dir)
	return !found || s.clone == nil || !origin.Is(*s.clone)
}

// IsGlobal reports whether a correction is meant for all of the user's repositories.
func (s *Store) IsGlobal(c *Correction) bool {
	for _, r := range s.captureRoots {
		if r.global && r.dir == filepath.Dir(c.Path) {
			return s.options.Scope == GlobalOnly || s.confinedTo(r, c) == ""
		}
	}
	return s.options.Scope == GlobalOnly
}

func (s *Store) isInGlobalStore(file string) bool {
	return slices.ContainsFunc(s.captureRoots, func(r *root) bool { return r.global && r.dir == filepath.Dir(file) })
}
