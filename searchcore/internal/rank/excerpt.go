package rank

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// excerptLines is the most lines of a passage that an excerpt holds, before context is added.
	excerptLines = 8
	// HalfScore is the number of points at which relevance is 0.5.
	HalfScore = 4
)

// Excerpt is the lines to show of one passage.
type Excerpt struct {
	File *Candidate
	// IsBest marks a file's best passage, whose relevance is the file's.
	IsBest    bool
	Relevance float32
	Text      string   // whole lines
	Marks     [][2]int // the hits in Text
	// FirstLine is the number of Text's first line, and Line that of the one which matches best.
	FirstLine, Line int
	Definition      string

	span outline.Span
}

func (c *Candidate) relevance() float32 { return c.Score / (c.Score + HalfScore) }

// Excerpts yields each file's best passage and then, if no more files match, their other passages.
// context is how many lines to add on each side.
func (r *Ranking) Excerpts(context int) iter.Seq[Excerpt] {
	return func(yield func(Excerpt) bool) {
		shown, anchored := map[*Candidate][]outline.Span{}, r.anchored()
		for i, c := range r.Files {
			e := r.excerpt(c, &c.passages[0], context)
			e.IsBest, e.Relevance = true, c.relevance()
			if i < anchored {
				e.Relevance++
			}
			shown[c] = []outline.Span{e.span}
			if !yield(e) {
				return
			}
		}
		for _, other := range r.otherPassages() {
			e := r.excerpt(other.file, other.passage, context)
			e.Relevance = other.relevance
			overlaps := func(s outline.Span) bool { return s.Start < e.span.End && e.span.Start < s.End }
			if slices.ContainsFunc(shown[e.File], overlaps) {
				continue
			}
			shown[e.File] = append(shown[e.File], e.span)
			if !yield(e) {
				return
			}
		}
	}
}

type rankedPassage struct {
	file      *Candidate
	passage   *passage
	relevance float32
}

// otherPassages ranks all but each file's best passage, below the last file.
func (r *Ranking) otherPassages() (others []rankedPassage) {
	if r.More {
		return nil
	}
	for _, c := range r.Files {
		scale := c.relevance() * r.Files[len(r.Files)-1].relevance() / c.passages[0].score
		for i := 1; i < len(c.passages); i++ {
			others = append(others, rankedPassage{c, &c.passages[i], scale * c.passages[i].score})
		}
	}
	slices.SortStableFunc(others, func(a, b rankedPassage) int { return cmp.Compare(b.relevance, a.relevance) })
	return others
}

func (q *weightedQuery) excerpt(c *Candidate, p *passage, context int) Excerpt {
	text := c.text
	focus := q.focus(p, text)
	from, to := q.aroundFocus(p, text, focus)
	for i := 0; i < context && (from > 0 || to < len(text)); i++ {
		from, to = outline.LineStart(text, max(0, from-1)), outline.LineEnd(text, to)
	}
	e := Excerpt{File: c, Text: text[from:to], span: outline.Span{Start: from, End: to}}
	for _, h := range hitsIn(c.hits, from, to) {
		e.Marks = append(e.Marks, [2]int{h.Start - from, h.End - from})
	}
	e.FirstLine = 1 + strings.Count(text[:from], "\n")
	e.Line = e.FirstLine + strings.Count(text[from:focus], "\n")
	e.Definition = c.outline.NameAt(text, focus)
	return e
}

// aroundFocus grows the best line to take in the passage's other hits: those below first, as a
// definition's body is there.
func (q *weightedQuery) aroundFocus(p *passage, text string, focus int) (from, to int) {
	from, to = focus, outline.LineEnd(text, focus)
	lines := 1
	for end, n := to, 2; n <= excerptLines; n++ {
		start := end
		end = outline.LineEnd(text, start)
		if len(hitsIn(p.hits, start, end)) > 0 {
			to, lines = end, n
		}
	}
	if q.Symbol && p.named > 0 {
		return from, to
	}
	for start := from; lines < excerptLines && start > 0; lines++ {
		end := start
		start = outline.LineStart(text, end-1)
		if len(hitsIn(p.hits, start, end)) > 0 {
			from = start
		}
	}
	return from, to
}

// focus returns the start of the passage's best line: its definition's, if the query is about that.
func (q *weightedQuery) focus(p *passage, text string) (best int) {
	var bestScore float32
	for hits := p.hits; len(hits) > 0; {
		start := outline.LineStart(text, hits[0].Start)
		onLine := hitsIn(hits, start, outline.LineEnd(text, hits[0].Start))
		hits = hits[len(onLine):]
		score := 1e-3 + q.coverage(onLine)
		if hasLiteral(onLine) {
			score = 2
		}
		if p.definition != nil && start == p.definition.Line {
			score *= 2
		}
		if score > bestScore {
			best, bestScore = start, score
		}
	}
	if p.named >= query.LoneWord || p.named > 0 && (q.Symbol || q.meansConcept || bestScore == 0) {
		return outline.LineStart(text, p.definition.Line)
	}
	return best
}
