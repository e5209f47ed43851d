package grep

import (
	"encoding/binary"
	"regexp/syntax"
	"unicode/utf8"
)

// alphabet groups the characters that a program cannot tell apart.
type alphabet struct {
	// columns gives each ASCII byte its class. All other bytes have column 0, which no class has.
	columns [256]uint8
	// rowLog is the logarithm of a row's length.
	rowLog int

	tests     []*syntax.Inst
	asksWords bool
	classes   map[string]int // by the tests that they pass
	// pages has the class of each character beyond ASCII that has been met, or 0.
	pages map[rune]*[256]int32
	last  struct {
		number rune
		page   *[256]int32
	}
}

func newAlphabet(program *syntax.Prog) *alphabet {
	a := &alphabet{classes: map[string]int{}, pages: map[rune]*[256]int32{}}
	const aboutWords = syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary | noWordBefore | noWordAfter
	seen := map[*rune]bool{} // the copies of a repeated class share their ranges
	for i := range program.Inst {
		inst := &program.Inst[i]
		a.asksWords = a.asksWords || inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&aboutWords != 0
		if len(inst.Rune) > 0 && !seen[&inst.Rune[0]] {
			seen[&inst.Rune[0]], a.tests = true, append(a.tests, inst)
		}
	}
	for r := range rune(utf8.RuneSelf) {
		a.columns[r] = uint8(a.classify(r))
	}
	for 1<<a.rowLog <= len(a.classes) {
		a.rowLog++
	}
	return a
}

// sideOf tells words apart only if the program does, which spares it states.
func (a *alphabet) sideOf(r rune) side {
	if r == '\n' || a.asksWords {
		return sideOf(r)
	}
	return otherCharacter
}

func (a *alphabet) classify(r rune) int {
	passed := append(make([]byte, 0, 32), byte(a.sideOf(r)))
	for i, test := range a.tests {
		if test.MatchRune(r) {
			passed = binary.AppendUvarint(passed, uint64(i))
		}
	}
	if a.classes[string(passed)] == 0 {
		a.classes[string(passed)] = len(a.classes) + 1
	}
	return a.classes[string(passed)]
}

func (a *alphabet) classOf(r rune) int {
	if r >= 0 && r < utf8.RuneSelf {
		return int(a.columns[r])
	}
	if a.last.page == nil || a.last.number != r>>8 {
		if a.pages[r>>8] == nil {
			a.pages[r>>8] = new([256]int32)
		}
		a.last.number, a.last.page = r>>8, a.pages[r>>8]
	}
	class := &a.last.page[r&255]
	if *class == 0 {
		*class = int32(a.classify(r))
	}
	return int(*class)
}
