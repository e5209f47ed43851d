package symbols

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/terraphim/tkg/internal/code/lang"
)

// region is a stretch of source that affects the names inside it.
type region struct {
	// start is that of the outermost function around it, if there is one.
	start, end int
	owner      *definition
	// in is as in a Reference, and typeName is the innermost type in it.
	in, typeName string
	// role is that of every name in it, unless it is "".
	role                        Role
	section                     string
	local, hidden, export, test bool
}

type macroCall struct {
	span
	around region
}

// module is what one part of a file says of the definitions in another.
type module struct {
	exported, prototypes map[string]bool
	isModule             bool
	methods              map[string][]string
}

// collector gathers the definitions of one parse in their nesting, and the references that are wanted.
type collector struct {
	lang.Language
	*module
	lexer       lexer
	source      []byte
	lineEnds    []int
	definitions []*definition
	macros      []macroCall
	errors      []lineRange
	// hiddenAt is the first line on which a syntax error hid a definition, or 0.
	hiddenAt int

	open       []region
	attributes attributes
	lastName   span

	wanted     focus
	marks      map[int]mark
	mentions   []mention
	references []Reference
	aliases    map[string]string
}

// newCollector takes the module of which source is a part, or nil.
func newCollector(language lang.Language, source []byte, wanted focus, whole *module) *collector {
	c := &collector{
		Language: language, module: whole, source: source, lexer: newLexer(language.Mining.Cut, source),
		open: []region{{end: len(source) + 1}}, wanted: wanted, marks: map[int]mark{}, aliases: map[string]string{},
	}
	if whole == nil {
		c.module = &module{exported: map[string]bool{}, prototypes: map[string]bool{}, methods: map[string][]string{}}
	}
	c.lineEnds = make([]int, 0, bytes.Count(source, newline))
	for i, b := range source {
		if b == '\n' {
			c.lineEnds = append(c.lineEnds, i)
		}
	}
	return c
}

func (c *collector) text(part span) string { return string(c.source[part.start:part.end]) }

func (c *collector) lineOf(offset int) int {
	before, _ := slices.BinarySearch(c.lineEnds, offset)
	return before + 1
}

func (c *collector) isBroken(line int) bool {
	return slices.ContainsFunc(c.errors, func(r lineRange) bool { return r.first <= line && line <= r.last })
}

func (c *collector) collect(matches []match) {
	for _, m := range matches {
		switch m.role {
		case "exported":
			c.exported[c.text(bareName(c.source, m.span))], c.isModule = true, true
		case "prototype":
			c.prototypes[c.text(bareName(c.source, m.span))] = true
		case "export":
			c.isModule = true
		}
	}
	for _, m := range matches {
		for m.start >= c.open[len(c.open)-1].end {
			c.open = c.open[:len(c.open)-1]
		}
		around := &c.open[len(c.open)-1]
		if inner, opens := c.enter(m, *around); opens {
			c.open = append(c.open, inner)
		} else {
			c.note(m, around)
		}
	}
	c.resolve()
}

// enter returns the region inside a match that has one.
func (c *collector) enter(m match, r region) (inner region, opens bool) {
	r.end = m.end
	switch m.role {
	case "scope":
		r.local, r.owner = true, nil
	case "hidden":
		r.hidden = true
	case "export":
		r.export = true
	case "import":
		r.role = Import
	case "namespace":
		r.test = r.test || c.attributes.before(m.start).test
	case "procedure":
		return c.define(m, lang.Function, r), true
	default:
		kind := lang.KindNamed(m.role)
		if kind == lang.Scope {
			return r, false
		}
		return c.define(m, kind, r), true
	}
	return r, true
}

func (c *collector) note(m match, around *region) {
	switch m.role {
	case "attribute":
		c.attributes.add(c.lexer.within(span{m.start, len(c.source)}), m.span)
	case "section":
		around.section = c.text(m.span)
	case "implements":
		c.implements(m, *around)
	case "macro":
		open := bytes.IndexAny(c.source[m.start:m.end], "{([")
		if open >= 0 && !around.local && mayDefine(c.lexer.within(m.span)) {
			call := macroCall{span{m.start + open + 1, max(m.start+open+1, m.end-1)}, *around}
			call.around.test = around.test || c.attributes.before(m.start).test
			c.macros = append(c.macros, call)
		}
	case "use":
		c.mention(m.span, *around)
	case "call":
		c.mark(bareName(c.source, m.span).start, mark{role: Call})
	case "member":
		if !around.local {
			c.mark(bareName(c.source, m.span).start, mark{role: Definition})
		}
	}
}

// include takes in what was found inside a macro call.
func (c *collector) include(inner *collector, call macroCall) {
	lines := c.lineOf(call.start) - 1
	for _, d := range inner.definitions {
		d.Line += lines
		d.Test = d.Test || call.around.test
		if d.Kind == lang.Function && call.around.owner != nil {
			d.Kind = lang.Method
		}
		c.definitions = append(c.definitions, d)
	}
	for _, r := range inner.references {
		r.Line += lines
		r.In, r.Test = join(call.around.in, r.In), r.Test || call.around.test
		if r.Role == Definition {
			r.Owner = cmp.Or(r.Owner, call.around.typeName)
		}
		c.references = append(c.references, r)
	}
}
