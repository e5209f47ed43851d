package textindex

import (
	"bytes"
	"math/bits"
	"slices"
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
	filter  []uint64
	classes [classCount]struct {
		docs []int32
		// columns has a byte for each bit of the filters of eight documents.
		columns [][]byte
	}
}

func (w *gramWriter) add(doc int32, text []byte) {
	sizeLog := min(max(bits.Len(uint(len(text)))+1, minFilterLog), maxFilterLog)
	w.filter = slices.Grow(w.filter[:0], 1<<sizeLog/64)[:1<<sizeLog/64]
	filter := w.filter
	clear(filter)
	setGrams(filter, text)
	// These are the only characters beyond ASCII that match an ASCII letter when case is ignored.
	if longS, kelvin := []byte("\u017F"), []byte("\u212A"); bytes.Contains(text, longS) || bytes.Contains(text, kelvin) {
		setGrams(filter, bytes.ReplaceAll(bytes.ReplaceAll(text, longS, []byte("s")), kelvin, []byte("k")))
	}
	for ; sizeLog > minFilterLog; sizeLog-- {
		low, high := filter[:len(filter)/2], filter[len(filter)/2:]
		set := 0
		for i := range low {
			set += bits.OnesCount64(low[i] | high[i])
		}
		if float64(set) > maxFill*64*float64(len(low)) {
			break
		}
		for i := range low {
			low[i] |= high[i]
		}
		filter = low
	}

	class := &w.classes[sizeLog-minFilterLog]
	slot := len(class.docs) % 8
	if slot == 0 {
		class.columns = append(class.columns, make([]byte, 1<<sizeLog))
	}
	class.docs = append(class.docs, doc)
	column := class.columns[len(class.columns)-1]
	for i, word := range filter {
		for ; word != 0; word &= word - 1 {
			column[i*64+bits.TrailingZeros64(word)] |= 1 << slot
		}
	}
}

func setGrams(filter []uint64, text []byte) {
	mask := len(filter) - 1
	_ = filter[mask]
	set := func(gram uint32) {
		hash := gramHash(gram)
		filter[int(hash>>6)&mask] |= 1 << (hash & 63)
	}
	for ; len(text) >= 8; text = text[4:] {
		bytes := le.Uint64(text)
		set(uint32(bytes))
		set(uint32(bytes >> 8))
		set(uint32(bytes >> 16))
		set(uint32(bytes >> 24))
	}
	for ; len(text) >= GramSize; text = text[1:] {
		set(le.Uint32(text))
	}
}

func (w *gramWriter) section() []byte {
	size := 4 * classCount
	for c, class := range w.classes {
		size += 4*len(class.docs) + len(class.columns)<<(c+minFilterLog)
	}
	out := makeLarge[byte](size)[:0]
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

// addPassing adds the documents of the class at offset whose filters have every hash.
func (s *segment) addPassing(set FileSet, offset, count, sizeLog int, hashes []uint32) {
	if count == 0 {
		return
	}
	width := (count + 7) / 8
	passing := bytes.Repeat([]byte{0xFF}, width)
	for _, hash := range hashes {
		start := offset + 4*count + int(hash&(1<<sizeLog-1))*width
		var left byte
		for i, b := range s.read(gramsSection, start, start+width) {
			passing[i] &= b
			left |= passing[i]
		}
		if left == 0 {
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
