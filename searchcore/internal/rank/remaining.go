package rank

import (
	"slices"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
)

// mostChecked bounds the files that are read only to see whether exact matches remain.
const mostChecked = 4

func isLiteral(c *Candidate) bool { return c.literal }

// holdsExact reports whether one of the next best files has the query as typed.
func (p *pool) holdsExact() bool {
	if slices.ContainsFunc(p.read, isLiteral) {
		return true
	}
	var paths []string
	for _, c := range p.waiting {
		if c.signals[p.matches.literalSignal()] > 0 && len(paths) < mostChecked {
			paths = append(paths, c.Path)
		}
	}
	holds := make([]bool, len(paths))
	parallel.Each(len(paths), func(_, i int) {
		spare := spareReadings.Get().(*reading)
		defer spareReadings.Put(spare)
		content, _ := p.matches.corpus.Index.ReadText(spare.data, paths[i])
		spare.data = content.Bytes
		holds[i] = len(p.matches.literalHits(nocopy.String(content.Bytes))) > 0
	})
	return slices.Contains(holds, true)
}

// ExactPast reports whether a file after the first limit has the query as typed.
func (r *Ranking) ExactPast(limit int) bool {
	return r.exactInPool || slices.ContainsFunc(r.Files[min(limit, len(r.Files)):], isLiteral)
}
