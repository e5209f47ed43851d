// Package usage measures how terms are used in the code, how much of the code a graph covers, and
// how much is too much. Lint and propose share it, so that nothing is proposed that lint would warn of.
package usage

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const maxFileBytes = 16 << 20

// Sources are a project's source files, in any language.
type Sources struct {
	// Paths are sorted.
	Paths []string
	read  func(buffer []byte, path string) ([]byte, error)
}

func isSource(path string) bool {
	return lang.LanguageOf(path).Class == lang.Code && !strings.HasPrefix(path, project.DirName+"/")
}

// OnDisk returns the sources under the absolute path root.
func OnDisk(root string) (Sources, error) {
	files, err := worktree.Scan(root, isSource)
	sources := Sources{read: func(buffer []byte, path string) ([]byte, error) {
		return safefile.ReadInto(buffer, filepath.Join(root, path), maxFileBytes)
	}}
	for _, file := range files {
		sources.Paths = append(sources.Paths, file.Path)
	}
	return sources, err
}

// InCommit returns the sources that a commit holds.
func InCommit(commit *worktree.Index, objects *worktree.Objects) Sources {
	sources := Sources{read: func(_ []byte, path string) ([]byte, error) {
		entry, _ := commit.Lookup(path)
		return objects.Read(entry.Object, maxFileBytes)
	}}
	for _, entry := range commit.Entries {
		if entry.IsFile() && isSource(entry.Path) {
			sources.Paths = append(sources.Paths, entry.Path)
		}
	}
	return sources
}

// Only returns those of the sources that pass a test.
func (s Sources) Only(keep func(path string) bool) Sources {
	s.Paths = slices.DeleteFunc(slices.Clone(s.Paths), func(path string) bool { return !keep(path) })
	return s
}

// Floods reports whether a rule that takes so many of a project's names has stopped being selective.
func Floods(taken, names int) bool { return taken > 150 || taken > 20 && 3*taken > names }

// TakesMoreThanTypes reports whether a rule of those kinds chooses among all names, and not only types.
func TakesMoreThanTypes(kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return kind != "private" && !lang.KindNamed(kind).IsType()
	})
}
