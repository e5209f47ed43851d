package words

import "unicode/utf8"

// IsWordByte reports whether c is an ASCII letter, a digit or an underscore, as \w does.
func IsWordByte(c byte) bool { return (c|' ')-'a' < 26 || c-'0' < 10 || c == '_' }

// IsIdentifierByte reports whether c can be part of a name in source code: a word byte, a dollar
// sign, or any byte of a character outside ASCII.
func IsIdentifierByte(c byte) bool { return IsWordByte(c) || c == '$' || c >= utf8.RuneSelf }
