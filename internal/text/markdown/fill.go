package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Words cuts a line at the spaces outside code spans and [[links]].
func Words(line string) []string {
	var words []string
	for rest := strings.TrimSpace(line); rest != ""; {
		end := wordEnd(rest)
		words = append(words, rest[:end])
		rest = strings.TrimLeft(rest[end:], " \t")
	}
	return words
}

func wordEnd(text string) int {
	for at := 0; at < len(text); at++ {
		switch {
		case text[at] == ' ' || text[at] == '\t':
			return at
		case text[at] == '`':
			at += 1 + strings.IndexByte(text[at+1:], '`')
		case strings.HasPrefix(text[at:], "[["):
			at += 1 + strings.IndexAny(text[at+2:], "[]")
		}
	}
	return len(text)
}

// Unbreakables is Words, but cuts only where a formatter may break the line.
func Unbreakables(line string) []string {
	var pieces []string
	var before rune
	for _, word := range Words(line) {
		if first, _ := utf8.DecodeRuneInString(word); len(pieces) > 0 && (isUnspaced(before) || isUnspaced(first)) {
			pieces[len(pieces)-1] += " " + word
		} else {
			pieces = append(pieces, word)
		}
		before, _ = utf8.DecodeLastRuneInString(word)
	}
	return pieces
}

// isUnspaced is true of Chinese and Japanese, where a line break would not stand for a space.
func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// Width returns the columns that text takes in a terminal.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}

// Fill wraps a paragraph as Prettier does. The first line starts with one margin, and the rest with the other.
func Fill(paragraph string, columns int, firstMargin, margin string) []string {
	var lines []string
	for _, word := range Unbreakables(paragraph) {
		switch last := len(lines) - 1; {
		case last < 0:
			lines = append(lines, firstMargin+word)
		case Width(lines[last])+1+Width(word) <= columns:
			lines[last] += " " + word
		default:
			lines = append(lines, margin+word)
		}
	}
	return lines
}
