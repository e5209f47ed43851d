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
		if i%2 == 0 && slices.ContainsFunc(identifiers(part), func(word []byte) bool {
			return isAny(word, modifiers...)
		}) {
			return true
		}
	}
	return false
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
		d.Kind == lang.Method && c.Syntax.Preprocessor && isMacroName([]byte(d.Name)), // as GUARDED_BY(lock)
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
