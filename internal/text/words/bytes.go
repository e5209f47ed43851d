package words

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/sys/nocopy"
)

// IsWordByte reports whether c is an ASCII letter, a digit or an underscore, as \w does.
func IsWordByte(c byte) bool { return (c|' ')-'a' < 26 || c-'0' < 10 || c == '_' }

// IsIdentifierByte reports whether c can be part of a name in source code: a word byte, a dollar
// sign, or any byte of a character outside ASCII.
func IsIdentifierByte(c byte) bool { return identifierBytes[c] }

// identifierBytes is a table, since outlining a tree asks about much of its text.
var identifierBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = IsWordByte(byte(c)) || c == '$' || c >= utf8.RuneSelf
	}
	return table
}()

// IsASCII reports whether text has only ASCII characters.
func IsASCII(text string) bool { return IndexNonASCII(text) < 0 }

// IndexNonASCII returns the offset of the first byte beyond ASCII, or -1.
func IndexNonASCII(text string) int {
	at := 0
	for ; at+32 <= len(text); at += 32 {
		block := text[at : at+32]
		eight := func(i int) uint64 { return binary.LittleEndian.Uint64([]byte(block[i : i+8])) }
		if (eight(0)|eight(8)|eight(16)|eight(24))&0x8080808080808080 != 0 {
			break
		}
	}
	for ; at < len(text); at++ {
		if text[at] >= utf8.RuneSelf {
			return at
		}
	}
	return -1
}

// LowerASCII lowers only ASCII letters, so that each offset in the result is the same in text.
func LowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return nocopy.String(lower)
}
