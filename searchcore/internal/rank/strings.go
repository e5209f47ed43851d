package rank

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

// maxPieceHits bounds how often one piece of a message is looked for in a file.
const maxPieceHits = 8

// stringText is the part of a file that may lie in strings: each line from its first quotation mark on.
// That is a few percent of most code, so a message's pieces are quick to look for there.
type stringText struct {
	file string
	text []byte
	// starts has where each line begins in text, and origins where it does in the file.
	starts, origins []int
}

func stringsOf(file string) *stringText {
	const marks = "\"'`"
	s := &stringText{file: file}
	next := [len(marks)]int{-1, -1, -1} // by mark; IndexByte is many times faster than IndexAny
	for from := 0; ; {
		for i := range next {
			if next[i] < from {
				next[i] = indexFrom(file, from, marks[i])
			}
		}
		start := slices.Min(next[:])
		if start == len(file) {
			return s
		}
		from = outline.LineEnd(file, start)
		s.starts, s.origins = append(s.starts, len(s.text)), append(s.origins, start)
		s.text = append(s.text, file[start:from]...)
	}
}

// indexFrom returns the length of text if b is not in the rest of it.
func indexFrom(text string, from int, b byte) int {
	if at := strings.IndexByte(text[from:], b); at >= 0 {
		return from + at
	}
	return len(text)
}

// find returns the offsets in the file at which a string has piece.
func (s *stringText) find(piece string) (offsets []int) {
	text := nocopy.String(s.text)
	for from, n := 0, 0; n < maxPieceHits; n++ {
		skipped := words.Index(text[from:], piece)
		if skipped < 0 {
			break
		}
		at := from + skipped
		after, _ := slices.BinarySearch(s.starts, at+1)
		if offset := s.origins[after-1] + at - s.starts[after-1]; isInString(s.file, offset) {
			offsets = append(offsets, offset)
		}
		from = at + len(piece)
	}
	return offsets
}

// isInString guesses whether an offset lies in a string, by a quotation mark on its line that no comment precedes.
func isInString(text string, offset int) bool {
	before := text[max(0, offset-messageBytes):offset]
	before = strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	isComment := strings.HasPrefix(before, "#") || strings.HasPrefix(before, "//") || strings.HasPrefix(before, "*")
	return !isComment && strings.ContainsAny(before, "\"'`") && !strings.Contains(before, `"""`)
}
