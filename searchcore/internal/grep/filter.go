package grep

import (
	"math/bits"
	"slices"
)

const (
	probeCount  = 3
	bucketCount = 8
)

// probes test three bytes at fixed distances for up to eight buckets of sequences at once, as Hyperscan's
// Teddy does. Each half of a byte looks up the buckets that allow it, which one instruction does for
// a whole vector. The assembly relies on this layout.
type probes struct {
	low, high [probeCount][16]byte
	// offsets rise from 0.
	offsets [probeCount]int
}

func (p *probes) allow(probe int, bucket byte, set *byteSet) {
	for b := range 256 {
		if set == nil || set.has(byte(b)) {
			p.low[probe][b&15] |= bucket
			p.high[probe][b>>4] |= bucket
		}
	}
}

// bucketsAt is the test of one position. A probe past the end passes.
func (p *probes) bucketsAt(data []byte, at int) byte {
	buckets := byte(0xFF)
	for i := range probeCount {
		if probed := at + p.offsets[i]; probed < len(data) {
			buckets &= p.low[i][data[probed]&15] & p.high[i][data[probed]>>4]
		}
	}
	return buckets
}

// filter finds the places where a line may match.
type filter struct {
	probes
	buckets [bucketCount][]probed
	// These say that the first or last line may match without the newline that stands for an anchor.
	needsNewlineBefore, needsNewlineAfter bool
}

// probed is a sequence, and where in it the first probe lies.
type probed struct {
	sequence
	first int
}

// newFilter returns nil if every position would pass, or the machine cannot test many at once.
func newFilter(required []choice) *filter {
	sequences := rarest(required)
	if !hasVectors || slices.ContainsFunc(sequences, func(s sequence) bool { return len(s) == 0 }) {
		return nil
	}
	f := &filter{}
	f.offsets = [probeCount]int{0, 1, 2}
	if len(sequences) == 1 && len(sequences[0]) > probeCount {
		chosen := slices.Sorted(slices.Values(sequences[0].byRarity()[:probeCount]))
		f.offsets = [probeCount]int{0, chosen[1] - chosen[0], chosen[2] - chosen[0]}
	}
	var longer place
	for _, s := range sequences {
		for _, p := range s {
			longer.bytes.add(p.longer)
			f.needsNewlineBefore = f.needsNewlineBefore || p.isBeforeLine
			f.needsNewlineAfter = f.needsNewlineAfter || p.isAfterLine
		}
	}
	buckets := bucketCount
	if longer.bytes != (byteSet{}) {
		buckets--
		f.add(buckets, sequence{&longer})
	}
	for i, s := range sequences {
		f.add(i*buckets/len(sequences), s) // neighbours are the most alike
	}
	return f
}

// add lays the probes on the rarest part of a sequence.
func (f *filter) add(bucket int, s sequence) {
	best, lowest := 0, 2.0
	for first := range s {
		share := 1.0
		for _, offset := range f.offsets {
			if first+offset < len(s) {
				share *= s[first+offset].share
			}
		}
		if share < lowest {
			best, lowest = first, share
		}
	}
	for i, offset := range f.offsets {
		var set *byteSet
		if best+offset < len(s) {
			set = &s[best+offset].bytes
		}
		f.allow(i, 1<<bucket, set)
	}
	f.buckets[bucket] = append(f.buckets[bucket], probed{s, best})
}

// next returns the first position from at on that passes the probes, or len(data).
func (f *filter) next(data []byte, at int) int {
	if whole := len(data) - at - f.offsets[probeCount-1]; whole >= vectorSize {
		at += skipVectors(&f.probes, &data[at], whole)
	}
	for at < len(data) && f.bucketsAt(data, at) == 0 {
		at++
	}
	return at
}

// confirm reports whether a sequence lies at a position that passed, in a line that starts at from or
// later. It returns an offset in the first such line: a newline may end one and be before the next.
func (f *filter) confirm(data []byte, at, from int) (inLine int, found bool) {
	for buckets := f.bucketsAt(data, at); buckets != 0; buckets &= buckets - 1 {
		for _, s := range f.buckets[bits.TrailingZeros8(buckets)] {
			start := at - s.first
			if start < 0 || !s.isAt(data[start:]) {
				continue
			}
			if !s.sequence[0].isBeforeLine && start >= from {
				return start, true
			}
			if s.sequence[0].isBeforeLine && start+1 >= from {
				inLine, found = start+1, true
			}
		}
	}
	return inLine, found
}

func (s sequence) isAt(data []byte) bool {
	if len(data) < len(s) {
		return false
	}
	for i, p := range s {
		if !p.bytes.has(data[i]) {
			return false
		}
	}
	return true
}
