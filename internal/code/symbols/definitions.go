package symbols

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
)

// definition is a Symbol with what a language needs to judge its visibility.
type definition struct {
	Symbol
	head   []byte      // the source between its start and its name
	parent *definition // the type that it is written inside
	// in and owner are as in a Reference.
	in, owner string
	section   string
	// exported says that an export names it, and inScript that its file is no module.
	exported, inScript bool
	local              bool
}

// says reports whether one of the modifiers stands before the name, outside any quotes.
func (d *definition) says(modifiers ...string) bool {
	for i, part := range bytes.Split(d.head, []byte{'"'}) {
		if i%2 == 0 && slices.ContainsFunc(identifiers(part), func(word []byte) bool { return isAny(word, modifiers...) }) {
			return true
		}
	}
	return false
}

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
		c.attributes.add(c.lexerAt(span{m.start, len(c.source)}), m.span)
	case "section":
		around.section = c.text(m.span)
	case "implements":
		c.implements(m, *around)
	case "macro":
		open := bytes.IndexAny(c.source[m.start:m.end], "{([")
		if open >= 0 && !around.local && mayDefine(c.lexerAt(m.span)) {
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

// define records a definition, and turns the region around it into the region inside it.
func (c *collector) define(m match, kind lang.Kind, r region) region {
	if m.name == c.lastName && m.name.end > 0 { // a second pattern for the same name
		return r
	}
	c.lastName = m.name
	name, receiver, marks := c.text(m.name), c.text(m.receiver), c.attributes.before(m.start)
	if c.exported[name] && kind.IsType() {
		r.local = false // a module may be wrapped in a function
	}
	d := &definition{
		Symbol: Symbol{Name: name, Kind: kind, Line: c.lineOf(m.name.start), Test: r.test || marks.test},
		head:   c.source[m.start:max(m.start, m.name.start)], parent: r.owner, section: r.section, local: r.local,
		exported: r.export || c.exported[name] || receiver == "exports", inScript: !c.isModule,
		in: join(r.in, receiver), owner: receiver,
	}
	if r.owner != nil {
		d.owner = cmp.Or(receiver, r.owner.Name)
	}
	switch {
	case kind == lang.ClassType && d.says("enum"): // Kotlin's `enum class`
		d.Kind = lang.Enum
	case m.role == "function" && (d.parent != nil || receiver != "") && receiver != "exports":
		d.Kind = lang.Method
	case !kind.IsType() && c.prototypes[name] && (kind == lang.Function || c.Mining.Public == lang.NotLocal):
		d.Kind = lang.ClassType
	}
	if m.parameters.end > 0 {
		c.methods[d.owner] = append(c.methods[d.owner], name+signature(c.text(m.parameters), c.text(m.result)))
	}
	d.Public = !r.local && !r.hidden && d.isPublic(c.Mining.Public)
	c.add(d)
	if kind == lang.Value && r.local { // a local variable
		return r
	}
	if kind != lang.Impl && m.name.end > 0 {
		c.mark(m.name.start, mark{role: Definition, of: d})
	}
	r.in = join(d.in, name)
	for _, derived := range marks.derives {
		d.Implements = append(d.Implements, c.text(derived))
		c.mark(derived.start, mark{role: Implements, in: r.in})
	}
	switch {
	case kind == lang.Alias, kind == lang.Value: // a typedef's struct is written inside it but is not its member
		return r
	case kind.IsType():
		r.owner, r.typeName = d, name
	case !r.local:
		r.start, r.typeName = m.start, d.owner
		fallthrough
	default:
		r.owner, r.local = nil, true
	}
	r.section, r.test, r.hidden = "", d.Test, !d.Public
	return r
}

// add keeps a definition unless nobody looks for its name: a local function, a trait's type in an impl,
// a constant that is private or a member, or one more clause of the function before.
func (c *collector) add(d *definition) {
	inImpl := d.parent != nil && d.parent.Kind == lang.Impl
	switch n := len(c.definitions); {
	case d.Name == "", d.local && !d.Kind.IsType(),
		d.Kind == lang.Alias && inImpl && c.Mining.Public == lang.SaysPub,
		d.Kind == lang.Value && (!d.Public || d.parent != nil || len(d.Name) == 1),
		d.Kind == lang.Function && n > 0 && d.parent != nil && c.definitions[n-1].Name == d.Name:
		return
	}
	c.definitions = append(c.definitions, d)
}

func join(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

func (c *collector) implements(m match, around region) {
	name := bareName(c.source, m.span)
	supertype, subject := c.text(name), c.text(m.subject)
	if supertype == "" || supertype[0] == '#' {
		return
	}
	c.mark(name.start, mark{role: Implements, in: subject, asserts: subject != ""})
	switch {
	case subject != "" && !around.local:
		d := &definition{Symbol: Symbol{Name: subject, Kind: lang.Impl, Implements: []string{supertype}}}
		d.Line, d.Public = c.lineOf(m.subject.start), d.isPublic(c.Mining.Public)
		c.definitions = append(c.definitions, d)
	case subject == "" && around.owner != nil:
		around.owner.Implements = append(around.owner.Implements, supertype)
		if c.Syntax.Groups {
			embedded := embeds + strings.TrimPrefix(c.text(span{m.start, name.end}), "*")
			c.methods[around.owner.Name] = append(c.methods[around.owner.Name], embedded)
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

// symbols folds each impl into its type's definition, or else into the type's first impl.
func (c *collector) symbols() []Symbol {
	slices.SortStableFunc(c.definitions, func(a, b *definition) int { return a.Line - b.Line })
	types := map[string]*definition{}
	var all []*definition
	for _, d := range c.definitions {
		// Go says nowhere that a type has methods in this file, but the method set must stand somewhere.
		if c.Syntax.Groups && d.Kind == lang.Method && d.parent == nil {
			impl := &definition{Symbol: Symbol{Name: d.owner, Kind: lang.Impl, Line: d.Line}}
			impl.Public, all = impl.isPublic(c.Mining.Public), append(all, impl)
		}
		all = append(all, d)
	}
	for _, d := range all {
		if old := types[d.Name]; d.Kind.IsType() && (old == nil || precedence(d.Kind) > precedence(old.Kind)) {
			types[d.Name] = d
		}
	}
	var kept []*definition
	for _, d := range all {
		home := types[d.Name]
		if d.Kind == lang.Impl && home != d && (!d.Test || home.Test) {
			home.Implements = append(home.Implements, d.Implements...)
		}
		// `typedef struct Name {...} Name` is one type.
		isTypedef := d.Kind == lang.Alias && home != d && home.Kind != lang.Alias && d.says("typedef")
		isSpare := d.Kind == lang.Impl && (home != d || d.Name == "" || isBuiltIn(c.Mining.Grammar, d))
		if !isTypedef && !isSpare {
			kept = append(kept, d)
		}
	}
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
