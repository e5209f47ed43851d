// Package resident keeps a search engine open and true to its tree, so that a query need not check
// every file. It is only ever a short cut: a job that it declines has the same result on the index.
package resident

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore"
)

const (
	// tick is how often the engine looks for changes while no query comes, so that the next finds them indexed.
	tick = 250 * time.Millisecond
	// auditEvery is how often an engine in use checks every file, for the changes that raise no
	// event, such as a write through a hard link elsewhere.
	auditEvery = time.Minute
)

// ErrDeclined says that a job must be run without the engine.
var ErrDeclined = errors.New("the resident engine cannot take this search")

// Engine searches one tree as it is at the moment of each query. It is safe for concurrent use.
type Engine struct {
	root string
	stop func()

	mu      sync.Mutex
	tree    *follower
	queries int
}

// Open indexes the tree at root, which is absolute and has no symlinks, and follows it until Close.
// progress is as for searchcore.Open.
func Open(root string, progress func(done, total int64)) (*Engine, error) {
	core, err := searchcore.Open(searchcore.Tree{Root: root}, progress)
	if err != nil {
		return nil, err
	}
	e := &Engine{root: root, tree: newFollower(root, core)}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	e.stop = func() { close(stopping); <-stopped }
	err = e.tree.apply()
	go func() {
		defer close(stopped)
		e.keepUp(stopping)
	}()
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close releases the index and the watches. No query may follow.
func (e *Engine) Close() {
	e.stop()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tree.close()
	e.tree.core.Close()
}

// keepUp indexes changes once the tree has been quiet for a tick.
func (e *Engine) keepUp(stopping <-chan struct{}) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	audited, queriesThen, queriesBefore := time.Now(), 0, 0
	for {
		select {
		case <-stopping:
			return
		case <-ticker.C:
		}
		e.mu.Lock()
		busy, idle := e.tree.collect(), e.queries == queriesBefore
		if !busy && e.tree.queue != nil {
			if idle && e.queries > queriesThen && time.Since(audited) > auditEvery {
				e.tree.pending.all, audited, queriesThen = true, time.Now(), e.queries
			}
			_ = parallel.Catch(e.tree.apply) // the next query meets the error again, and reports it
		}
		queriesBefore = e.queries
		e.mu.Unlock()
	}
}

// Run answers a job about the tree at root. It declines other trees, and paths that git ignores.
func (e *Engine) Run(ctx context.Context, root string, job Job) (*Outcome, error) {
	if root != e.root {
		return nil, ErrDeclined
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.queries++
	e.tree.collect()
	if err := e.tree.apply(); err != nil {
		return nil, err
	}
	listing := e.tree.core.Listing()
	for _, path := range job.Filter.Paths {
		if !has(listing.Paths, path) && !has(listing.Dirs, path) {
			return nil, ErrDeclined
		}
	}
	return job.Run(ctx, e.tree.core)
}

// Status describes an engine.
type Status struct {
	Root    string `json:"root"`
	Files   int    `json:"files"`
	Queries int    `json:"queries"`
	// Changes grows when a searched file may have changed.
	Changes int `json:"changes"`
	// FullChecks counts the times that every file was checked.
	FullChecks int `json:"full_checks"`
	// NoEvents, if set, says why every query checks every file.
	NoEvents string `json:"no_events,omitempty"`
}

// Status describes the engine as of its last look at the tree.
func (e *Engine) Status() Status {
	e.mu.Lock()
	defer e.mu.Unlock()
	status := Status{
		Root: e.root, Files: e.tree.core.Health().Files, Queries: e.queries,
		Changes: e.tree.updates, FullChecks: e.tree.fullChecks,
	}
	if e.tree.noEvents != nil {
		status.NoEvents = e.tree.noEvents.Error()
	}
	return status
}
