// Package symbols finds the types and functions that a source file defines, with tree-sitter.
//
// A language is one row in package lang and one query in queries/. Queries share these captures:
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

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/nocopy"
)

// Symbol is one definition.
type Symbol struct {
	Name   string
	Kind   lang.Kind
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
	// Unparsed holds the words on lines that a syntax error may have hidden a definition in.
	Unparsed []string
	// Generated says that the file's head declares it a tool's work.
	Generated bool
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

// Mine returns the definitions in data, the content of the file at path. Syntax errors are not errors
// here: the definitions around them are still found. Minified code and binary data yield nothing.
func (m *Miner) Mine(path string, data []byte) (File, error) {
	source, binary := lang.Decode(data)
	if !bytes.Contains(source, newline) { // lines may end in CR alone
		source = bytes.ReplaceAll(source, []byte{'\r'}, newline)
	}
	text, head := nocopy.String(source), source[:min(len(source), 8<<10)]
	language := lang.LanguageOf(path).Refine(text)
	file := File{Generated: lang.SaysGenerated(text)}
	switch {
	case binary && bytes.Count(head, []byte{0}) > len(head)/3:
		return file, errZeros
	case language.Mining == nil, binary && !utf8.Valid(head), lang.IsMinified(text): // .ts is also a video format
		return file, nil
	}
	if !utf8.Valid(source) {
		source = bytes.ToValidUTF8(source, []byte(unknownLetter))
	}
	found, err := m.definitions(language, source, 0)
	if err != nil {
		return file, err
	}
	file.Symbols = slices.DeleteFunc(found.symbols(), func(s Symbol) bool { return strings.Contains(s.Name, unknownLetter) })
	if len(found.errors) > 0 {
		file.Unparsed = found.unparsed(source)
	}
	return file, nil
}

// definitions parses the cut source, and the whole of it too if that meets a syntax error.
func (m *Miner) definitions(language lang.Language, source []byte, depth int) (*collector, error) {
	simple := cut(language, source)
	found, err := m.parse(language, simple, depth)
	if err != nil || len(found.errors) == 0 || bytes.Equal(simple, source) {
		return found, err
	}
	// Where there are macros, syntax errors are usual and no sign of a bad cut.
	if depth > 0 || language.Syntax.Preprocessor || len(source) > maxParsed {
		return found, err
	}
	whole, err := m.parse(language, source, depth)
	if err == nil && len(whole.definitions) > len(found.definitions) {
		return whole, nil
	}
	return found, err
}

func (m *Miner) parse(language lang.Language, source []byte, depth int) (*collector, error) {
	if len(source)-bytes.Count(source, newline) > maxParsed {
		return nil, errTooLong
	}
	if nestsTooDeep(source) {
		return nil, errTooDeep
	}
	query, err := queryOf(language.Mining)
	if err != nil {
		return nil, err
	}
	if m.parser == nil {
		m.parser = sitter.NewParser()
		m.parser.SetOperationLimit(int(maxTime.Microseconds()))
	}
	m.parser.SetLanguage(query.grammar)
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
	found := collect(language.Mining.Public, source, query.run(tree.RootNode(), source))
	found.errors = errorLines(tree.RootNode())
	if depth == maxMacros {
		return found, nil
	}
	for _, macro := range found.macros {
		inner, err := m.definitions(language, source[macro.start+1:max(macro.start+1, macro.end-1)], depth+1)
		if err != nil {
			return nil, err
		}
		found.include(inner, macro)
	}
	slices.SortStableFunc(found.definitions, func(a, b *definition) int { return a.Line - b.Line })
	return found, nil
}

var newline = []byte{'\n'}

func nestsTooDeep(source []byte) bool {
	depth := 0
	for _, c := range source {
		switch c {
		case '(', '[', '{':
			depth++
			if depth > maxNesting {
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
