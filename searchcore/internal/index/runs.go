package index

import "math/bits"

// appendRunEdges appends the offsets at which runs of letters, digits and bytes beyond ASCII start
// and end in text[from:to]. No word crosses such an edge. It classifies eight bytes at a time with
// arithmetic, because a branch for each word's start and end is one that the CPU cannot predict.
// Unless to is the end of text, to-from must be a multiple of 64.
func appendRunEdges(edges []int32, text []byte, from, to int) []int32 {
	inRun := uint64(len(edges) & 1)
	for ; from < to; from += 64 {
		block := text[from:to]
		if len(block) < 64 {
			var padded [64]byte
			copy(padded[:], block)
			block = padded[:]
		}
		var mask uint64
		for i, bytes := 0, (*[64]byte)(block); i < 64; i += 8 {
			mask |= runBits(le.Uint64(bytes[i:])) << i
		}
		for changes := mask ^ (mask<<1 | inRun); changes != 0; changes &= changes - 1 {
			edges = append(edges, int32(from+bits.TrailingZeros64(changes)))
		}
		inRun = mask >> 63
	}
	if to == len(text) && len(edges)&1 == 1 {
		edges = append(edges, int32(to))
	}
	return edges
}

// runBits has a bit for each of eight bytes that belongs in a run. Adding 0x80-n to a 7-bit byte
// sets its top bit exactly when the byte is at least n.
func runBits(bytes uint64) uint64 {
	const each = 0x0101010101010101
	low := bytes & (0x7F * each)
	folded := low | 0x20*each
	letters := (folded + (0x80-'a')*each) &^ (folded + (0x80-'z'-1)*each)
	digits := (low + (0x80-'0')*each) &^ (low + (0x80-'9'-1)*each)
	return (letters | digits | bytes) >> 7 & each * 0x0102040810204080 >> 56
}
