package grep

import (
	"bytes"
	"regexp/syntax"
	"unicode/utf8"
)

// These two conditions, for whole words, take the bits that package syntax leaves free.
const (
	noWordBefore = syntax.EmptyNoWordBoundary << (iota + 1)
	noWordAfter
)

// side is what lies on one side of a position, as far as a pattern can ask.
type side uint8

const (
	lineEdge side = iota
	wordCharacter
	otherCharacter
)

func sideOf(r rune) side {
	switch {
	case r == '\n':
		return lineEdge
	case isWord(r):
		return wordCharacter
	}
	return otherCharacter
}

// conditions returns those that hold at a position.
func conditions(before, after side) syntax.EmptyOp {
	met := syntax.EmptyNoWordBoundary
	if (before == wordCharacter) != (after == wordCharacter) {
		met = syntax.EmptyWordBoundary
	}
	if before == lineEdge {
		met |= syntax.EmptyBeginLine | syntax.EmptyBeginText
	}
	if after == lineEdge {
		met |= syntax.EmptyEndLine | syntax.EmptyEndText
	}
	if before != wordCharacter {
		met |= noWordBefore
	}
	if after != wordCharacter {
		met |= noWordAfter
	}
	return met
}

// thread is an attempt at a match: its next instruction, and where it began.
type thread struct {
	pc    uint32
	start int
}

// nfa runs a program's threads side by side, one character at a time.
type nfa struct {
	program *syntax.Prog
	visited []uint64 // by instruction: the last step that came to it
	steps   uint64
	// waiting and spare are for marks.
	waiting, spare []thread
}

func newNFA(program *syntax.Prog) *nfa {
	return &nfa{program: program, visited: make([]uint64, len(program.Inst))}
}

// step appends to next the threads that r takes further, in order of preference. It stops at the first
// that has matched before r, and returns that one's start, or else -1.
func (n *nfa) step(next, threads []thread, met syntax.EmptyOp, r rune) (_ []thread, matchStart int) {
	n.steps++
	for _, t := range threads {
		var matched bool
		next, matched = n.follow(next, t, met, r)
		if matched {
			return next, t.start
		}
	}
	return next, -1
}

func (n *nfa) follow(next []thread, t thread, met syntax.EmptyOp, r rune) (_ []thread, matched bool) {
	for n.visited[t.pc] != n.steps {
		n.visited[t.pc] = n.steps
		switch inst := &n.program.Inst[t.pc]; inst.Op {
		case syntax.InstMatch:
			return next, true
		case syntax.InstAlt, syntax.InstAltMatch:
			next, matched = n.follow(next, thread{inst.Out, t.start}, met, r)
			if matched {
				return next, true
			}
			t.pc = inst.Arg
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^met == 0 {
				t.pc = inst.Out
			}
		case syntax.InstCapture, syntax.InstNop:
			t.pc = inst.Out
		default:
			if r != '\n' && inst.MatchRune(r) {
				next = append(next, thread{inst.Out, t.start})
			}
		}
	}
	return next, false
}

// marks returns the matches in a line, as package regexp would choose them. Empty ones are left out.
func (m *Matcher) marks(line []byte) (marks [][2]int) {
	for from := 0; from < len(line); {
		start, end := m.firstMatch(line, from)
		switch {
		case start < 0:
			return marks
		case start < end:
			marks, from = append(marks, [2]int{start, end}), end
		default:
			_, size := utf8.DecodeRune(line[end:])
			from = end + max(1, size)
		}
	}
	return marks
}

func (m *Matcher) firstMatch(line []byte, at int) (start, end int) {
	if m.plain != nil && utf8.Valid(m.plain) { // else it could be found inside a character
		skipped := bytes.Index(line[at:], m.plain)
		if skipped < 0 {
			return -1, -1
		}
		return at + skipped, at + skipped + len(m.plain)
	}
	n, before := m.dfa.nfa, lineEdge
	if at > 0 {
		last, _ := utf8.DecodeLastRune(line[:at])
		before = sideOf(last)
	}
	start, n.waiting = -1, n.waiting[:0]
	for at <= len(line) && (start < 0 || len(n.waiting) > 0) {
		r, size := '\n', 1
		if at < len(line) {
			r, size = decode(line[at:])
		}
		after := sideOf(r)
		if start < 0 {
			n.waiting = append(n.waiting, thread{uint32(n.program.Start), at})
		}
		next, matchStart := n.step(n.spare[:0], n.waiting, conditions(before, after), r)
		if matchStart >= 0 {
			start, end = matchStart, at
		}
		n.waiting, n.spare = next, n.waiting
		at, before = at+size, after
	}
	return start, end
}
