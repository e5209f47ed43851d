package index

import (
	"math/bits"

	"github.com/terraphim/tkg/internal/text/words"
)

// inRun reports whether b is a letter, a digit or beyond ASCII. No word crosses the edge of a run of those.
func inRun(b byte) bool { return words.IsIdentifierByte(b) && b != '_' && b != '$' }

const windowSize = 4096

// window holds some whole runs. Its arrays have room to spare, so that loops may work on many bytes
// at once, and need no test of bounds once an offset is taken modulo the size.
type window struct {
	text [windowSize + 2*tinyRun]byte
	held int
	// edges has the 2-byte offsets at which runs start and end.
	edges [2*windowSize + 16]byte

	// pairs has, for each two bytes, a bit for each that is in a run.
	pairs [1 << 16]uint8
	// places has, for each byte, the positions of its set bits as 2-byte numbers, and sizes the bytes that those take.
	places [2][256]uint64
	sizes  [256]uint
}

func (w *window) init() {
	var rows [2][256]uint8 // of pairs, for a second byte that is out of a run and for one that is in
	for b := range 256 {
		rows[1][b] = 0b10
		if inRun(byte(b)) {
			rows[0][b], rows[1][b] = 0b01, 0b11
		}
	}
	for b := range 256 {
		copy(w.pairs[b<<8:], rows[rows[0][b]][:])
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			w.places[n/4][b] |= uint64(bits.TrailingZeros8(rest)) << (n % 4 * 16)
			w.sizes[b] += 2
		}
	}
}

// fill takes as many whole runs from the start of text as there is room for, and returns the rest.
func (w *window) fill(text []byte) (rest []byte) {
	const spare = 16 // for the zeros that end the last run
	n := min(len(text), max(0, windowSize-spare-w.held))
	for n > 0 && n < len(text) && inRun(text[n]) && inRun(text[n-1]) {
		n--
	}
	if n > 0 {
		w.held += copy(w.text[w.held:], text[:n]) + 1
		le.PutUint64(w.text[w.held-1:], 0)
	}
	return text[n:]
}

// findRuns fills edges, and returns the number of runs. It takes eight bytes at a time with no branch
// on the text, because the CPU cannot predict where a word starts or ends.
func (w *window) findRuns() uint {
	offsets, step := uint64(0), uint64(0x0008000800080008)
	var last, size uint
	for at, held := uint(0), min(uint(w.held), windowSize); at < held; at += 8 {
		text := (*[8]byte)(w.text[at:])
		pair := func(i int) uint { return uint(w.pairs[le.Uint16(text[i:])]) }
		within := pair(0) + 4*(pair(2)+4*(pair(4)+4*pair(6)))
		changes := uint8(within ^ (2*within + last))
		edges := (*[16]byte)(w.edges[size%(2*windowSize):])
		le.PutUint64(edges[:], w.places[0][changes]+offsets)
		le.PutUint64(edges[8:], w.places[1][changes]+offsets)
		size, last, offsets = size+w.sizes[changes], within>>7, offsets+step
	}
	return size / 4
}

// run returns where the i'th run starts, and its length.
func (w *window) run(i uint) (start, length uint) {
	start = uint(le.Uint16(w.edges[4*i:])) % windowSize
	return start, uint(le.Uint16(w.edges[4*i+2:])) - start
}
