package words

import (
	"encoding/binary"
	"unicode/utf8"
)

// IsWordByte reports whether c is an ASCII letter, a digit or an underscore, as \w does.
func IsWordByte(c byte) bool { return (c|' ')-'a' < 26 || c-'0' < 10 || c == '_' }

// IsIdentifierByte reports whether c can be part of a name in source code: a word byte, a dollar
// sign, or any byte of a character outside ASCII.
func IsIdentifierByte(c byte) bool { return IsWordByte(c) || c == '$' || c >= utf8.RuneSelf }

// IsASCII reports whether text has only ASCII characters.
func IsASCII(text string) bool { return IndexNonASCII(text) < 0 }

// IndexNonASCII returns the offset of the first byte beyond ASCII, or -1.
func IndexNonASCII(text string) int {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		if binary.LittleEndian.Uint64([]byte(text[at:at+8]))&0x8080808080808080 != 0 {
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
