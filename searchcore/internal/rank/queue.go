package rank

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/searchcore/internal/index"
)

// queue hands out the files that match, best first by what is known before their paths are weighed.
// Few of a large tree's are ever taken, so it sorts only the top of what is left, a batch at a time.
type queue struct {
	matches *matches
	left    index.FileSet
	sorted  []estimate
	batch   int
}

type estimate struct {
	file  int32
	score float32
}

// take removes and returns the best count files, or all that are left.
func (q *queue) take(count int) (files []int32) {
	if len(q.sorted) < count {
		q.batch = max(count, 4*q.batch)
		q.refill()
	}
	for len(files) < count && len(q.sorted) > 0 {
		files = append(files, q.sorted[0].file)
		q.left.Remove(q.sorted[0].file)
		q.sorted = q.sorted[1:]
	}
	return files
}

func (q *queue) refill() {
	m := q.matches
	floor, mostToCome := float32(-1), upperBound(fromLength, m.weights)
	q.sorted = nil
	var unused signals
	for file := range q.left.All() {
		points := m.indexPoints(file)
		if points+mostToCome < floor { // no prior is above 1
			continue
		}
		score := (points + m.addLength(file, &unused)) * m.corpus.prior(file, m.Query)
		if score > floor {
			q.sorted = append(q.sorted, estimate{file, score})
		}
		if len(q.sorted) == 2*q.batch {
			q.keepBatch()
			floor = q.sorted[q.batch-1].score
		}
	}
	q.keepBatch()
}

func (q *queue) keepBatch() {
	slices.SortFunc(q.sorted, byEstimate)
	q.sorted = q.sorted[:min(len(q.sorted), q.batch)]
}

func byEstimate(a, b estimate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return int(a.file - b.file)
}
