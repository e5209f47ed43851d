package kgbuild

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/thesaurus"
)

// placement says which synonyms:: line takes the terms that are added.
type placement int

const (
	lastLine placement = iota
	firstLine
	newParagraph
)

// Edit returns the file with the terms in remove taken off its synonyms:: lines, and then those in
// add that it lacks put at the end of the last such line, which is made if need be. Terms compare
// as keys do. Every other byte stays as it was, except that wrapped directives are wrapped anew.
func (c *Concept) Edit(add, remove []string) ([]byte, error) { return c.edit(add, remove, lastLine) }

// AddSynonyms is Edit for terms that a person chose. They go on the first synonyms:: line, away from the anchors.
func (c *Concept) AddSynonyms(terms ...string) ([]byte, error) { return c.edit(terms, nil, firstLine) }

// SetApart returns the file with terms, which it has in that order, alone on the last synonyms:: line, and
// that a paragraph of its own. Git can merge a change there with any change to the other lines.
func (c *Concept) SetApart(terms []string) ([]byte, error) {
	if len(terms) == 0 || c.endsApart(terms) {
		return c.Source, nil
	}
	return c.edit(terms, terms, newParagraph)
}

func (c *Concept) endsApart(terms []string) bool {
	lists := c.Named(DirectiveSynonyms)
	if len(lists) == 0 {
		return false
	}
	line := lists[len(lists)-1].Line
	var onLine []string
	for _, term := range c.Synonyms {
		if term.Line == line {
			onLine = append(onLine, term.Text)
		}
	}
	touches := func(other int) bool { return other == line-1 || other == line+1 }
	return slices.Equal(onLine, terms) &&
		!slices.ContainsFunc(c.Directives, func(d Directive) bool { return touches(d.Line) }) &&
		!slices.ContainsFunc(c.Prose, func(prose Item) bool { return touches(prose.Line) })
}

func (c *Concept) edit(add, remove []string, where placement) ([]byte, error) {
	removed, present := map[string]bool{}, map[string]bool{}
	for _, term := range remove {
		removed[thesaurus.Key(term)] = true
	}
	for _, term := range c.Synonyms {
		key := thesaurus.Key(term.Text)
		present[key] = !removed[key]
	}
	var added []string
	for _, term := range add {
		if !ValidTerm(term) {
			return nil, fmt.Errorf("%s: %q cannot be a synonym", c.Path, term)
		}
		if key := thesaurus.Key(term); !present[key] {
			present[key] = true
			added = append(added, listed(term))
		}
	}
	lists, text := c.Named(DirectiveSynonyms), c.text
	if len(added) > 0 && (len(lists) == 0 || where == newParagraph) {
		text = c.withNewLine(DirectiveSynonyms, added, where) // after every list, whose offsets therefore hold
		added = nil
	}
	target := len(lists) - 1
	if where == firstLine {
		target = 0
	}
	for i, list := range slices.Backward(lists) {
		if i == target {
			text = withEditedList(text, list, added, removed)
		} else {
			text = withEditedList(text, list, nil, removed)
		}
	}
	if text == c.text {
		return c.Source, nil
	}
	if len(text) > MaxFileBytes {
		problem := fmt.Sprintf("would grow past %d MiB", MaxFileBytes>>20)
		return nil, &Fault{Path: c.Path, Problem: problem, Remedy: "narrow its rule"}
	}
	return c.encode(text), nil
}

func withEditedList(text string, list Directive, added []string, removed map[string]bool) string {
	pieces := slices.DeleteFunc(splitList(list.Value), func(p piece) bool {
		term := p.term()
		return term != "" && removed[thesaurus.Key(term)]
	})
	before, value := text[:list.valueStart], strings.TrimSpace(joinList(pieces))
	switch {
	case len(added) == 0 && value == "" && list.Value != "":
		before = strings.TrimSuffix(before, " ")
	case len(added) == 0:
	case strings.TrimRight(value, commas) != value:
		value += " "
	case value != "":
		value += ", "
	case strings.TrimRightFunc(before, unicode.IsSpace) == before:
		value = " "
	}
	value += strings.Join(added, ", ")
	if strings.HasPrefix(value, ":") && strings.HasSuffix(before, ":") {
		before += " " // or the term's colon would join the directive's
	}
	return before + value + text[list.valueStart+len(list.Value):]
}

// newline returns the end of the file's first line.
func (c *Concept) newline() string {
	end := strings.IndexAny(c.text, "\r\n")
	switch {
	case end < 0 || c.text[end] == '\n':
		return "\n"
	case strings.HasPrefix(c.text[end:], "\r\n"):
		return "\r\n"
	}
	return "\r"
}

// withNewLine puts a directive under the last one, indented like it, or else after all the text.
func (c *Concept) withNewLine(name string, items []string, where placement) string {
	newline := c.newline()
	at, line := c.proseEnd, name+":: "+strings.Join(items, ", ")
	switch {
	case len(c.Directives) > 0 && where != newParagraph:
		last := c.Directives[len(c.Directives)-1]
		whole := c.text[last.lineStart:last.lineEnd]
		at, line = last.lineEnd, newline+strings.TrimSuffix(whole, withoutBullet(whole))+line
	case at > 0:
		line = newline + newline + line
	default:
		line += newline
	}
	return c.text[:at] + line + c.text[at:]
}
