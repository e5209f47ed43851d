package searchcore

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/rank"
)

// Haystack chooses between code and prose.
type Haystack string

// The haystacks. The zero value means All.
const (
	All  Haystack = "all"
	Code Haystack = "code"
	Docs Haystack = "docs"
)

// Filter says which files a query looks at. Its zero value takes all that the engine has.
type Filter struct {
	// Dir is the absolute, symlink-free folder that results and Globs are relative to; the root if empty.
	Dir string
	// Paths are as in Tree.
	Paths    []string
	Haystack Haystack
	// Globs are as in ripgrep: one without a slash matches at any depth, "!" excludes, and the last match wins.
	Globs []string
	// Types are language names, such as "rust" or "py".
	Types []string
}

// Check reports a mistake in the filter, as any query with it would.
func (f Filter) Check() error {
	_, err := f.compile("")
	return err
}

type compiledFilter struct {
	Filter
	root   string
	prefix string // Dir's path from the root, with a slash, if Dir is inside it
	inside bool
	types  []func(path string) bool
}

func (f Filter) compile(root string) (*compiledFilter, error) {
	// The engine keeps the filter, while the caller may use its lists again.
	f.Paths, f.Globs, f.Types = slices.Clone(f.Paths), slices.Clone(f.Globs), slices.Clone(f.Types)
	c := &compiledFilter{Filter: f, root: root, inside: true}
	if !slices.Contains([]Haystack{"", All, Code, Docs}, f.Haystack) {
		return nil, fmt.Errorf("no haystack %q; use all, code or docs", f.Haystack)
	}
	for _, glob := range f.Globs {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid glob; escape a literal [ or { with a backslash", glob)
		}
	}
	for _, name := range f.Types {
		matches, known := lang.OfType(name)
		if !known {
			return nil, fmt.Errorf("no file type %q; the types are %s", name, strings.Join(lang.LanguageNames(), ", "))
		}
		c.types = append(c.types, matches)
	}
	if f.Dir != "" && root != "" && f.Dir != root {
		c.prefix, c.inside = strings.CutPrefix(filepath.ToSlash(f.Dir)+"/", filepath.ToSlash(root)+"/")
	}
	return c, nil
}

// shown returns a path from the root as the user sees it.
func (f *compiledFilter) shown(file string) string {
	if rest, under := strings.CutPrefix(file, f.prefix); under && f.inside {
		return rest
	}
	relative, _ := filepath.Rel(f.Dir, filepath.Join(f.root, file)) // both are absolute
	return filepath.ToSlash(relative)
}

func (f *compiledFilter) takesName(file string) bool {
	isOfType := func(matches func(string) bool) bool { return matches(file) }
	if len(f.types) > 0 && !slices.ContainsFunc(f.types, isOfType) {
		return false
	}
	taken := true
	for _, glob := range slices.Backward(f.Globs) {
		pattern, excludes := strings.CutPrefix(glob, "!")
		if globMatches(pattern, f.shown(file), excludes) {
			return !excludes
		}
		taken = taken && excludes
	}
	return taken
}

// globMatches follows .gitignore. As in ripgrep, only an excluding glob applies to a folder's files.
func globMatches(pattern, file string, orFolder bool) bool {
	pattern, onlyFolder := strings.CutSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		if !orFolder && !onlyFolder {
			return doublestar.MatchUnvalidated(pattern, file[strings.LastIndexByte(file, '/')+1:])
		}
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(pattern, "/")
	return !onlyFolder && doublestar.MatchUnvalidated(pattern, file) ||
		(orFolder || onlyFolder) && doublestar.MatchUnvalidated(pattern+"/**/*", file)
}

// selection is the files that pass a filter.
type selection struct {
	rank.Corpus
	filter  Filter
	skipped int
	unread  []int32 // the skipped files that may be text
}

func (f *compiledFilter) takesClass(class lang.Class) bool {
	return (f.Haystack != Code || class == lang.Code) && (f.Haystack != Docs || class == lang.Docs)
}

// takes is apply's test for a file that is not indexed.
func (f *compiledFilter) takes(file string) bool {
	takesAnyClass := f.Haystack != Code && f.Haystack != Docs
	return (takesAnyClass || f.takesClass(index.ClassOf(file))) && f.takesName(file) && Tree{Paths: f.Paths}.covers(file)
}

// selectText returns the text files that pass a filter. Their set must not be changed.
func (e *Engine) selectText(f *compiledFilter) selection {
	if last := e.selected.Load(); last != nil && last.filter.equal(f.Filter) {
		return *last
	}
	selected := f.apply(e.index, false)
	e.selected.Store(&selected)
	return selected
}

func (f Filter) equal(other Filter) bool {
	return f.Dir == other.Dir && f.Haystack == other.Haystack && slices.Equal(f.Paths, other.Paths) &&
		slices.Equal(f.Globs, other.Globs) && slices.Equal(f.Types, other.Types)
}

func (f *compiledFilter) apply(ix *index.Index, keepSkipped bool) selection {
	s := selection{filter: f.Filter, Corpus: rank.Corpus{Index: ix, Files: index.NewFileSet(len(ix.Files))}}
	byName := len(f.Globs)+len(f.Types) > 0
	take := func(from, to int) {
		for i := from; i < to; i++ {
			doc := &ix.Docs[i]
			switch {
			case !f.takesClass(doc.Class), s.Files.Has(int32(i)), byName && !f.takesName(ix.Files[i].Path):
			case doc.Skipped && !keepSkipped:
				s.skipped++
				if doc.Unread {
					s.unread = append(s.unread, int32(i))
				}
			default:
				s.Files.Add(int32(i))
				s.Count++
				s.Words += int64(doc.Words)
			}
		}
	}
	if (Tree{Paths: f.Paths}).whole() {
		take(0, len(ix.Files))
		return s
	}
	for _, part := range f.Paths {
		if at, isFile := slices.BinarySearchFunc(ix.Files, worktree.File{Path: part}, byPath); isFile {
			take(at, at+1)
		} else {
			take(worktree.Under(part, len(ix.Files), func(i int) string { return ix.Files[i].Path }))
		}
	}
	return s
}
