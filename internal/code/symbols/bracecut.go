package symbols

import (
	"bytes"
	"unicode"
)

type openBrace struct {
	start int
	// container keeps these braces, and declares keeps those around them too.
	container, declares bool
}

type braceCutter struct {
	*cutter
	open []openBrace
	// awaits is the container word whose braces are still to come.
	awaits []byte
	parens int // since then
}

// cutBraces drops comments and empties the braces that define nothing.
func cutBraces(base *cutter) (understood bool) {
	c := braceCutter{cutter: base, open: []openBrace{{}}}
	c.dropComments()
	for t := c.next(); t.start < t.end && len(c.open) > 0; t = c.next() {
		switch mark := c.mark(t); {
		case mark == '{':
			c.opening()
		case mark == '}':
			c.closing()
		case c.isWord(t):
			c.word()
		case mark == '(' && c.Groups && c.is(c.last, "type"):
			c.open[len(c.open)-1].declares = true
		case mark == '(' && c.awaits != nil && c.rules.DropsOthers && c.last.end == t.start && c.mark(c.last) != '(':
			c.emptyParameters()
		case mark == ';', c.Preprocessor && (mark == ')' || mark == '=') && !isAny(c.awaits, "namespace"):
			c.awaits = nil
		default:
			c.parens += bracket(mark)
		}
	}
	return len(c.open) == 1
}

func (c *braceCutter) word() {
	word := c.text(c.current)
	if !c.mayBeKeyword(c.current) && !c.mayBeKeyword(c.last) && (!c.Preprocessor || c.Flat) {
		return
	}
	if c.declares() || isAny(word, c.rules.Exporters...) {
		c.open[len(c.open)-1].declares = true
	}
	switch {
	case c.isContainer():
		c.awaits, c.parens = word, 0
		if c.Preprocessor && !isAny(word, "namespace", "extern") {
			c.dropMacrosBeforeName()
		}
	case c.parens == 0 && isAny(word, c.rules.Functions...): // the container had no body
		c.awaits = nil
	case c.Preprocessor && !c.Flat && c.isLoneMacro():
		c.replace(c.current, " ")
	}
}

func (c *braceCutter) opening() {
	// A list of imports, and Scala's cases, may not be empty.
	keeps := c.is(c.last, ".", `\`, "match") || c.is(c.last, c.rules.Exporters...) ||
		c.is(c.beforeLast, c.rules.Exporters...)
	brace := openBrace{start: c.at, container: keeps}
	// In `class A<T extends {}> {`, the first braces are not the members'.
	if c.awaits != nil && !c.is(c.last, "extends", "<", ",", "=", "|", "&", ":", "(") {
		brace.container, brace.declares, c.awaits = !c.onlyFocus, c.Preprocessor, nil
	}
	c.open = append(c.open, brace)
}

func (c *braceCutter) closing() {
	brace := c.open[len(c.open)-1]
	inside := span{brace.start, c.current.start}
	c.open = c.open[:len(c.open)-1]
	switch {
	case len(c.open) == 0:
	case brace.declares && !c.onlyFocus:
		c.open[len(c.open)-1].declares = true
	case !brace.container && inside.end > inside.start && !c.inFocus(inside):
		c.replace(inside, " ")
	}
}

// emptyParameters empties the round brackets just opened in a type's head, such as a constructor's.
func (c *braceCutter) emptyParameters() {
	start := c.at
	closed := c.skipBrackets()
	if inside := (span{start, c.current.start}); closed && !c.inFocus(inside) {
		c.replace(inside, "")
	}
	c.lost = c.lost || !closed
}

// isLoneMacro reports whether the word just read is a macro alone on its line, such as Q_OBJECT, which
// misleads the C++ grammar.
func (c *braceCutter) isLoneMacro() bool {
	return isMacroName(c.text(c.current)) && bytes.Contains(c.source[c.last.end:c.current.start], newline) &&
		len(bytes.TrimSpace(c.source[c.at:c.lineEnd(c.at)])) == 0 && !c.is(c.last, ",", "=", "(", "|")
}

func isMacroName(word []byte) bool {
	return !bytes.ContainsFunc(word, unicode.IsLower) && bytes.IndexByte(word, '_') >= 0
}

// dropMacrosBeforeName keeps only the name in `struct ALIGN(16) API Name FINAL_CLASS {`.
func (c *braceCutter) dropMacrosBeforeName() {
	const mostMacros = 8
	ahead := c.ahead()
	var names []token
	t, items := ahead.next(), 0
	for ; items < mostMacros && c.isWord(t) && !c.is(t, "final", "class", "struct"); items++ {
		names = append(names, t)
		t = ahead.next()
		if c.mark(t) == '(' {
			names = names[:len(names)-1]
			ahead.skipBrackets()
			t = ahead.next()
		}
	}
	hasBody := c.is(t, "{", "final") || c.mark(t) == ':' && c.byteAt(t.end) != ':'
	if items < 2 || !hasBody || len(names) == 0 || names[len(names)-1] != ahead.last {
		return
	}
	name, end := names[len(names)-1], ahead.last.end
	if len(names) > 1 {
		before := c.text(names[len(names)-2])
		isType := bytes.ContainsFunc(before, unicode.IsLower) && before[0] != '_'
		switch {
		case isType && isMacroName(c.text(name)) && !isAny(c.awaits, "enum") && unicode.IsUpper(rune(before[0])):
			name = names[len(names)-2]
		case isType && (unicode.IsLower(rune(before[0])) || unicode.IsLower(rune(c.source[name.start]))):
			return // `struct stat info{}` is a variable
		}
	}
	c.replace(span{c.at, name.start}, " ")
	c.replace(span{name.end, end}, " ")
	c.at = end
}
