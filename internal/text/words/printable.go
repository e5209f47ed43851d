package words

import (
	"strings"
	"unicode"
)

// Printable makes text from a file safe for a terminal: it drops control characters other than
// newline and tab, and those that reorder text, and replaces bytes that are not UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}
