package index

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Each document has a Bloom filter of its 4-byte sequences, case aside, with one bit a sequence.
// Against trigram posting lists this needs no sorting to build, and 4 bytes tell files apart better.
//
// A filter's size is the power of two that leaves it about a third full. Filters of one size form a
// class, stored sideways: row i holds bit i of every document in the class, so a query reads one
// row for each of its sequences and never touches the rest.
//
// The section is the 4-byte document count of each class, then for each class its 4-byte document
// numbers and its rows.
const (
	// GramSize is the shortest literal that narrows a search.
	GramSize = 4

	minFilterLog = 7
	maxFilterLog = 20
	classCount   = maxFilterLog - minFilterLog + 1
	maxFill      = 0.4
)

func gramHash(gram uint32) uint32 {
	return uint32(uint64(gram|0x20202020) * 0x9E3779B97F4A7C15 >> 36)
}

type gramWriter struct {
	filter  []byte // a byte for each bit, since storing is cheaper than setting
	classes [classCount]struct {
		docs []int32
		// columns has a byte for each bit of the filters of eight documents.
		columns [][]byte
	}
}

func (w *gramWriter) add(doc int32, text []byte) {
	// Few of a large file's sequences are distinct, and a small filter stays in the CPU's cache.
	sizeLog := min(max(bits.Len(uint(len(text)/2+min(len(text), 8<<10))), minFilterLog), maxFilterLog)
	w.filter = slices.Grow(w.filter[:0], 1<<sizeLog)[:1<<sizeLog]
	filter := w.filter
	clear(filter)
	setGrams(filter, text)
	// These are the only characters beyond ASCII that match an ASCII letter when case is ignored.
	longS, kelvin := []byte("\u017F"), []byte("\u212A")
	if bytes.Contains(text, longS) || bytes.Contains(text, kelvin) {
		setGrams(filter, bytes.ReplaceAll(bytes.ReplaceAll(text, longS, []byte("s")), kelvin, []byte("k")))
	}
	for ; sizeLog > minFilterLog; sizeLog-- {
		low, high := filter[:len(filter)/2], filter[len(filter)/2:]
		set, sample := 0, min(len(low), 1024) // the hash spreads them evenly
		for i := 0; i < sample; i += 8 {
			set += bits.OnesCount64(le.Uint64(low[i:]) | le.Uint64(high[i:]))
		}
		if float64(set) > maxFill*float64(sample) {
			break
		}
		orInto(low, high, 0)
		filter = low
	}

	class := &w.classes[sizeLog-minFilterLog]
	slot := len(class.docs) % 8
	if slot == 0 {
		class.columns = append(class.columns, bytes.Clone(filter))
	} else {
		orInto(class.columns[len(class.columns)-1], filter, slot)
	}
	class.docs = append(class.docs, doc)
}

// orInto takes filters, whose lengths are multiples of 32.
func orInto(to, from []byte, shift int) {
	for i := 0; i <= min(len(to), len(from))-32; i += 32 {
		a, b := (*[32]byte)(to[i:i+32]), (*[32]byte)(from[i:i+32])
		or := func(at int) { le.PutUint64(a[at:], le.Uint64(a[at:])|le.Uint64(b[at:])<<(shift&7)) }
		or(0)
		or(8)
		or(16)
		or(24)
	}
}

// setGrams is unrolled, since it runs for every byte of a tree.
func setGrams(filter, text []byte) {
	const spaces = 0x2020202020202020
	mask := len(filter) - 1
	_ = filter[mask]
	for ; len(text) > 11; text = text[8:] {
		set := func(at int) { filter[int(gramHash(le.Uint32(text[at:])))&mask] = 1 }
		set(0)
		if le.Uint64(text) == spaces && le.Uint64(text[3:]) == spaces { // as in indentation and tables
			continue
		}
		set(1)
		set(2)
		set(3)
		set(4)
		set(5)
		set(6)
		set(7)
	}
	for ; len(text) >= GramSize; text = text[1:] {
		filter[int(gramHash(le.Uint32(text)))&mask] = 1
	}
}

func (w *gramWriter) section() []byte {
	size := 4 * classCount
	for c, class := range w.classes {
		size += 4*len(class.docs) + len(class.columns)<<(c+minFilterLog)
	}
	out := make([]byte, 0, size)
	for _, class := range w.classes {
		out = le.AppendUint32(out, uint32(len(class.docs)))
	}
	for c, class := range w.classes {
		for _, doc := range class.docs {
			out = le.AppendUint32(out, uint32(doc))
		}
		width, rowCount := len(class.columns), 1<<(c+minFilterLog)
		rows := out[len(out) : len(out)+width*rowCount]
		const tile = 64 // rows turned at a time, so that they stay in the CPU's cache
		for first := 0; first < rowCount && width > 0; first += tile {
			for x, column := range class.columns {
				for y, b := range column[first : first+tile] {
					rows[(first+y)*width+x] = b
				}
			}
		}
		out = out[:len(out)+len(rows)]
	}
	return out
}

// MayContain returns the files that may hold every one of literals, ignoring ASCII case. The others
// surely do not. Literals shorter than GramSize rule nothing out.
func (x *Index) MayContain(literals ...string) FileSet {
	var hashes []uint32
	for _, literal := range literals {
		for text := []byte(literal); len(text) >= GramSize; text = text[1:] {
			hashes = append(hashes, gramHash(le.Uint32(text)))
		}
	}
	set := NewFileSet(len(x.Files))
	for _, s := range x.segments {
		counts := s.read(gramsSection, 0, 4*classCount)
		offset := len(counts)
		for c := range len(counts) / 4 {
			count := int(le.Uint32(counts[4*c:]))
			s.addPassing(set, offset, count, c+minFilterLog, hashes)
			offset += 4*count + (count+7)/8<<(c+minFilterLog)
		}
	}
	return set
}

// CaselessRuns cuts text at the characters whose other case MayContain does not know.
func CaselessRuns(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r })
}

// addPassing adds the documents of the class at offset whose filters have every hash.
func (s *segment) addPassing(set FileSet, offset, count, sizeLog int, hashes []uint32) {
	if count == 0 {
		return
	}
	width := (count + 7) / 8
	passing := bytes.Repeat([]byte{0xFF}, width)
	for _, hash := range hashes {
		start := offset + 4*count + int(hash&(1<<sizeLog-1))*width
		if !andInto(passing, s.read(gramsSection, start, start+width)) {
			return
		}
	}
	docs := s.read(gramsSection, offset, offset+4*count)
	for i, b := range passing {
		for ; b != 0; b &= b - 1 {
			if at := 4 * (8*i + bits.TrailingZeros8(b)); at < len(docs) {
				if file := s.files[le.Uint32(docs[at:])]; file >= 0 {
					set.Add(file)
				}
			}
		}
	}
}

// andInto reports whether any bit is left.
func andInto(to, from []byte) bool {
	var left uint64
	for ; len(from) >= 8; to, from = to[8:], from[8:] {
		both := le.Uint64(to) & le.Uint64(from)
		le.PutUint64(to, both)
		left |= both
	}
	for i, b := range from {
		to[i] &= b
		left |= uint64(to[i])
	}
	return left != 0
}
