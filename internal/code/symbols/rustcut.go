package symbols

import "bytes"

// cutRustItems drops what cannot define a name: comments, imports, most attributes, and the values,
// signatures, fields and bodies that declare no type. An item with unbalanced brackets is kept whole, so
// that the parser sees the error.
func cutRustItems(base *cutter) (understood bool) {
	c := rustCutter{cutter: base}
	for c.at < len(c.source) {
		c.item()
	}
	return true
}

type rustCutter struct {
	*cutter
	// marked is set between a kept attribute and its item, which must leave something to attach to.
	marked, markedTest bool
	// depth counts the blocks of items that are open, and testDepth is that of the outermost one
	// marked as a test, in which no more marks are needed; else 0.
	depth, testDepth int
}

// item handles one item, or the opening or closing of a block of items.
func (c *rustCutter) item() {
	before := c.at
	t := c.next()
	c.replace(span{before, t.start}, "")
	switch c.mark(t) {
	case '#':
		c.attribute(t.start)
		return
	case '}':
		c.depth--
		if c.depth < c.testDepth {
			c.testDepth = 0
		}
	case ';':
	default:
		c.declaration(t)
	}
	c.marked, c.markedTest = false, false
}

// declaration handles the item that starts with t, once past its modifiers.
func (c *rustCutter) declaration(t token) {
	start := t.start
	for ; ; t = c.next() {
		switch string(c.text(t)) {
		case "":
			return
		case "pub":
			if c.mark(c.peek()) == '(' {
				c.rest(')')
			}
			continue
		case "async", "unsafe", "default", "safe", "auto":
			c.dropModifier(t)
			continue
		case "const", "static":
			if c.is(c.peek(), "fn", "unsafe", "async", "extern", "trait", "impl") {
				c.dropModifier(t)
				continue
			}
			c.constant(start)
		case "extern":
			if c.byteAt(c.peek().start) == '"' {
				c.next()
			}
			if c.mark(c.peek()) != '{' {
				continue
			}
			c.openBlock()
		case "use":
			c.shorten(start, start, ';', c.emptyItem(), "")
		case "impl", "trait", "mod":
			c.openBlock()
		case "fn":
			c.shorten(start, c.next().end, '}', "();", "(_:"+placeholder+");")
		case "struct":
			c.shorten(start, c.next().end, '}', "{}", "("+placeholder+");")
		case "enum", "union": // only the parser tells variants from their types
			c.shorten(start, c.next().end, '}', "{}", "")
		case "macro_rules", "macro":
			c.macro(start)
		default:
			c.at = t.start
			c.rest('}')
		}
		return
	}
}

// emptyItem is what a dropped item leaves, lest the next take its attributes.
func (c *rustCutter) emptyItem() string {
	if c.marked {
		return ";"
	}
	return ""
}

// macro drops a macro's definition.
func (c *rustCutter) macro(start int) {
	ahead := c.ahead()
	bang, name := ahead.next(), ahead.next()
	_, closed := c.rest('}')
	switch whole := (span{start, c.at}); {
	case !c.inFocus(whole):
		c.replace(whole, c.emptyItem())
	case c.skims && closed && c.mark(bang) == '!':
		c.replace(span{name.end, c.at}, "{()=>{"+placeholder+"}}")
	}
}

// constant keeps the name of a public one.
func (c *rustCutter) constant(start int) {
	if !c.hasAt(start, "pub ") && !c.skims {
		c.shorten(start, start, ';', c.emptyItem(), "")
		return
	}
	name := c.next()
	if c.is(name, "mut") {
		name = c.next()
	}
	c.shorten(start, name.end, ';', ":A;", ":"+placeholder+";")
}

// dropModifier drops t, the token just read, which the grammar may be too old to know in this place.
func (c *rustCutter) dropModifier(t token) {
	if next := c.peek(); c.isWord(next) {
		c.replace(span{t.start, next.start}, "")
	}
}

func (c *rustCutter) attribute(start int) {
	const derive = "#[derive("
	isInner := c.mark(c.peek()) == '!'
	_, closed := c.rest(']')
	whole := span{start, c.at}
	switch text := c.text(whole); {
	case !closed:
	case c.inFocus(whole) && c.skims && !isInner && !c.hasAt(start, "#[derive") && !marksTest(text):
		c.replace(whole, "#["+placeholder+"]")
		c.marked = true
	case c.inFocus(whole):
		c.marked = true
	case c.hasAt(start, derive) && !bytes.ContainsAny(text, "\"\\/\n"): // as a string, the list is one token
		c.replace(whole, `#[derive="`+string(text[len(derive):len(text)-1])+`"]`)
		c.marked = true
	case c.hasAt(start, "#[derive"):
		c.marked = true
	case !isInner && c.testDepth == 0 && marksTest(text):
		c.replace(whole, "#[test]")
		c.marked, c.markedTest = true, true
	default:
		c.replace(whole, "")
	}
}

// openBlock keeps the head of a block of items, up to its brace.
func (c *rustCutter) openBlock() {
	for depth := 0; ; {
		t := c.next()
		switch mark := c.mark(t); {
		case c.is(t, "const"):
			// In `impl const Trait for`, but not in a parameter such as `const N: usize`.
			ahead := c.ahead()
			_, second, third := ahead.next(), ahead.next(), ahead.next()
			if c.mark(second) != ':' || c.mark(third) == ':' {
				c.dropModifier(t)
			}
		case t.start == t.end || depth <= 0 && mark == ';':
			return
		case depth <= 0 && mark == '{':
			c.depth++
			if c.markedTest {
				c.testDepth = c.depth
			}
			return
		default:
			depth += bracket(mark)
		}
	}
}

// shorten keeps the item at start up to an offset and puts stub for its rest, unless the rest matters.
// skimmedStub, if there is one, can stand for a rest that is in focus.
func (c *rustCutter) shorten(start, keep int, last byte, stub, skimmedStub string) {
	declares, closed := c.rest(last)
	switch whole := (span{start, c.at}); {
	case closed && c.skims && skimmedStub != "" && c.inFocus(whole):
		c.replace(span{keep, c.at}, skimmedStub)
	case !closed || c.inFocus(whole):
	case c.onlyFocus && !c.marked:
		c.replace(whole, c.emptyItem())
	case !declares || c.onlyFocus:
		c.replace(span{keep, c.at}, stub)
	}
}

// rest skips to a semicolon or the last mark outside any brackets. It reports whether a type is
// declared in braces on the way, and whether the brackets balanced.
func (c *rustCutter) rest(last byte) (declares, closed bool) {
	for depth, inBraces := 0, false; ; {
		t := c.next()
		mark := c.mark(t)
		switch {
		case t.start == t.end:
			return declares, false
		case mark == 0:
			// Outside brackets, `impl` is a return type; any other such word follows a missing semicolon.
			declares = declares || (inBraces || depth == 0 && c.source[t.start] != 'i') && declaresRustType(&c.lexer)
			continue
		}
		inBraces = inBraces || mark == '{'
		depth += bracket(mark)
		if depth < 0 || depth == 0 && (mark == last || mark == ';') {
			return declares, depth == 0
		}
	}
}

// declaresRustType reports whether the token just read begins a type or an impl.
func declaresRustType(l *lexer) bool {
	switch string(l.text(l.current)) {
	case "struct", "enum", "trait", "impl":
		return true
	case "union", "type":
		return l.isWord(l.peek())
	}
	return false
}
