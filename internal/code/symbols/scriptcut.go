package symbols

import (
	"bytes"
	"strings"
)

// cutScript drops the statements at the top of a JavaScript or TypeScript file that define nothing, and the
// values of its variables. They are most of a component's script. It is for mining only, as it drops uses.
func cutScript(c *cutter) (understood bool) {
	lines, balanced := readStatements(c)
	exports := bytes.Contains(c.source, []byte("export"))
	firstImport := "export{};" // stays, to say that the file is a module
	for len(lines) > 0 {
		length := scriptStatementLength(c, lines)
		whole := span{lines[0].start, lines[length-1].end}
		lines = lines[length:]

		s := readScriptStatement(c.within(whole))
		isVariable := c.is(s.first, "const", "let", "var")
		isNamed := isVariable && c.isWord(s.second)
		switch {
		case s.mayDefine, isVariable && s.hasComma:
		case c.is(s.first, "import") && !c.is(s.second, "(", "."):
			c.replace(whole, firstImport)
			firstImport = ""
		case isNamed && s.isArrow:
			c.replace(span{s.second.end, whole.end}, "=_=>0;")
		case isNamed && s.hasFunction:
			shortenWrappedArrow(c, span{s.second.end, whole.end})
		case isNamed && exports:
			c.replace(span{s.second.end, whole.end}, ";")
		case s.isExported:
		case isVariable, // a private constant is not mined, nor is a name in a pattern
			c.is(s.second, "(", ".") && !s.assigns && !c.is(s.first, "if", "for", "while", "switch", "catch"):
			c.replace(whole, "")
		}
	}
	return balanced
}

// shortenWrappedArrow leaves only a stub in the call of a value such as `= computed(() => a + b)`.
func shortenWrappedArrow(c *cutter, value span) {
	l := c.within(value)
	if l.mark(l.next()) != '=' || !l.isWord(l.next()) || l.mark(l.next()) != '(' {
		return
	}
	start := l.at
	if l.mark(l.next()) == '(' { // the parameters, unless there is just one
		l.skipBrackets()
	}
	if l.hasAt(l.next().start, "=>") && l.skipBrackets() {
		c.replace(span{start, l.current.start}, "_=>0")
	}
}

// scriptStatementLength is statementLength, where an operator or a bracket joins lines however they are indented.
func scriptStatementLength(c *cutter, lines []statement) int {
	if c.mark(lines[0].span) == ';' { // as between a component's scripts
		return 1
	}
	length := statementLength(c, lines)
	for length < len(lines) {
		end, next := lines[length-1].end, c.byteAt(lines[length].start)
		awaitsMore := strings.IndexByte("=,.?:&|+-*<", c.byteAt(end-1)) >= 0 || c.hasAt(max(0, end-2), "=>")
		if !awaitsMore && strings.IndexByte("?:&|+-*>([`", next) < 0 {
			break
		}
		length += statementLength(c, lines[length:])
	}
	return length
}

// scriptStatement is what cutScript asks of one.
type scriptStatement struct {
	// first and second are its tokens after any `export`.
	first, second token
	isExported    bool
	// mayDefine says that it may define or export something besides a variable that it starts with.
	mayDefine   bool
	hasFunction bool
	// These are about what is outside any brackets. isArrow says that the value assigned is an arrow function.
	assigns, hasComma, isArrow bool
}

func readScriptStatement(l lexer) (s scriptStatement) {
	s.first = l.next()
	if l.is(s.first, "export") {
		s.isExported, s.first = true, l.next()
	}
	s.second = l.peek()
	s.mayDefine = l.is(s.first, "function", "exports", "module")
	depth, mayBeArrow := bracket(l.mark(s.first)), false
	for t := l.next(); t.start < t.end && !s.mayDefine; t = l.next() {
		mark, isArrow := l.mark(t), l.hasAt(t.start, "=>")
		depth += bracket(mark)
		switch {
		case depth > 0:
		case isArrow:
			s.isArrow = s.isArrow || mayBeArrow
		case mark == '=' && !s.assigns:
			s.assigns, mayBeArrow = true, l.is(l.peek(), "(", "async")
		case mark == '?', l.is(t, "as", "satisfies"):
			mayBeArrow = false
		case mark == ',':
			s.hasComma = true
		}
		s.hasFunction = s.hasFunction || isArrow || l.is(t, "memo", "forwardRef")
		s.mayDefine = depth == 0 && l.mark(l.last) == ';' || startsScriptDefinition(&l)
	}
	return s
}

// startsScriptDefinition reports whether the token just read is a word that may define or export a name.
func startsScriptDefinition(l *lexer) bool {
	switch string(l.text(l.current)) {
	case "class", "interface", "enum", "function", "const", "let", "var", "export", "exports", "prototype":
		return true
	case "type":
		return !l.is(l.last, "import") && l.isWord(l.peek())
	}
	return false
}
