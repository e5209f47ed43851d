package rank

import (
	"cmp"
	"iter"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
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
	if left := q.left.Len(); len(q.sorted) < min(count, left) {
		q.batch = min(max(count, 4*q.batch), left)
		q.refill(min(parallel.Workers(), 1+left/filesPerWorker))
	}
	for len(files) < count && len(q.sorted) > 0 {
		files = append(files, q.sorted[0].file)
		q.left.Remove(q.sorted[0].file)
		q.sorted = q.sorted[1:]
	}
	return files
}

// filesPerWorker is about the fewest files that are worth waking a thread for.
const filesPerWorker = 4096

func (q *queue) refill(parts int) {
	best := make([][]estimate, parts)
	parallel.Each(parts, func(_, part int) { best[part] = q.bestOf(q.left.Part(part, parts)) })
	q.sorted = q.keepBatch(slices.Concat(best...))
}

// bestOf returns some of files, among which are the best for a batch.
func (q *queue) bestOf(files iter.Seq[int32]) []estimate {
	m := q.matches
	floor, mostToCome := float32(-1), upperBound(fromLength, m.weights)
	best := make([]estimate, 0, 2*q.batch)
	var unused signals
	for file := range files {
		points := m.indexPoints(file)
		if points+mostToCome < floor { // no prior is above 1
			continue
		}
		score := (points + m.addLength(file, &unused)) * m.corpus.prior(file, m.Query)
		if score > floor {
			best = append(best, estimate{file, score})
		}
		if len(best) == 2*q.batch {
			best = q.keepBatch(best)
			floor = best[q.batch-1].score
		}
	}
	return best
}

func (q *queue) keepBatch(files []estimate) []estimate {
	slices.SortFunc(files, byEstimate)
	return files[:min(len(files), q.batch)]
}

func byEstimate(a, b estimate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return int(a.file - b.file)
}
