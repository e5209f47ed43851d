package redact

import (
	"iter"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool   { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool      { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isSlugByte(c byte) bool { return words.IsWordByte(c) || c == '-' }
func isNameByte(c byte) bool { return isSlugByte(c) || c == '.' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }
func isVisible(c byte) bool  { return c > ' ' }
func isInLine(c byte) bool   { return c != '\n' && c != '\r' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt reads text as if it lay between two line breaks.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return '\n'
	}
	return text[at]
}

// skip returns the end of the run of such bytes that starts at from.
func skip(text string, from int, such func(byte) bool) int {
	for from < len(text) && such(text[from]) {
		from++
	}
	return from
}

// skipBack returns the start of the run of such bytes that ends at to.
func skipBack(text string, to int, such func(byte) bool) int {
	for to > 0 && such(text[to-1]) {
		to--
	}
	return to
}

func all(text string, such func(byte) bool) bool { return skip(text, 0, such) == len(text) }

func some(text string, such func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !such(c) })
}

// occurrences yields where part, which is not empty, starts in text, without overlaps.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			at := strings.Index(text[from:], part)
			from += at
			if at < 0 || !yield(from) {
				return
			}
		}
	}
}
