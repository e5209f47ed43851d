package anchors

import (
	"path"

	"github.com/terraphim/tkg/internal/code/symbols"
)

// goType is a Go type or interface that has methods.
type goType struct {
	*symbols.Symbol
	at place
}

// linkMethodSets adds to each type's Implements the project's interfaces whose methods it has.
func linkMethodSets(types []goType) {
	linked := make([]symbols.GoType, len(types))
	for i, t := range types {
		linked[i] = symbols.GoType{Symbol: t.Symbol, Dir: path.Dir(t.at.path), Shared: t.at.purpose == 0}
	}
	symbols.LinkMethodSets(linked)
}
