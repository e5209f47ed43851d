package searchcore

import (
	"math"
	"slices"

	"github.com/terraphim/tkg/searchcore/internal/index"
)

// queue hands out files by their promise, best first. Few of a large tree's are ever taken, so it
// sorts only the top of what is left, a batch at a time.
type queue struct {
	left    index.FileSet
	promise func(file int32, floor float32) float32
	sorted  []uint64 // the complement of a score's bits, which order as it does, then the file
	batch   int
}

func (q *queue) next() (file int32, found bool) {
	if len(q.sorted) == 0 {
		q.refill()
	}
	if len(q.sorted) == 0 {
		return 0, false
	}
	file, q.sorted = int32(uint32(q.sorted[0])), q.sorted[1:]
	q.left.Remove(file)
	return file, true
}

func (q *queue) refill() {
	floor := float32(-1)
	cut := func() {
		slices.Sort(q.sorted)
		q.sorted = q.sorted[:min(len(q.sorted), q.batch)]
	}
	for file := range q.left.All() {
		score := q.promise(file, floor)
		if score <= floor {
			continue
		}
		if q.sorted = append(q.sorted, uint64(^math.Float32bits(score))<<32|uint64(file)); len(q.sorted) == 2*q.batch {
			cut()
			floor = math.Float32frombits(^uint32(q.sorted[q.batch-1] >> 32))
		}
	}
	cut()
	q.batch *= 4
}
