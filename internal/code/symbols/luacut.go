package symbols

import "github.com/terraphim/tkg/internal/code/lang"

// luaBlock is an open function, table or other block.
type luaBlock struct {
	// start is where a function's parameters or a table's fields start, and 0 in what is never emptied.
	start int
	stub  string
}

// cutLua drops comments, the parameters and body of each function, in which nothing is public, and the
// fields of each table that holds no function and is not returned.
func cutLua(c *cutter) (understood bool) {
	c.dropComments()
	var open []luaBlock
	awaitsParameters, lastFunction := false, 0
	for t := c.next(); t.start < t.end; t = c.next() {
		change := c.block()
		switch mark := c.mark(t); {
		case change > 0:
			open, awaitsParameters = append(open, luaBlock{}), c.is(t, "function")
		case mark == '(' && awaitsParameters:
			open[len(open)-1], awaitsParameters, lastFunction = luaBlock{t.start, "() "}, false, t.start
		case mark == '{' && c.is(c.last, "return"):
			open = append(open, luaBlock{})
		case mark == '{':
			open = append(open, luaBlock{start: t.end})
		case change == 0 && mark != '}':
		case len(open) == 0:
			return false
		default:
			block := open[len(open)-1]
			open, awaitsParameters = open[:len(open)-1], false
			inside := span{block.start, t.start}
			if block.start > 0 && (change < 0 || lastFunction < block.start) && !c.inFocus(inside) {
				c.replace(inside, block.stub)
			}
		}
	}
	return len(open) == 0
}

// withoutLuaLiterals drops every comment, and puts an empty table for every string, whether or not it ends. The
// grammar must see neither: it keeps the open quote in a global variable, which parsers on other threads overwrite.
func withoutLuaLiterals(language lang.Language, source []byte) []byte {
	c := newCutter(language, source, focus{})
	c.dropComments()
	for t := c.next(); t.start < t.end; t = c.next() {
		if first := source[t.start]; first == '"' || first == '\'' || first == '[' && c.mark(t) == 0 {
			c.replace(t, "{}")
		}
	}
	return c.edited()
}
