package words

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Escaped is a word that text[Start:End] holds once a string's escapes are read.
type Escaped struct {
	Start, End int
	Word       string
}

// Unescaped yields, in order, the words that Next cannot see in text: one that follows an escape, as
// in `\nquota`, and one that is spelled with escapes, as `caf\u00e9` is. They are additions to the words
// of Next, which are right where the backslash is a path's or a command's.
func Unescaped(text string) iter.Seq[Escaped] {
	return func(yield func(Escaped) bool) {
		var run escapedRun
		for at := 0; at < len(text); {
			skipped := strings.IndexByte(text[at:], '\\')
			if skipped < 0 {
				return
			}
			from := at
			at += skipped
			r, size := escapeAt(text, at)
			switch after := at + size; {
			case size == 0:
				at += 2 // which passes the second of two backslashes
				continue
			case isEscapedLetter(r):
				for at > from && isLetterByte(text[at-1]) {
					at--
				}
			case after == len(text) || !isLetterByte(text[after]) || text[after-1] >= 'a' && text[after]-'A' < 26:
				at = after // no word follows, or Next breaks here too
				continue
			default:
				at = after
			}
			at = run.read(text, at)
			if !run.yieldWords(!isEscapedLetter(r), yield) {
				return
			}
		}
	}
}

func isLetterByte(c byte) bool { return IsIdentifierByte(c) && c != '_' && c != '$' }

// isEscapedLetter leaves out ASCII letters, which only binary data escapes.
func isEscapedLetter(r rune) bool { return r >= utf8.RuneSelf && classOf(r) != separator }

// escapedRun is a run of letters with its escapes read.
type escapedRun struct {
	letters []byte
	offsets []int // in the text, of each byte of letters and of their end
}

// read reads the run at text[at:], and returns its end.
func (e *escapedRun) read(text string, at int) int {
	e.letters, e.offsets = e.letters[:0], e.offsets[:0]
	for at < len(text) {
		size := 1
		if isLetterByte(text[at]) {
			e.letters = append(e.letters, text[at])
		} else if r, escapeSize := escapeAt(text, at); isEscapedLetter(r) {
			e.letters, size = utf8.AppendRune(e.letters, r), escapeSize
		} else {
			break
		}
		for len(e.offsets) < len(e.letters) {
			e.offsets = append(e.offsets, at)
		}
		at += size
	}
	e.offsets = append(e.offsets, at)
	return at
}

// yieldWords yields the words with an escape in them, and the first if it follows one.
func (e *escapedRun) yieldWords(followsEscape bool, yield func(Escaped) bool) bool {
	letters := string(e.letters)
	for start, end := Next(letters, 0); start < end; start, end = Next(letters, end) {
		word := Escaped{e.offsets[start], e.offsets[end], letters[start:end]}
		isNew := followsEscape && start == 0 || word.End-word.Start > end-start
		if isNew && !yield(word) {
			return false
		}
	}
	return true
}

// escapeAt returns what the escape at text[at:] stands for and its length, which is 0 if there is none.
// A control character or a regular expression's class is given as a space.
func escapeAt(text string, at int) (r rune, size int) {
	rest := text[at:]
	if len(rest) < 2 || rest[0] != '\\' {
		return 0, 0
	}
	switch c := rest[1]; {
	case c == 'u' || c == 'U' || strings.HasPrefix(rest, `\x{`):
		r, size = codePointEscape(rest)
	case c == 'x' || c-'0' < 8:
		r, size = bytesEscape(text, at)
	case c == 'e':
		r, size = escapeCharacter, 2
	case strings.IndexByte("abfnrtvdswBDSWAZzQE", c) >= 0:
		return ' ', 2
	}
	if r == escapeCharacter && strings.HasPrefix(rest[size:], "[") { // a terminal's colour, as in `\e[1;31m`
		size = min(len(rest), len(rest)-len(strings.TrimLeft(rest[size+1:], "0123456789;"))+1)
	}
	return r, size
}

const escapeCharacter = 0x1B

// codePointEscape reads \u4f59, a surrogate pair of those, \U00004f59, \u{4f59} or \x{4f59}.
func codePointEscape(text string) (r rune, size int) {
	from, to, closing := 2, 6, 0
	if text[1] == 'U' {
		to = 10
	} else if strings.HasPrefix(text[2:], "{") {
		from, to, closing = 3, strings.IndexByte(text[:min(len(text), 10)], '}'), 1
	}
	if to <= from || to > len(text) {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[from:to], 16, 31)
	if err != nil {
		return 0, 0
	}
	r, size = rune(code), to+closing
	if utf16.IsSurrogate(r) && len(text) >= size+6 && text[size:size+2] == `\u` {
		low, _ := strconv.ParseUint(text[size+2:size+6], 16, 16)
		if pair := utf16.DecodeRune(r, rune(low)); pair != unicode.ReplacementChar {
			return pair, size + 6
		}
	}
	return r, size
}

// bytesEscape reads the hex or octal escapes of one character in UTF-8, or else one escape in Latin-1.
func bytesEscape(text string, at int) (r rune, size int) {
	first, size := byteEscape(text[at:])
	if first < 0xC0 {
		return rune(min(first, utf8.RuneSelf)), size
	}
	encoded, end := append(make([]byte, 0, utf8.UTFMax), first), at+size
	for !utf8.FullRune(encoded) {
		next, nextSize := byteEscape(text[end:])
		encoded, end = append(encoded, next), end+nextSize
	}
	if r, length := utf8.DecodeRune(encoded); length > 1 {
		return r, end - at
	}
	isSmall := func(i int) bool { return i >= 0 && i < len(text) && text[i]-'a' < 26 }
	if isSmall(at-1) && isSmall(at-2) && isSmall(at-3) || isSmall(at+size) && isSmall(at+size+1) {
		return rune(first), size // it is in a word, not in binary data
	}
	return ' ', size
}

func byteEscape(text string) (value byte, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	base, first := byte(8), 1
	if text[1] == 'x' {
		base, first = 16, 2
	}
	for size = first; size < min(4, len(text)) && hexValue(text[size]) < base; size++ {
		value = value*base + hexValue(text[size])
	}
	if size == first {
		return 0, 0
	}
	return value, size
}

// hexValue returns 16 or more for what is not a hex digit.
func hexValue(c byte) byte {
	if c-'0' < 10 {
		return c - '0'
	}
	return min((c|' ')-'a', 6) + 10
}
