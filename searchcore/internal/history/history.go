// Package history indexes commit messages with the files that they touched. The messages say in
// people's words what each file is for, and which files change together.
//
// The index is one cache file, made afresh from worktree.Log whenever HEAD moves. A query reads little
// of it, so nothing is decoded beforehand:
//
//	version     the worktree.HistoryVersion that it describes
//	by path     the path, in order; how much it has changed; and how much lately
//	by commit   newest first: its id and subject; its paths' numbers; its length; its count of sources
//	by term     the term, in order; and the number and frequency of each commit that has it
package history

import (
	"context"
	"iter"
	"path/filepath"
	"sync"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// format must change with the layout. A change of the terms shows in the index's format.
const format = "tkg history 2, " + index.Format

// Index is a project's history, in which commits and paths go by number. The zero value has none.
// It is safe for concurrent use.
type Index struct {
	Version string

	paths            cachefile.Table
	changes, lately  cachefile.Numbers
	titles, touched  cachefile.Table
	lengths, sources cachefile.Numbers
	terms, postings  cachefile.Table

	mu      sync.Mutex
	files   []worktree.File // as last given to Locate
	located []int32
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

func decode(version string, d *cachefile.Decoder) *Index {
	numbers := func() cachefile.Numbers { return cachefile.Numbers(d.String()) }
	return &Index{
		Version: version,
		paths:   d.Table(), changes: numbers(), lately: numbers(),
		titles: d.Table(), touched: d.Table(), lengths: numbers(), sources: numbers(),
		terms: d.Table(), postings: d.Table(),
	}
}

// Len counts the commits.
func (x *Index) Len() int { return x.titles.Len() }

// Title returns a commit's short id and its subject.
func (x *Index) Title(commit int) string { return x.titles.At(commit) }

// Length is that of a commit's message, where the average is 1.
func (x *Index) Length(commit int) float32 { return x.lengths.Float(commit) }

// Sources counts a commit's files of the project's own code. It is at least 1.
func (x *Index) Sources(commit int) float32 { return x.sources.Float(commit) }

// Paths yields the paths that a commit changed.
func (x *Index) Paths(commit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		paths := cachefile.Numbers(x.touched.At(commit))
		for i := range paths.Len() {
			if !yield(paths.Int(i)) {
				return
			}
		}
	}
}

// Changes counts the commits that changed a path. One of many sources counts for less.
func (x *Index) Changes(path int) float32 { return x.changes.Float(path) }

// Lately is Changes with old commits fading.
func (x *Index) Lately(path int) float32 { return x.lately.Float(path) }

// Postings counts the commits that have a term, and yields each with the term's frequency there.
func (x *Index) Postings(term string) (count int, all iter.Seq2[int, int]) {
	var list cachefile.Numbers
	if at, found := x.terms.Find(term); found {
		list = cachefile.Numbers(x.postings.At(at))
	}
	return list.Len(), func(yield func(commit, frequency int) bool) {
		for i := range list.Len() {
			if posting := list.Int(i); !yield(posting>>frequencyBits, posting&maxFrequency) {
				return
			}
		}
	}
}

// Locate returns, for each path, its place among files, or -1. Files are in order, and never change.
func (x *Index) Locate(files []worktree.File) []int32 {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(files) > 0 && len(files) == len(x.files) && &files[0] == &x.files[0] {
		return x.located
	}
	x.files, x.located = files, make([]int32, x.paths.Len())
	file := 0
	for i := range x.located {
		path := x.paths.At(i)
		for file < len(files) && files[file].Path < path {
			file++
		}
		x.located[i] = -1
		if file < len(files) && files[file].Path == path {
			x.located[i] = int32(file)
		}
	}
	return x.located
}
