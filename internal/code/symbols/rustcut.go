package symbols

import (
	"bytes"

	"github.com/terraphim/tkg/internal/text/words"
)

// cutRust returns the source without what cannot define a name: comments, imports, constants, most
// attributes, and the signatures, fields and bodies that declare no type. Parsing is by far the
// slowest part of mining, and this leaves little to parse. Every line keeps its number. An item
// with unbalanced brackets is kept whole, so that the parser sees the error.
func cutRust(source []byte) []byte {
	c := rustCutter{rustLexer: rustLexer{source: source}, out: make([]byte, 0, len(source)/4)}
	for c.at < len(source) {
		c.item()
	}
	c.dropTo(len(source))
	return c.out
}

type rustCutter struct {
	rustLexer
	out []byte
	// marked is set between a kept attribute and its item, which must leave something to attach to.
	marked bool
	// depth counts the blocks of items that are open, and testDepth is that of the outermost one
	// marked as a test, in which no more marks are needed; else 0.
	depth, testDepth int
	markedTest       bool
	done             int // the source before this offset has been kept or dropped
}

func (c *rustCutter) keepTo(end int) {
	c.out, c.done = append(c.out, c.source[c.done:end]...), end
}

func (c *rustCutter) dropTo(end int) {
	c.out, c.done = appendNewlines(c.out, c.source[c.done:end]), end
}

// item handles one item, or the opening or closing of a block of items.
func (c *rustCutter) item() {
	t := c.next()
	c.dropTo(t.start)
	if c.mark(t) != '#' && c.marked {
		defer c.answerMark(len(c.out))
	}
	switch c.mark(t) {
	case '}':
		c.depth--
		if c.depth < c.testDepth {
			c.testDepth = 0
		}
		fallthrough
	case ';':
		c.keepTo(t.end)
	case '#':
		c.attribute(t.start)
	default:
		c.declaration(t)
	}
}

// declaration handles the item that starts with t, once past its modifiers.
func (c *rustCutter) declaration(t token) {
	for ; ; t = c.next() {
		switch string(c.text(t)) {
		case "":
			c.keepTo(t.end)
			return
		case "pub":
			if c.mark(c.peek()) == '(' {
				c.rest(')')
			}
		case "async", "unsafe", "default", "safe", "auto":
			c.dropModifier(t)
		case "const":
			if next := c.text(c.peek()); !isAny(next, "fn", "unsafe", "async", "extern", "trait", "impl") {
				c.shorten(c.done, ';', "")
				return
			}
			c.dropModifier(t)
		case "use", "static":
			c.shorten(c.done, ';', "")
			return
		case "extern":
			if c.byteAt(c.peek().start) == '"' {
				c.next()
			}
			if c.mark(c.peek()) == '{' {
				c.openBlock()
				return
			}
		case "impl", "trait", "mod":
			c.openBlock()
			return
		case "fn":
			c.shorten(c.next().end, '}', "();")
			return
		case "struct", "enum", "union":
			c.shorten(c.next().end, '}', "{}")
			return
		case "macro_rules", "macro":
			c.rest('}')
			c.dropTo(c.at)
			return
		default:
			c.at = t.start
			c.rest('}')
			c.keepTo(c.at)
			return
		}
	}
}

// dropModifier drops t, the token just read, which the grammar may be too old to know in this place.
func (c *rustCutter) dropModifier(t token) {
	if next := c.peek(); words.IsIdentifierByte(c.byteAt(next.start)) {
		c.keepTo(t.start)
		c.dropTo(next.start)
	}
}

// answerMark leaves an empty item where a marked one was dropped, lest the next take its attributes.
func (c *rustCutter) answerMark(itemStart int) {
	c.marked, c.markedTest = false, false
	if itemStart == len(c.out) || c.out[itemStart] == '\n' {
		c.out = append(c.out, ';')
	}
}

func (c *rustCutter) attribute(start int) {
	isInner := c.mark(c.peek()) == '!'
	_, closed := c.rest(']')
	text := c.source[start:c.at]
	switch {
	case !closed:
		c.keepTo(c.at)
	case bytes.HasPrefix(text, []byte("#[derive(")) && !bytes.ContainsAny(text, `"\/`):
		// As a string, the list is one token.
		c.out, c.marked = append(append(append(c.out, `#[derive="`...), text[len("#[derive("):len(text)-1]...), `"]`...), true
		c.done = c.at
	case bytes.HasPrefix(text, []byte("#[derive")):
		c.keepTo(c.at)
		c.marked = true
	case !isInner && c.testDepth == 0 && marksTest(text):
		c.out, c.marked, c.markedTest = append(c.out, "#[test]"...), true, true
	}
	c.dropTo(c.at)
}

// openBlock keeps the head of a block of items, up to its brace.
func (c *rustCutter) openBlock() {
	for depth := 0; ; {
		t := c.next()
		switch mark := c.mark(t); {
		case string(c.text(t)) == "const":
			// In `impl const Trait for`, but not in a parameter such as `const N: usize`.
			ahead := c.rustLexer
			_, second, third := ahead.next(), ahead.next(), ahead.next()
			if c.mark(second) != ':' || c.mark(third) == ':' {
				c.dropModifier(t)
			}
		case mark == '(' || mark == '[':
			depth++
		case mark == ')' || mark == ']':
			depth--
		case t.start == t.end || depth <= 0 && (mark == '{' || mark == ';'):
			c.keepTo(t.end)
			if mark == '{' {
				c.depth++
				if c.markedTest {
					c.testDepth = c.depth
				}
			}
			return
		}
	}
}

// shorten keeps the item up to the offset and puts stub for its rest, unless that declares a type.
func (c *rustCutter) shorten(keep int, last byte, stub string) {
	declares, closed := c.rest(last)
	if declares || !closed {
		c.keepTo(c.at)
		return
	}
	c.keepTo(keep)
	c.out = append(c.out, stub...)
	c.dropTo(c.at)
}

// rest skips to a semicolon or the last mark outside any brackets. It reports whether a type is
// declared in braces on the way, and whether the brackets balanced.
func (c *rustCutter) rest(last byte) (declares, closed bool) {
	for depth, braces := 0, 0; ; {
		t := c.next()
		mark := c.mark(t)
		switch mark {
		case 0:
			if t.start == t.end {
				return declares, false
			}
			// Outside brackets, `impl` is a return type; any other such word follows a missing semicolon.
			declares = declares || (braces > 0 || depth == 0 && c.source[t.start] != 'i') && c.declaresType(t)
			continue
		case '{':
			braces++
			depth++
		case '(', '[':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 || depth == 0 && (mark == last || mark == ';') {
			return declares, depth == 0
		}
	}
}
