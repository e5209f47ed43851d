package searchcore

import (
	"context"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/sys/parallel"
)

// batch is what a worker found in some neighbouring files.
type batch struct {
	files []FileMatches
	stats Stats
	// lines and text are the memory of the files' lines.
	lines []Line
	text  []byte
}

// keep copies the texts of the lines from first on, which lie in a buffer that is about to be filled
// again, and counts in what came before that in their file.
func (b *batch) keep(first, linesBefore, bytesBefore int) {
	for i := first; i < len(b.lines); i++ {
		line, start := &b.lines[i], len(b.text)
		b.text = append(b.text, line.Text...)
		line.Text = slices.Clip(b.text[start:])
		line.Number, line.Offset = line.Number+linesBefore, line.Offset+bytesBefore
	}
}

// batchesAhead, for each worker, bounds the memory that waits for a slow reader or a large file.
const batchesAhead = 64

// inOrder passes on the workers' batches in order, up to the limit. One worker at a time does that
// for all, while the others go on searching.
type inOrder struct {
	request *GrepRequest
	found   func(FileMatches) error
	// stats and err belong to the worker that is passing on.
	stats Stats
	err   error

	mu      sync.Mutex
	moved   sync.Cond
	next    int
	waiting map[int]*batch
	spare   []*batch
	stopped bool
}

func newInOrder(request *GrepRequest, found func(FileMatches) error) *inOrder {
	o := &inOrder{request: request, found: found, waiting: map[int]*batch{}}
	o.moved.L = &o.mu
	return o
}

// fill has search fill the i'th batch, unless the search is over, and passes on all that are ready.
func (o *inOrder) fill(ctx context.Context, i int, search func(*batch)) {
	if ctx.Err() != nil {
		o.stop()
	}
	b := o.take(i)
	if b == nil {
		return
	}
	panicked := true
	defer func() {
		if panicked { // the others would wait for this batch for ever
			o.stop()
		}
	}()
	search(b)
	for b = o.put(i, b); b != nil; {
		b = o.advance(b, o.pass(b))
	}
	panicked = false
}

func (o *inOrder) take(i int) *batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	for !o.stopped && i-o.next > batchesAhead*parallel.Workers() {
		o.moved.Wait()
	}
	if o.stopped {
		return nil
	}
	if len(o.spare) == 0 {
		return &batch{}
	}
	b := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	return b
}

func (o *inOrder) stop() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stopped = true
	o.moved.Broadcast()
}

// put returns the batch if it is the caller's turn to pass it on, and otherwise leaves it waiting.
func (o *inOrder) put(i int, b *batch) *batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	if i == o.next && !o.stopped {
		return b
	}
	o.waiting[i] = b
	return nil
}

// advance returns the batch after one that was passed on, if that is ready.
func (o *inOrder) advance(passed *batch, goOn bool) *batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.moved.Broadcast()
	if o.request.Transient || len(passed.files) == 0 {
		*passed = batch{files: passed.files[:0], lines: passed.lines[:0], text: passed.text[:0]}
		o.spare = append(o.spare, passed)
	}
	o.next, o.stopped = o.next+1, o.stopped || !goOn
	if o.stopped {
		return nil
	}
	b := o.waiting[o.next]
	delete(o.waiting, o.next)
	return b
}

func (o *inOrder) pass(b *batch) (goOn bool) {
	o.stats.Add(b.stats)
	for _, file := range b.files {
		results := file.Count
		if file.Lines == nil {
			results = 1 // a file is one result when its lines are not shown
		}
		if room := o.request.Limit - o.stats.ChunksReturned; o.request.Limit > 0 && results > room {
			file.keepFirst(room, o.request.After)
			o.stats.Truncated, results = true, room
		}
		o.stats.ChunksReturned += results
		if results > 0 {
			o.err = o.found(file)
		}
		if o.stats.Truncated || o.err != nil {
			return false
		}
	}
	return true
}
