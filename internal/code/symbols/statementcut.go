package symbols

import (
	"bytes"
	"slices"
)

// statement is a line that does not start inside a literal.
type statement struct {
	span
	indent int
	// depth counts the brackets and blocks that are open at its start, and lowest the fewest from there to its end.
	depth, lowest int
	// inList says that the innermost is a round or square bracket, or that a backslash joins it to the line before.
	inList bool
	// keyword is the one of Functions or Drops that it starts with, after any modifiers, and name what follows.
	keyword, name token
	declares      bool
}

// cutStatements shortens the functions that declare no type, going by indentation.
func cutStatements(c *cutter) (understood bool) {
	statements, balanced := readStatements(c)
	for i := 0; i < len(statements); i++ {
		head := statements[i]
		if head.keyword.end == 0 || head.inList {
			continue
		}
		body := statements[i+1 : i+1+bodyLength(c, statements[i:])]
		whole := span{head.start, statements[i+len(body)].end}
		isDropped := c.is(head.keyword, c.rules.Drops...)
		matters := func(s statement) bool {
			return s.declares || s.lowest < head.depth || isDropped && c.is(s.keyword, c.rules.Functions...)
		}
		switch {
		case matters(head) || slices.ContainsFunc(body, matters) || c.inFocus(whole):
			continue
		case isDropped:
			c.replace(whole, "")
		case c.isWord(head.name):
			c.replace(span{nameEnd(c.source, head.name.end), whole.end}, c.rules.Stub)
		default:
			continue
		}
		i += len(body)
	}
	return balanced
}

// bodyLength counts the lines that continue the first.
func bodyLength(c *cutter, lines []statement) int {
	head := lines[0]
	for i, line := range lines[1:] {
		continues := line.inList || line.depth > head.depth || line.indent > head.indent ||
			line.indent == head.indent && bytes.IndexByte([]byte(".={"), c.source[line.start]) >= 0
		if !continues || line.depth < head.depth {
			return i
		}
	}
	return len(lines) - 1
}

// nameEnd takes in the ? or ! that may end a name in Elixir.
func nameEnd(source []byte, end int) int {
	if end < len(source) && (source[end] == '?' || source[end] == '!') {
		return end + 1
	}
	return end
}

func readStatements(c *cutter) (statements []statement, balanced bool) {
	var open []byte
	inModifiers := false
	for t := c.next(); t.start < t.end; t = c.next() {
		gap := c.source[c.last.end:t.start]
		if lineEnd := bytes.LastIndexByte(gap, '\n'); lineEnd >= 0 || len(statements) == 0 {
			inList := c.mark(c.last) == '\\' || len(open) > 0 && (open[len(open)-1] == '(' || open[len(open)-1] == '[')
			statements = append(statements, statement{
				span: t, indent: len(gap) - lineEnd - 1, depth: len(open), lowest: len(open), inList: inList,
			})
			inModifiers = true
		}
		line, mark := &statements[len(statements)-1], c.mark(t)
		line.end = t.end
		switch bracket(mark) + c.block() {
		case 1:
			open = append(open, mark)
		case -1:
			if len(open) == 0 {
				return nil, false
			}
			open = open[:len(open)-1]
			line.lowest = min(line.lowest, len(open))
		}
		// After a semicolon there may be another definition.
		line.declares = line.declares || c.declares() || mark == ';' && line.keyword.end > 0 && len(open) == line.depth
		isFirst := t.start == line.start || c.mark(c.last) == '@' && c.last.start == line.start
		switch {
		case line.keyword == c.last && line.keyword.end > 0:
			line.name = t
		case inModifiers && c.is(t, c.rules.Functions...), isFirst && c.is(t, c.rules.Drops...) && !c.is(c.peek(), "=", "|", "."):
			line.keyword, inModifiers = t, false
		case !c.isWord(t) && mark != '[' && mark != ']' && mark != '@', c.declares():
			inModifiers = false
		}
	}
	return statements, len(open) == 0
}

// cutLuaFunctions drops comments, and the parameters and body of each function, in which nothing is public.
func cutLuaFunctions(c *cutter) (understood bool) {
	c.dropComments()
	// open holds where the parameters of each open function start, or 0 for another kind of block.
	var open []int
	awaitsParameters := false
	for t := c.next(); t.start < t.end; t = c.next() {
		switch change := c.block(); {
		case change > 0:
			open, awaitsParameters = append(open, 0), c.is(t, "function")
		case awaitsParameters && c.mark(t) == '(':
			open[len(open)-1], awaitsParameters = t.start, false
		case change < 0 && len(open) == 0:
			return false
		case change < 0:
			body := span{open[len(open)-1], t.start}
			open, awaitsParameters = open[:len(open)-1], false
			if body.start > 0 && !c.inFocus(body) {
				c.replace(body, "() ")
			}
		}
	}
	return len(open) == 0
}
