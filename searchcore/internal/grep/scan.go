package grep

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

// scan finds any of some sequences, which are alike in whether they start a line. It skips to some of
// their places, in the quickest way that suits them, and tests the rest there.
type scan struct {
	sequences choice
	// skip returns the offset of the first position in data that passes, or -1.
	skip func(data []byte) int
	// offset is that of the place which skip stops at.
	offset int
	// shortest is the least length of the sequences.
	shortest int
	cost     float64
}

// What each way to skip costs for a byte of text.
const (
	indexByteCost = 0.025
	nonASCIICost  = 0.05
	probesCost    = 0.12
	shiftOrCost   = 0.17
)

func newScan(s sequence) scan {
	best := probingScan(s)
	if other := leapingScan(s); other.cost < best.cost {
		best = other
	}
	for offset, p := range s {
		other := scan{sequences: choice{s}, shortest: len(s), offset: offset, cost: stopCost * p.share}
		switch members := p.bytes.members(); {
		case len(members) == 1:
			other.cost += indexByteCost
			other.skip = func(data []byte) int { return bytes.IndexByte(data, members[0]) }
		case len(members) == 0 || members[0] >= utf8.RuneSelf:
			other.cost += nonASCIICost
			other.skip = func(data []byte) int { return words.IndexNonASCII(nocopy.String(data)) }
		}
		if other.skip != nil && other.cost < best.cost {
			best = other
		}
	}
	return best
}

// leapingScan reads back from where a sequence would end, and leaps past any byte that it cannot hold.
// That suits a long sequence of wide classes.
func leapingScan(s sequence) scan {
	var held byteSet
	for _, p := range s {
		held.add(p.bytes)
	}
	skip := func(data []byte) int {
		for start, at := 0, len(s)-1; at < len(data); at-- {
			if !held.has(data[at]) {
				start, at = at+1, at+1+len(s)
			} else if at == start {
				return start
			}
		}
		return -1
	}
	const leapCost = 6
	share := inCompany(held.share())
	read := min(1/(1-share), float64(len(s))) // at each leap
	cost := (leapCost + read) / (float64(len(s)) + 1 - read)
	return scan{sequences: choice{s}, shortest: len(s), skip: skip, cost: cost}
}

func shiftOrScan(sequences choice) scan {
	groups, stops := groupsOf(sequences), 0.0
	for _, group := range groups {
		fits := 0.5
		for _, bytes := range group {
			fits *= inCompany(bytes.share())
		}
		stops += fits
	}
	tables := sync.OnceValue(func() *shiftOr { return newShiftOr(groups) }) // most scans are only weighed
	skip := func(data []byte) int { return tables().skip(data) }
	shortest := slices.MinFunc(sequences, func(a, b sequence) int { return len(a) - len(b) })
	return scan{sequences: sequences, shortest: len(shortest), skip: skip, cost: shiftOrCost + stopCost*stops}
}

// inCompany is a byte's share where its neighbours already fit. That is about twice its share of all text.
func inCompany(share float64) float64 { return 2 * share / (1 + share) }

// next returns an offset in the first line, from the start of one on, that holds a sequence, or
// len(data). It also counts the times that it stopped in vain.
func (s *scan) next(data []byte, from int) (inLine, stops int) {
	before := 0
	if s.sequences[0][0].isBeforeLine {
		before = 1
	}
	for start := max(0, from-before); start+s.shortest <= len(data); start++ {
		skipped := s.skip(data[start+s.offset:])
		if skipped < 0 {
			break
		}
		start += skipped
		if s.sequences.isAt(data[start:]) {
			return start + before, stops
		}
		stops++
	}
	return len(data), stops
}

func (c choice) isAt(data []byte) bool {
	for _, s := range c {
		if s.isAt(data) {
			return true
		}
	}
	return false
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
