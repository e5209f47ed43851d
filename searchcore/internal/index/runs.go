package index

import "math/bits"

// A run is some neighbouring letters, digits and bytes beyond ASCII. No word crosses a run's edge.

func inRun(b byte) bool { return runBits(uint64(b)) != 0 }

// runBits has a bit for each of eight bytes that belongs in a run. Adding 0x80-n to a 7-bit byte
// sets its top bit exactly when the byte is at least n.
func runBits(bytes uint64) uint8 {
	const each = 0x0101010101010101
	low := bytes & (0x7F * each)
	folded := low | 0x20*each
	letters := (folded + (0x80-'a')*each) &^ (folded + (0x80-'z'-1)*each)
	digits := (low + (0x80-'0')*each) &^ (low + (0x80-'9'-1)*each)
	return uint8((letters | digits | bytes) & (0x80 * each) * 0x0002040810204081 >> 56)
}

const windowSize = 4096

// window holds some whole runs. Its arrays have room to spare, so that loops may work on many bytes
// at once, and need no test of bounds once an offset is taken modulo the size.
type window struct {
	text [windowSize + shortRun]byte
	held int
	// edges has the 2-byte offsets at which runs start and end.
	edges [2*windowSize + 16]byte
	// places has, for each byte, the positions of its set bits as 2-byte numbers, and bitCounts how many they are.
	places    [256][2]uint64
	bitCounts [256]uint8
}

func (w *window) init() {
	for b := range 256 {
		for rest := uint8(b); rest != 0; rest &= rest - 1 {
			n := w.bitCounts[b]
			w.places[b][n/4] |= uint64(bits.TrailingZeros8(rest)) << (n % 4 * 16)
			w.bitCounts[b]++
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
func (w *window) findRuns() int {
	const each = 0x0001000100010001
	var last uint8
	var offsets uint64
	size := uint(0)
	for at, held := uint(0), uint(w.held); at < held; at += 8 {
		within := runBits(le.Uint64(w.text[at%windowSize:]))
		changes := within ^ (within<<1 | last>>7)
		edges := (*[16]byte)(w.edges[size%(2*windowSize):])
		le.PutUint64(edges[:], w.places[changes][0]+offsets)
		le.PutUint64(edges[8:], w.places[changes][1]+offsets)
		size += 2 * uint(w.bitCounts[changes])
		last, offsets = within, offsets+8*each
	}
	return int(size / 4)
}

// run returns where the i'th run starts, and its length.
func (w *window) run(i int) (start, length uint) {
	both := uint(le.Uint32(w.edges[uint(i)*4%(2*windowSize):]))
	start = both % windowSize
	return start, both>>16 - start
}
