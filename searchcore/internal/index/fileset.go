package index

import (
	"iter"
	"math/bits"
)

// FileSet is a set of positions in Index.Files.
type FileSet []uint64

// NewFileSet returns an empty set with room for n files.
func NewFileSet(n int) FileSet { return make(FileSet, (n+63)/64) }

// Add puts file in the set.
func (s FileSet) Add(file int32) { s[file>>6] |= 1 << (file & 63) }

// Remove takes file out of the set.
func (s FileSet) Remove(file int32) { s[file>>6] &^= 1 << (file & 63) }

// Len counts the files.
func (s FileSet) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Has reports whether file is in the set.
func (s FileSet) Has(file int32) bool { return s[file>>6]&(1<<(file&63)) != 0 }

// And keeps only the files that other has too, and returns s.
func (s FileSet) And(other FileSet) FileSet {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

// Or adds the files of other, and returns s.
func (s FileSet) Or(other FileSet) FileSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// All yields the files in order.
func (s FileSet) All() iter.Seq[int32] { return s.Part(0, 1) }

// Part yields, in order, the files of one of some parts. Neighbouring files are alike, so each part is
// spread over the whole set.
func (s FileSet) Part(part, parts int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := part; i < len(s); i += parts {
			for word := s[i]; word != 0; word &= word - 1 {
				if !yield(int32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
