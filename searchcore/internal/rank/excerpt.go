package rank

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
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
	File      *Candidate
	Relevance float32
	Text      string   // whole lines
	Marks     [][2]int // the hits in Text
	// FirstLine is the number of Text's first line, and Line that of the one which matches best.
	FirstLine, Line int
	Definition      string
	// Signature, if set, is that of the innermost definition around Line, which has these first and last lines.
	Signature                     string
	DefinitionLine, DefinitionEnd int
	// Body is that definition, from Text's first line if that lies above it.
	Body string

	passage *passage
	isBest  bool // among its file's passages
	span    outline.Span
	focus   int
}

func relevance(score float32) float32 { return score / (score + HalfScore) }

type rankedPassage struct {
	file      *Candidate
	passage   *passage
	relevance float32
}

// Excerpts yields the results in order. context is how many lines to add on each side.
func (r *Ranking) Excerpts(context int) iter.Seq[Excerpt] {
	return func(yield func(Excerpt) bool) {
		shown, lexicon := map[*Candidate][]Excerpt{}, r.newLexicon()
		for ranked := range r.passages {
			if r.byDefinition {
				ranked.passage.hits = lexicon.hitsOf(ranked.passage, ranked.file.text)
			}
			e := r.excerpt(ranked.file, ranked.passage, context)
			e.Relevance, e.isBest = ranked.relevance, len(shown[e.File]) == 0
			repeats := func(old Excerpt) bool { return old.span.Start <= e.focus && e.focus < old.span.End }
			if !r.listsDefinitions && ranked.passage.named == 0 && slices.ContainsFunc(shown[e.File], repeats) {
				continue
			}
			shown[e.File] = append(shown[e.File], e)
			if !yield(e) {
				return
			}
		}
	}
}

// passages yields the ranked definitions, or else each file's best passage and then, if no more files
// match, their other passages.
func (r *Ranking) passages(yield func(rankedPassage) bool) {
	if r.listsDefinitions {
		for _, d := range r.definitions {
			d.relevance = relevance(d.passage.score)
			if !yield(d) {
				return
			}
		}
		return
	}
	var best []rankedPassage
	anchored := r.anchored()
	for i, c := range r.Files {
		best = append(best, rankedPassage{c, &c.passages[0], relevance(c.Score)})
		if i < anchored {
			best[i].relevance++
		}
	}
	best = r.withNamesakes(best)
	for _, ranked := range best {
		if !yield(ranked) {
			return
		}
	}
	for _, other := range r.otherPassages() {
		isSame := func(b rankedPassage) bool { return b.passage == other.passage }
		isListed := other.passage.named > 0 && slices.ContainsFunc(best, isSame)
		if !isListed && !yield(other) {
			return
		}
	}
}

// withNamesakes adds, for a query that is one name, the first files' other definitions of it. They go
// after those files' first ones and before its uses, and the stubs go last among them all.
func (r *Ranking) withNamesakes(best []rankedPassage) []rankedPassage {
	count := 0
	for count < min(len(best), PageSize) && r.isDefinitionOfName(best[count]) {
		count++
	}
	definitions := slices.Clone(best[:count])
	for _, first := range best[:count] {
		for i := 1; i < len(first.file.passages); i++ {
			other := rankedPassage{first.file, &first.file.passages[i], best[count-1].relevance}
			if r.isDefinitionOfName(other) && other.passage.definition.Kind >= lang.Function {
				definitions = append(definitions, other)
			}
		}
	}
	group := func(d rankedPassage) int {
		switch {
		case d.file.prior <= testPrior:
			return 2
		case d.passage.isStub:
			return 1
		}
		return 0
	}
	ordered := slices.Clone(definitions)
	if slices.ContainsFunc(ordered, func(d rankedPassage) bool { return d.passage.isStub }) || len(ordered) > count {
		slices.SortStableFunc(ordered, func(a, b rankedPassage) int { return group(a) - group(b) })
	}
	for i := range ordered {
		ordered[i].relevance = definitions[i].relevance // so that scores still fall
	}
	return append(ordered, best[count:]...)
}

func (r *Ranking) isDefinitionOfName(d rankedPassage) bool {
	if !r.Symbol || d.passage.definition == nil {
		return false
	}
	return sameName(r.Names[len(r.Names)-1].Text, d.passage.definition.Name.In(d.file.text))
}

// otherPassages ranks all but each file's best passage, below the last file.
func (r *Ranking) otherPassages() (others []rankedPassage) {
	if r.More {
		return nil
	}
	for _, c := range r.Files {
		scale := relevance(c.Score) * relevance(r.Files[len(r.Files)-1].Score) / max(1e-9, c.passages[0].score)
		for i := 1; i < len(c.passages); i++ {
			if p := &c.passages[i]; !r.byDefinition || p.hasEvidence() {
				others = append(others, rankedPassage{c, p, scale * p.score})
			}
		}
	}
	slices.SortStableFunc(others, func(a, b rankedPassage) int { return cmp.Compare(b.relevance, a.relevance) })
	return others
}

func (q *weightedQuery) excerpt(c *Candidate, p *passage, context int) Excerpt {
	text := c.text
	focus := q.focus(p, text)
	e := Excerpt{File: c, Definition: c.outline.NameAt(text, focus), passage: p, focus: focus}
	e.Line = 1 + strings.Count(text[:focus], "\n")
	from, to := q.aroundFocus(p, text, focus)
	within, body := outline.Span{End: len(text)}, outline.Span{}
	if chain := c.outline.Enclosing(text, focus); len(chain) > 0 && chain[len(chain)-1].Kind != lang.Scope {
		d := &chain[len(chain)-1]
		body = outline.Span{Start: d.Line, End: d.End(text)}
		within = outline.Span{Start: min(body.Start, from), End: max(to, body.End)}
		e.Signature = text[d.Line:d.SignatureEnd(text)]
		e.DefinitionLine = 1 + strings.Count(text[:d.Line], "\n")
		e.DefinitionEnd = e.DefinitionLine + strings.Count(text[body.Start:body.End-1], "\n")
		if focus == d.Line {
			to = max(to, d.SignatureEnd(text))
		}
	}
	from, to = withNeighbours(text, from, to, within)
	for i := 0; i < context && (from > 0 || to < len(text)); i++ {
		from, to = outline.LineStart(text, max(0, from-1)), outline.LineEnd(text, to)
	}
	e.Text, e.span = text[from:to], outline.Span{Start: from, End: to}
	e.Body = text[min(from, body.Start):body.End]
	e.FirstLine = e.Line - strings.Count(text[from:focus], "\n")
	hits := c.hits
	if q.byDefinition {
		hits = p.hits
	}
	if p.pinned.End > p.pinned.Start {
		hits = mergeHits([]hit{{Span: p.pinned}}, hits)
	}
	for _, h := range hitsIn(hits, from, to) {
		e.Marks = append(e.Marks, [2]int{h.Start - from, h.End - from})
	}
	return e
}

// withNeighbours adds the line on each side that lies within a span and is not blank.
func withNeighbours(text string, from, to int, within outline.Span) (int, int) {
	above, below := outline.LineStart(text, max(0, from-1)), outline.LineEnd(text, to)
	if from > within.Start && strings.TrimSpace(text[above:from]) != "" {
		from = above
	}
	if to < within.End && strings.TrimSpace(text[to:below]) != "" {
		to = below
	}
	return from, to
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
	if p.pinWorth > 0 && (p.definition == nil || p.pinned.Start >= p.definition.Line) {
		return outline.LineStart(text, p.pinned.Start)
	}
	hits, best := p.hits, p.span.Start
	if q.byDefinition && p.definition != nil { // the line must lie inside it
		hits, best = hitsIn(hits, p.definition.Line, p.definition.End(text)), p.definition.Line
	}
	var bestScore float32
	for len(hits) > 0 {
		start := outline.LineStart(text, hits[0].Start)
		onLine := hitsIn(hits, start, outline.LineEnd(text, hits[0].Start))
		hits = hits[len(onLine):]
		score := 1e-3 + q.coverage(onLine)
		if q.byDefinition {
			score = distinctWeight(onLine)
		}
		if hasLiteral(onLine) {
			score = 2
		}
		if p.definition != nil && start == p.definition.Line && !q.byDefinition {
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

// distinctWeight adds up a definition's hits. Those of equal weight are taken for one word.
func distinctWeight(hits []hit) (total float32) {
	for i, h := range hits {
		if !slices.ContainsFunc(hits[:min(i, 16)], func(earlier hit) bool { return earlier.weight == h.weight }) {
			total += h.weight
		}
	}
	return total
}
