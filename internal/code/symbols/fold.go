package symbols

import (
	"slices"

	"github.com/terraphim/tkg/internal/code/lang"
)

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
