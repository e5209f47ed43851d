package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Printable makes text from a file safe for a terminal: it drops control characters other than
// newline and tab, and those that reorder text, and replaces bytes that are not UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
		if reorders || r != '\n' && r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

// OneLine makes text printable on one line, with one space between its words.
func OneLine(text string) string {
	fields := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return Printable(strings.Join(fields, " "))
}

// Shorten cuts text to at most limit characters. An ellipsis ends a text that was cut.
func Shorten(text string, limit int) string {
	count, last := 0, 0
	for at := range text {
		if count == limit {
			return text[:last] + "…"
		}
		count, last = count+1, at
	}
	return text
}

// QuoteIfNeeded quotes a name that holds a line break or another control character.
func QuoteIfNeeded(name string) string {
	if strings.ContainsAny(name, "\n\t") || Printable(name) != name {
		return strconv.Quote(name)
	}
	return name
}

// ShortLine returns text on one line, shortened to the limit.
func ShortLine(text string, limit int) string { return Shorten(OneLine(text), limit) }

// NoBreakNote is for the end of a parser's error. It names the first line with a no-break space, which text
// that was copied from a web page has, and which nobody can see.
func NoBreakNote(text string) string {
	before, _, found := strings.Cut(text, "\u00a0")
	if !found {
		return ""
	}
	return fmt.Sprintf("; line %d has a no-break space", 1+strings.Count(before, "\n"))
}
