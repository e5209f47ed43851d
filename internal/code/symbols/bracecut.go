package symbols

import (
	"bytes"
	"strings"
)

// braceCut describes a language well enough to drop its comments and empty the braces that define
// nothing, which leaves little to parse. Word lists are between spaces.
type braceCut struct {
	// containers are the words after which the next braces hold members.
	containers string
	// declarers keep the braces around them when a name follows, and exporters always.
	declarers, exporters string
	// script adds regular expressions and ${} in backticks.
	script bool
	// cFamily adds the preprocessor, and container words that also stand in signatures and declarations.
	cFamily bool
}

var (
	scriptCut = braceCut{containers: " class namespace module global ", declarers: " class interface enum type ", exporters: " export exports prototype ", script: true}
	goCut     = braceCut{containers: " struct interface ", declarers: " type "}
	cCut      = braceCut{containers: " struct class union enum namespace extern ", declarers: " typedef ", cFamily: true}
	javaCut   = braceCut{containers: " class interface enum record ", declarers: " class interface enum record "}
)

type span struct{ start, end int }

type openBrace struct {
	start, drops int // drops is how many there were before it
	// container keeps these braces, and declares keeps those around them too.
	container, declares bool
	// resumesTemplate marks the brace of a ${.
	resumesTemplate bool
}

type braceCutter struct {
	braceCut
	source []byte
	at     int
	drops  []span
	open   []openBrace
	// last and beforeLast are the latest two tokens.
	last, beforeLast []byte
	// awaits is the container word whose braces are still to come.
	awaits  []byte
	unended int
}

// cut returns the source itself unless its braces balance, since it may have misread a literal.
func (b braceCut) cut(source []byte) []byte {
	c := braceCutter{braceCut: b, source: source, open: []openBrace{{}}}
	for c.at < len(source) && len(c.open) > 0 {
		c.step()
	}
	if len(c.open) != 1 {
		return source
	}
	out, done := make([]byte, 0, len(source)/4), 0
	for _, drop := range c.drops {
		out = appendNewlines(append(append(out, source[done:drop.start]...), ' '), source[drop.start:drop.end])
		done = drop.end
	}
	return append(out, source[done:]...)
}

func appendNewlines(out, dropped []byte) []byte {
	for range bytes.Count(dropped, newline) {
		out = append(out, '\n')
	}
	return out
}

func (c *braceCutter) step() {
	start, rest := c.at, c.source[c.at:]
	c.at++
	switch first := rest[0]; {
	case first <= ' ':
		return
	case isWordByte(first):
		for c.at < len(c.source) && isWordByte(c.source[c.at]) {
			c.at++
		}
		c.word(c.source[start:c.at])
	case first == '/' && bytes.HasPrefix(rest, []byte("//")):
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			c.at, c.drops = start+end, append(c.drops, span{start, start + end})
		} else {
			c.at = len(c.source)
		}
		return
	case first == '/' && bytes.HasPrefix(rest, []byte("/*")):
		c.at++
		c.skipPast("*/")
		c.drops = append(c.drops, span{start, c.at})
		return
	case first == '#' && c.cFamily:
		c.directive(start)
		return
	case first == '"' && c.cFamily && listed(" R LR uR UR u8R ", c.last):
		delimiter, _, _ := bytes.Cut(rest[1:min(len(rest), 18)], []byte{'('})
		c.skipPast(")" + string(delimiter) + `"`)
	case first == '`' && c.script:
		c.template()
	case first == '`' && !c.cFamily:
		c.skipPast("`")
	case first == '"' && bytes.HasPrefix(rest, []byte(`"""`)):
		c.at += 2
		c.skipPast(`"""`)
	case first == '"' || first == '\'' || first == '/' && c.script && c.expectsValue():
		c.literal(first)
	case first == '{':
		c.opening()
	case first == '}':
		c.closing(start)
	case first == ';' || c.cFamily && (first == ')' || first == '=') && string(c.awaits) != "namespace":
		c.awaits = nil
	}
	c.beforeLast, c.last = c.last, c.source[start:c.at]
}

func listed(list string, word []byte) bool {
	for i := 1; i+len(word) < len(list); i += strings.IndexByte(list[i:], ' ') + 1 {
		if list[i+len(word)] == ' ' && list[i:i+len(word)] == string(word) {
			return true
		}
	}
	return false
}

func (c *braceCutter) word(word []byte) {
	if listed(c.declarers, c.last) || listed(c.exporters, word) {
		c.open[len(c.open)-1].declares = true
	}
	if string(c.last) != "." && listed(c.containers, word) {
		c.awaits = word
	}
}

func (c *braceCutter) opening() {
	brace := openBrace{start: c.at, drops: len(c.drops)}
	brace.container = listed(c.exporters, c.last) || listed(c.exporters, c.beforeLast)
	// In `class A<T extends {}> {`, the first braces are not the members'.
	if c.awaits != nil && !listed(" extends < , = | & : ( ", c.last) {
		brace.container, brace.declares, c.awaits = true, c.cFamily, nil
	}
	c.open = append(c.open, brace)
}

func (c *braceCutter) closing(at int) {
	brace := c.open[len(c.open)-1]
	if c.open = c.open[:len(c.open)-1]; len(c.open) == 0 {
		return
	}
	switch {
	case brace.resumesTemplate:
		c.template()
	case brace.declares:
		c.open[len(c.open)-1].declares = true
	case !brace.container && at > brace.start:
		c.drops = append(c.drops[:brace.drops], span{brace.start, at})
	}
}

// directive skips a preprocessor line, and drops it if it defines a macro.
func (c *braceCutter) directive(start int) {
	for c.at < len(c.source) && c.source[c.at] != '\n' && len(c.open) > 0 {
		rest := c.source[c.at:]
		c.at++
		switch {
		case rest[0] == '\\' && bytes.HasPrefix(rest[1:], []byte("\r\n")):
			c.at += 2
		case rest[0] == '\\':
			c.at = min(c.at+1, len(c.source))
		case rest[0] == '"':
			c.literal('"')
		case rest[0] == '/' && bytes.HasPrefix(rest, []byte("//")):
			c.at += len(rest) - 1 - len(bytes.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' }))
		case rest[0] == '/' && bytes.HasPrefix(rest, []byte("/*")):
			c.at++
			c.skipPast("*/")
		}
	}
	if bytes.HasPrefix(bytes.TrimLeft(c.source[start+1:c.at], " \t"), []byte("define")) {
		c.drops = append(c.drops, span{start, c.at})
	}
}

// skipPast gives up on the cut if the end never comes.
func (c *braceCutter) skipPast(end string) {
	if i := bytes.Index(c.source[c.at:], []byte(end)); i >= 0 {
		c.at += i + len(end)
	} else {
		c.open = nil
	}
}

// template skips to the end of a template literal, or into its next ${.
func (c *braceCutter) template() {
	for ; c.at < len(c.source); c.at++ {
		switch c.source[c.at] {
		case '\\':
			c.at++
		case '`':
			c.at++
			return
		case '$':
			if bytes.HasPrefix(c.source[c.at:], []byte("${")) {
				c.at, c.open = c.at+2, append(c.open, openBrace{resumesTemplate: true})
				return
			}
		}
	}
	c.open = nil
}

// expectsValue reports whether a slash here would start a regular expression and not divide.
func (c *braceCutter) expectsValue() bool {
	return len(c.last) == 0 || listed(" ( , = : [ ! & | ? { ; return case ", c.last) || string(c.last) == ">" && string(c.beforeLast) == "="
}

// literal skips a string or regular expression. One that does not end on its line, such as an
// apostrophe in JSX text, is not one.
func (c *braceCutter) literal(quote byte) {
	inClass := false
	for i := c.at; i < len(c.source) && c.source[i] != '\n'; i++ {
		switch b := c.source[i]; {
		case b == '\\':
			i++
		case quote == '/' && (b == '[' || b == ']'):
			inClass = b == '['
		case b == quote && !inClass:
			c.at = i + 1
			return
		}
	}
	// Giving up after a few keeps a line full of such marks from being scanned again and again.
	const mostUnended = 100
	if c.unended++; c.unended > mostUnended {
		c.open = nil
	}
}
