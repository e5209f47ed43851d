package symbols

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// cut returns source that is faster or easier to parse, with the same definitions on the same lines.
func cut(language lang.Language, source []byte) []byte {
	switch style := language.Mining.Cut.Style; {
	case style == lang.CutRust:
		return cutRust(source)
	case style == lang.CutPython:
		return cutPython(source)
	case language.Mining.Grammar == "cpp":
		return strayMacro().ReplaceAll(cutBraces(language, source), []byte("$1$2"))
	case style == lang.CutBraces:
		return cutBraces(language, source)
	}
	return source
}

// strayMacro matches the macros that most often mislead the C++ grammar: one alone on its line, and the
// one in `class DLL_API Name {`.
var strayMacro = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(class|struct)[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+([ \t]+\w+(?:\s+final)?\s*[:{])|` +
		`(?m:^[ \t]*_*[A-Z][A-Z0-9]*_[A-Z0-9_]+[ \t\r]*$)`)
})

type span struct{ start, end int }

type openBrace struct {
	start, drops int // drops is how many there were before it
	// container keeps these braces, and declares keeps those around them too.
	container, declares bool
	// resumesTemplate marks the brace of a ${.
	resumesTemplate bool
}

type braceCutter struct {
	lang.Cut
	lang.Syntax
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

// cutBraces drops comments and empties the braces that define nothing. It returns the source itself
// unless its braces balance, since it may have misread a literal.
func cutBraces(language lang.Language, source []byte) []byte {
	c := braceCutter{Cut: language.Mining.Cut, Syntax: language.Syntax, source: source, open: []openBrace{{}}}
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
	case words.IsIdentifierByte(first):
		for c.at < len(c.source) && words.IsIdentifierByte(c.source[c.at]) {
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
	case first == '#' && c.Preprocessor:
		c.directive(start)
		return
	case first == '"' && c.Preprocessor && isAny(c.last, "R", "LR", "uR", "UR", "u8R"):
		delimiter, _, _ := bytes.Cut(rest[1:min(len(rest), 18)], []byte{'('})
		c.skipPast(")" + string(delimiter) + `"`)
	case first == '`' && c.Script:
		c.template()
	case first == '`' && !c.Preprocessor:
		c.skipPast("`")
	case first == '"' && bytes.HasPrefix(rest, []byte(`"""`)):
		c.at += 2
		c.skipPast(`"""`)
	case first == '"' || first == '\'' || first == '/' && c.Script && c.expectsValue():
		c.literal(first)
	case first == '{':
		c.opening()
	case first == '}':
		c.closing(start)
	case first == '(' && c.Groups: // the names of `type (` follow a bracket
		c.word(nil)
	case first == ';' || c.Preprocessor && (first == ')' || first == '=') && string(c.awaits) != "namespace":
		c.awaits = nil
	}
	c.beforeLast, c.last = c.last, c.source[start:c.at]
}

func isAny(token []byte, words ...string) bool { return slices.Contains(words, string(token)) }

func (c *braceCutter) word(word []byte) {
	if isAny(c.last, c.Declarers...) || isAny(word, c.Exporters...) {
		c.open[len(c.open)-1].declares = true
	}
	if string(c.last) != "." && isAny(word, c.Containers...) {
		c.awaits = word
	}
}

func (c *braceCutter) opening() {
	brace := openBrace{start: c.at, drops: len(c.drops)}
	brace.container = isAny(c.last, c.Exporters...) || isAny(c.beforeLast, c.Exporters...)
	// In `class A<T extends {}> {`, the first braces are not the members'.
	if c.awaits != nil && !isAny(c.last, "extends", "<", ",", "=", "|", "&", ":", "(") {
		brace.container, brace.declares, c.awaits = true, c.Preprocessor, nil
	}
	c.open = append(c.open, brace)
}

func (c *braceCutter) closing(at int) {
	brace := c.open[len(c.open)-1]
	c.open = c.open[:len(c.open)-1]
	if len(c.open) == 0 {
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
	return len(c.last) == 0 || isAny(c.last, "(", ",", "=", ":", "[", "!", "&", "|", "?", "{", ";", "return", "case") ||
		string(c.last) == ">" && string(c.beforeLast) == "="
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
	c.unended++
	if c.unended > mostUnended {
		c.open = nil
	}
}
