package searchcore

import (
	"context"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/sys/parallel"
)

// span is some neighbouring files, by their places in the search.
type span struct{ from, to int }

// batch is what a worker found in some neighbouring files.
type batch struct {
	span
	// room is the most results that a limit may still allow.
	room  int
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
		line := &b.lines[i]
		if len(line.Text) > cap(b.text)-len(b.text) { // the earlier lines keep the old memory, so nothing is moved
			b.text = make([]byte, 0, max(len(line.Text), 2*cap(b.text), 1024))
		}
		start := len(b.text)
		b.text = append(b.text, line.Text...)
		line.Text = slices.Clip(b.text[start:])
		line.Number, line.Offset = line.Number+linesBefore, line.Offset+bytesBefore
	}
}

// size is about how much memory the batch's results take.
func (b *batch) size() int { return 1024 + cap(b.text) + 96*(len(b.lines)+len(b.files)) }

// mostWaiting bounds the memory that waits for a slow reader or a large file.
const mostWaiting = 64 << 20

// inOrder passes on the workers' batches in order, up to the limit. One worker at a time does that
// for all, while the others go on searching.
type inOrder struct {
	request *GrepRequest
	found   func(FileMatches) error
	// stats and err belong to the worker that is passing on.
	stats Stats
	err   error

	mu    sync.Mutex
	moved sync.Cond
	// unsearched has, in order, the files that no worker has. Those before next have been passed on.
	unsearched  []span
	next        int
	waiting     map[int]*batch // by their first files
	waitingSize int
	passed      int // results
	spare       []*batch
	stopped     bool
}

func newInOrder(request *GrepRequest, files int, found func(FileMatches) error) *inOrder {
	o := &inOrder{request: request, unsearched: []span{{0, files}}, found: found, waiting: map[int]*batch{}}
	o.moved.L = &o.mu
	return o
}

// fillAll has search fill batches until the search is over, and passes on all that are ready.
// What search leaves of a batch goes to the next worker that is free.
func (o *inOrder) fillAll(ctx context.Context, search func(*batch) (searched int)) {
	abandoned := true
	defer func() {
		if abandoned { // by a panic or the context; the others would wait for this batch for ever
			o.stop()
		}
	}()
	for ctx.Err() == nil {
		b := o.take()
		if b == nil {
			abandoned = false
			return
		}
		searched := search(b)
		for b = o.put(b, searched); b != nil; {
			b = o.advance(b, o.pass(b))
		}
	}
}

func (o *inOrder) take() *batch {
	const mostFiles = 64
	o.mu.Lock()
	defer o.mu.Unlock()
	isOver := func() bool { return o.stopped || len(o.unsearched) == 0 }
	for !isOver() && o.unsearched[0].from > o.next && o.waitingSize > mostWaiting {
		o.moved.Wait()
	}
	if isOver() {
		return nil
	}
	if len(o.spare) == 0 {
		o.spare = append(o.spare, &batch{})
	}
	b := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	first := &o.unsearched[0]
	size := min(mostFiles, 1+first.from/4) // a search with a limit may need only the first few
	b.span = span{first.from, min(first.to, first.from+size)}
	b.room = max(0, o.request.Limit-o.passed)
	first.from = b.to
	if first.from == first.to {
		o.unsearched = slices.Delete(o.unsearched, 0, 1)
	}
	return b
}

func (o *inOrder) stop() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stopped = true
	o.moved.Broadcast()
}

// put returns the batch if it is the caller's turn to pass it on, and otherwise leaves it waiting.
func (o *inOrder) put(b *batch, searched int) *batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	if left := (span{b.from + searched, b.to}); left.from < left.to {
		b.to, o.unsearched = left.from, append(o.unsearched, left)
		slices.SortFunc(o.unsearched, func(a, b span) int { return a.from - b.from })
	}
	if b.from == o.next && !o.stopped {
		return b
	}
	o.waiting[b.from] = b
	o.waitingSize += b.size()
	return nil
}

// advance returns the batch after one that was passed on, if that is ready.
func (o *inOrder) advance(passed *batch, goOn bool) *batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.moved.Broadcast()
	o.next, o.passed, o.stopped = passed.to, o.stats.ChunksReturned, o.stopped || !goOn
	if isFree := o.request.Transient || len(passed.files) == 0; isFree && len(o.spare) < 4*parallel.Workers() {
		*passed = batch{files: passed.files[:0], lines: passed.lines[:0], text: passed.text[:0]}
		o.spare = append(o.spare, passed)
	}
	b := o.waiting[o.next]
	if o.stopped || b == nil {
		return nil
	}
	delete(o.waiting, o.next)
	o.waitingSize -= b.size()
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
