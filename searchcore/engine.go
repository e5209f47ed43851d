// Package searchcore searches a tree: ranked, for exact matches, or by file name.
//
// The index only ever narrows the work: with or without a cache, results are the same. Under
// internal, query reads a query, index keeps the cache, rank orders files and grep matches lines.
package searchcore

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore/internal/history"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// MaxFileSize is the size of the largest file that is searched.
const MaxFileSize = index.MaxFileSize

// Engine searches one tree as it was at the last Open, Refresh or RefreshPaths.
// It is safe for concurrent use: queries run side by side, and wait only for a refresh.
type Engine struct {
	tree Tree

	mu      sync.RWMutex
	listing worktree.Listing
	index   *index.Index
	version string // empty until Version is asked
	// selected is the last query's files, which are nearly always the next one's too.
	selected atomic.Pointer[selection]

	historyMu sync.Mutex
	history   *history.Index // nil until a query needs it
}

// Open brings the index of a tree up to date, building it on first use. If progress is not nil,
// it hears how many bytes of the new and changed files have been read.
func Open(tree Tree, progress func(done, total int64)) (*Engine, error) {
	return OpenContext(context.Background(), tree, progress)
}

// OpenContext is Open, ending early with the context's error.
func OpenContext(ctx context.Context, tree Tree, progress func(done, total int64)) (*Engine, error) {
	e := &Engine{tree: tree}
	e.index = index.Open(index.Source{
		Root:     tree.Root,
		Covers:   tree.covers,
		Progress: progress,
		Read:     tree.read,
	})
	if err := e.refresh(ctx); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// OpenDocuments returns an engine over texts that are not on disk, keyed by slash-separated path.
// It cannot be refreshed.
func OpenDocuments(texts map[string][]byte) *Engine {
	ix := index.Open(index.Source{
		Covers: func(string) bool { return true },
		Read:   func(buf []byte, file string) ([]byte, error) { return append(buf[:0], texts[file]...), nil },
	})
	files := make([]worktree.File, 0, len(texts))
	for file, text := range texts {
		files = append(files, worktree.File{Path: file, Size: int64(len(text))})
	}
	slices.SortFunc(files, byPath)
	ix.Sync(context.Background(), files)
	return &Engine{index: ix}
}

// Close releases the index.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.index.Close()
}

// Refresh checks every file, and indexes those that changed.
func (e *Engine) Refresh() error { return e.refresh(context.Background()) }

func (e *Engine) refresh(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	listing, err := e.tree.list()
	if err != nil {
		return err
	}
	e.listing = listing
	e.sync(ctx, worktree.Stat(e.tree.Root, listing.Paths))
	return ctx.Err()
}

// RefreshPaths is Refresh for a caller that knows which files may have changed, by their paths
// from the root. Set relist if a file may have been added, or one of the listing's Rules has changed.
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
	e.sync(context.Background(), append(files, old...))
	return nil
}

// sync makes the index describe files, and forgets what was made of the last ones.
func (e *Engine) sync(ctx context.Context, files []worktree.File) {
	e.version = ""
	e.selected.Store(nil)
	e.index.Sync(ctx, files)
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

// Listing returns the tree's files and folders as they were last listed, and the files that decide
// which those are. The caller must not change it.
func (e *Engine) Listing() worktree.Listing {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.listing
}

// LinkedFiles returns the files that had other hard links at their last refresh.
func (e *Engine) LinkedFiles() (linked []worktree.File) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	for _, file := range e.index.Files {
		if file.Linked {
			linked = append(linked, file)
		}
	}
	return linked
}

// Health describes an index.
type Health struct {
	Files, Skipped        int
	TextBytes, IndexBytes int64 // IndexBytes is 0 when the cache cannot be written
}

// Health measures the index.
func (e *Engine) Health() Health {
	e.mu.RLock()
	defer e.mu.RUnlock()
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
	for {
		sound := e.tryStep(step)
		if sound {
			return
		}
		e.mu.Lock()
		e.sync(context.Background(), e.index.Files) // which rebuilds the damaged segments
		e.mu.Unlock()
	}
}

func (e *Engine) tryStep(step func()) (sound bool) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.index.Damaged() {
		return false
	}
	step()
	return !e.index.Damaged()
}

func byPath(a, b worktree.File) int { return strings.Compare(a.Path, b.Path) }
