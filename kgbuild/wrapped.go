package kgbuild

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/markdown"
)

// A formatter that wraps prose, as Prettier does with proseWrap, takes adjacent directives for one paragraph,
// joins them, and breaks the lines anew. Such a file is parsed and edited with each directive on its own line
// again, and wrapped as before when it is written. A paragraph without a formatter's marks is left as it is.

// usualWidths are those that formatters wrap at.
var usualWidths = []int{80, 100, 120}

// foreignDirectives are the names that Logseq and Terraphim give a meaning to.
var foreignDirectives = []string{directiveAlias, "type", "trigger", "route", "priority", "pinned"}

// run is a directive's line and the rest of its paragraph.
type run struct {
	line       int
	start, end int // in the concept's text
	lines      []string
}

// runs returns the runs from an offset on.
func (c *Concept) runs(from int) []run {
	isDirective, isProse := map[int]bool{}, map[int]bool{}
	for _, directive := range c.Directives {
		isDirective[directive.Line] = directive.lineStart >= from
	}
	for _, prose := range c.Prose {
		isProse[prose.Line] = !strings.ContainsAny(prose.Text[:1], "#>|")
	}
	var runs []run
	number, next := 0, 0
	for start, line := range lines(c.text) {
		number++
		continues := number == next && withoutBullet(line) == trimIndent(line)
		switch {
		case continues && (isDirective[number] || isProse[number]):
		case isDirective[number]:
			runs = append(runs, run{line: number, start: start})
		default:
			continue
		}
		last := &runs[len(runs)-1]
		last.lines, last.end, next = append(last.lines, line), start+len(line), number+1
	}
	return runs
}

// isWrapped reports whether a formatter has joined the run's directives or broken a long one. If the run
// ends as a sentence does, it holds prose, and there is no telling where that starts.
func (r run) isWrapped() bool {
	last := strings.TrimSpace(r.lines[len(r.lines)-1])
	if strings.ContainsAny(last[len(last)-1:], ".!?") {
		return false
	}
	for _, line := range r.lines {
		mayBeJoined := strings.LastIndex(line, "::") > strings.IndexAny(line, " \t")
		if mayBeJoined && slices.ContainsFunc(wordsOf(line)[1:], startsKnownDirective) {
			return true
		}
	}
	for i, line := range r.lines[1:] {
		if _, isDirective := ParseDirective(line); !isDirective {
			return isFull(r.lines[i], markdown.Unbreakables(line)[0])
		}
	}
	return false
}

// isFull reports whether a line ends only because it had no room for the next word.
func isFull(line, next string) bool {
	const narrowest = 60
	has, needs := markdown.Width(line), markdown.Width(line+" "+next)
	isOpen := strings.TrimRight(line, commas) != line
	return isOpen && needs > narrowest || slices.ContainsFunc(usualWidths, func(w int) bool { return has <= w && w < needs })
}

func wordsOf(line string) []string { return markdown.Words(withoutBullet(line)) }

// directiveAt returns the name of the directive that a word starts, or "".
func directiveAt(word string) string {
	directive, _ := ParseDirective(strings.TrimPrefix(word, "["))
	return directive.Name
}

func startsKnownDirective(word string) bool {
	name := directiveAt(word)
	return slices.Contains(Directives, name) || slices.Contains(foreignDirectives, name) || strings.HasPrefix(name, "shell-")
}

// margins returns what stands before the run's first line, such as a bullet, and before each of the others.
func (r run) margins() (first, others string) {
	first = strings.TrimSuffix(r.lines[0], withoutBullet(r.lines[0]))
	return first, strings.NewReplacer("-", " ", "*", " ", "+", " ").Replace(first)
}

// unwrapped returns a line for each of the run's directives, and the line of the file where each starts.
func (r run) unwrapped() (flat []string, numbers []int) {
	margin, others := r.margins()
	var directives [][]string
	for i, line := range r.lines {
		_, startsLine := ParseDirective(line)
		for j, word := range wordsOf(line) {
			if j == 0 && startsLine || directiveAt(word) != "" {
				directives, numbers = append(directives, nil), append(numbers, r.line+i)
			}
			directives[len(directives)-1] = append(directives[len(directives)-1], word)
		}
	}
	for _, words := range directives {
		flat, margin = append(flat, margin+strings.Join(words, " ")), others
	}
	return flat, numbers
}

func (r run) filled(width int) []string {
	first, others := r.margins()
	return markdown.Fill(withoutBullet(strings.Join(r.lines, " ")), width, first, others)
}

// unwrap undoes a formatter's wrapping in the text from an offset on. It returns the concept to read
// instead, or nil if nothing was wrapped.
func (c *Concept) unwrap(from int) *Concept {
	runs := slices.DeleteFunc(c.runs(from), func(r run) bool { return !r.isWrapped() })
	if len(runs) == 0 {
		return nil
	}
	flat := &Concept{Path: c.Path, Stem: c.Stem, Source: c.Source}
	for range lines(c.text) {
		flat.sourceLines = append(flat.sourceLines, len(flat.sourceLines)+1)
	}
	var text strings.Builder
	copied, added := 0, 0
	for _, r := range runs {
		lines, numbers := r.unwrapped()
		text.WriteString(c.text[copied:r.start] + strings.Join(lines, c.newline()))
		at := r.line - 1 + added
		flat.sourceLines = slices.Replace(flat.sourceLines, at, at+len(r.lines), numbers...)
		copied, added = r.end, added+len(lines)-len(r.lines)
	}
	flat.text = text.String() + c.text[copied:]
	for _, width := range usualWidths {
		if !slices.ContainsFunc(runs, func(r run) bool { return !slices.Equal(r.filled(width), r.lines) }) {
			flat.width = width
			break
		}
	}
	return flat
}

// sourceLine returns the line of the file for one of the unwrapped text.
func (c *Concept) sourceLine(number int) int {
	if c.sourceLines == nil {
		return number
	}
	return c.sourceLines[number-1]
}

// Unwrapped returns the file with each directive on a line of its own, even if a formatter has wrapped them.
func (c *Concept) Unwrapped() []byte {
	if c.sourceLines == nil {
		return c.Source
	}
	return safefile.EncodeLike(c.Source, c.text)
}

// encode returns the file for an edited text. That is wrapped as the file was, provided that it then reads the same.
func (c *Concept) encode(text string) []byte {
	data := safefile.EncodeLike(c.Source, text)
	if c.width == 0 {
		return data
	}
	flat, _ := ParseLoosely(c.Path, data)
	var wrapped strings.Builder
	copied := 0
	for _, r := range flat.runs(0) {
		wrapped.WriteString(flat.text[copied:r.start] + strings.Join(r.filled(c.width), c.newline()))
		copied = r.end
	}
	again, _ := ParseLoosely(c.Path, safefile.EncodeLike(c.Source, wrapped.String()+flat.text[copied:]))
	if again.text != text {
		return data
	}
	return again.Source
}
