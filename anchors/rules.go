package anchors

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/kgbuild"
)

// notOurs is the code that a rule takes nothing from, unless its anchors-in:: names such a place.
const notOurs = lang.Test | lang.Vendored | lang.Generated

// A glob's strength is the length of its literals. What a thing is called says more than what it
// implements, so literals in its name add partOfName, and a name with no wildcard beats all.
const (
	partOfName = 1 << 10
	exactName  = 1 << 20
)

// rules is every concept's rule, indexed so that a name meets only the patterns that could match it.
type rules struct {
	list         []kgbuild.Rule
	names, impls globIndex
	// reaches is the part of notOurs that some rule names.
	reaches lang.Purpose
	// everyKind says that some rule takes more than public types.
	everyKind bool
	// asksWhatImplements says that some rule has an `impl` pattern, if only to exclude.
	asksWhatImplements bool
}

// pattern is a pattern of a rule that is not an exclusion.
type pattern struct {
	glob     string
	rule     int // in rules.list
	position int // in the rule's Names
	strength int
}

// claim is a rule's bid for a name.
type claim struct {
	name           string
	rule, strength int
}

func (c claim) beats(other claim) bool {
	return c.strength > other.strength || c.strength == other.strength && c.rule < other.rule
}

// withRules returns the concepts that have a rule, in file order, and those rules.
func withRules(concepts []*kgbuild.Concept) (ruled []*kgbuild.Concept, list []kgbuild.Rule) {
	hasNoRule := func(c *kgbuild.Concept) bool { return len(c.Rule.Names) == 0 }
	ruled = slices.DeleteFunc(slices.Clone(concepts), hasNoRule)
	slices.SortStableFunc(ruled, func(a, b *kgbuild.Concept) int {
		return strings.Compare(norm.NFC.String(a.Path), norm.NFC.String(b.Path))
	})
	for _, concept := range ruled {
		list = append(list, concept.Rule)
	}
	return ruled, list
}

func newRules(list []kgbuild.Rule) *rules {
	r := &rules{list: list}
	for i, rule := range list {
		for position, p := range rule.Names {
			r.asksWhatImplements = r.asksWhatImplements || p.Impl
			switch found := (pattern{glob: p.Glob, rule: i, position: position}); {
			case p.Exclude:
			case p.Impl:
				r.impls.add(found, false)
			default:
				r.names.add(found, true)
			}
		}
		for _, p := range rule.Paths {
			r.reaches |= reach(p)
		}
		r.everyKind = r.everyKind || rule.Private || len(rule.Kinds) > 0
	}
	return r
}

func reach(p kgbuild.Pattern) lang.Purpose {
	if p.Exclude {
		return 0
	}
	return (lang.PurposeOf(p.Glob) | lang.PurposeOf(p.Glob+"/")) & notOurs
}

// usable returns a test of whether any rule could take something from a file. The test is not safe for
// concurrent use: it remembers the last folder, which is most of a path and mostly the next one's too.
func (r *rules) usable() func(file string) bool {
	var lastDir string
	var ofDir lang.Purpose
	return func(file string) bool {
		dir, name := path.Split(file)
		if dir != lastDir {
			lastDir, ofDir = dir, lang.PurposeOf(dir)
		}
		return len(r.list) > 0 && (ofDir|lang.PurposeOf(name))&notOurs&^r.reaches == 0
	}
}

// place is where a symbol is.
type place struct {
	path    string
	purpose lang.Purpose
}

func placeOf(file string, generated bool) place {
	at := place{file, lang.PurposeOf(file) & notOurs}
	if generated {
		at.purpose |= lang.Generated
	}
	return at
}

// matching calls found with every pattern by which a rule takes the symbol, perhaps more than once.
func (r *rules) matching(s *symbols.Symbol, at place, found func(pattern)) {
	if s.Test {
		at.purpose |= lang.Test
	}
	if at.purpose&^r.reaches != 0 || !r.everyKind && (!s.Public || !s.Kind.IsType()) || !kgbuild.ValidTerm(s.Name) {
		return
	}
	consider := func(p pattern) {
		if rule := &r.list[p.rule]; takesKind(rule, s) && !excludes(rule, s) && covers(rule, at) {
			found(p)
		}
	}
	// The name in an impl may be another project's type, so only what it implements can claim it.
	if s.Kind != lang.Impl {
		r.names.matching(norm.NFC.String(s.Name), consider)
	}
	for _, supertype := range s.Implements {
		r.impls.matching(supertype, consider)
	}
}

func takesKind(rule *kgbuild.Rule, s *symbols.Symbol) bool {
	if !s.Public && !rule.Private {
		return false
	}
	takesAnyType := len(rule.Kinds) == 0 || slices.Contains(rule.Kinds, "type")
	return slices.Contains(rule.Kinds, s.Kind.String()) || s.Kind.IsType() && takesAnyType
}

func excludes(rule *kgbuild.Rule, s *symbols.Symbol) bool {
	return slices.ContainsFunc(rule.Names, func(p kgbuild.Pattern) bool {
		matches := func(name string) bool { return doublestar.MatchUnvalidated(p.Glob, norm.NFC.String(name)) }
		return p.Exclude && (p.Impl && slices.ContainsFunc(s.Implements, matches) || !p.Impl && matches(s.Name))
	})
}

func covers(rule *kgbuild.Rule, at place) bool {
	narrowed, included := false, false
	for _, p := range rule.Paths {
		narrowed = narrowed || !p.Exclude
		file := norm.NFC.String(at.path)
		if !doublestar.MatchUnvalidated(p.Glob, file) && !doublestar.MatchUnvalidated(p.Glob+"/**", file) {
			continue
		}
		if p.Exclude {
			return false
		}
		included = included || at.purpose&^reach(p) == 0
	}
	return included || !narrowed && at.purpose == 0
}

// mightTake reports whether the rule could take a definition of which only the name is known, and
// that in any case: an adopted term may be in lower case.
func mightTake(rule *kgbuild.Rule, term string) bool {
	might := false
	for _, p := range rule.Names {
		if !p.Exclude {
			might = might || p.Impl || doublestar.MatchUnvalidated(strings.ToLower(p.Glob), strings.ToLower(term))
		} else if !p.Impl && doublestar.MatchUnvalidated(p.Glob, term) {
			return false
		}
	}
	return might
}
