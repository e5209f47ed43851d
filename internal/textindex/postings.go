package textindex

import (
	"encoding/binary"
	"iter"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/outline"
	"github.com/terraphim/tkg/internal/words"
)

// Field is a part of a file in which a term can occur.
type Field uint8

// The fields. Names repeats the part of Text that names types, functions and headings.
const (
	Text Field = iota
	Names
	FileName
	Directory
	FieldCount
)

// Occurrence is what a word in code or prose adds to its frequency in Text. One in a comment adds 1:
// long documentation mentions many things that its file does not do.
const Occurrence = 4

// Frequencies counts a term in each field of one file.
type Frequencies [FieldCount]uint16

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
	return len(word) >= 2 && len(word) <= 40 && (word[0] > '9' || len(word) <= maxNumber)
}

// maxNumber is the length of the longest number that is a term: enough for a status code.
const maxNumber = 3

// appendPosting relies on most terms of a file being only in its text.
func appendPosting(postings []byte, gap int32, frequencies *Frequencies) []byte {
	head := uint64(frequencies[Text]) << 1
	if *frequencies != (Frequencies{Text: frequencies[Text]}) {
		head |= 1
	}
	postings = binary.AppendUvarint(binary.AppendUvarint(postings, uint64(gap)), head)
	if head&1 != 0 {
		rest := uint64(frequencies[Names])<<2 | uint64(min(1, frequencies[FileName]))<<1 | uint64(min(1, frequencies[Directory]))
		postings = binary.AppendUvarint(postings, rest)
	}
	return postings
}

// Postings yields the files that have term, in no fixed order.
func (x *Index) Postings(term string) iter.Seq2[int32, Frequencies] {
	return func(yield func(int32, Frequencies) bool) {
		for _, s := range x.segments {
			data := s.postings(term)
			for doc, at := uint64(0), 0; at < len(data); {
				var gap, head, rest uint64
				gap, at = varint(data, at)
				if head, at = varint(data, at); head&1 != 0 {
					rest, at = varint(data, at)
				}
				doc += gap
				f := Frequencies{Text: uint16(head >> 1), Names: uint16(rest >> 2), FileName: uint16(rest >> 1 & 1), Directory: uint16(rest & 1)}
				if file := s.files[doc]; file >= 0 && !yield(file, f) {
					return
				}
			}
		}
	}
}

func varint(data []byte, at int) (value uint64, next int) {
	value, size := binary.Uvarint(data[at:])
	return value, at + size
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

// BareName drops the marks that make a name private or internal, which people leave out when they ask for it.
func BareName(name string) string {
	for len(name) > 1 && (name[0] == '_' || name[0] == '$') {
		name = name[1:]
	}
	return name
}

func nameHash(name string) uint64 {
	var lowered [128]byte
	name = BareName(name)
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
