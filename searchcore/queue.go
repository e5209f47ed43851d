package searchcore

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/internal/textindex"
)

// queue hands out files by their promise, best first. Few of a large tree's are ever taken, so it
// sorts only the top of what is left, a batch at a time.
type queue struct {
	left    textindex.FileSet
	promise func(file int32) float32
	sorted  []promised
	batch   int
}

type promised struct {
	file  int32
	score float32
}

func (q *queue) next() (file int32, found bool) {
	if len(q.sorted) == 0 {
		q.refill()
	}
	if len(q.sorted) == 0 {
		return 0, false
	}
	file, q.sorted = q.sorted[0].file, q.sorted[1:]
	q.left.Remove(file)
	return file, true
}

func (q *queue) refill() {
	floor := float32(-1)
	cut := func() {
		slices.SortFunc(q.sorted, func(a, b promised) int { return cmp.Or(cmp.Compare(b.score, a.score), int(a.file-b.file)) })
		q.sorted = q.sorted[:min(len(q.sorted), q.batch)]
	}
	for file := range q.left.All() {
		score := q.promise(file)
		if score <= floor {
			continue
		}
		if q.sorted = append(q.sorted, promised{file, score}); len(q.sorted) == 2*q.batch {
			cut()
			floor = q.sorted[q.batch-1].score
		}
	}
	cut()
	q.batch *= 4
}
