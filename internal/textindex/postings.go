package textindex

import (
	"encoding/binary"
	"math/bits"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/outline"
	"github.com/terraphim/tkg/internal/words"
)

// Field is a part of a file in which a term can occur.
type Field uint8

// The fields. Code and Comment divide the text between them; the others repeat parts of it.
const (
	Code Field = iota
	Comment
	FunctionName // also headings
	TypeName
	// Synopsis is the opening of each definition's doc comment.
	Synopsis
	// Summary is the opening of the file's header comment and of its types' doc comments.
	Summary
	FileName
	Directory
	FieldCount
)

// Frequencies counts a term in each field of one file, up to 255.
type Frequencies [FieldCount]uint8

// Term returns the index term for one word from words.Next, or "" for a word that is not indexed:
// a stop word, a single letter, a long number, or encoded data. Those are found as literals.
func Term(word string) string {
	if !mayBeTerm(word) {
		return ""
	}
	if word = words.Fold(word); words.IsStop(word) {
		return ""
	}
	return words.Stem(word)
}

func mayBeTerm(word string) bool {
	return len(word) >= 2 && len(word) <= 40 && (word[0] > '9' || len(word) <= 3)
}

func appendPosting(postings []byte, gap int32, frequencies *Frequencies) []byte {
	postings = append(binary.AppendUvarint(postings, uint64(gap)), 0)
	marks := len(postings) - 1
	for field, frequency := range frequencies {
		if frequency > 0 {
			postings[marks] |= 1 << field
			postings = append(postings, frequency)
		}
	}
	return postings
}

// Posting is a term's presence in a file.
type Posting struct {
	File        int32
	Frequencies Frequencies
}

// AppendPostings appends the files that have term, in no fixed order.
func (x *Index) AppendPostings(list []Posting, term string) []Posting {
	for _, s := range x.segments {
		s.termsFrom(term, func(i int, found string) bool {
			if found == term {
				list = s.appendPostings(list, s.termPart(postingsSection, i))
			}
			return false
		})
	}
	return list
}

func (s *segment) appendPostings(list []Posting, data []byte) []Posting {
	for doc := 0; len(data) > 0; {
		gap, n := uint64(data[0]), 1
		if gap >= 0x80 {
			gap, n = binary.Uvarint(data)
		}
		doc += int(gap)
		posting := Posting{File: s.files[doc]}
		for marks := data[n]; marks != 0; marks &= marks - 1 {
			n++
			posting.Frequencies[bits.TrailingZeros8(marks)] = data[n]
		}
		data = data[n+1:]
		if posting.File >= 0 {
			list = append(list, posting)
		}
	}
	return list
}

// Definer is a file that defines a name.
type Definer struct {
	File     int32
	Kind     outline.Kind
	TopLevel bool
}

const (
	docBits  = 24
	rankBits = 3
)

func nameHash(name string) uint64 {
	var lowered [128]byte
	if len(name) > len(lowered) || strings.IndexFunc(name, func(r rune) bool { return r >= 0x80 }) >= 0 {
		return xxh3.HashString(words.Fold(name)) >> (docBits + rankBits)
	}
	for i := range len(name) {
		if lowered[i] = name[i]; name[i]-'A' < 26 {
			lowered[i] += 'a' - 'A'
		}
	}
	return xxh3.Hash(lowered[:len(name)]) >> (docBits + rankBits)
}

func nameRecord(name string, definition outline.Definition, doc int32) uint64 {
	rank := uint64(definition.Kind) << 1
	if definition.Indent == 0 {
		rank |= 1
	}
	return (nameHash(name)<<rankBits|rank)<<docBits | uint64(doc)
}

// Definers returns the files that define name, in any case. A file may be listed once for each kind.
func (x *Index) Definers(name string) []Definer {
	hash := nameHash(name)
	var definers []Definer
	for _, s := range x.segments {
		count := s.size(namesSection) / 8
		i := sort.Search(count, func(i int) bool { return s.record(namesSection, i)>>(docBits+rankBits) >= hash })
		for ; i < count; i++ {
			record := s.record(namesSection, i)
			if record>>(docBits+rankBits) != hash {
				break
			}
			rank := record >> docBits & (1<<rankBits - 1)
			if file := s.files[record&(1<<docBits-1)]; file >= 0 {
				definers = append(definers, Definer{File: file, Kind: outline.Kind(rank >> 1), TopLevel: rank&1 != 0})
			}
		}
	}
	return definers
}
