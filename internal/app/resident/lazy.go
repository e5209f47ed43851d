package resident

import (
	"context"
	"sync"

	"github.com/terraphim/tkg/internal/sys/parallel"
)

// Lazy is an Engine that opens in the background, so that a job can give up waiting for it.
type Lazy struct {
	// Start begins indexing ahead of the first job.
	Start func()

	opened chan struct{}
	engine *Engine // nil if it could not be opened
}

// NewLazy returns an engine for the tree at root that has read nothing yet.
func NewLazy(root string) *Lazy {
	l := &Lazy{opened: make(chan struct{})}
	open := func() {
		defer close(l.opened)
		_ = parallel.Catch(func() (err error) { // each job then meets the error on the index, and reports it
			l.engine, err = Open(root, nil)
			return err
		})
	}
	l.Start = sync.OnceFunc(func() { go open() })
	return l
}

// Run is Engine.Run.
func (l *Lazy) Run(ctx context.Context, root string, job Job) (*Outcome, error) {
	l.Start()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.opened:
	}
	if l.engine == nil {
		return nil, ErrDeclined
	}
	return l.engine.Run(ctx, root, job)
}

// Close does not wait for an index that is still being built.
func (l *Lazy) Close() {
	select {
	case <-l.opened:
		if l.engine != nil {
			l.engine.Close()
		}
	default:
	}
}
