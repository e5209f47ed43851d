package symbols

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// definition is a Symbol with what a language needs to judge its visibility.
type definition struct {
	Symbol
	head     []byte      // the source between its start and its name
	parent   *definition // the type that it is written inside
	section  string
	exported bool
	local    bool
}

// says reports whether one of the modifiers stands before the name, outside any quotes.
func (d *definition) says(modifiers ...string) bool {
	for i, part := range bytes.Split(d.head, []byte{'"'}) {
		if i%2 == 0 && slices.ContainsFunc(identifiers(part), func(word []byte) bool { return slices.Contains(modifiers, string(word)) }) {
			return true
		}
	}
	return false
}

// region is a stretch of source that affects the definitions inside it.
type region struct {
	end     int
	owner   *definition
	section string
	local   bool
	hidden  bool
	export  bool
	test    bool
}

type macroCall struct {
	start, end, line int
	around           region
}

// collector gathers the definitions of one parse, in their nesting.
type collector struct {
	visibility  lang.Visibility
	source      []byte
	definitions []*definition
	macros      []macroCall
	errors      []lineRange

	open       []region
	exported   map[string]bool
	prototypes map[string]bool
	methods    map[string][]string
	isModule   bool
	attributes attributes
}

func collect(visibility lang.Visibility, source []byte, matches []match) *collector {
	c := &collector{visibility: visibility, source: source, open: []region{{end: len(source) + 1}},
		exported: map[string]bool{}, prototypes: map[string]bool{}, methods: map[string][]string{}}
	for _, m := range matches {
		switch m.role {
		case "exported":
			c.exported[bareName(source[m.start:m.end])], c.isModule = true, true
		case "prototype":
			c.prototypes[bareName(source[m.start:m.end])] = true
		case "export":
			c.isModule = true
		}
	}
	for _, m := range matches {
		for m.start >= c.open[len(c.open)-1].end {
			c.open = c.open[:len(c.open)-1]
		}
		c.add(m)
	}
	return c
}

func (c *collector) add(m match) {
	around, text := &c.open[len(c.open)-1], c.source[m.start:m.end]
	inner := *around
	inner.end = m.end
	switch m.role {
	case "exported", "prototype":
		return
	case "attribute":
		c.attributes.add(c.source, m)
		return
	case "section":
		around.section = string(text)
		return
	case "implements":
		if m.subject == "" || !around.local {
			c.implements(around.owner, m, bareName(text))
		}
		return
	case "macro":
		if open := bytes.IndexAny(text, "{(["); open >= 0 && !around.local && mayDefine(text) {
			inner.test = inner.test || c.attributes.before(m.start).test
			c.macros = append(c.macros, macroCall{m.start + open, m.end, m.line + bytes.Count(text[:open], newline), inner})
		}
		return
	case "scope":
		inner.local, inner.owner = true, nil
	case "hidden":
		inner.hidden = true
	case "export":
		inner.export = true
	case "namespace":
		inner.test = inner.test || c.attributes.before(m.start).test
	default:
		c.define(m, &inner)
	}
	c.open = append(c.open, inner)
}

// define records a definition, and turns the region around it into the region inside it.
func (c *collector) define(m match, r *region) {
	marks := c.attributes.before(m.start)
	if c.exported[m.name] && lang.KindNamed(m.role).IsType() {
		r.local = false // a module may be wrapped in a function
	}
	d := &definition{
		Symbol: Symbol{Name: m.name, Kind: lang.KindNamed(m.role), Line: m.line, Test: r.test || marks.test, Implements: marks.derives},
		head:   c.source[m.start:max(m.start, m.nameStart)], parent: r.owner, section: r.section, local: r.local,
		exported: r.export || c.exported[m.name] || m.receiver == "exports" || !c.isModule,
	}
	switch {
	case d.Kind == lang.ClassType && d.says("enum"): // Kotlin's `enum class`
		d.Kind = lang.Enum
	case d.Kind != lang.Function || m.receiver == "exports":
	case d.parent != nil || m.receiver != "":
		d.Kind = lang.Method
	case c.prototypes[d.Name]:
		d.Kind = lang.ClassType
	}
	if m.parameters >= 0 {
		if m.receiver == "" && d.parent != nil {
			m.receiver = d.parent.Name
		}
		c.methods[m.receiver] = append(c.methods[m.receiver], m.name+"/"+strconv.Itoa(m.parameters))
	}
	d.Public = !r.local && !r.hidden && d.isPublic(c.visibility)
	isCode := !lang.KindNamed(m.role).IsType()
	// Local functions and an impl's associated types are not names that anyone looks for.
	isAssociated := d.Kind == lang.Alias && d.parent != nil && d.parent.Kind == lang.Impl
	if d.Name != "" && (!isCode || !r.local) && !isAssociated {
		c.definitions = append(c.definitions, d)
	}
	if d.Kind == lang.Alias {
		return // a typedef's struct is written inside it but is not its member
	}
	r.owner, r.section, r.test = d, "", d.Test
	r.hidden, r.local = !d.Public, r.local || isCode
	if isCode {
		r.owner = nil
	}
}

func (c *collector) implements(owner *definition, m match, supertype string) {
	switch {
	case supertype == "" || supertype[0] == '#':
	case m.subject != "":
		d := &definition{Symbol: Symbol{Name: m.subject, Kind: lang.Impl, Implements: []string{supertype}}}
		d.Line, d.Public = m.line, d.isPublic(c.visibility)
		c.definitions = append(c.definitions, d)
	case owner != nil:
		owner.Implements = append(owner.Implements, supertype)
	}
}

// include takes in the definitions found inside a macro call.
func (c *collector) include(inner *collector, call macroCall) {
	for _, d := range inner.definitions {
		d.Line += call.line - 1
		d.Test = d.Test || call.around.test
		if d.Kind == lang.Function && call.around.owner != nil {
			d.Kind = lang.Method
		}
		c.definitions = append(c.definitions, d)
	}
}

// symbols folds each impl into its type's definition, or else into the type's first impl.
func (c *collector) symbols() []Symbol {
	types := map[string]*definition{}
	for _, d := range c.definitions {
		if old := types[d.Name]; d.Kind.IsType() && (old == nil || precedence(d.Kind) > precedence(old.Kind)) {
			types[d.Name] = d
		}
	}
	kept := slices.DeleteFunc(slices.Clone(c.definitions), func(d *definition) bool {
		home := types[d.Name]
		if d.Kind == lang.Alias && home != d {
			return home.Kind != lang.Alias && d.says("typedef") // `typedef struct Name {...} Name` is one type
		}
		if d.Kind != lang.Impl {
			return false
		}
		if home != d && (!d.Test || home.Test) {
			home.Implements = append(home.Implements, d.Implements...)
		}
		return home != d || isRustBuiltIn(d)
	})
	symbols := make([]Symbol, len(kept))
	for i, d := range kept {
		slices.Sort(d.Implements)
		d.Implements = slices.Compact(d.Implements)
		if d.Kind.IsType() {
			d.Methods = c.methods[d.Name]
		}
		symbols[i] = d.Symbol
	}
	return symbols
}

// precedence says which of several definitions of a name is the type's own.
func precedence(kind lang.Kind) int {
	switch kind {
	case lang.Impl:
		return 0
	case lang.Alias:
		return 1
	}
	return 2
}

// unparsed returns the words of the lines that hold an error, and of those that look like a
// definition but gave none: one error can make the parser misread the rest of a file.
func (c *collector) unparsed(source []byte) []string {
	lines := bytes.Split(source, newline)
	const broken, understood = 1, 2
	marks := make([]uint8, len(lines)+2)
	for _, r := range c.errors {
		for line := r.first; line <= min(r.last, len(lines)); line++ {
			marks[line] = broken
		}
	}
	for _, d := range c.definitions {
		if d.Line < len(marks) && marks[d.Line] != broken && !d.local {
			marks[d.Line] = understood
		}
	}
	var words []string
	for i, line := range lines {
		if marks[i+1] == broken || marks[i+1] != understood && looksLikeDefinition(line) {
			for _, word := range identifiers(line) {
				words = append(words, string(word))
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

var definitionWords = []string{
	"struct", "enum", "trait", "union", "type", "typedef", "impl", "class", "interface", "module", "object", "record",
	"def", "fn", "fun", "func", "function",
}

func looksLikeDefinition(line []byte) bool {
	const mostModifiers = 5
	line = bytes.TrimSpace(line)
	if len(line) == 0 || !words.IsIdentifierByte(line[0]) && line[0] != '@' {
		return false
	}
	words := identifiers(line)
	return slices.ContainsFunc(words[:min(len(words), mostModifiers)], func(word []byte) bool {
		return isAny(word, definitionWords...)
	})
}
