// Package words turns code and prose into comparable terms, and weighs them. Search, learnings and
// the graph all use it, so a word means the same to each.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type class uint8

const (
	separator class = iota
	lower           // also letters without case, and combining marks
	upper
	digit
	ideograph // a word by itself, as its script has no spaces
	// These scripts are written against other words, as in "API를", so a change of script is a break.
	hangul
	hiragana
	katakana
	multibyte
)

var byteClass = func() (classes [256]class) {
	for b := range classes {
		switch {
		case b >= utf8.RuneSelf:
			classes[b] = multibyte
		case 'a' <= b && b <= 'z':
			classes[b] = lower
		case 'A' <= b && b <= 'Z':
			classes[b] = upper
		case '0' <= b && b <= '9':
			classes[b] = digit
		}
	}
	return classes
}()

func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 1
	}
	if c := byteClass[text[i]]; c != multibyte {
		return c, 1
	}
	return runeClass(text[i:])
}

func runeClass(text string) (class, int) {
	r, size := utf8.DecodeRuneInString(text)
	return classOf(r), size
}

func classOf(r rune) class {
	switch {
	case unicode.IsUpper(r):
		return upper
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return separator
	case r < firstEastAsian:
		return lower
	case unicode.Is(unicode.Han, r):
		return ideograph
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r):
		return katakana
	}
	return lower
}

const firstEastAsian = 0x1100

// Joins reports whether two neighbouring letters can be in one word, as far as their scripts tell.
func Joins(first, second rune) bool {
	if extendsKana(first) {
		return classOf(second) == katakana
	}
	a, b := max(classOf(first), digit), max(classOf(second), digit) // all that have spaces count as one
	return a == b && a != ideograph || a > ideograph && extendsKana(second)
}

// extendsKana reports whether r lengthens or voices the kana before it.
func extendsKana(r rune) bool { return strings.ContainsRune("ーｰ\u3099\u309Aﾞﾟ", r) }

// Next returns the bounds of the first word in text[from:], or len(text) twice. Identifiers break
// at underscores and changes of case, and digits stay with the letters before them:
// "parseHTTP2Frame" holds parse, HTTP2 and Frame.
func Next(text string, from int) (start, end int) {
	for {
		for from < len(text) && byteClass[text[from]] == separator {
			from++
		}
		if from >= len(text) {
			return len(text), len(text)
		}
		c, size := classAt(text, from)
		switch c {
		case separator:
			from += size
		case ideograph:
			return from, from + size
		case hangul, hiragana, katakana:
			return from, scriptEnd(text, from+size, c)
		case upper:
			return from, capitalsEnd(text, from+size)
		default:
			return from, smallEnd(text, from+size)
		}
	}
}

func scriptEnd(text string, i int, script class) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if classOf(r) != script && !extendsKana(r) {
			break
		}
		i += size
	}
	return i
}

// smallEnd skips small letters and digits.
func smallEnd(text string, i int) int {
	for i < len(text) {
		c := byteClass[text[i]]
		if c == lower || c == digit {
			i++
			continue
		}
		if c != multibyte {
			break
		}
		c, size := runeClass(text[i:])
		if c != lower {
			break
		}
		i += size
	}
	return i
}

// capitalsEnd ends a word whose first capital lies just before i.
func capitalsEnd(text string, i int) int {
	lastCapital := -1
	for {
		c, size := classAt(text, i)
		switch c {
		case upper:
			lastCapital = i
		case digit:
			lastCapital = -1
		case lower:
			if size > 1 && isMarkAt(text, i) { // a capital's accent, written apart from it
				break
			}
			if lastCapital < 0 {
				return smallEnd(text, i)
			}
			if after, _ := classAt(text, i+1); text[i] == 's' && after != lower {
				return i + 1 // a plural such as URLs
			}
			return lastCapital
		default:
			return i
		}
		i += size
	}
}

func isMarkAt(text string, i int) bool {
	r, _ := utf8.DecodeRuneInString(text[i:])
	return unicode.IsMark(r)
}

// Fold returns the form in which text compares equal whatever its case or Unicode composition.
func Fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// Split returns the folded words of text, in order.
func Split(text string) []string {
	var parts []string
	for start, end := Next(text, 0); start < end; start, end = Next(text, end) {
		parts = append(parts, Fold(text[start:end]))
	}
	return parts
}
