package grep

import (
	"bytes"
	"iter"
)

// Matcher is one goroutine's use of a pattern.
type Matcher struct {
	*Pattern
	dfa   *dfa
	lanes [laneCount]lane
	// credit is how much the filter has lately saved, in bytes that the DFA could have read in the time.
	// While unfiltered is positive, that many bytes are left to the DFA alone.
	credit, unfiltered int
}

// How long the filter's work takes, in bytes of the DFA's.
const (
	stopCost     = 30
	lineCost     = 40
	lineByteCost = 3
	mostCredit   = 16 << 10
	// pause is how long the filter is given up for, once it has used up its credit.
	pause = 1 << 20
	// blockSize is how much the DFA reads before its matches are given out.
	blockSize = 32 << 10
)

// NewMatcher returns a Matcher for one goroutine.
func (p *Pattern) NewMatcher() *Matcher {
	return &Matcher{Pattern: p, dfa: newDFA(p.program), credit: mostCredit}
}

// matches yields an offset in each matching line, and the line's end, which is before its newline.
func (m *Matcher) matches(data []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; from < len(data); {
			if m.plain != nil || m.filter != nil && m.unfiltered <= 0 {
				at, end, isMatch := m.tryNextLine(data, from)
				if isMatch && !yield(at, end) {
					return
				}
				from = end + 1
				continue
			}
			to := min(len(data), lineEnd(data, min(len(data), from+blockSize))+1)
			m.dfa.run(m.lanes[:], data, from, to)
			m.unfiltered, from = m.unfiltered-(to-from), to
			for i := range m.lanes {
				for _, at := range m.lanes[i].found {
					if !yield(at, lineEnd(data, at)) {
						return
					}
				}
			}
		}
	}
}

// tryNextLine tests the first line from the start of one on that may match.
func (m *Matcher) tryNextLine(data []byte, from int) (at, end int, isMatch bool) {
	at = m.nextCandidate(data, from)
	if at == len(data) {
		return at, at, false
	}
	end = lineEnd(data, at)
	if m.plain != nil {
		return at, end, m.plainIsWhole() || bytes.Contains(data[lineStart(data, at):end], m.plain)
	}
	start := lineStart(data, at)
	m.dfa.run(m.lanes[:1], data, start, min(len(data), end+1))
	read := end - start
	if len(m.lanes[0].found) > 0 {
		isMatch, read = true, m.lanes[0].found[0]-start
	}
	m.credit = min(mostCredit, m.credit+end-from-lineCost-lineByteCost*read)
	if m.credit < 0 {
		m.credit, m.unfiltered = mostCredit, pause
	}
	return at, end, isMatch
}

// plainIsWhole reports whether a candidate is all of the plain pattern, and not only its rarest part.
func (m *Matcher) plainIsWhole() bool { return m.filter == nil || len(m.plain) <= maxPlaces }

// nextCandidate returns an offset in the first line from the start of one on that may match, or len(data).
func (m *Matcher) nextCandidate(data []byte, from int) int {
	f := m.filter
	switch {
	case f == nil:
		if at := bytes.Index(data[from:], m.plain); at >= 0 {
			return from + at
		}
		return len(data)
	case from == 0 && f.needsNewlineBefore:
		return 0
	}
	first := from
	if f.needsNewlineBefore {
		first--
	}
	for at := f.next(data, first); at < len(data); at = f.next(data, at+1) {
		if inLine, found := f.confirm(data, at, from); found {
			return inLine
		}
		m.credit -= stopCost
		if m.credit+at-from < 0 && m.plain == nil && at >= from {
			return at // trying this line ends the filtering
		}
	}
	if f.needsNewlineAfter && data[len(data)-1] != '\n' {
		return len(data) - 1
	}
	return len(data)
}
