package symbols

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/words"
)

// identifiers returns the runs of word bytes in text.
func identifiers(text []byte) [][]byte {
	return bytes.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !words.IsIdentifierByte(byte(r)) })
}

// bareName finds Name in a node such as `&'a mut pkg::Name<T>` or `pkg.Name[T]`. It returns an empty
// span for what has no name, such as a tuple.
func bareName(source []byte, node span) span {
	text := source[node.start:node.end]
	if cut := bytes.IndexAny(text, "<([{+"); cut >= 0 {
		text = text[:cut]
	}
	text = bytes.TrimRight(text, " \t\r\n`")
	end := len(bytes.TrimRight(text, "?!=")) // Ruby's method names may end in these
	start := wordStart(text, end)
	if start == 1 && text[0] == '#' { // JavaScript's private members
		start = 0
	}
	if start == end {
		return span{}
	}
	return span{node.start + start, node.start + len(text)}
}

func wordStart(text []byte, end int) int {
	for end > 0 && words.IsIdentifierByte(text[end-1]) {
		end--
	}
	return end
}

func isCapitalised(word []byte) bool {
	first, _ := utf8.DecodeRune(word)
	return unicode.IsUpper(first)
}
