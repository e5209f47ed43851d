package searchcore

import (
	"math"
	"slices"
)

// queue hands out candidates best first. Few of a large tree's are ever taken, so it sorts only the
// top of what is left, a batch at a time.
type queue struct {
	candidates []candidate
	sorted     []*candidate
	left       int
	batch      int
}

func newQueue(candidates []candidate) *queue {
	q := &queue{candidates: candidates, batch: 2 * pathsWeighed}
	for i := range candidates {
		if candidates[i].taken = !candidates[i].hasEvidence(); !candidates[i].taken {
			q.left++
		}
	}
	return q
}

func (q *queue) next() *candidate {
	if len(q.sorted) == 0 {
		q.refill()
	}
	c := q.sorted[0]
	q.sorted, q.left, c.taken = q.sorted[1:], q.left-1, true
	return c
}

func (q *queue) refill() {
	floor := &candidate{score: -math.MaxFloat32}
	cut := func() {
		slices.SortFunc(q.sorted, byScore)
		q.sorted = q.sorted[:min(len(q.sorted), q.batch)]
	}
	for i := range q.candidates {
		c := &q.candidates[i]
		if c.score < floor.score || c.taken || byScore(c, floor) > 0 {
			continue
		}
		if q.sorted = append(q.sorted, c); len(q.sorted) == 2*q.batch {
			cut()
			floor = q.sorted[q.batch-1]
		}
	}
	cut()
	q.batch *= 4
}
