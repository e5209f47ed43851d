package safefile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\uFEFF"

// ReadText is Read followed by Text.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	return Text(data), err
}

// Text drops a byte-order mark and decodes the UTF-16 that one announces. Other bytes pass as they are.
func Text(data []byte) []byte {
	if !HasMark(data) { // which spares the copy
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders replace, and never fail
	return text
}

// HasMark reports whether data starts with the byte-order mark of UTF-8 or UTF-16.
func HasMark(data []byte) bool {
	return MarkLength(data) > 0 || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// EncodeLike undoes Text: it gives text the byte-order mark and the encoding that original has.
func EncodeLike(original []byte, text string) []byte {
	encoding := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	switch {
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !bytes.HasPrefix(original, []byte("\xff\xfe")):
		return []byte(string(original[:MarkLength(original)]) + text)
	}
	data, _ := encoding.NewEncoder().Bytes([]byte(text)) // it replaces, and never fails
	return data
}

// MarkLength returns the length of the UTF-8 byte-order mark that text starts with, or 0.
func MarkLength[T string | []byte](text T) int {
	if len(text) >= len(byteOrderMark) && string(text[:len(byteOrderMark)]) == byteOrderMark {
		return len(byteOrderMark)
	}
	return 0
}

// TrimMark drops a UTF-8 byte-order mark, without copying.
func TrimMark[T string | []byte](text T) T { return text[MarkLength(text):] }
