package symbols

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/code/lang"
)

// Role is what a reference does with a name.
type Role string

// The roles.
const (
	Definition Role = "definition"
	Implements Role = "implements"
	Call       Role = "call"
	Import     Role = "import"
	Use        Role = "use"
)

// Roles lists them, from the one that says most.
var Roles = []Role{Definition, Implements, Call, Import, Use}

// Unnamed is the Qualifier of a name that follows an expression, as in f().name.
const Unnamed = "?"

// Reference is one place where the code, and not a comment or a string, has a name.
type Reference struct {
	Name string
	Role Role
	Line int
	// In is the definitions around it, outermost first, joined by dots. A method's receiver counts as one.
	// A supertype is in the type that implements it, and a definition is not in itself.
	In string
	// Qualifier is the word before the dot, arrow or colons that the name follows, if it does.
	Qualifier string
	// Owner is the type that the name is a member of, where the syntax can tell: the one that it is defined
	// in, or the one that the Qualifier names or is declared as. It is set only when names were asked for.
	Owner string
	// OwnerPackage is the package that a Go variable's declaration puts before its Owner, if any.
	OwnerPackage string
	// Kind is that of a Definition, or Scope for a field or the like, which is not mined.
	Kind lang.Kind
	// Asserts marks an Implements that stands apart from the type's definition, as Go's `var _ I = T{}` does.
	Asserts bool
	// Test marks test code inside a file that is not itself a test.
	Test bool
}

// References returns, in order, where a file has the names, or any name if none is given. Asking for a
// few is much faster, as only the code around them is parsed. A name that an import gives another
// is followed under that one too.
func (m *Miner) References(path string, data []byte, names ...string) ([]Reference, error) {
	doc, err := read(path, data)
	if doc.Mining == nil || err != nil {
		return nil, err
	}
	return m.referencesWithAliases(doc, focus{names: names, all: len(names) == 0})
}

func (m *Miner) referencesWithAliases(doc document, wanted focus) ([]Reference, error) {
	references, aliases, err := m.references(doc, wanted)
	if len(aliases) == 0 || wanted.all || err != nil {
		return references, err
	}
	wanted.names = slices.AppendSeq(slices.Clip(wanted.names), maps.Keys(aliases))
	references, _, err = m.references(doc, wanted)
	for i, r := range references {
		if original := aliases[r.Name]; original != "" && r.Qualifier == "" && r.Role != Definition {
			references[i].Name = original
		}
	}
	return slices.DeleteFunc(references, func(r Reference) bool { return aliases[r.Name] != "" }), err
}

// references also returns what each name that an import makes up stands for.
func (m *Miner) references(doc document, wanted focus) (all []Reference, aliases map[string]string, err error) {
	parse := m.definitions
	if wanted.skimmed != nil {
		parse = m.skim
	}
	found, err := parse(doc, wanted)
	if err != nil {
		return nil, nil, err
	}
	all = found.references
	if doc.component != "" && wanted.wants([]byte(doc.component)) {
		all = append(all, Reference{Name: doc.component, Role: Definition, Line: 1, Kind: lang.Component})
	}
	if doc.whole != nil {
		template, err := m.parse(lang.LanguageOf(".tsx"), templateOf(doc), wanted, nil, 0)
		if err != nil {
			return nil, nil, err
		}
		for _, r := range template.references {
			r.In = doc.component
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b Reference) int { return a.Line - b.Line })
	return all, found.aliases, nil
}

// mark is what a pattern says of the name at an offset.
type mark struct {
	role Role
	// of is the definition that the name belongs to, and in replaces the name's own surroundings.
	of      *definition
	in      string
	asserts bool
}

// mention is a name in focus, and the region that it is in.
type mention struct {
	token
	around region
}

// mark keeps the role that says most.
func (c *collector) mark(offset int, m mark) {
	if c.lexer.byteAt(offset) == '#' { // JavaScript's private members are asked for without it
		offset++
	}
	old, marked := c.marks[offset]
	if c.wanted.wantsUses() && (!marked || m.of != nil || slices.Index(Roles, m.role) < slices.Index(Roles, old.role)) {
		c.marks[offset] = m
	}
}

// mention notes the names in a leaf. Most leaves are one name, but Elixir's A.B and a C macro's body hold several.
func (c *collector) mention(leaf span, around region) {
	l := c.lexer.within(leaf)
	for t := l.next(); t.start < t.end; t = l.next() {
		if l.isWord(t) && l.wordEnd(t.start) == t.end && !unicode.IsDigit(rune(c.source[t.start])) {
			t.end = nameEnd(l.source, t.end)
			if c.wanted.wants(l.text(t)) {
				c.mentions = append(c.mentions, mention{t, around})
			}
			if t.end < leaf.end && l.byteAt(t.end) == '(' {
				c.mark(t.start, mark{role: Call})
			}
		}
	}
}

// resolve turns the mentions into references, once every pattern has had its say.
func (c *collector) resolve() {
	for _, m := range slices.CompactFunc(c.mentions, func(a, b mention) bool { return a.start == b.start }) {
		if slices.ContainsFunc(c.macros, func(call macroCall) bool {
			return call.start <= m.start && m.start < call.end
		}) {
			continue // the macro's own parse will find it
		}
		marked, qualifier := c.marks[m.start], c.qualifierOf(m.start)
		if c.lexer.byteAt(m.start-1) == '$' && marked.role == "" && c.Mining.Grammar == "php" {
			continue // a variable
		}
		r := Reference{
			Name: string(c.source[m.start:m.end]), Role: cmp.Or(marked.role, m.around.role, Use),
			Line: c.lineOf(m.start),
			In:   cmp.Or(marked.in, m.around.in), Qualifier: qualifier, Test: m.around.test, Asserts: marked.asserts,
		}
		switch {
		case m.around.role == Import:
			r.Role = Import
			c.noteAlias(m.token)
		case r.Role == Use && c.lexer.byteAt(m.end) == '(' && c.isBroken(r.Line):
			r.Role = Call
		}
		switch {
		case marked.of != nil:
			r.In, r.Owner, r.Kind = marked.of.in, marked.of.owner, marked.of.Kind
		case r.Role == Definition:
			r.Owner = m.around.typeName
		case !c.wanted.all && c.wanted.skimmed == nil:
			r.Owner = c.ownerOf(m, qualifier)
			if pkg, name, qualified := strings.Cut(r.Owner, "."); qualified {
				r.OwnerPackage, r.Owner = pkg, name
			}
		}
		c.references = append(c.references, r)
	}
}

// noteAlias reads the `as Other` that may follow an imported name.
func (c *collector) noteAlias(name token) {
	l := c.lexer.within(span{name.end, len(c.source)})
	as, alias := l.next(), l.next()
	if l.is(as, "as") && l.isWord(alias) && !l.is(alias, "_", "default") && !c.wanted.wants(l.text(alias)) {
		c.aliases[string(l.text(alias))] = string(l.text(name))
	}
}

func (c *collector) qualifierOf(offset int) string {
	before := bytes.TrimRight(c.source[:offset], " \t\r\n")
	for _, joint := range []string{"?.", "!.", "?->", "->", "::", ".", `\`, ":"} {
		head, joined := bytes.CutSuffix(before, []byte(joint))
		switch {
		case !joined:
			continue
		case bytes.HasSuffix(head, []byte(".")), // a range, or a spread
			joint == ":" && c.Mining.Grammar != "lua",
			joint == "->" && (len(before) < offset || !c.Syntax.Preprocessor && c.Mining.Grammar != "php"):
			return ""
		}
		head = bytes.TrimRight(head, " \t\r\n")
		return cmp.Or(string(head[wordStart(head, len(head)):]), Unnamed)
	}
	return ""
}

// ownerOf guesses the type whose member a name is.
func (c *collector) ownerOf(m mention, qualifier string) string {
	switch qualifier {
	case "":
		if c.Syntax.Groups || c.Syntax.Script || c.Syntax.TripleQuotes { // a member is never bare there
			return ""
		}
		return m.around.typeName
	case "self", "this", "$this", "Self", "cls", "static":
		return m.around.typeName
	case Unnamed:
		return ""
	}
	if isCapitalised([]byte(qualifier)) {
		return qualifier
	}
	// The variable's last declaration before the name says its type, on one side or the other.
	const mostRead = 16 << 10
	owner, l := "", c.lexer.within(span{max(m.around.start, m.start-mostRead), m.start})
	for t := l.next(); t.start < t.end; t = l.next() {
		if !l.is(t, qualifier) || l.mark(l.last) == '.' {
			continue
		}
		if declared := declaredType(l, c.Syntax); declared != "" || l.hasAt(t.end, " := ") {
			owner = declared
		}
	}
	return owner
}

// declaredType returns the type in `Type x`, `x: &mut Type`, `x *pkg.Type` or `x = new Type`, where x was just read.
func declaredType(l lexer, syntax lang.Syntax) string {
	before := l.last
	if l.is(before, "*", "&", "?") {
		before = l.beforeLast
	}
	if (syntax.CStyle || l.rules.Preamble != "") && isCapitalised(l.text(before)) {
		return string(l.text(before))
	}
	name := l.current
	t := l.next()
	if bytes.Contains(l.source[name.end:t.start], newline) {
		return ""
	}
	isAssigned := false
	for l.is(t, ":", "=", "*", "&", "mut", "new") {
		isAssigned = isAssigned || l.mark(t) == '='
		t = l.next()
	}
	if !syntax.Groups && isCapitalised(l.text(t)) {
		return string(l.text(t))
	}
	if l.isWord(t) && l.mark(l.peek()) == '.' { // Go's package
		l.next()
		t.end = l.next().end
	}
	// In Go a type need have no capital, and what is called or selected is none.
	if syntax.Groups && l.isWord(t) && !l.is(l.peek(), "(", ".", "[") && (!isAssigned || l.is(l.peek(), "{")) {
		return string(l.text(t))
	}
	return ""
}
