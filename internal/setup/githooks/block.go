package githooks

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A block is the lines that tkg keeps in a file for one project, between two comments that name it.
const (
	blockStart = "# >>> tkg "
	blockEnd   = "# <<< tkg "
)

// dir is the project's path from the work tree's top.
func (s *Setup) dir() string { return cmp.Or(strings.TrimSuffix(s.prefix, "/"), ".") }

func (s *Setup) markers() (start, end string) {
	name := strconv.Quote(s.dir()) + "\n"
	return blockStart + name, blockEnd + name
}

// withBlock returns text with the project's block holding body, or without the block if body is
// empty. A new block goes at the offset.
func (s *Setup) withBlock(text []byte, offset int, body string) []byte {
	start, end := s.markers()
	from, to := offset, offset
	if first := bytes.Index(text, []byte(start)); first >= 0 {
		if length := bytes.Index(text[first:], []byte(end)); length >= 0 {
			from, to = first, first+length+len(end)
		}
	}
	if body != "" {
		body = start + body + end
	} else if from == to {
		return text
	}
	return slices.Concat([]byte{}, text[:from], []byte(body), text[to:])
}
