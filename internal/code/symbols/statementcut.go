package symbols

import (
	"bytes"
	"slices"
	"strings"
)

// statement is a line that does not start inside a literal.
type statement struct {
	span
	indent int
	// depth counts the brackets and blocks that are open at its start, and lowest the fewest from there to its end.
	depth, lowest int
	// inList says that the innermost is a round or square bracket, or that a backslash joins it to the line before.
	inList bool
	// keyword is the one of Functions that it starts with, after any modifiers. name is the function's, if it is plain.
	keyword, name token
	// declares says that it has a type, and isKept that it has a word of Globals or Members where that counts.
	declares, isKept bool
	// continues marks a line that goes on with the head of a statement which stays.
	continues bool
}

func (s statement) isFunction() bool { return s.keyword.end > 0 }

// cutStatements shortens the functions that declare no type, and drops the statements that define nothing.
func cutStatements(c *cutter) (understood bool) {
	statements, balanced := readStatements(c)
	for i := 0; i < len(statements); i++ {
		head := statements[i]
		if head.inList || !head.isFunction() && (!c.rules.DropsOthers || head.continues) {
			continue
		}
		lines := statements[i : i+statementLength(c, statements[i:])]
		whole := span{head.start, lines[len(lines)-1].end}
		mustStay := func(s statement) bool {
			return s.declares || s.lowest < head.depth || !head.isFunction() && (s.isFunction() || s.isKept)
		}
		switch stays := slices.ContainsFunc(lines, mustStay); {
		case stays && !head.isFunction():
			for j := range lines {
				lines[j].continues = lines[j].continues || lines[j].depth == head.depth || head.isKept
			}
			continue
		case stays || c.inFocus(whole):
		case !head.isFunction():
			c.replace(whole, "")
		case head.name.end > 0:
			c.replace(span{head.start, afterIdleModifiers(c.source, head.start)}, "")
			c.replace(span{nameEnd(c.source, head.name.end), whole.end}, c.rules.Stub)
		}
		i += len(lines) - 1
	}
	return balanced
}

// afterIdleModifiers skips the commonest modifiers, which say nothing where functions are public by default.
func afterIdleModifiers(source []byte, at int) int {
	for _, modifier := range []string{"public ", "override ", "static ", "suspend "} {
		if bytes.HasPrefix(source[at:], []byte(modifier)) {
			at += len(modifier)
		}
	}
	return at
}

// statementLength counts the first line and those that belong to it.
func statementLength(c *cutter, lines []statement) int {
	head := lines[0]
	for i, line := range lines[1:] {
		belongs := line.inList || line.depth > head.depth || line.indent > head.indent ||
			line.indent == head.indent && strings.IndexByte(".={", c.source[line.start]) >= 0
		if !belongs || line.depth < head.depth {
			return i + 1
		}
	}
	return len(lines)
}

// nameEnd takes in the ? or ! that may end a name in Elixir or Ruby.
func nameEnd(source []byte, end int) int {
	if end < len(source) && (source[end] == '?' || source[end] == '!') {
		return end + 1
	}
	return end
}

// statementReader follows the head of one statement.
type statementReader struct {
	*cutter
	line *statement
	// inModifiers holds until something other than words and attributes is read, and inName until a function's name is.
	inModifiers, inName bool
}

// bytesPerLine is a guess, to size a list.
const bytesPerLine = 48

func readStatements(c *cutter) (statements []statement, balanced bool) {
	var open []byte
	var head statementReader
	statements = make([]statement, 0, len(c.source)/bytesPerLine)
	for t := c.next(); t.start < t.end; t = c.next() {
		gap := c.source[c.last.end:t.start]
		if lineEnd := bytes.LastIndexByte(gap, '\n'); lineEnd >= 0 || len(statements) == 0 {
			inBrackets := len(open) > 0 && (open[len(open)-1] == '(' || open[len(open)-1] == '[')
			statements = append(statements, statement{
				span: t, indent: len(gap) - lineEnd - 1, depth: len(open), lowest: len(open),
				inList: inBrackets || c.mark(c.last) == '\\',
			})
			head = statementReader{cutter: c, line: &statements[len(statements)-1], inModifiers: true}
		}
		head.read(t, len(open) > head.line.depth)
		switch bracket(c.mark(t)) + c.block() {
		case 1:
			open = append(open, c.mark(t))
		case -1:
			if len(open) == 0 {
				return nil, false
			}
			open = open[:len(open)-1]
			head.line.lowest = min(head.line.lowest, len(open))
		}
	}
	return statements, len(open) == 0
}

// read takes the line's next token, which may be inside brackets that the line has opened.
func (r *statementReader) read(t token, inBrackets bool) {
	line, mark := r.line, r.mark(t)
	line.end = t.end
	isPastHead := !r.inModifiers && !r.inName
	if isPastHead && mark != ';' && r.mark(r.last) != ';' && !r.mayBeKeyword(r.last) {
		return
	}
	kept := r.rules.Members
	if line.depth == 0 {
		kept = r.rules.Globals
	}
	// After a function and a semicolon there may be another definition.
	isSecond := line.isFunction() && r.mark(r.last) == ';' && !inBrackets
	isType := r.declares() && r.last != line.keyword || r.isContainer() && r.inModifiers
	line.declares = line.declares || isSecond || isType
	switch {
	case r.inName:
		r.readName(t)
	case r.inModifiers && r.is(t, r.rules.Functions...) && !inBrackets:
		line.keyword, r.inModifiers, r.inName = t, false, true
		line.declares = false // as in Swift's `class func`
	case (r.inModifiers || mark == ';') && r.is(t, kept...):
		line.isKept, r.inModifiers = true, false
	case r.is(t, "use", "import"): // of a function, perhaps
		r.inModifiers = false
	case r.isWord(t) || inBrackets || strings.IndexByte("@#[(", mark) >= 0:
		r.inModifiers = r.inModifiers && (inBrackets || !r.declares())
	default:
		r.inModifiers = false
	}
	// A one-line block may hold a function, as in `if (a) { function f() {} }`.
	isFunctionName := r.isWord(t) && r.is(r.last, r.rules.Functions...) && r.last.start >= line.start
	line.isKept = line.isKept || isFunctionName && !line.isFunction()
}

// readName takes the word after the keyword, or the one before the parameters in Kotlin's `fun <T> List<T>.first(`.
func (r *statementReader) readName(t token) {
	line := r.line
	switch before := r.mark(r.last); {
	case r.is(t, "interface") && r.byteAt(t.end) == ' ': // Kotlin's `fun interface`
		line.keyword, line.declares, r.inName = token{}, true, false
	case r.isWord(t) && r.last == line.keyword:
		line.name, r.inName = t, r.rules.Stub == "" || r.rules.Stub[0] == '('
	case r.rules.Stub == "" && r.is(t, "(", ",", "?", "!", "do", "when"): // not Elixir's `def a + b`
		r.inName = false
	case r.isWord(t) && (before == '.' || before == '>') && r.byteAt(t.end) == '(':
		line.name = t
	case r.mark(t) == '(' && (r.last == line.name || before == '>' || before == ']'):
		r.inName = false
	case r.mark(t) == '(' || !strings.HasPrefix(r.rules.Stub, "("):
		line.name, r.inName = token{}, false
	}
}
