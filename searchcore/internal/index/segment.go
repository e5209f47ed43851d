// Package index keeps what search needs to know about a tree's text.
//
// An index is a folder of immutable segments, each describing some files as they were at one stamp.
// There is no manifest and no deletion record: a document is live exactly when the tree has a file
// with its path and stamp. So processes need no lock, any segment may be lost at any time, and no
// state of the folder can give a stale answer.
//
// A segment is these sections in order, little-endian:
//
//	docs      a record of 28 bytes for each file, in path order (see appendDoc)
//	paths     the paths, end to end
//	terms     for each term in order, the 4-byte ends of its text and of its postings
//	termText  the terms, end to end
//	postings  for each document with the term: the gap from the last and its frequencies, in
//	          varints (see appendPosting)
//	names     sorted 8-byte records of defined names: 37 bits of hash, 3 of rank, 24 of document
//	grams     Bloom filters of each document's 4-byte sequences (see grams.go)
//
// then a trailer: the XXH3 of each 4 KiB block so far, the end of each section, and the XXH3 of
// those two tables XOR that of the format's name. A block is checked when it is first read.
package index

import (
	"encoding/binary"
	"math"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// Format must change with the layout, and with whatever changes what a file is indexed as: the
// words, outline and lang packages. TestFormatNamesItsContent fails until it does.
const Format = "tkg index 10"

type section int

const (
	docsSection section = iota
	pathsSection
	termsSection
	termTextSection
	postingsSection
	namesSection
	gramsSection
	sectionCount
)

const (
	blockSize   = 4096
	docSize     = 28
	trailerSize = 8*int(sectionCount) + 8
)

var le = binary.LittleEndian

// Doc is what the index knows of a file as a whole.
type Doc struct {
	Words uint32
	// CodeBytes is the length of its text less its comments.
	CodeBytes uint32
	// CodeShare is the part of the file that those are.
	CodeShare float32
	Class     lang.Class
	Purpose   lang.Purpose
	// Skipped marks a file that is binary, over MaxFileSize or unreadable.
	Skipped bool
	// Unread marks a skipped file that may be text.
	Unread bool
	// Foreign marks a file with text in Latin letters that is not English.
	Foreign bool
	// Defines marks a file with a function, a type or a heading.
	Defines bool
	// OfGraph marks a file in a project's own folder.
	OfGraph bool
}

func appendDoc(docs []byte, doc Doc, version stamp.Stamp, pathEnd int) []byte {
	docs = le.AppendUint64(docs, uint64(version))
	docs = le.AppendUint32(docs, uint32(pathEnd))
	docs = le.AppendUint32(docs, doc.Words)
	docs = le.AppendUint32(docs, doc.CodeBytes)
	docs = le.AppendUint32(docs, math.Float32bits(doc.CodeShare))
	var flags byte
	for bit, isSet := range [...]bool{doc.Skipped, doc.Unread, doc.Foreign, doc.Defines, doc.OfGraph} {
		if isSet {
			flags |= 1 << bit
		}
	}
	return append(docs, byte(doc.Class), byte(doc.Purpose), flags, 0)
}

type segment struct {
	body    []byte // the sections
	sums    []byte
	checked []atomic.Bool // by block
	ends    [sectionCount]int
	docs    []byte
	paths   string
	damaged atomic.Bool

	// files maps each document to its file in the index, or to -1 when it is not live.
	files []int32
	file  *segmentFile // nil when only in memory
}

// seal returns the sections and their trailer. They are large, so it does not join them.
func seal(sections [sectionCount][]byte) [][]byte {
	var trailer, block []byte // a block may lie across sections
	for _, part := range sections {
		for len(part) > 0 {
			n := min(len(part), blockSize-len(block))
			if len(block) == 0 {
				block = part[:n:n]
			} else {
				block = append(block, part[:n]...)
			}
			if len(block) == blockSize {
				trailer, block = le.AppendUint64(trailer, xxh3.Hash(block)), nil
			}
			part = part[n:]
		}
	}
	if len(block) > 0 {
		trailer = le.AppendUint64(trailer, xxh3.Hash(block))
	}
	end := 0
	for _, part := range sections {
		end += len(part)
		trailer = le.AppendUint64(trailer, uint64(end))
	}
	return append(sections[:], le.AppendUint64(trailer, trailerSum(trailer)))
}

func trailerSum(tables []byte) uint64 { return xxh3.Hash(tables) ^ xxh3.HashString(Format) }

// parseSegment returns nil unless data is a segment of this format.
func parseSegment(data []byte) *segment {
	if len(data) < trailerSize {
		return nil
	}
	trailer := data[len(data)-trailerSize:]
	size := le.Uint64(trailer[8*(sectionCount-1):])
	if size > uint64(len(data)-trailerSize) || le.Uint64(data[len(data)-8:]) != trailerSum(data[size:len(data)-8]) {
		return nil
	}
	s := &segment{body: data[:size], sums: data[size : len(data)-trailerSize]}
	s.checked = make([]atomic.Bool, len(s.sums)/8)
	for i := range s.ends {
		s.ends[i] = int(le.Uint64(trailer[8*i:]))
	}
	s.docs = s.read(docsSection, 0, s.size(docsSection))
	s.paths = nocopy.String(s.read(pathsSection, 0, s.size(pathsSection)))
	if s.damaged.Load() {
		return nil
	}
	s.files = make([]int32, len(s.docs)/docSize)
	return s
}

func (s *segment) start(in section) int {
	if in == 0 {
		return 0
	}
	return s.ends[in-1]
}

func (s *segment) size(of section) int { return s.ends[of] - s.start(of) }

// read returns part of a section. If that is damaged it marks the segment and returns nothing.
func (s *segment) read(in section, from, to int) []byte {
	from, to = from+s.start(in), to+s.start(in)
	for block := from / blockSize; block*blockSize < to; block++ {
		if s.checked[block].Load() {
			continue
		}
		data := s.body[block*blockSize : min(len(s.body), (block+1)*blockSize)]
		if xxh3.Hash(data) != le.Uint64(s.sums[8*block:]) {
			s.damaged.Store(true)
			return nil
		}
		s.checked[block].Store(true)
	}
	return s.body[from:to]
}

// record returns the i'th 8 bytes of a section, and 0 for the one before the first.
func (s *segment) record(in section, i int) uint64 {
	if i < 0 {
		return 0
	}
	if data := s.read(in, 8*i, 8*i+8); data != nil {
		return le.Uint64(data)
	}
	return 0
}

func (s *segment) stamp(doc int) stamp.Stamp { return stamp.Stamp(le.Uint64(s.docs[doc*docSize:])) }

func (s *segment) path(doc int) string {
	var start uint32
	if doc > 0 {
		start = le.Uint32(s.docs[(doc-1)*docSize+8:])
	}
	return s.paths[start:le.Uint32(s.docs[doc*docSize+8:])]
}

func (s *segment) doc(doc int) Doc {
	record := s.docs[doc*docSize:][:docSize]
	has := func(bit int) bool { return record[26]&(1<<bit) != 0 }
	return Doc{
		Words: le.Uint32(record[12:]), CodeBytes: le.Uint32(record[16:]),
		CodeShare: math.Float32frombits(le.Uint32(record[20:])),
		Class:     lang.Class(record[24]), Purpose: lang.Purpose(record[25]),
		Skipped: has(0), Unread: has(1), Foreign: has(2), Defines: has(3), OfGraph: has(4),
	}
}

// termPart returns the i'th term's text or postings.
func (s *segment) termPart(in section, i int) []byte {
	from, to := s.record(termsSection, i-1), s.record(termsSection, i)
	if in == postingsSection {
		from, to = from>>32, to>>32
	}
	if s.damaged.Load() {
		return nil
	}
	return s.read(in, int(uint32(from)), int(uint32(to)))
}

func (s *segment) termCount() int { return s.size(termsSection) / 8 }

func (s *segment) term(i int) string { return nocopy.String(s.termPart(termTextSection, i)) }

func (s *segment) findTerm(term string) (int, bool) {
	return sort.Find(s.termCount(), func(i int) int { return strings.Compare(term, s.term(i)) })
}

func (s *segment) postings(term string) []byte {
	i, found := s.findTerm(term)
	if !found {
		return nil
	}
	return s.termPart(postingsSection, i)
}
