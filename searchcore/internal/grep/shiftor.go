package grep

import (
	"encoding/binary"
	"math/bits"
)

// shiftOr skips to any of several sequences, and tests many places of each, at one load for two bytes.
//
// It is the Shift-Or algorithm. The state has a field for each group of sequences, in which bit i is 0
// if the last i+1 bytes fit their first places. Each field has spare bits, so that a fit stays in view
// while the state takes several bytes in one step.
type shiftOr struct {
	// misfits has, for each two bytes, the bits of the places that they do not fit.
	misfits *[1 << 16]uint64
	// fitted has the bits that stand for a whole fit, and starts those that a step begins afresh.
	fitted, starts uint64
	places         int
}

const (
	stepBytes = 8
	maxGroups = 5 // which leaves each five places
)

// groupsOf deals sequences into few enough groups. A group's place takes the bytes of any of its
// sequences, and every byte past the end of one.
func groupsOf(sequences choice) (groups [][]byteSet) {
	count, longest := min(len(sequences), maxGroups), 0
	for _, s := range sequences {
		longest = max(longest, len(s))
	}
	for range count {
		groups = append(groups, make([]byteSet, min(longest, 64/count-(stepBytes-1))))
	}
	for n, s := range sequences {
		group := groups[n*count/len(sequences)]
		for i := range group {
			if i < len(s) {
				group[i].add(s[i].bytes)
			} else {
				group[i] = byteSet{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1}
			}
		}
	}
	return groups
}

func newShiftOr(groups [][]byteSet) *shiftOr {
	s := &shiftOr{places: len(groups[0]), misfits: new([1 << 16]uint64)}
	var byByte [256]uint64
	for n, group := range groups {
		field := n * s.fieldSize()
		s.starts |= (1<<stepBytes - 1) << field
		s.fitted |= (1<<stepBytes - 1) << (field + s.places - 1)
		for i := range group {
			for b := range byByte {
				if !group[i].has(byte(b)) {
					byByte[b] |= 1 << (field + i)
				}
			}
		}
	}
	for pair := range s.misfits {
		s.misfits[pair] = byByte[pair&0xFF]<<1 | byByte[pair>>8]
	}
	return s
}

func (s *shiftOr) fieldSize() int { return s.places + stepBytes - 1 }

// skip returns the first offset at which a group fits, or one before it near the end of data.
func (s *shiftOr) skip(data []byte) int {
	state, kept, fitted, misfits := ^uint64(0), ^s.starts, s.fitted, s.misfits
	step := func(state uint64, text []byte) uint64 {
		pair := func(at int) uint64 { return misfits[binary.LittleEndian.Uint16(text[at:])] }
		return state<<stepBytes&kept | (((pair(0)<<2|pair(2))<<2|pair(4))<<2 | pair(6))
	}
	rest := data
	for ; len(rest) > 2*stepBytes; rest = rest[2*stepBytes:] {
		half := step(state, rest)
		state = step(half, rest[stepBytes:])
		if half&state&fitted == fitted {
			continue
		}
		end := len(data) - len(rest) + stepBytes
		if half&fitted == fitted {
			return end + stepBytes - s.reach(state)
		}
		return end - s.reach(half)
	}
	return max(0, len(data)-len(rest)-s.places+1)
}

// reach returns how many bytes ago the earliest fit in a state began.
func (s *shiftOr) reach(state uint64) int {
	var inAny uint64
	for fits := ^state & s.fitted; fits != 0; fits >>= s.fieldSize() {
		inAny |= fits & (1<<s.fieldSize() - 1)
	}
	return bits.Len64(inAny)
}
