package symbols

import (
	"bytes"
	"slices"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// focus is the names whose uses are wanted. The zero value wants none, as in mining.
type focus struct {
	names []string
	all   bool
	// skimmed are more names. If it is set, what holds them is skimmed where it can be.
	skimmed *words.NameSet
}

func (f focus) wantsUses() bool { return f.all || len(f.names) > 0 }

func (f focus) wants(name []byte) bool {
	return f.all || f.skimmed != nil && f.skimmed.Has(name) || isAny(name, f.names...)
}

// in returns a test for whether a part of the source has one of the names.
func (f focus) in(source []byte) func(span) bool {
	var offsets []int
	for _, name := range f.names {
		for at := 0; name != ""; {
			i := bytes.Index(source[at:], []byte(name))
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(name)
			if (start == 0 || !words.IsWordByte(source[start-1])) &&
				(at == len(source) || !words.IsWordByte(source[at])) {
				offsets = append(offsets, start)
			}
		}
	}
	if f.skimmed != nil {
		for offset := range f.skimmed.In(source) {
			offsets = append(offsets, offset)
		}
	}
	slices.Sort(offsets)
	return func(part span) bool {
		i, _ := slices.BinarySearch(offsets, part.start)
		return f.all || i < len(offsets) && offsets[i] < part.end
	}
}

// cut returns source that is faster or easier to parse, with the same definitions, or else the same uses
// of the names in focus, on the same lines. A pass that may have misread a literal changes nothing.
func cut(language lang.Language, source []byte, wanted focus) []byte {
	style := language.Mining.Cut.Style
	if len(wanted.names) > 0 && style == lang.CutRustItems { // the functions in focus have blocks to empty
		style |= lang.CutBraces
	}
	if wanted.wantsUses() {
		style &^= lang.CutScript
	}
	for _, pass := range []struct {
		style lang.CutStyle
		edits func(*cutter) (understood bool)
	}{
		{lang.CutRustItems, cutRustItems}, {lang.CutBraces, cutBraces},
		{lang.CutStatements, cutStatements}, {lang.CutLua, cutLua}, {lang.CutScript, cutScript},
	} {
		if style&pass.style == 0 {
			continue
		}
		c := newCutter(language, source, wanted)
		understood := pass.edits(c)
		if c.lost { // so would the next pass be
			break
		}
		if understood {
			source = c.edited()
		}
	}
	return source
}

// cutter collects a pass's edits, in order.
type cutter struct {
	lexer
	lang.Syntax
	inFocus func(span) bool
	// onlyFocus says that the other definitions are not wanted.
	onlyFocus bool
	// skims says to put a placeholder for what is in focus.
	skims bool
	edits []edit
}

func newCutter(language lang.Language, source []byte, wanted focus) *cutter {
	return &cutter{
		lexer: newLexer(language.Mining.Cut, source), Syntax: language.Syntax,
		inFocus: wanted.in(source), onlyFocus: len(wanted.names) > 0,
	}
}

// edit puts text in the place of a part of the source, whose line ends stay.
type edit struct {
	span
	text string
}

// replace also takes back the edits inside the part.
func (c *cutter) replace(part span, text string) {
	for len(c.edits) > 0 && c.edits[len(c.edits)-1].start >= part.start && c.edits[len(c.edits)-1].end > part.start {
		c.edits = c.edits[:len(c.edits)-1]
	}
	c.edits = append(c.edits, edit{part, text})
}

// dropComments has the lexer drop each comment, and each macro definition that is not in focus.
func (c *cutter) dropComments() {
	c.comment = func(comment span) {
		if !c.Preprocessor || c.source[comment.start] != '#' || !c.inFocus(comment) {
			c.replace(comment, " ")
		}
	}
}

func (c *cutter) edited() []byte {
	out, done := make([]byte, 0, len(c.source)/3), 0
	for _, e := range c.edits {
		out = append(out, c.source[done:e.start]...)
		out = append(out, e.text...)
		out = appendNewlines(out, c.source[e.start:e.end])
		done = e.end
	}
	return append(out, c.source[done:]...)
}

func appendNewlines(out, dropped []byte) []byte {
	for range bytes.Count(dropped, newline) {
		out = append(out, '\n')
	}
	return out
}

// declares reports whether the token just read is a name after one of the declarers.
func (c *cutter) declares() bool {
	before := c.byteAt(c.last.start - 1)
	return c.isWord(c.current) && c.is(c.last, c.rules.Declarers...) && before != '.' && before != ':'
}

// isContainer reports whether the token just read starts a type's head, as it does not in A.class,
// A::class or `where T : class`.
func (c *cutter) isContainer() bool {
	before := c.mark(c.last)
	isOperand := before == '.' || before == ':' && !c.Preprocessor && !c.Script && c.current.start-c.last.end < 2
	return !isOperand && c.is(c.current, c.rules.Containers...)
}

// block returns 1 if the token just read is a word that "end" closes, -1 if it is that, and otherwise 0.
func (c *cutter) block() int {
	if len(c.rules.Openers) == 0 || !c.mayBeKeyword(c.current) {
		return 0
	}
	before, after := c.byteAt(c.current.start-1), c.byteAt(c.current.end)
	switch {
	case before == '.' || before == ':' || after == ':':
		return 0
	case c.is(c.current, "end"):
		return -1
	case c.is(c.current, c.rules.Openers...):
		return 1
	}
	return 0
}
