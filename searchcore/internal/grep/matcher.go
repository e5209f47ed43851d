package grep

import (
	"bytes"
	"iter"
	"unicode/utf8"
)

// Matcher is one goroutine's use of a pattern.
type Matcher struct {
	*Pattern
	dfa   *dfa
	lanes [laneCount]lane
	// candidates has, for each of the filter's scans, an offset in the next line that it cannot rule out.
	candidates []int
	// credit is how much the filter has lately saved.
	// While unfiltered is positive, that many bytes are left to the DFA alone.
	credit, unfiltered int
}

const (
	mostCredit = 64 << 10
	// pause is how long the filter is given up for, once it has used up its credit.
	pause = 256 << 10
	// blockSize is how much the DFA reads before its matches are given out.
	blockSize = 32 << 10
)

// NewMatcher returns a Matcher for one goroutine.
func (p *Pattern) NewMatcher() *Matcher {
	m := &Matcher{Pattern: p, dfa: newDFA(p.program), credit: mostCredit}
	if p.filter != nil {
		m.candidates = make([]int, len(p.filter.scans))
	}
	return m
}

// matches yields an offset in each matching line, and the line's end, which is before its newline.
func (m *Matcher) matches(data []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := range m.candidates {
			m.candidates[i] = -1
		}
		for from := 0; from < len(data); {
			if m.filter != nil && m.unfiltered <= 0 {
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
	end = lineEnd(data, at)
	switch {
	case at == len(data):
	case m.plain == nil:
		start := m.firstNeeded(data, at, end)
		var read int
		read, isMatch = m.dfa.readLine(&m.lanes, data, start, end)
		m.credit -= lineCost + lineByteCost*read
	case len(m.plain) > maxPlaces: // the filter has only a part of it
		isMatch = bytes.Contains(data[lineStart(data, at):end], m.plain)
	default:
		isMatch = true
	}
	if m.credit < 0 && m.plain == nil {
		m.credit, m.unfiltered = mostCredit, pause
	}
	return at, end, isMatch
}

// firstNeeded returns where the DFA must start to read a candidate's line. If no match can start before
// the candidate, it needs only the character before that, for \b.
func (m *Matcher) firstNeeded(data []byte, at, end int) int {
	hasLonger := m.filter.hasLonger && m.candidates[len(m.candidates)-1] < end
	if m.filter.findsStarts && !hasLonger && at > 0 && data[at-1] != '\n' && data[at-1] < utf8.RuneSelf {
		return at - 1
	}
	return lineStart(data, at)
}

// nextCandidate returns an offset in the first line from the start of one on that may match, or len(data).
func (m *Matcher) nextCandidate(data []byte, from int) int {
	if from == 0 && m.filter.needsNewlineBefore {
		return 0
	}
	first := len(data)
	if m.filter.needsNewlineAfter && data[len(data)-1] != '\n' {
		first--
	}
	for i := range m.candidates {
		if m.candidates[i] < from {
			at, stops := m.filter.scans[i].next(data, from)
			m.credit = min(mostCredit, m.credit+(at-from)/len(m.candidates)-stopCost*stops)
			m.candidates[i] = at
		}
		first = min(first, m.candidates[i])
	}
	return first
}
