// Package searchcore searches a tree: ranked, for exact matches, or by file name.
//
// Ranking chooses files first and passages second. The index scores every file, the best hundred
// or so have their paths weighed, and only the best of those are read. docs/search.md lists the
// signals. The index only ever narrows the work: with or without a cache, results are the same.
package searchcore

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// MaxFileSize is the size of the largest file that is searched.
const MaxFileSize = index.MaxFileSize

// Engine searches one tree as it was at the last Open, Refresh or RefreshPaths.
// It is safe for concurrent use, and answers one query at a time.
type Engine struct {
	mu      sync.Mutex
	tree    Tree
	listing worktree.Listing
	source  index.Source
	index   *index.Index
	scratch scratch
	namer   namer
	weights [moodCount]signals
}

// Open brings the index of a tree up to date, building it on first use. If progress is not nil,
// it hears how many bytes of the new and changed files have been read.
func Open(tree Tree, progress func(done, total int64)) (*Engine, error) {
	return OpenContext(context.Background(), tree, progress)
}

// OpenContext is Open, ending early with the context's error.
func OpenContext(ctx context.Context, tree Tree, progress func(done, total int64)) (*Engine, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e := newEngine(tree, index.Source{
		Root:     tree.Root,
		Covers:   tree.covers,
		Progress: progress,
		Read: func(buf []byte, file string) ([]byte, error) {
			return safefile.ReadInto(buf, tree.Root+"/"+file, MaxFileSize)
		},
	})
	if err := e.Refresh(); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// OpenDocuments returns an engine over texts that are not on disk, keyed by slash-separated path.
// It cannot be refreshed.
func OpenDocuments(texts map[string][]byte) *Engine {
	e := newEngine(Tree{}, index.Source{
		Covers: func(string) bool { return true },
		Read:   func(buf []byte, file string) ([]byte, error) { return append(buf[:0], texts[file]...), nil },
	})
	files := make([]worktree.File, 0, len(texts))
	for file, text := range texts {
		files = append(files, worktree.File{Path: file, Size: int64(len(text))})
	}
	slices.SortFunc(files, byPath)
	e.index.Sync(files)
	return e
}

func newEngine(tree Tree, source index.Source) *Engine {
	return &Engine{tree: tree, source: source, index: index.Open(source), weights: [...]signals{weightsFor(topic), weightsFor(question)}}
}

// Close releases the index.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.index.Close()
}

// Refresh checks every file, and indexes those that changed.
func (e *Engine) Refresh() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	listing, err := e.tree.list()
	if err != nil {
		return err
	}
	e.listing = listing
	e.index.Sync(worktree.Stat(e.tree.Root, listing.Paths))
	return nil
}

// RefreshPaths is Refresh for a caller that knows which files may have changed, by their paths
// from the root. Set relist if a file may have been added, or one of Watched's rules has changed.
func (e *Engine) RefreshPaths(changed []string, relist bool) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	changed = slices.Clone(changed)
	if relist {
		listing, err := e.tree.list()
		if err != nil {
			return err
		}
		changed = appendDifference(changed, e.listing.Paths, listing.Paths)
		e.listing = listing
	}
	slices.Sort(changed)
	changed = slices.Compact(changed)
	listed := slices.DeleteFunc(slices.Clone(changed), func(file string) bool {
		_, found := slices.BinarySearch(e.listing.Paths, file)
		return !found
	})
	if len(listed) == 0 && !relist {
		return nil
	}
	old, fresh := e.index.Files, worktree.Stat(e.tree.Root, listed)
	files := make([]worktree.File, 0, len(old)+len(fresh))
	for _, file := range changed {
		at, found := slices.BinarySearchFunc(old, worktree.File{Path: file}, byPath)
		files, old = append(files, old[:at]...), old[at:]
		if found {
			old = old[1:]
		}
		if len(fresh) > 0 && fresh[0].Path == file {
			files, fresh = append(files, fresh[0]), fresh[1:]
		}
	}
	e.index.Sync(append(files, old...))
	return nil
}

// appendDifference appends what is in only one of two sorted lists.
func appendDifference(list, a, b []string) []string {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			a, b = a[1:], b[1:]
		case a[0] < b[0]:
			list, a = append(list, a[0]), a[1:]
		default:
			list, b = append(list, b[0]), b[1:]
		}
	}
	return append(append(list, a...), b...)
}

// Watched returns what must be watched to follow the tree: the folders, from the root, in which a
// searched file is or could appear, and the absolute paths of the files that decide which are searched.
func (e *Engine) Watched() (dirs, rules []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.listing.Dirs, e.listing.Rules
}

// Listing returns the tree's files and folders as they were last listed, and the files that decide
// which those are. The caller must not change it.
func (e *Engine) Listing() worktree.Listing {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.listing
}

// Health describes an index.
type Health struct {
	Files, Skipped        int
	TextBytes, IndexBytes int64 // IndexBytes is 0 when the cache cannot be written
}

// Health measures the index.
func (e *Engine) Health() Health {
	e.mu.Lock()
	defer e.mu.Unlock()
	health := Health{IndexBytes: e.index.DiskSize()}
	for i, doc := range e.index.Docs {
		if doc.Skipped {
			health.Skipped++
		} else {
			health.Files++
			health.TextBytes += e.index.Files[i].Size
		}
	}
	return health
}

// consult runs a step that reads the index, again if the index proves damaged and is rebuilt.
func (e *Engine) consult(step func()) {
	e.index.Repair()
	for step(); e.index.Repair(); {
		step()
	}
}

func byPath(a, b worktree.File) int { return strings.Compare(a.Path, b.Path) }
