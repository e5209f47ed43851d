package symbols

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

// rewrite turns syntax that is newer than a grammar into older syntax with the same names on the same lines.
type rewrite struct {
	pattern     func() *regexp.Regexp
	replacement string
}

func newRewrite(pattern, replacement string) rewrite {
	return rewrite{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), replacement}
}

// rewrites are by grammar.
var rewrites = sync.OnceValue(func() map[string][]rewrite {
	return map[string][]rewrite{
		"go": {
			newRewrite(`(?m)^(func \([^)\n]*\) ?\w+)\[(?:[^\[\]\n]|\[[^\]\n]*\])*\]`, "$1"), // a generic method
			newRewrite(`\bnew\(`, "_new("), // of a value
		},
		"csharp": {
			newRewrite(`(?m)^((?:[ \t]*\[.*\])*[\w \t]*\b(?:class|struct|interface|enum)[ \t]+\w[^{};]*);`, "$1{}"),
			newRewrite(`(?m)^([ \t]*)extension\b[^{};\n]*`, "$1 public class extension "),
			newRewrite(`([\w)\]])\?([.\[][^;\n=]*=[^=>])`, "$1$2"), // an assignment through ?.
		},
		"typescript": {
			newRewrite(`([<,]\s*)(?:(?:in|out) +)+(\w)`, "$1$2"),
			newRewrite(`(?m)^([ \t]*)(<\w+(?: extends |>\(|,))`, "$1;$2"), // a call signature with no semicolon before it
		},
		"kotlin": {newRewrite(`\bfun([ \t]+interface\b)`, "$1")},
		"swift": {
			newRewrite(`\b(?:package|nonisolated(?:\(unsafe\))?|consuming|borrowing|sending) +([\w@])`, "$1"),
			newRewrite(`@(?:unchecked|retroactive|preconcurrency)\b|~([A-Z])|\b(throws)\(\w*\)`, "$1$2"),
			newRewrite(`(?m)^[ \t]*#(?:if|else|endif)\b.*|^[ \t]*#elseif\b.*`, ""),
		},
	}
})

func rewritten(language lang.Language, source []byte) []byte {
	for _, r := range rewrites()[language.Mining.Grammar] {
		source = r.pattern().ReplaceAll(source, []byte(r.replacement))
	}
	return source
}

// recoverNames finds the definitions that a syntax error hid. One error can make the parser misread the rest of
// a file, so each declaration that the outline sees and the parse lacks is parsed by itself.
func (m *Miner) recoverNames(found *collector, source []byte) {
	const mostTried = 1000
	var shape outline.Outline
	text := nocopy.String(source)
	shape.Scan(text, found.Language)
	byLine := map[int]*definition{}
	for _, d := range slices.Backward(found.definitions) {
		byLine[d.Line] = d
	}
	line, counted, tried := 1, 0, 0
	for _, seen := range shape.Definitions {
		line, counted = line+strings.Count(text[counted:seen.Line], "\n"), seen.Line
		name, had := seen.Name.In(text), byLine[line]
		// After a lost bracket, what is at the top of the file passes for a member, or for local.
		isMisplaced := had != nil && seen.Indent == 0 && (had.parent != nil || had.local) && !found.Syntax.Preprocessor
		isWanted := seen.Kind >= lang.Function || seen.Kind == lang.Value && seen.Indent == 0
		isWanted = isWanted && (!found.wanted.wantsUses() || found.wanted.wants([]byte(name)))
		if had != nil && !isMisplaced || !isWanted || text[seen.Line] == '#' || tried == mostTried {
			continue
		}
		tried++
		chain := shape.Enclosing(text, seen.Name.Start)
		if len(chain) == 0 || isLocal(text, chain) {
			continue
		}
		d, lost := m.parseAlone(found, source, chain)
		switch {
		case lost && had == nil:
			found.hide(line)
		case d != nil && isMisplaced:
			d.Line = line
			*had = *d
		case d != nil:
			d.Line, found.definitions = line, append(found.definitions, d)
		}
		for i, r := range found.references {
			if d != nil && r.Line == line && r.Name == name {
				found.references[i] = Reference{
					Name: name, Role: Definition, Line: line, In: d.in, Owner: d.owner, Kind: d.Kind,
				}
				break
			}
		}
	}
}

func (c *collector) hide(line int) {
	if c.hiddenAt == 0 || line < c.hiddenAt {
		c.hiddenAt = line
	}
}

// parseAlone parses the head of a declaration inside the heads of those around it, and failing that,
// each as far as its name. lost is false if it is nothing that would be mined.
func (m *Miner) parseAlone(whole *collector, source []byte, chain []outline.Definition) (d *definition, lost bool) {
	seen := chain[len(chain)-1]
	name := seen.Name.In(nocopy.String(source))
	for _, headOf := range []func(lang.Language, []byte, outline.Definition) ([]byte, string){wholeHead, shortHead} {
		text, closers := []byte(whole.Mining.Cut.Preamble), ""
		for _, link := range chain {
			head, closer := headOf(whole.Language, source, link)
			text, closers = append(append(text, head...), '\n'), closer+"\n"+closers
		}
		alone, err := m.parseRewriting(whole.Language, append(text, closers...), focus{}, whole.module, maxMacros)
		if err != nil {
			break
		}
		for _, d := range slices.Backward(alone.definitions) {
			if strings.Trim(d.Name, "#?!=") == name {
				return d, false
			}
		}
		if len(alone.errors) == 0 || whole.Syntax.Preprocessor && seen.Kind != lang.Type { // or a macro's call
			return nil, false
		}
	}
	return nil, seen.Kind == lang.Type && source[seen.Line] != '}' || seen.Kind == lang.Function && len(chain) == 1
}

// isLocal reports whether the last of a chain of definitions is inside a function, or is a constructor.
func isLocal(text string, chain []outline.Definition) bool {
	seen := chain[len(chain)-1]
	return slices.ContainsFunc(chain[:len(chain)-1], func(outer outline.Definition) bool {
		isConstructor := seen.Kind == lang.Function && outer.Name.In(text) == seen.Name.In(text)
		return isConstructor || outer.Kind == lang.Function || outer.Kind == lang.Value
	})
}

// shortHead is wholeHead without what follows the name, in a language with braces.
func shortHead(language lang.Language, source []byte, seen outline.Definition) (head []byte, closer string) {
	if language.Mining.Cut.Containers == nil || seen.Kind == lang.Value {
		return wholeHead(language, source, seen)
	}
	rest := " {"
	if seen.Kind == lang.Function {
		rest = "() {"
	}
	return slices.Concat(source[seen.Line:seen.Name.End], []byte(rest)), closingBrace(language)
}

func closingBrace(language lang.Language) string {
	if language.Syntax.Preprocessor {
		return "};"
	}
	return "}"
}

// wholeHead returns a declaration up to its body, and what would close that body.
func wholeHead(language lang.Language, source []byte, seen outline.Definition) (head []byte, closer string) {
	const longest = 4 << 10
	start := seen.Line
	l := newLexer(language.Mining.Cut, source[:min(len(source), start+longest)])
	l.at = start
	depth := 0
	for t := l.next(); t.start < t.end; t = l.next() {
		startsLine := l.last.end > 0 && bytes.Contains(source[l.last.end:t.start], newline)
		// A body of statements starts on the next line, and any other head ends before a line no deeper than itself.
		isBody := language.Mining.Cut.Containers == nil || l.is(l.last, ":", "=") && !language.Syntax.CStyle
		isOver := startsLine && (isBody || l.mark(t) != '{' && indentOf(source, t) <= seen.Indent)
		switch {
		case depth == 0 && isOver && len(language.Mining.Cut.Openers) > 0:
			return source[start:l.last.end], "end"
		case depth == 0 && isOver:
			return source[start:l.last.end], ""
		case depth == 0 && l.mark(t) == ';':
			return source[start:t.end], ""
		case depth == 0 && l.mark(t) == '{':
			return source[start:t.end], closingBrace(language)
		}
		depth += bracket(l.mark(t))
	}
	return source[start:l.at], ""
}

// indentOf takes the first token of a line.
func indentOf(source []byte, t token) int {
	return t.start - outline.LineStart(nocopy.String(source), t.start)
}

// unparsed returns the words of the lines that hold an error, and of those that look like a definition
// but gave none. A line that is both hid a name.
func (c *collector) unparsed(source []byte) []string {
	lines := bytes.Split(source, newline)
	broken, understood := make([]bool, len(lines)+2), make([]bool, len(lines)+2)
	for _, r := range c.errors {
		for line := r.first; line <= min(r.last, len(lines)); line++ {
			broken[line] = true
		}
	}
	for _, d := range c.definitions {
		understood[min(d.Line, len(lines))] = !d.local
	}
	var unparsed []string
	for i, line := range lines {
		isLost := !understood[i+1] && looksLikeDefinition(line)
		if isLost && broken[i+1] && words.IsIdentifierByte(line[0]) && !c.Syntax.Preprocessor && isDeclaration(line) {
			c.hide(i + 1)
		}
		if isLost || broken[i+1] {
			for _, word := range identifiers(line) {
				unparsed = append(unparsed, string(word))
			}
		}
	}
	slices.Sort(unparsed)
	return slices.Compact(unparsed)
}

var definitionWords = []string{
	"struct", "enum", "trait", "union", "type", "typedef", "impl", "class", "interface", "module", "object", "record",
	"protocol", "def", "defmodule", "fn", "fun", "func", "function", "pub",
}

func looksLikeDefinition(line []byte) bool {
	const mostModifiers = 5
	line = bytes.TrimSpace(line)
	if len(line) == 0 || !words.IsIdentifierByte(line[0]) && line[0] != '@' {
		return false
	}
	names := identifiers(line)
	return slices.ContainsFunc(names[:min(len(names), mostModifiers)], func(word []byte) bool {
		return isAny(word, definitionWords...)
	})
}

// isDeclaration is false of an import, an impl or the like, which has such words and defines no name.
func isDeclaration(line []byte) bool {
	names := identifiers(line)
	return len(names) > 1 && !slices.ContainsFunc(names, func(word []byte) bool {
		return isAny(word, "import", "use", "from", "mod", "impl", "package", "exports", "const", "static")
	})
}
