// Package resident keeps a search engine open and true to its tree, so that a query need not check
// every file. It is only ever a short cut: a job that it declines has the same result on the index.
package resident

import (
	"context"
	"errors"
	"time"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

const (
	// tick is how often the engine looks for changes while no query comes, so that the next finds them indexed.
	tick = 250 * time.Millisecond
	// auditEvery is how often an engine in use checks every file, for the changes that raise no
	// event, such as a write through a memory map.
	auditEvery = time.Minute
)

// ErrDeclined says that a job must be run without the engine.
var ErrDeclined = errors.New("the resident engine cannot take this search")

// Engine searches one tree as it is at the moment of each query. It is safe for concurrent use.
type Engine struct {
	root string
	stop context.CancelFunc

	// turn is a lock on the rest. It is a channel so that a job can give up waiting for it.
	turn    chan struct{}
	tree    *follower // nil until the index is open
	queries int
	// graph is that of the last ranked search, or nil.
	graph *kgbuild.Selection
}

// New returns an engine that follows the tree at root, which is absolute and has no symlinks, from its
// first job until Close.
func New(root string) *Engine {
	ctx, stop := context.WithCancel(context.Background())
	e := &Engine{root: root, stop: stop, turn: make(chan struct{}, 1)}
	go e.keepUp(ctx)
	return e
}

// locked returns a panic in do as an error, and leaves the engine usable.
func (e *Engine) locked(ctx context.Context, do func() error) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
		return parallel.Catch(do)
	}
}

// Prepare indexes the tree ahead of the first job. progress is as for searchcore.Open.
func (e *Engine) Prepare(ctx context.Context, progress func(done, total int64)) error {
	return e.locked(ctx, func() error { return e.update(ctx, progress) })
}

func (e *Engine) update(ctx context.Context, progress func(done, total int64)) error {
	if e.tree == nil {
		core, err := searchcore.OpenContext(ctx, searchcore.Tree{Root: e.root}, progress)
		if err != nil {
			return err
		}
		e.tree = newFollower(e.root, core)
	}
	e.tree.collect()
	e.tree.collectLinked()
	return e.tree.apply()
}

// Close waits for the job at hand, and releases the index and the watches. No job may follow.
func (e *Engine) Close() {
	e.stop()
	e.turn <- struct{}{}
	if e.tree != nil {
		e.tree.close()
		e.tree.core.Close()
	}
}

// keepUp indexes changes once the tree has been quiet for a tick.
func (e *Engine) keepUp(ctx context.Context) {
	audited, queriesAtAudit, queriesAtTick := time.Now(), 0, 0
	catchUp := func() error {
		if e.tree == nil || e.tree.queue == nil {
			return nil
		}
		busy, idle := e.tree.collect(), e.queries == queriesAtTick
		queriesAtTick = e.queries
		if busy {
			return nil
		}
		if idle && e.queries > queriesAtAudit && time.Since(audited) > auditEvery {
			e.tree.pending.all, audited, queriesAtAudit = true, time.Now(), e.queries
		}
		return e.applyAhead()
	}
	for ctx.Err() == nil {
		time.Sleep(tick)
		_ = e.locked(ctx, catchUp) // the next query meets the error again, and reports it
	}
}

// applyAhead does the pending work, and after an edit finds the graph's anchors for the next search. It
// leaves those of a larger change, such as a branch switch, which could keep an exact search waiting.
func (e *Engine) applyAhead() error {
	isEdit := !e.tree.pending.empty() && !e.tree.pending.all
	err := e.tree.apply()
	if err == nil && isEdit && e.graph != nil {
		_, err = anchors.Vocabulary(*e.graph, e.tree.core, nil)
	}
	return err
}

// Run answers a job about the tree at root. It declines other trees, and paths that git ignores.
func (e *Engine) Run(ctx context.Context, root string, job Job) (out *Outcome, err error) {
	if root != e.root {
		return nil, ErrDeclined
	}
	err = e.locked(ctx, func() error {
		e.queries++
		if err := e.update(ctx, nil); err != nil {
			return err
		}
		listing := e.tree.core.Listing()
		for _, path := range job.Filter.Paths {
			if !has(listing.Paths, path) && !has(listing.Dirs, path) {
				return ErrDeclined
			}
		}
		out, err = job.Run(ctx, e.tree.core, nil)
		if err == nil && job.Ranked != nil {
			e.graph = &job.Graph
		}
		return err
	})
	return out, err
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

// Status describes a prepared engine as of its last look at the tree.
func (e *Engine) Status() Status {
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	status := Status{
		Root: e.root, Files: e.tree.core.Health().Files, Queries: e.queries,
		Changes: e.tree.updates, FullChecks: e.tree.fullChecks,
	}
	if e.tree.noEvents != nil {
		status.NoEvents = e.tree.noEvents.Error()
	}
	return status
}
