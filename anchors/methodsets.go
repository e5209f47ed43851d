package anchors

import (
	"cmp"
	"path"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
)

// goType is a Go type or interface that has methods.
type goType struct {
	*symbols.Symbol
	at place
}

// linkMethodSets adds to each type's Implements the project's interfaces whose methods it has, since
// a Go type does not say. Methods compare by name and number of parameters.
func linkMethodSets(types []goType) {
	havers := map[string]int{}
	for _, t := range types {
		for _, method := range t.Methods {
			havers[method]++
		}
	}
	byRarestMethod := map[string][]goType{}
	for _, t := range types {
		if t.Kind == lang.Interface && t.at.purpose == 0 {
			rarest := slices.MinFunc(t.Methods, func(a, b string) int { return cmp.Compare(havers[a], havers[b]) })
			byRarestMethod[rarest] = append(byRarestMethod[rarest], t)
		}
	}
	for _, t := range types {
		if t.Kind == lang.Interface {
			continue
		}
		for _, method := range t.Methods {
			for _, contract := range byRarestMethod[method] {
				if t.meets(contract) {
					t.Implements = append(t.Implements, contract.Name)
				}
			}
		}
		slices.Sort(t.Implements)
		t.Implements = slices.Compact(t.Implements)
	}
}

func (t goType) meets(contract goType) bool {
	return !slices.ContainsFunc(contract.Methods, func(method string) bool {
		first, _ := utf8.DecodeRuneInString(method)
		return !slices.Contains(t.Methods, method) || !unicode.IsUpper(first) && path.Dir(t.at.path) != path.Dir(contract.at.path)
	})
}
