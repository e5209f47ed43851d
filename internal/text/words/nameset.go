package words

import (
	"iter"

	"github.com/terraphim/tkg/internal/sys/nocopy"
)

// NameSet finds any of many identifiers in one pass over a text.
type NameSet struct {
	names map[string]bool
	// lengths has a bit for the length of each name, by its first byte. It spares most words a look-up.
	lengths [256]uint64
}

// NewNameSet keeps names, none of which may be empty.
func NewNameSet(names map[string]bool) *NameSet {
	set := &NameSet{names: names}
	for name := range names {
		set.lengths[name[0]] |= 1 << (len(name) % 64)
	}
	return set
}

// IsEmpty reports whether the set has no name.
func (s *NameSet) IsEmpty() bool { return len(s.names) == 0 }

// Has reports whether word is one of the names.
func (s *NameSet) Has(word []byte) bool {
	return len(word) > 0 && s.lengths[word[0]]&(1<<(len(word)%64)) != 0 && s.names[string(word)]
}

// In yields each whole identifier of text that is one of the names, with its offset. It shares text's memory.
func (s *NameSet) In(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && IsIdentifierByte(text[end]) {
				end++
			}
			if word := text[start:end]; s.Has(word) && !yield(start, nocopy.String(word)) {
				return
			}
		}
	}
}

// OccursIn reports whether text has one of the names.
func (s *NameSet) OccursIn(text []byte) bool {
	for range s.In(text) {
		return true
	}
	return false
}
