package grep

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// dfa says whether lines match. It makes each state when the text first leads to it. It steps by
// characters, not bytes, which keeps \w small and lets \b see a whole letter.
type dfa struct {
	nfa *nfa
	*alphabet

	// table has a row for each state and a column for each class of bytes. A state is named by its row's
	// offset, and that at a line's start is 0. Where the step is unknown, is a match, or is on a
	// character beyond ASCII, the entry is the state's own complement, and step must be called.
	table  []int32
	states []state
	byKey  map[string]int32
	// size is about how many bytes the states take.
	size int

	threads, stepped []thread
	pcs              []uint32
	key              []byte
}

type state struct {
	// key is the side before the position, and then the waiting instructions.
	key string
	// next has the state after each class of characters, or matched, or notYet.
	next []int32
}

const (
	matched = -1
	notYet  = -2
	// maxDFABytes is where the states are forgotten, since some patterns have more than would fit.
	maxDFABytes = 16 << 20
)

func newDFA(program *syntax.Prog) *dfa {
	d := &dfa{nfa: newNFA(program), alphabet: newAlphabet(program), byKey: map[string]int32{}}
	d.forget()
	return d
}

// forget drops every state but those that the lanes are in.
func (d *dfa) forget(lanes ...lane) {
	old := d.states
	d.table, d.states, d.size = d.table[:0], nil, 0
	clear(d.byKey)
	d.stateOf([]byte{byte(lineEdge)})
	for i, l := range lanes {
		lanes[i].state = d.stateOf([]byte(old[l.state>>d.rowLog].key))
	}
}

func (d *dfa) stateOf(key []byte) int32 {
	id, known := d.byKey[string(key)]
	if known {
		return id
	}
	id = int32(len(d.table))
	for range 1 << d.rowLog {
		d.table = append(d.table, ^id)
	}
	d.states = append(d.states, state{key: string(key)})
	d.byKey[d.states[len(d.states)-1].key] = id
	d.size += len(key) + 8<<d.rowLog + 100
	return id
}

// step returns the state after r, or matched if a match ends before r.
func (d *dfa) step(from int32, r rune) int32 {
	class, s := d.classOf(r), &d.states[from>>d.rowLog]
	for len(s.next) <= class {
		s.next = append(s.next, notYet)
	}
	next := s.next
	if next[class] == notYet {
		next[class] = d.follow(s.key, r)
		if r >= 0 && r < utf8.RuneSelf && next[class] != matched {
			d.table[from+int32(d.columns[r])] = next[class]
		}
	}
	return next[class]
}

func (d *dfa) follow(key string, r rune) int32 {
	d.threads = append(d.threads[:0], thread{pc: uint32(d.nfa.program.Start)})
	for pcs := key[1:]; pcs != ""; pcs = pcs[4:] {
		d.threads = append(d.threads, thread{pc: binary.LittleEndian.Uint32([]byte(pcs[:4]))})
	}
	var matchStart int
	d.stepped, matchStart = d.nfa.step(d.stepped[:0], d.threads, conditions(side(key[0]), d.sideOf(r)), r)
	if matchStart >= 0 {
		return matched
	}
	d.pcs = d.pcs[:0]
	for _, t := range d.stepped {
		d.pcs = append(d.pcs, t.pc)
	}
	slices.Sort(d.pcs)
	d.key = append(d.key[:0], byte(d.sideOf(r)))
	for _, pc := range slices.Compact(d.pcs) {
		d.key = binary.LittleEndian.AppendUint32(d.key, pc)
	}
	return d.stateOf(d.key)
}
