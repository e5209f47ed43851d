package rank

import (
	"slices"

	"github.com/terraphim/tkg/internal/sys/nocopy"
)

// mostChecked bounds the files that are read only to see whether exact matches remain.
const mostChecked = 4

func isLiteral(c *Candidate) bool { return c.literal }

// holdsExact reports whether one of the next best files has the query as typed.
func (p *pool) holdsExact() bool {
	if slices.ContainsFunc(p.read, isLiteral) {
		return true
	}
	checked := 0
	for _, c := range p.waiting {
		if c.signals[p.matches.literalSignal()] == 0 || checked == mostChecked {
			continue
		}
		checked++
		content, _ := p.matches.corpus.Index.ReadText(nil, c.Path)
		if len(p.matches.literalHits(nocopy.String(content.Bytes))) > 0 {
			return true
		}
	}
	return false
}

// ExactPast reports whether a file after the first limit has the query as typed.
func (r *Ranking) ExactPast(limit int) bool {
	return r.exactInPool || slices.ContainsFunc(r.Files[min(limit, len(r.Files)):], isLiteral)
}
