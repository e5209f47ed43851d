package kgbuild

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/markdown"
)

// Markdown takes a pair of stars for emphasis, so formatters rewrite a glob that is not in backticks:
// Prettier makes `_Font_` of `*Font*`, and `Font\*` of `Font*`. This file reads such globs as they
// were meant, and quotes them so that it cannot happen again.

// globLine is an anchors:: or anchors-in:: directive and the globs that it means.
type globLine struct {
	Directive
	globs []string
}

func (d Directive) holdsGlobs() bool {
	return d.Name == DirectiveAnchors || d.Name == DirectiveAnchorsIn
}

// readGlobLines takes the lines together, since emphasis can open on one and close on the next.
func (c *Concept) readGlobLines() []globLine {
	var lines []globLine
	var values [][]byte
	var opener *byte
	for _, directive := range c.Directives {
		if !directive.holdsGlobs() {
			continue
		}
		unswapped := directive
		unswapped.Value = withoutSwappedEmphasis(directive.Value)
		value := []byte(unswapped.Value)
		for _, mark := range c.emphasisMarks(unswapped) {
			switch {
			case opener != nil && mark.closes:
				*opener, value[mark.at] = '*', '*'
				opener = nil
			case opener == nil && mark.opens:
				opener = &value[mark.at]
			}
		}
		lines = append(lines, globLine{Directive: directive})
		values = append(values, value)
	}
	for i, value := range values {
		lines[i].globs = splitGlobs(unquoted(string(value)))
	}
	return lines
}

// swappedEmphasis matches `_*t, cookie*_`, which is what Prettier makes of `*_t, cookie_*`.
var swappedEmphasis = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[ ,!])_\*(\w[^,]*,.*?\w)\*_($|[ ,])`)
})

func withoutSwappedEmphasis(value string) string {
	if !strings.Contains(value, "_*") {
		return value
	}
	return swappedEmphasis().ReplaceAllString(value, "${1}*_${2}_*${3}")
}

// emphasisMark is an underscore that a formatter may have made of a star.
type emphasisMark struct {
	at            int
	opens, closes bool
}

func (c *Concept) emphasisMarks(directive Directive) []emphasisMark {
	var marks []emphasisMark
	offset := 0
	for stretch, isCode := range markdown.Spans(directive.Value) {
		for i := range len(stretch) {
			if !isCode && stretch[i] == '_' {
				marks = append(marks, c.markAt(directive, offset+i))
			}
		}
		offset += len(stretch)
	}
	return marks
}

func (c *Concept) markAt(directive Directive, at int) emphasisMark {
	before, after := directive.Value[:at], directive.Value[at+1:]
	left := strings.TrimRightFunc(before, markdown.IsWordRune)
	right := strings.TrimLeftFunc(after, markdown.IsWordRune)
	head, tail := before[len(left):], after[:len(after)-len(right)]
	word := head + "_" + tail

	// A person typed the underscores of __init__, of _IO_*, and of a name that is already a term.
	isDunder := strings.HasPrefix(word, "__") && strings.HasSuffix(word, "__")
	touchesStar := strings.HasSuffix(left, "*") || strings.HasPrefix(strings.TrimPrefix(right, `\`), "*")
	isTerm := func(term Item) bool { return term.Text == word }
	isTyped := isDunder || directive.Name == DirectiveAnchors && (touchesStar || slices.ContainsFunc(c.Synonyms, isTerm))
	if isTyped || strings.HasSuffix(before, `\`) {
		return emphasisMark{at: at}
	}
	afterStar := strings.HasSuffix(before, "*") && !strings.HasSuffix(before, `\*`)
	// A star beside an underscore, as in cookie_* or *_test, has become two underscores.
	doubledAtEnd := tail == "" && strings.HasSuffix(head, "_")
	doubledAtStart := head == "" && strings.HasPrefix(tail, "_")
	return emphasisMark{
		at:     at,
		opens:  head == "" && !doubledAtStart && !afterStar || doubledAtEnd,
		closes: tail == "" || doubledAtStart,
	}
}

func unquoted(value string) string {
	var text strings.Builder
	for stretch, isCode := range markdown.Spans(value) {
		if !isCode {
			stretch = withoutEscapes(stretch)
		}
		text.WriteString(stretch)
	}
	return text.String()
}

// splitGlobs splits at the commas outside braces, and drops backticks.
func splitGlobs(value string) []string {
	depth := 0
	separates := func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth = max(0, depth-1)
		}
		return depth == 0 && isComma(r)
	}
	var globs []string
	for _, text := range strings.FieldsFunc(strings.ReplaceAll(value, "`", ""), separates) {
		if glob := strings.TrimSpace(text); glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// quoted returns globs as a directive's value, with those that hold markup in backticks.
func quoted(globs []string) string {
	written := slices.Clone(globs)
	for i, glob := range globs {
		if markdown.HasMarkup(glob) {
			written[i] = "`" + glob + "`"
		}
	}
	return strings.Join(written, ", ")
}

// isBare reports whether the line has markup outside backticks.
func (l globLine) isBare() bool {
	for stretch, isCode := range markdown.Spans(l.Value) {
		if !isCode && markdown.HasMarkup(stretch) {
			return true
		}
	}
	return false
}

// BareGlobs returns the rule's lines that a markdown formatter could rewrite. QuoteGlobs mends them.
func (c *Concept) BareGlobs() []Directive {
	var bare []Directive
	for _, line := range c.globLines {
		if line.isBare() {
			bare = append(bare, line.Directive)
		}
	}
	return bare
}

// QuoteGlobs returns the file with the globs of its BareGlobs in backticks, as they are read now.
func (c *Concept) QuoteGlobs() []byte {
	text := c.text
	for _, line := range slices.Backward(c.globLines) {
		if line.isBare() {
			text = text[:line.valueStart] + quoted(line.globs) + text[line.valueStart+len(line.Value):]
		}
	}
	if text == c.text {
		return c.Source
	}
	return c.encode(text)
}

// Mangled returns a line that looks like a rule which a formatter has rewritten, or 0: one with an
// escape or emphasis outside backticks, or prose that a rule has been wrapped or joined into.
func (c *Concept) Mangled() (line int) {
	for _, rule := range c.globLines {
		for stretch, isCode := range markdown.Spans(rule.Value) {
			if !isCode && looksFormatted(stretch, rule.Name) {
				return rule.Line
			}
		}
	}
	for _, prose := range c.Prose {
		continuesRule := slices.ContainsFunc(c.globLines, func(rule globLine) bool { return rule.Line == prose.Line-1 })
		if continuesRule || strings.Contains(prose.Text, DirectiveAnchors+"::") {
			return prose.Line
		}
	}
	return 0
}

func looksFormatted(globs, directive string) bool {
	if strings.Contains(globs, `\`) || directive == DirectiveAnchors && strings.Contains(globs, "**") {
		return true
	}
	for word := range strings.FieldsFuncSeq(globs, func(r rune) bool { return r != '*' && !markdown.IsWordRune(r) }) {
		if word[0] == '_' || word[len(word)-1] == '_' {
			return true
		}
	}
	return false
}
