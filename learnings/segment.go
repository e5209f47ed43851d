package learnings

import (
	"encoding/binary"
	"os"
	"slices"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// A segment is a cache file that indexes some learnings. It is made of blocks that are read one at
// a time, so a look-up costs a few small reads however large the store is.
//
//	offsets   8 bytes for each block and one more: where it starts, and so where the last one ends
//	block 0   the header: see segmentHeader
//	block 1   the table: each document's file name, stamp, lengths, trust and state
//	block 2   each document's id
//	buckets   the terms that hash to the bucket, each with its (document, frequency) pairs
//	records   one block for each document, with all of it
//
// A block ends with its XXH3, seeded by its number and by segmentFormat.
type segment struct {
	segmentHeader
	file *os.File
	size uint64
	// damaged is set once a read has failed, and all that was read since is then void.
	damaged bool
}

// segmentFormat changes with the layout, and with anything that changes a document's terms.
const segmentFormat = "tkg learnings index 3"

const (
	blockHeader = iota
	blockTable
	blockIDs
	firstBucket

	termsPerBucket = 8
)

type segmentHeader struct {
	documents, buckets int
	// generation ties a segment of recent changes to the base that it amends.
	generation uint64
	// dead are the base's documents that have since changed or gone.
	dead []int
	// folders has the stamp of each folder when it was listed; "" is the root.
	folders map[string]stamp.Stamp
}

// state says whether a document may be suggested.
type state int

const (
	active state = iota
	rejected
	unreadable
)

// row is what ranking and the check for changes need of every document.
type row struct {
	name  string
	stamp stamp.Stamp
	// length counts the words, and the others the distinct ones of the command and the problem.
	length, commandTerms, problemTerms int
	trust                              Trust
	state                              state
}

// document is what the index knows of one file.
type document struct {
	row
	id      string
	agents  []string
	problem string
	terms   []string
	counts  []int
}

type posting struct{ document, count int }

func (r row) encode(e *cachefile.Encoder) {
	e.String(r.name)
	e.Uint64(uint64(r.stamp))
	e.Int(r.length)
	e.Int(r.commandTerms)
	e.Int(r.problemTerms)
	e.Int(int(r.trust))
	e.Int(int(r.state))
}

func decodeRow(d *cachefile.Decoder) row {
	return row{d.String(), stamp.Stamp(d.Uint64()), d.Int(), d.Int(), d.Int(), Trust(d.Int()), state(d.Int())}
}

func encodeInts(e *cachefile.Encoder, list []int) {
	e.Int(len(list))
	for _, n := range list {
		e.Int(n)
	}
}

func decodeInts(d *cachefile.Decoder) []int {
	list := make([]int, d.Count())
	for i := range list {
		list[i] = d.Int()
	}
	return list
}

func blockSum(block []byte, number int) uint64 {
	return xxh3.HashSeed(block, xxh3.HashString(segmentFormat)+uint64(number))
}

func bucketOf(term string, buckets int) int { return int(xxh3.HashString(term) % uint64(buckets)) }

// writeSegment saves documents with the generation, dead documents and folders of header.
func writeSegment(path string, header segmentHeader, documents []*document) error {
	postings := map[string]*cachefile.Encoder{}
	for number, d := range documents {
		for i, term := range d.terms {
			if postings[term] == nil {
				postings[term] = new(cachefile.Encoder)
			}
			postings[term].Int(number)
			postings[term].Int(d.counts[i])
		}
	}
	buckets := make([][]string, len(postings)/termsPerBucket+1)
	for term := range postings {
		at := bucketOf(term, len(buckets))
		buckets[at] = append(buckets[at], term)
	}

	tableSize := 8 * (firstBucket + len(buckets) + len(documents) + 1)
	offsets := binary.LittleEndian.AppendUint64(make([]byte, 0, tableSize), uint64(tableSize))
	var e cachefile.Encoder
	start := 0
	endBlock := func() {
		e.Uint64(blockSum(e.Bytes[start:], len(offsets)/8-1))
		start = len(e.Bytes)
		offsets = binary.LittleEndian.AppendUint64(offsets, uint64(tableSize+start))
	}
	e.Int(len(documents))
	e.Int(len(buckets))
	e.Uint64(header.generation)
	encodeInts(&e, header.dead)
	e.Int(len(header.folders))
	for name, seen := range header.folders {
		e.String(name)
		e.Uint64(uint64(seen))
	}
	endBlock()
	for _, d := range documents {
		d.encode(&e)
	}
	endBlock()
	for _, d := range documents {
		e.String(d.id)
	}
	endBlock()
	for _, terms := range buckets {
		e.Int(len(terms))
		for _, term := range terms {
			e.String(term)
			e.String(string(postings[term].Bytes))
		}
		endBlock()
	}
	for _, d := range documents {
		d.encode(&e)
		e.String(d.id)
		e.Strings(d.agents)
		e.String(d.problem)
		e.Strings(d.terms)
		encodeInts(&e, d.counts)
		endBlock()
	}
	return cachefile.Put(path, offsets, e.Bytes)
}

// openSegment returns an empty segment if the file is missing or not a segment.
func openSegment(path string) *segment {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return &segment{}
	}
	s := &segment{file: file}
	if info, err := file.Stat(); err == nil {
		s.size = uint64(info.Size())
	}
	d := s.block(blockHeader)
	s.segmentHeader = segmentHeader{d.Int(), d.Int(), d.Uint64(), decodeInts(d), map[string]stamp.Stamp{}}
	for range d.Count() {
		name := d.String()
		s.folders[name] = stamp.Stamp(d.Uint64())
	}
	if s.damaged {
		s.close()
		return &segment{}
	}
	return s
}

func (s *segment) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}

func (s *segment) block(number int) *cachefile.Decoder {
	var bounds [16]byte
	_, err := s.file.ReadAt(bounds[:], int64(8*number))
	start, end := binary.LittleEndian.Uint64(bounds[:]), binary.LittleEndian.Uint64(bounds[8:])
	if err == nil && start < end && end-start >= 8 && end <= s.size {
		data := make([]byte, end-start)
		payload, sum := data[:len(data)-8], data[len(data)-8:]
		if _, err := s.file.ReadAt(data, int64(start)); err == nil && binary.LittleEndian.Uint64(sum) == blockSum(payload, number) {
			return cachefile.NewDecoder(payload)
		}
	}
	s.damaged = true
	return cachefile.NewDecoder(nil)
}

// appendEach appends what a block holds for each document.
func appendEach[T any](list []T, s *segment, block int, decode func(*cachefile.Decoder) T) []T {
	if s.documents == 0 {
		return list
	}
	d := s.block(block)
	list = slices.Grow(list, s.documents)
	for range s.documents {
		list = append(list, decode(d))
	}
	return list
}

// appendPostings appends the documents that hold term, numbering them from first.
func (s *segment) appendPostings(list []posting, term string, first int) []posting {
	if s.documents == 0 {
		return list
	}
	bucket := s.block(firstBucket + bucketOf(term, s.buckets))
	for range bucket.Count() {
		if name, pairs := bucket.String(), bucket.Blob(); name == term {
			list = slices.Grow(list, len(pairs)/2)
			for d := cachefile.NewDecoder(pairs); ; {
				p := posting{first + d.Int(), d.Int()}
				if !d.OK() {
					return list
				}
				list = append(list, p)
			}
		}
	}
	return list
}

func (s *segment) document(number int) *document {
	d := s.block(firstBucket + s.buckets + number)
	return &document{decodeRow(d), d.String(), d.Strings(), d.String(), d.Strings(), decodeInts(d)}
}
