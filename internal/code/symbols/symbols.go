// Package symbols finds the types and functions that a source file defines, with tree-sitter.
//
// A language is one row in languages.go and one query in queries/. Queries share these captures:
//
//	@struct, @class, @function...  a definition of that Kind, with its @name in the same pattern
//	@implements  a supertype of the definition around it, or of the @subject in the same pattern
//	@receiver    the type that owns the function in the same pattern
//	@parameters  that function's parameter list, where interfaces are met by having the methods
//	@scope       a closure or block: what is defined inside is local
//	@hidden      a region whose definitions are private
//	@section     a word such as `private` that holds until the end of the type around it
//	@export      a region whose definitions are exported
//	@exported    a name that is exported apart from its definition
//	@prototype   a function that is used as a class
//	@attribute   an attribute of the definition after it
//	@namespace   a region that such an attribute can mark as test code
//	@macro       a macro call whose brackets may hold more definitions
//
// Each named parent in a pattern adds up to milliseconds to compiling it, so queries use (_) where
// field names already tell nodes apart.
package symbols

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	sitter "github.com/smacker/go-tree-sitter"
)

// Kind is what a definition defines.
type Kind string

// The kinds. An Impl says what a type implements in a file that does not define the type.
const (
	Struct    Kind = "struct"
	Enum      Kind = "enum"
	Trait     Kind = "trait"
	Union     Kind = "union"
	Alias     Kind = "alias"
	Class     Kind = "class"
	Interface Kind = "interface"
	Record    Kind = "record"
	Object    Kind = "object"
	Module    Kind = "module"
	Impl      Kind = "impl"
	Function  Kind = "function"
	Method    Kind = "method"
)

// Kinds lists every Kind.
var Kinds = [...]Kind{Struct, Enum, Trait, Union, Alias, Class, Interface, Record, Object, Module, Impl, Function, Method}

// IsType reports whether k is anything but a function or method.
func (k Kind) IsType() bool { return k != Function && k != Method }

// Symbol is one definition.
type Symbol struct {
	Name   string
	Kind   Kind
	Line   int // of the name, from 1
	Public bool
	// Test marks test code inside a file that is not itself a test.
	Test bool
	// Implements names supertypes, without their qualifiers or type arguments.
	Implements []string
	// Methods holds "name/number of parameters" for a Go type's methods in this file, and for those
	// that a Go interface asks for.
	Methods []string
}

// File is what one source file defines.
type File struct {
	Symbols []Symbol // by line
	// Doubtful holds the words on lines that a syntax error may have hidden a definition in.
	Doubtful []string
}

// The limits on one file.
const (
	MaxSize    = 128 << 20
	maxParsed  = 8 << 20 // after the cut: a tree takes over a hundred times the memory of its source
	maxNesting = 5000
	maxDepth   = 20000 // of the syntax tree
	maxMacros  = 4     // macro calls inside each other
	maxTime    = 30 * time.Second
)

// unknownLetter stands for bytes that are not UTF-8. Every grammar takes it for a letter, so a name
// in Latin-1 is left out whole, where the parser would otherwise offer a piece of it.
const unknownLetter = "\u01C2"

var (
	errTooDeep = fmt.Errorf("the code nests more than %d deep", maxNesting)
	errTooLong = fmt.Errorf("more than %d MiB of code to parse", maxParsed>>20)
	errZeros   = errors.New("full of zero bytes, like UTF-16 with no byte-order mark")
)

// Miner parses files, one at a time. Its zero value is ready, and it must be closed.
type Miner struct {
	parser *sitter.Parser
}

// Close frees the parser.
func (m *Miner) Close() {
	if m.parser != nil {
		m.parser.Close()
		m.parser = nil
	}
}

// Mine returns the definitions in source, the text of the file at path. Syntax errors are not
// errors here: the definitions around them are still found. Minified code and binary data yield nothing.
func (m *Miner) Mine(path string, source []byte) (File, error) {
	lang := languageOf(path)
	if !bytes.Contains(source, newline) { // lines may end in CR alone
		source = bytes.ReplaceAll(source, []byte{'\r'}, newline)
	}
	head := source[:min(len(source), 8<<10)]
	switch zeros := bytes.Count(head, []byte{0}); {
	case lang == nil:
		return File{}, nil
	case zeros > len(head)/3:
		return File{}, errZeros
	case zeros > 0 && !utf8.Valid(head) || isMinified(source): // .ts is also a video format
		return File{}, nil
	}
	if strings.HasSuffix(path, ".h") && isCpp(source) {
		lang = languageOf(".cpp")
	}
	if !utf8.Valid(source) {
		source = bytes.ToValidUTF8(source, []byte(unknownLetter))
	}
	found, err := m.outline(lang, source, 0)
	if err != nil {
		return File{}, err
	}
	file := File{Symbols: slices.DeleteFunc(found.symbols(), func(s Symbol) bool { return strings.Contains(s.Name, unknownLetter) })}
	if len(found.errors) > 0 {
		file.Doubtful = found.doubtful(source)
	}
	return file, nil
}

// outline parses the simplified source, and the whole of it too if that meets a syntax error.
func (m *Miner) outline(lang *language, source []byte, depth int) (*outline, error) {
	if lang.simplify == nil {
		return m.parse(lang, source, depth)
	}
	simple := lang.simplify(source)
	found, err := m.parse(lang, simple, depth)
	if err != nil || len(found.errors) == 0 || depth > 0 || lang.errsAlways || len(source) > maxParsed || bytes.Equal(simple, source) {
		return found, err
	}
	whole, err := m.parse(lang, source, depth)
	if err == nil && len(whole.definitions) > len(found.definitions) {
		return whole, nil
	}
	return found, err
}

func (m *Miner) parse(lang *language, source []byte, depth int) (*outline, error) {
	if len(source)-bytes.Count(source, newline) > maxParsed {
		return nil, errTooLong
	}
	if nestsTooDeep(source) {
		return nil, errTooDeep
	}
	query, err := lang.compiled()
	if err != nil {
		return nil, err
	}
	if m.parser == nil {
		m.parser = sitter.NewParser()
		m.parser.SetOperationLimit(int(maxTime.Microseconds()))
	}
	m.parser.SetLanguage(lang.grammar())
	// A context that can be cancelled would leave the parser failing on every later file.
	tree, err := m.parser.ParseCtx(context.Background(), nil, source)
	if errors.Is(err, sitter.ErrOperationLimit) {
		m.Close()
		return nil, fmt.Errorf("parsing took more than %s", maxTime)
	} else if err != nil {
		return nil, err
	}
	defer tree.Close()
	if len(source) > maxDepth && treeTooDeep(tree.RootNode()) {
		return nil, errTooDeep
	}
	found := newOutline(lang, source, query.run(tree.RootNode(), source))
	found.errors = errorLines(tree.RootNode())
	if depth == maxMacros {
		return found, nil
	}
	for _, macro := range found.macros {
		inner, err := m.outline(lang, source[macro.start+1:max(macro.start+1, macro.end-1)], depth+1)
		if err != nil {
			return nil, err
		}
		found.include(inner, macro)
	}
	slices.SortStableFunc(found.definitions, func(a, b *definition) int { return a.Line - b.Line })
	return found, nil
}

// isMinified reports whether most of the source is long lines of code. Long lines of data, such as
// an embedded image, have few brackets.
func isMinified(source []byte) bool {
	const longLine, bytesPerBracket = 2000, 100
	packed := 0
	for line := range bytes.Lines(source) {
		if len(line) > longLine && bytes.Count(line, []byte{'('})+bytes.Count(line, []byte{';'}) > len(line)/bytesPerBracket {
			packed += len(line)
		}
	}
	return packed > len(source)/2
}

var newline = []byte{'\n'}

func nestsTooDeep(source []byte) bool {
	depth := 0
	for _, c := range source {
		switch c {
		case '(', '[', '{':
			if depth++; depth > maxNesting {
				return true
			}
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return false
}

// treeTooDeep finds the nesting that has no brackets, such as Ruby's or a chain of calls. A query
// has no time limit, and slows down sharply with depth.
func treeTooDeep(root *sitter.Node) bool {
	const tooShortToMatter = 4 << 10
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	for depth := 0; depth <= maxDepth; {
		if node := cursor.CurrentNode(); node.EndByte()-node.StartByte() > tooShortToMatter && cursor.GoToFirstChild() {
			depth++
			continue
		}
		for ; !cursor.GoToNextSibling(); depth-- {
			if !cursor.GoToParent() {
				return false
			}
		}
	}
	return true
}
