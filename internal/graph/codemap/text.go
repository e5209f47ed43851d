package codemap

import (
	"iter"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

// nameSet finds whole identifiers in a text, so that only files with one need be parsed.
type nameSet struct {
	names map[string]bool
	// lengths has a bit for the length of each name, by its first byte. It spares most words a look-up.
	lengths [256]uint64
}

func newNameSet(names map[string]bool) *nameSet {
	set := &nameSet{names: names}
	for name := range names {
		set.lengths[name[0]] |= 1 << (len(name) % 64)
	}
	return set
}

func (s *nameSet) isEmpty() bool { return len(s.names) == 0 }

func (s *nameSet) has(word string) bool {
	return word != "" && s.lengths[word[0]]&(1<<(len(word)%64)) != 0 && s.names[word]
}

// in yields each occurrence of a name, with its offset.
func (s *nameSet) in(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && words.IsIdentifierByte(text[end]) {
				end++
			}
			if word := nocopy.String(text[start:end]); s.has(word) && !yield(start, word) {
				return
			}
		}
	}
}

func (s *nameSet) occursIn(text []byte) bool {
	for range s.in(text) {
		return true
	}
	return false
}

// lineCounter gives the line numbers of offsets that never decrease.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	c.breaks += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.breaks + 1
}

// longestHeading bounds the search for a line's ends, as a file may be one long line.
const longestHeading = 120

// isHeading reports whether offset is in a line that starts with # or =, or that is underlined.
func isHeading(text string, offset int) bool {
	before := text[max(0, offset-longestHeading):offset]
	start := before[strings.LastIndexByte(before, '\n')+1:]
	if title := strings.TrimLeft(start, "#="); title != start && strings.HasPrefix(title, " ") {
		return true
	}
	_, next, _ := strings.Cut(text[offset:min(len(text), offset+longestHeading)], "\n")
	return slices.Contains([]string{"====", "----", "~~~~", "^^^^"}, next[:min(len(next), 4)])
}

// isAboutThePresent is false for the docs that mention everything and explain nothing.
func isAboutThePresent(file string) bool {
	stem := strings.ToLower(stemOf(file))
	return !slices.ContainsFunc([]string{"changelog", "changes", "history", "news", "release", "licen", "cmakelists"},
		func(prefix string) bool { return strings.HasPrefix(stem, prefix) })
}
