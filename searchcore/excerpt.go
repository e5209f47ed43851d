package searchcore

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/outline"
)

// excerptLines is the most lines of a passage that a chunk holds, before context is added.
const excerptLines = 8

// excerpt cuts the lines to show out of a passage, and reports whether they hold all its hits.
func (r *ranking) excerpt(p passage, text string, shape *outline.Outline, fileHits []hit, context int) (chunk Chunk, whole bool) {
	focus := r.focus(p, text)
	from, to, lines := focus, outline.LineEnd(text, focus), 1
	// Grow to take in the passage's other hits: those below first, as a definition's body is there.
	if len(p.hits) > 0 {
		for end, n := to, lines; n < excerptLines && end <= p.hits[len(p.hits)-1].Start; {
			start := end
			if end, n = outline.LineEnd(text, end), n+1; len(hitsIn(p.hits, start, end)) > 0 {
				to, lines = end, n
			}
		}
		for start := from; lines < excerptLines && start > p.hits[0].Start && !(r.symbol && p.named > 0); lines++ {
			end := start
			if start = outline.LineStart(text, start-1); len(hitsIn(p.hits, start, end)) > 0 {
				from = start
			}
		}
	}
	whole = len(hitsIn(p.hits, from, to)) == len(p.hits)
	for i := 0; i < context && (from > 0 || to < len(text)); i++ {
		from, to = outline.LineStart(text, max(0, from-1)), outline.LineEnd(text, to)
	}

	var shown content
	for start, end := from, 0; start < to; start = end {
		end = outline.LineEnd(text, start)
		var marks [][2]int
		for _, h := range hitsIn(fileHits, start, end) {
			marks = append(marks, [2]int{h.Start - start, h.End - start})
		}
		shown.addLine(text[start:end], marks)
	}
	chunk.Content, chunk.Highlights = shown.text.String(), shown.highlights
	chunk.LineStart = 1 + strings.Count(text[:from], "\n")
	chunk.LineEnd = chunk.LineStart + max(0, shown.lines-1)
	chunk.Line = chunk.LineStart + strings.Count(text[from:focus], "\n")
	chunk.Definition = enclosingName(text, shape, focus)
	return chunk, whole
}

// focus returns the start of the passage's best line: its definition's, if the query is about that.
func (r *ranking) focus(p passage, text string) int {
	var best int
	var bestScore float32
	for hits := p.hits; len(hits) > 0; {
		start := outline.LineStart(text, hits[0].Start)
		onLine := hitsIn(hits, start, outline.LineEnd(text, hits[0].Start))
		hits = hits[len(onLine):]
		var seen uint64
		score := float32(1e-3)
		for _, h := range onLine {
			score += h.weight * r.shareOf(h.words&^seen)
			if seen |= h.words; h.literal {
				score = 2
			}
		}
		if p.definition != nil && start == p.definition.Line {
			score *= 2
		}
		if score > bestScore {
			best, bestScore = start, score
		}
	}
	if p.definition != nil && (p.named >= 0.4 || p.named > 0 && (r.symbol || bestScore == 0)) {
		return outline.LineStart(text, p.definition.Line)
	}
	return best
}

func hitsIn(hits []hit, from, to int) []hit {
	byStart := func(h hit, offset int) int { return h.Start - offset }
	first, _ := slices.BinarySearchFunc(hits, from, byStart)
	past, _ := slices.BinarySearchFunc(hits, to, byStart)
	return hits[first:past]
}

// enclosingName names the innermost two definitions around an offset.
func enclosingName(text string, shape *outline.Outline, offset int) string {
	chain := shape.Enclosing(text, offset)
	var name strings.Builder
	for i, definition := range chain[max(0, len(chain)-2):] {
		if i > 0 && text[definition.Line] == '#' {
			name.WriteString(" > ")
		} else if i > 0 {
			name.WriteByte('.')
		}
		name.WriteString(strings.ToValidUTF8(definition.Name.In(text), "\uFFFD"))
	}
	return name.String()
}
