package kgbuild

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
)

// Rewording is a change to a concept's prose. Each text is markdown for one paragraph, and stays that.
type Rewording struct {
	// Description, if set, replaces the concept's. Empty text removes that.
	Description *string
	// Notes are added as paragraphs, unless the file has them.
	Notes []string
	// Comment is added in an HTML comment, in place of any that starts with Replaces. It must not hold "-->".
	Comment, Replaces string
}

// Reword returns the file with the change made. Every other byte stays as it was.
func (c *Concept) Reword(r Rewording) []byte {
	newline := "\n"
	if strings.Contains(c.text, "\r\n") {
		newline = "\r\n"
	}
	gap := newline + newline
	var added []string
	for _, note := range r.Notes {
		if text := ownParagraph(note); !strings.Contains(c.text, text) {
			added = append(added, text)
		}
	}
	head, tail := c.text[:c.proseEnd], c.text[c.proseEnd:]
	from, to := c.descriptionSpan()
	switch {
	case r.Description == nil:
	case from < to:
		head = head[:from] + ownParagraph(*r.Description) + head[to:]
	case to > 0:
		rest := strings.TrimLeft(head[to:], newline)
		head = strings.TrimSuffix(head[:to]+gap+ownParagraph(*r.Description)+gap+rest, gap)
	default:
		added = slices.Insert(added, 0, ownParagraph(*r.Description))
	}
	if r.Comment != "" {
		head = withoutComment(head, gap, r.Replaces)
		added = append(added, "<!-- "+r.Comment+" -->")
	}
	text := strings.TrimPrefix(strings.Join(slices.Insert(added, 0, head), gap), gap) + tail
	if tail == "" {
		text += newline
	}
	return c.encode(text)
}

// descriptionSpan returns where the description is in the text. With none, it is the end of a leading title, or 0.
func (c *Concept) descriptionSpan() (from, to int) {
	first, last := c.descriptionLines[0], c.descriptionLines[1]
	if c.Description == "" && len(c.Prose) > 0 && strings.HasPrefix(c.Prose[0].Text, "# ") {
		last = c.Prose[0].Line
	}
	number := 0
	for start, line := range lines(c.text) {
		number++
		if c.sourceLine(number) == first {
			from = start
		}
		if c.sourceLine(number) == last {
			to = start + len(line)
		}
	}
	if c.Description == "" {
		from = to
	}
	return from, to
}

func withoutComment(text, gap, start string) string {
	before, rest, found := strings.Cut(text, gap+"<!-- "+start)
	_, after, closed := strings.Cut(rest, "-->")
	if start == "" || !found || !closed {
		return text
	}
	return before + after
}

// ownParagraph keeps a person's links and emphasis, unless their text would be read as something else than prose.
func ownParagraph(text string) string {
	line := words.OneLine(text)
	if read, _ := ParseLoosely("", []byte(line)); read.Description == line {
		return line
	}
	return paragraph(line)
}

// paragraph returns text as one line of markdown that is neither markup nor a directive.
func paragraph(text string) string {
	line := markdown.Paragraph(text)
	if _, isDirective := ParseDirective(line); isDirective {
		return strings.Replace(line, "::", ":", 1)
	}
	return line
}
