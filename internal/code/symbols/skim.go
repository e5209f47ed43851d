package symbols

import (
	"bytes"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// placeholder is the name that stands for a skimmed part. The parser says which definitions it is in.
const placeholder = "tkgSkimmed"

// Skim is References for many names, and a few times as fast. In languages with braces it leaves the bodies of
// functions to the lexer: a name there is a Call if a bracket follows it, and is in no local function.
// It does not say the Owner of a use.
func (m *Miner) Skim(path string, data []byte, names *words.NameSet) ([]Reference, error) {
	doc, err := read(path, data)
	if doc.Mining == nil || err != nil {
		return nil, err
	}
	return m.referencesWithAliases(doc, focus{names: []string{placeholder}, skimmed: names})
}

// skim parses a file with a placeholder for each part that the lexer can read, and puts what that finds in its place.
func (m *Miner) skim(doc document, wanted focus) (*collector, error) {
	c := newCutter(doc.Language, doc.source, wanted)
	c.skims = true
	var understood bool
	switch style := doc.Mining.Cut.Style; {
	case style == lang.CutRustItems:
		understood = cutRustItems(c)
	case style&lang.CutBraces != 0:
		understood = skimBraces(c)
	}
	if !understood || c.lost {
		return m.definitions(doc, wanted)
	}
	byLine := newCollector(doc.Language, doc.source, wanted, nil).readSkimmed(c.edits)
	doc.source = c.edited()
	found, err := m.definitions(doc, wanted)
	if err != nil {
		return nil, err
	}
	var all []Reference
	for _, r := range found.references {
		if r.Name != placeholder {
			all = append(all, r)
			continue
		}
		for _, inside := range byLine[r.Line] {
			inside.In, inside.Test = r.In, r.Test
			all = append(all, inside)
		}
		delete(byLine, r.Line)
	}
	found.references = all
	return found, nil
}

// readSkimmed returns the references in what each placeholder stands for, by the placeholder's line.
func (c *collector) readSkimmed(edits []edit) map[int][]Reference {
	byLine := map[int][]Reference{}
	for _, e := range edits {
		if !strings.Contains(e.text, placeholder) {
			continue
		}
		line, l, inImport := c.lineOf(e.start), c.lexer.within(e.span), false
		for t := l.next(); t.start < t.end; t = l.next() {
			inImport = inImport && l.mark(t) != ';' || c.Mining.Grammar == "rust" && l.is(t, "use")
			if c.wanted.wants(l.text(t)) && !c.isDefinedAt(&l) {
				byLine[line] = append(byLine[line], c.skimmedReference(&l, inImport))
			}
		}
	}
	return byLine
}

// isDefinedAt reports whether the name just read is that of a local definition, a Rust field or a parameter.
func (c *collector) isDefinedAt(l *lexer) bool {
	end := l.current.end
	isLabel := c.Mining.Grammar == "rust" && l.hasAt(end, ":") && !l.hasAt(end, "::")
	return isLabel || l.is(l.last, "fn", "fun", "function", "struct", "enum", "trait") && !c.Syntax.Preprocessor
}

// skimmedReference judges the name just read by the tokens beside it.
func (c *collector) skimmedReference(l *lexer, inImport bool) Reference {
	name := l.current
	r := Reference{Name: c.text(name), Role: Use, Line: c.lineOf(name.start)}
	if l.is(l.last, ".", ":", ">", `\`) { // and not a comment that ends so
		r.Qualifier = c.qualifierOf(name.start)
	}
	follows := func(text string) bool { return l.hasAt(name.end, text) }
	switch {
	case inImport:
		r.Role = Import
	case follows("("), follows("::<"), follows("!("), follows("!["), follows("<") && !isCapitalised(l.text(name)):
		r.Role = Call
	}
	return r
}

type skimmedBrace struct {
	start  int
	isBody bool
	// mustParse says that it holds what the lexer cannot judge: a type, an import, or a name inside a string.
	mustParse bool
}

// skimBraces empties the braces that follow parameters, and leaves a placeholder in those that are in focus.
func skimBraces(c *cutter) (understood bool) {
	stub := placeholder
	if c.CStyle || c.rules.Preamble != "" {
		stub += ";"
	}
	open := []skimmedBrace{{}}
	var hasParameters, isType bool // since the last brace or semicolon
	for t := c.next(); t.start < t.end; t = c.next() {
		around := &open[len(open)-1]
		switch string(c.text(t)) {
		case ")":
			hasParameters = true
		case "export", "const", "let", "var": // the braces in `const { a } = b` are no body
			hasParameters = false
		case "use", "import", "require":
			around.mustParse, hasParameters = true, false
		case "struct", "enum", "trait", "union", "class", "interface", "object", "namespace", "record", "protocol",
			"extension", "actor", "extern":
			isType = isType || !c.is(c.last, ":", ".")
			around.mustParse = around.mustParse || isType && !c.Preprocessor && c.isWord(c.peek())
		case ";":
			hasParameters, isType = false, false
		case "{":
			open = append(open, skimmedBrace{start: t.end, isBody: hasParameters && !isType})
			hasParameters, isType = false, false
		case "}":
			if len(open) == 1 {
				return false
			}
			open, hasParameters, isType = open[:len(open)-1], false, false
			switch inside := (span{around.start, t.start}); {
			case around.mustParse:
				open[len(open)-1].mustParse = true
			case around.isBody && c.inFocus(inside):
				c.replace(inside, stub)
			case around.isBody && inside.end > inside.start:
				c.replace(inside, " ")
			}
		default:
			isLiteral := t.end-t.start > 1 && !words.IsIdentifierByte(c.source[t.end-1])
			around.mustParse = around.mustParse || isLiteral && bytes.ContainsAny(c.text(t), "{(") && c.inFocus(t)
		}
	}
	return len(open) == 1
}
