package lang

import "slices"

// Kind is what a definition defines.
type Kind uint8

// The kinds. An outline tells only the first four apart, which are in order of how likely a name is
// to refer to one. Mining says which kind of function or type it found.
const (
	// Scope groups definitions without introducing a name: a namespace, a heading, or an impl block.
	Scope Kind = iota
	Value
	Function
	Type

	Method
	// Impl says what a type implements, in a file that does not define the type.
	Impl
	Struct
	Enum
	Trait
	Union
	Alias
	ClassType
	Interface
	Record
	Object
	Module
	Component
)

var kindNames = []string{
	Scope: "scope", Value: "constant", Function: "function", Type: "type", Method: "method", Impl: "impl",
	Struct: "struct", Enum: "enum", Trait: "trait", Union: "union", Alias: "alias", ClassType: "class",
	Interface: "interface", Record: "record", Object: "object", Module: "module", Component: "component",
}

func (k Kind) String() string { return kindNames[k] }

// KindNamed is the reverse of String. It returns Scope for a word that names no kind.
func KindNamed(name string) Kind { return Kind(max(0, slices.Index(kindNames, name))) }

// IsType reports whether k is a kind of type, or an impl of one.
func (k Kind) IsType() bool { return k == Type || k >= Impl }

// RuleKinds returns the names of the kinds that a concept's rule can ask for.
func RuleKinds() []string {
	others := []string{Function.String(), Method.String(), Value.String()}
	return slices.Concat([]string{Type.String()}, kindNames[Struct:], others)
}
