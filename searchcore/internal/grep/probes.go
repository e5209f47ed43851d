package grep

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// probes skips to a sequence by some bits of three of its places, with arithmetic on eight bytes at once.
type probes struct {
	// mask has the bits that are tested, which never include the top one.
	mask    byte
	values  [3]byte
	offsets [3]int // from the first
}

func probingScan(s sequence) scan {
	offsets := make([]int, len(s))
	for i := range offsets {
		offsets[i] = i
	}
	slices.SortStableFunc(offsets, func(a, b int) int { return cmp.Compare(s[a].maskShare, s[b].maskShare) })
	offsets = offsets[:min(len(offsets), 3)]
	slices.Sort(offsets)

	p := &probes{mask: 0x7F}
	for i := range p.values {
		offset := offsets[min(i, len(offsets)-1)] // a short sequence has its last place tested again
		p.mask, p.values[i], p.offsets[i] = p.mask&s[offset].mask, s[offset].value, offset-offsets[0]
	}
	stops := 0.5
	for _, offset := range offsets {
		stops *= inCompany(shareWith(p.mask, s[offset].value))
	}
	cost := probesCost + stopCost*stops
	return scan{sequences: choice{s}, shortest: len(s), skip: p.skip, offset: offsets[0], cost: cost}
}

func (p *probes) skip(data []byte) int {
	const (
		each = 0x0101010101010101
		tops = 0x80 * each
		// Reading through a window that no probe can leave spares the tests of bounds.
		reach = 63
	)
	mask, offset1, offset2 := each*uint64(p.mask), p.offsets[1]&reach, p.offsets[2]&reach
	value0, value1, value2 := each*uint64(p.values[0]), each*uint64(p.values[1]), each*uint64(p.values[2])
	rest := data
	for ; len(rest) >= reach+32; rest = rest[32:] {
		window := (*[reach + 32]byte)(rest)
		// The first byte that does not differ is the first to borrow, which sets its top bit.
		passing := func(at int) uint64 {
			differs := binary.LittleEndian.Uint64(window[at:]) ^ value0
			differs |= binary.LittleEndian.Uint64(window[at+offset1:]) ^ value1
			differs |= binary.LittleEndian.Uint64(window[at+offset2:]) ^ value2
			return differs&mask - each
		}
		if (passing(0)|passing(8)|passing(16)|passing(24))&tops == 0 {
			continue
		}
		for at := 0; ; at += 8 {
			if passed := passing(at) & tops; passed != 0 {
				return len(data) - len(rest) + at + bits.TrailingZeros64(passed)/8
			}
		}
	}
	for at := len(data) - len(rest); at < len(data); at++ {
		if (data[at]^p.values[0])&p.mask == 0 {
			return at
		}
	}
	return -1
}
