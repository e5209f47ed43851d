// Package usage measures how terms are used in the code, how much of the code a graph covers, and
// how much is too much. Lint and propose share it, so that nothing is proposed that lint would warn of.
package usage

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	maxFileBytes = 16 << 20
	// With fewer files than this, a share of them says little.
	fewestFiles = 20
	commonShare = 0.5
)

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

// Counts says where terms are used. A file's number is its place in the Sources.
type Counts struct {
	// Lines has each file's length.
	Lines []int
	// Mentions maps a term's key to how many files have it, in any case.
	Mentions map[string]int
	// Users maps a term to the files that have it as it is spelled, in rising order.
	Users map[string][]int32
}

// Count finds terms, as whole words, in code, comments and strings alike.
func (s Sources) Count(terms []string) Counts {
	entries, spelled := make([]thesaurus.Entry, len(terms)), make(map[string]string, len(terms))
	for i, term := range terms {
		entries[i].Key, spelled[term] = term, term
	}
	vocabulary := thesaurus.New("", entries)
	counts := Counts{Lines: make([]int, len(s.Paths)), Mentions: map[string]int{}, Users: map[string][]int32{}}
	tallies := make([]tally, parallel.Workers())
	for i := range tallies {
		tallies[i] = tally{keys: occurrences{}, spellings: occurrences{}}
	}
	parallel.Each(len(s.Paths), func(worker, file int) {
		t := &tallies[worker]
		data, err := s.read(t.buffer, s.Paths[file])
		if err != nil {
			return // mining reports the files that cannot be read
		}
		t.buffer = data
		data = safefile.Text(data)
		counts.Lines[file] = bytes.Count(data, []byte{'\n'})
		text := nocopy.String(data)
		for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
			t.keys.add(match.Key, int32(file))
			if term, isExact := spelled[text[match.Start:match.End]]; isExact {
				t.spellings.add(term, int32(file))
			}
		}
	})
	for _, t := range tallies {
		for key, files := range t.keys {
			counts.Mentions[key] += len(files)
		}
		for term, files := range t.spellings {
			counts.Users[term] = append(counts.Users[term], files...)
			slices.Sort(counts.Users[term])
		}
	}
	return counts
}

// tally is what one worker has found.
type tally struct {
	keys, spellings occurrences
	buffer          []byte
}

type occurrences map[string][]int32

func (o occurrences) add(term string, file int32) {
	if files := o[term]; len(files) == 0 || files[len(files)-1] != file {
		o[term] = append(files, file)
	}
}

// TooCommon reports whether a key would match so much that it cannot help a search.
func (c Counts) TooCommon(key string) bool {
	files := len(c.Lines)
	return words.IsStop(key) || len(key) == 1 ||
		files >= fewestFiles && float64(c.Mentions[key]) > commonShare*float64(files)
}

// Floods reports whether a rule that takes so many of a project's names has stopped being selective.
func Floods(taken, names int) bool { return taken > 150 || taken > 20 && 3*taken > names }

// TakesMoreThanTypes reports whether a rule of those kinds chooses among all names, and not only types.
func TakesMoreThanTypes(kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return kind != "private" && !lang.KindNamed(kind).IsType()
	})
}
