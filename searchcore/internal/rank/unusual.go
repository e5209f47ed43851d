package rank

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// targetOf returns the most that a word counts for. spellings remembers the answers.
func (f *hitFinder) targetOf(word string, spellings map[string]target) target {
	best, known := spellings[word]
	if known {
		return best
	}
	word = strings.Clone(word)
	best = f.targets[index.Term(word)]
	for _, variant := range index.Variants(word) {
		other := f.targets[variant]
		best.words, best.weight = best.words|other.words, max(best.weight, other.weight)
	}
	spellings[word] = best
	return best
}

// withUnusual adds the hits on words whose bytes may not open as their terms do: those with a
// character beyond ASCII, and those that an escape hides.
func (f *hitFinder) withUnusual(hits []hit, text string, spellings map[string]target) []hit {
	var beyondASCII, escaped []hit
	for at := 0; len(beyondASCII) < maxHits; {
		skipped := words.IndexNonASCII(text[at:])
		if skipped < 0 {
			break
		}
		start, end := wordAt(text[at:], skipped)
		span := outline.Span{Start: at + start, End: at + end}
		if found := f.targetOf(span.In(text), spellings); found.weight > 0 {
			beyondASCII = append(beyondASCII, hit{span, found})
		}
		at = span.End
	}
	for word := range words.Unescaped(text) {
		if found := f.targetOf(word.Word, spellings); found.weight > 0 && len(escaped) < maxHits {
			escaped = append(escaped, hit{outline.Span{Start: word.Start, End: word.End}, found})
		}
	}
	return mergeHits(escaped, mergeHits(beyondASCII, hits))
}

// outputPrior puts a notebook that only prints what is asked for below any file that says it.
const outputPrior = 0.05

// weighOutputs drops the hits in a notebook's outputs, or demotes it if those are most of its case.
func (q *weightedQuery) weighOutputs(c *Candidate) {
	if c.Notebook == nil {
		return
	}
	inCells := hitsIn(c.hits, 0, c.Notebook.Outputs)
	if 2*q.coverage(inCells) < q.coverage(c.hits) {
		c.prior *= outputPrior
		return
	}
	c.hits, c.literal = inCells, hasLiteral(inCells)
	if !c.literal {
		c.signals[q.literalSignal()] = 0
	}
}
