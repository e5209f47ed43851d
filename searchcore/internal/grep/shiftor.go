package grep

import (
	"encoding/binary"
	"math/bits"
)

// shiftOr skips to any of several sequences by their first places, at one load for two bytes.
//
// It is the Shift-Or algorithm. The state has four bits for each place, one for each group of
// sequences, and that of place i is 0 if the last i+1 bytes fit the group. There is room above the
// last place, so that a fit stays in view while the state takes eight bytes in one step.
type shiftOr struct {
	// misfits has eight bytes for each two of text: three zeros, and the bits of the places that the
	// two do not fit. To load them from among the zeros is to shift them, for nothing.
	misfits *[8<<16 + 8]byte
	// fitted has the bits that stand for a whole fit.
	fitted uint64
	places int
}

const (
	stepBytes     = 8
	maxGroups     = 4
	maxGroupBytes = 64/maxGroups - (stepBytes - 1)
)

// groupsOf deals sequences into few enough groups. A group's place takes the bytes of any of its
// sequences, and every byte past the end of one.
func groupsOf(sequences choice) (groups [][]byteSet) {
	count, longest := min(len(sequences), maxGroups), 0
	for _, s := range sequences {
		longest = max(longest, len(s))
	}
	for range count {
		groups = append(groups, make([]byteSet, min(longest, maxGroupBytes)))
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
	s := &shiftOr{places: len(groups[0]), misfits: new([8<<16 + 8]byte)}
	var byByte [256]uint64
	for n, group := range groups {
		s.fitted |= 0x11111111 << (maxGroups*(s.places-1) + n)
		for i := range group {
			for b := range byByte {
				if !group[i].has(byte(b)) {
					byByte[b] |= 1 << (maxGroups*i + n)
				}
			}
		}
	}
	for pair := range 1 << 16 {
		binary.LittleEndian.PutUint64(s.misfits[8*pair:], (byByte[pair&0xFF]<<maxGroups|byByte[pair>>8])<<24)
	}
	return s
}

// skip returns the first offset at which a group fits, or one before it near the end of data.
func (s *shiftOr) skip(data []byte) int {
	state, fitted, misfits := ^uint64(0), s.fitted, s.misfits
	le, rest := binary.LittleEndian, data
	for ; len(rest) > 2*stepBytes; rest = rest[2*stepBytes:] {
		// Helpers would cost a no-op for each call that is inlined, which is a fifth of this loop.
		half := le.Uint64(misfits[8*int(le.Uint16(rest[0:]))+0:][:8])
		half |= le.Uint64(misfits[8*int(le.Uint16(rest[2:]))+1:][:8])
		half |= le.Uint64(misfits[8*int(le.Uint16(rest[4:]))+2:][:8])
		half |= le.Uint64(misfits[8*int(le.Uint16(rest[6:]))+3:][:8])
		half |= state << (maxGroups * stepBytes)
		state = le.Uint64(misfits[8*int(le.Uint16(rest[8:]))+0:][:8])
		state |= le.Uint64(misfits[8*int(le.Uint16(rest[10:]))+1:][:8])
		state |= le.Uint64(misfits[8*int(le.Uint16(rest[12:]))+2:][:8])
		state |= le.Uint64(misfits[8*int(le.Uint16(rest[14:]))+3:][:8])
		state |= half << (maxGroups * stepBytes)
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
	return (bits.Len64(^state&s.fitted) + maxGroups - 1) / maxGroups
}
