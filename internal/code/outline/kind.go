package outline

import "github.com/terraphim/tkg/internal/code/lang"

// Kind is lang.Kind.
type Kind = lang.Kind

// The kinds that an outline tells apart.
const (
	Scope    = lang.Scope
	Value    = lang.Value
	Function = lang.Function
	Type     = lang.Type
)
