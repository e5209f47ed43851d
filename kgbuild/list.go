package kgbuild

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/thesaurus"
)

// commas separate the items of a list, as people type them in Latin, CJK and Arabic scripts.
const commas = ",，、،"

func isComma(r rune) bool { return r == ',' || r >= utf8.RuneSelf && strings.ContainsRune(commas, r) }

// piece is one item of a list as it is written, with its spaces, and the comma after it.
type piece struct{ text, comma string }

// splitList cuts a directive's value at each comma that is outside a [[link]] or a code span.
func splitList(value string) []piece {
	var pieces []piece
	for {
		from := enclosedLength(value)
		end := strings.IndexFunc(value[from:], isComma)
		if end < 0 {
			return append(pieces, piece{text: value})
		}
		end += from
		_, size := utf8.DecodeRuneInString(value[end:])
		pieces = append(pieces, piece{value[:end], value[end : end+size]})
		value = value[end+size:]
	}
}

// enclosedLength returns the length of the list's first item if that is a link or a code span, else 0.
func enclosedLength(list string) int {
	item := strings.TrimPrefix(trimIndent(list), "#")
	for _, marks := range [][2]string{{"[[", "]]"}, {"`", "`"}} {
		inner, opened := strings.CutPrefix(item, marks[0])
		if !opened {
			continue
		}
		_, after, closed := strings.Cut(inner, marks[1])
		next, _ := utf8.DecodeRuneInString(trimIndent(after))
		if closed && (trimIndent(after) == "" || isComma(next)) {
			return len(list) - len(after)
		}
	}
	return 0
}

func joinList(pieces []piece) string {
	var list strings.Builder
	for i, p := range pieces {
		list.WriteString(p.text)
		if i < len(pieces)-1 {
			list.WriteString(p.comma)
		}
	}
	return list.String()
}

// term returns what the piece stands for, without the marks of a link, a code span or a formatter.
func (p piece) term() string {
	text := strings.TrimSpace(p.text)
	if enclosedLength(text) == 0 {
		return withoutEscapes(text)
	}
	text = strings.TrimPrefix(text, "#")
	if text[0] == '`' {
		return strings.TrimSpace(text[1 : len(text)-1])
	}
	return withoutEscapes(strings.TrimSpace(text[2 : len(text)-2]))
}

// withoutEscapes drops the backslashes that formatters put before stars and underscores.
func withoutEscapes(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\*`, "*"), `\_`, "_")
}

// listed returns a term as it is written in a list: in a code span, if markdown or the list would misread it.
func listed(term string) string {
	if markdown.HasMarkup(term) || strings.ContainsFunc(term, isComma) {
		return "`" + term + "`"
	}
	return term
}

// ValidTerm reports whether term can be put on a synonyms:: line and be read back as it is.
func ValidTerm(term string) bool {
	switch first, _ := utf8.DecodeRuneInString(term); {
	case term == "", term != strings.TrimSpace(term), !utf8.ValidString(term):
		return false
	case strings.Contains(term, "`"), strings.Contains(term, "]]"), strings.ContainsFunc(term, unicode.IsControl):
		return false
	case isComma(first): // its opening backtick would close a stray one before it
		return false
	}
	return len(thesaurus.Key(term)) <= thesaurus.MaxKeyBytes
}

// List returns the comma-separated items of every directive with a lower-case name, trimmed, with
// [[brackets]] and backticks unwrapped and empty items dropped.
func (c *Concept) List(name string) []Item {
	var items []Item
	for _, directive := range c.Named(name) {
		items = append(items, directive.Items()...)
	}
	return items
}

// Items is List for one directive.
func (d Directive) Items() []Item {
	var items []Item
	for _, p := range splitList(d.Value) {
		if term := p.term(); term != "" {
			items = append(items, Item{term, d.Line})
		}
	}
	return items
}
