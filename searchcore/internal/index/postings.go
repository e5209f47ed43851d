package index

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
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
	word = words.Fold(word)
	if words.IsStop(word) {
		return ""
	}
	return words.Stem(word)
}

// Variants returns the terms besides Term under which a word is indexed. An ASCII word has none.
func Variants(word string) []string {
	if words.IsASCII(word) || !mayBeTerm(word) {
		return nil
	}
	return words.Variants(words.Fold(word))
}

// Terms returns the index terms of text, in order.
func Terms(text string) []string {
	var terms []string
	for _, word := range words.Split(text) {
		if term := Term(word); term != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

func mayBeTerm(word string) bool {
	const maxLetters = 40
	isShort := len(word) <= maxLetters || utf8.RuneCountInString(word) <= maxLetters
	return len(word) >= 2 && isShort && (word[0] > '9' || len(word) <= maxNumber)
}

// maxNumber is the length of the longest number that is a term: enough for a status code.
const maxNumber = 3

// appendPosting relies on most terms of a file being only in its text.
func appendPosting(postings []byte, gap int32, packed uint64) []byte {
	field := func(f Field) uint64 { return packed >> (16 * f) & math.MaxUint16 }
	postings = binary.AppendUvarint(postings, uint64(gap))
	if packed == field(Text) {
		return binary.AppendUvarint(postings, packed<<1)
	}
	postings = binary.AppendUvarint(postings, field(Text)<<1|1)
	return binary.AppendUvarint(postings, field(Names)<<2|min(1, field(FileName))<<1|min(1, field(Directory)))
}

// Postings yields the files that have term, in no fixed order.
func (x *Index) Postings(term string) iter.Seq2[int32, Frequencies] {
	return func(yield func(int32, Frequencies) bool) {
		for _, s := range x.segments {
			data := s.postings(term)
			for doc, at := uint64(0), 0; at < len(data); {
				var gap, head, rest uint64
				gap, at = varint(data, at)
				head, at = varint(data, at)
				if head&1 != 0 {
					rest, at = varint(data, at)
				}
				doc += gap
				f := Frequencies{
					Text: uint16(head >> 1), Names: uint16(rest >> 2),
					FileName: uint16(rest >> 1 & 1), Directory: uint16(rest & 1),
				}
				if file := s.files[doc]; file >= 0 && !yield(file, f) {
					return
				}
			}
		}
	}
}

// TermsFrom yields the terms that start with prefix. It may repeat one, or give one that no file has
// any longer. They last until the next Sync.
func (x *Index) TermsFrom(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range x.segments {
			for i, _ := s.findTerm(prefix); i < s.termCount() && strings.HasPrefix(s.term(i), prefix); i++ {
				if !yield(s.term(i)) {
					return
				}
			}
		}
	}
}

// varint is binary.Uvarint for data that has passed its checksum, and small enough to be inlined.
func varint(data []byte, at int) (value uint64, next int) {
	for shift := 0; ; shift += 7 {
		b := data[at]
		value, at = value|uint64(b&0x7F)<<(shift&63), at+1
		if b < 0x80 {
			return value, at
		}
	}
}

// Definer is a file that defines a name.
type Definer struct {
	File     int32
	Kind     lang.Kind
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

// nameHash ignores case by setting the bit that makes a capital small, eight bytes at a time.
func nameHash(name string) uint64 {
	var buffer [128]byte
	name = BareName(name)
	length, all := copy(buffer[:], name), uint64(0)
	for i := 0; i < length; i += 8 {
		all |= le.Uint64(buffer[i:])
		le.PutUint64(buffer[i:], le.Uint64(buffer[i:])|0x2020202020202020)
	}
	if all&0x8080808080808080 != 0 || length < len(name) {
		return xxh3.HashString(words.Fold(name)) >> (docBits + rankBits)
	}
	return xxh3.Hash(buffer[:length]) >> (docBits + rankBits)
}

func namesSectionOf(records []uint64) []byte {
	section := make([]byte, 0, 8*len(records))
	for _, record := range slices.Compact(sortedHashes(records)) {
		section = le.AppendUint64(section, record)
	}
	return section
}

// sortedHashes deals evenly spread numbers into buckets by their top bits, which leaves little to sort.
func sortedHashes(hashes []uint64) []uint64 {
	bucketBits := min(bits.Len(uint(len(hashes))), 18)
	next := make([]int32, 1<<bucketBits+1)
	for _, hash := range hashes {
		next[hash>>(64-bucketBits)+1]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	sorted := make([]uint64, len(hashes))
	for _, hash := range hashes {
		bucket := hash >> (64 - bucketBits)
		sorted[next[bucket]] = hash
		next[bucket]++
	}
	start := int32(0)
	for _, end := range next {
		slices.Sort(sorted[start:end])
		start = end
	}
	return sorted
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
				definers = append(definers, Definer{File: file, Kind: lang.Kind(rank >> 1), TopLevel: rank&1 != 0})
			}
		}
	}
	return definers
}
