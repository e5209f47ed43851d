// Package history indexes commit messages with the files that they touched. The messages say in
// people's words what each file is for, and which files change together.
//
// The index is one cache file, made afresh from worktree.Log whenever HEAD moves:
//
//	version   the worktree.HistoryVersion that it describes
//	paths     sorted
//	commits   newest first: id, subject, length in terms, and the numbers of its paths
//	terms     sorted, each with its postings: the gap from the last commit, and a frequency
package history

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

const (
	// format must change with the layout. A change of the terms shows in the index's format.
	format = "tkg history 1, " + index.Format
	// maxPaths leaves out sweeping commits, which say little about any one file.
	maxPaths = 20
	// subjectWorth is how many times a word of the subject counts.
	subjectWorth = 2
	idLength     = 12
)

// Index is a project's history. The zero value has none. It is safe for concurrent use.
type Index struct {
	Version string
	Paths   []string
	Commits []Commit

	terms    []string
	postings [][]byte
}

// Commit is a commit that touched a few files.
type Commit struct {
	ID, Subject string
	Length      int
	Paths       []int32 // in Index.Paths
}

// Open returns the history of the folder root at a version, from the cache if that has it.
func Open(ctx context.Context, root, version string, progress func(done, total int64)) (*Index, error) {
	path := filepath.Join(project.CacheDir(root), "history")
	if d, cached := cachefile.Map(path, format); cached && d.String() == version {
		return decode(version, d), nil
	}
	log, err := worktree.Log(ctx, root, progress)
	if err != nil {
		return nil, err
	}
	e := encode(version, log)
	cachefile.Save(path, format, e)
	d := cachefile.NewDecoder(e.Bytes)
	return decode(d.String(), d), nil
}

func encode(version string, log []worktree.Commit) *cachefile.Encoder {
	log = slices.DeleteFunc(log, func(c worktree.Commit) bool { return len(c.Paths) > maxPaths })
	var paths []string
	for _, commit := range log {
		paths = append(paths, commit.Paths...)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)

	e := &cachefile.Encoder{}
	e.String(version)
	e.Strings(paths)
	e.Int(len(log))
	lists := postingLists{byWord: map[string]*postingList{}, byTerm: map[string]*postingList{}}
	for i, commit := range log {
		e.String(commit.ID[:idLength])
		e.String(commit.Subject)
		e.Int(lists.add(i, commit.Subject, subjectWorth) + lists.add(i, withoutTrailers(commit.Body), 1))
		e.Int(len(commit.Paths))
		for _, path := range commit.Paths {
			at, _ := slices.BinarySearch(paths, path)
			e.Int(at)
		}
	}
	delete(lists.byTerm, "")
	e.Int(len(lists.byTerm))
	for _, term := range slices.Sorted(maps.Keys(lists.byTerm)) {
		list := lists.byTerm[term]
		list.flush()
		e.String(term)
		e.String(string(list.Bytes))
	}
	return e
}

// withoutTrailers drops lines such as "Signed-off-by: ...", which are about people and not the change.
func withoutTrailers(body string) string {
	var kept strings.Builder
	for line := range strings.Lines(body) {
		key, _, isField := strings.Cut(line, ": ")
		if !isField || !strings.Contains(key, "-") || strings.Contains(key, " ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

type postingLists struct{ byWord, byTerm map[string]*postingList }

type postingList struct {
	cachefile.Encoder
	written, commit, frequency int
}

// add counts the words of a commit's text, and returns their total worth.
func (l postingLists) add(commit int, text string, worth int) (total int) {
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		list := l.byWord[text[start:end]]
		if list == nil {
			term := index.Term(text[start:end])
			if l.byTerm[term] == nil {
				l.byTerm[term] = &postingList{}
			}
			list = l.byTerm[term]
			l.byWord[text[start:end]] = list
		}
		if list.commit != commit {
			list.flush()
		}
		list.commit, list.frequency, total = commit, list.frequency+worth, total+worth
	}
	return total
}

func (l *postingList) flush() {
	if l.frequency > 0 {
		l.Int(l.commit - l.written)
		l.Int(l.frequency)
		l.written, l.frequency = l.commit, 0
	}
}

func decode(version string, d *cachefile.Decoder) *Index {
	x := &Index{Version: version, Paths: d.Strings()}
	x.Commits = make([]Commit, d.Count())
	paths := make([]int32, 0, 4*len(x.Commits))
	for i := range x.Commits {
		x.Commits[i] = Commit{ID: d.String(), Subject: d.String(), Length: d.Int()}
		start := len(paths)
		for range d.Count() {
			paths = append(paths, int32(d.Int()))
		}
		x.Commits[i].Paths = paths[start:]
	}
	count := d.Count()
	x.terms, x.postings = make([]string, count), make([][]byte, count)
	for i := range count {
		x.terms[i], x.postings[i] = d.String(), d.Blob()
	}
	return x
}

// Postings yields the number of each commit that has a term, and the term's frequency there.
func (x *Index) Postings(term string) iter.Seq2[int, int] {
	return func(yield func(commit, frequency int) bool) {
		at, found := slices.BinarySearch(x.terms, term)
		if !found {
			return
		}
		d := cachefile.NewDecoder(x.postings[at])
		for commit := d.Int(); d.OK(); commit += d.Int() {
			if !yield(commit, d.Int()) {
				return
			}
		}
	}
}
