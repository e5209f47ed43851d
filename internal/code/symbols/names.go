package symbols

import (
	"bytes"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/words"
)

// identifiers returns the runs of word bytes in text.
func identifiers(text []byte) [][]byte {
	return bytes.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !words.IsIdentifierByte(byte(r)) })
}

// bareName reduces `&'a mut pkg::Name<T>` or `pkg.Name[T]` to Name. It returns "" for what has no
// name, such as a tuple, and for bytes that are not UTF-8.
func bareName(text []byte) string {
	if cut := bytes.IndexAny(text, "<([{+"); cut >= 0 {
		text = text[:cut]
	}
	text = bytes.TrimRight(text, " \t\r\n`")
	start := len(bytes.TrimRight(text, "?!=")) // Ruby's method names may end in these
	end := start
	for start > 0 && words.IsIdentifierByte(text[start-1]) {
		start--
	}
	if start == 1 && text[0] == '#' { // JavaScript's private members
		start = 0
	}
	if start == end || !utf8.Valid(text[start:]) {
		return ""
	}
	return string(text[start:])
}

// countItems counts the items of a bracketed list.
func countItems(list []byte) int {
	count, depth, inItem := 0, 0, false
	for _, c := range list {
		switch {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == ',' && depth == 1:
			inItem = false
		case words.IsIdentifierByte(c) && !inItem:
			count, inItem = count+1, true
		}
	}
	return count
}
