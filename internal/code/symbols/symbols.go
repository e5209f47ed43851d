// Package symbols finds what a source file defines, and where it uses a name, with tree-sitter.
//
// A language is one row in package lang and one query in queries/. Queries share these captures:
//
//	@struct, @class, @function...  a definition of that Kind, with its @name in the same pattern
//	@procedure   a function that is no method, though it has a receiver or is inside a module
//	@implements  a supertype of the definition around it, or of the @subject in the same pattern
//	@receiver    the type that owns the function in the same pattern
//	@parameters  with @result, that function's signature, where interfaces are met by having the methods
//	@scope       a closure or block: what is defined inside is local
//	@hidden      a region whose definitions are private
//	@section     a word such as `private` that holds until the end of the type around it
//	@export      a region whose definitions are exported
//	@exported    a name that is exported apart from its definition
//	@prototype   a function or table that is used as a class
//	@attribute   an attribute of the definition after it
//	@namespace   a region that such an attribute can mark as test code
//	@macro       a macro call whose brackets may hold more definitions
//
// The patterns after the line "; References." are compiled only when references are wanted:
//
//	@use         a leaf that is a name, or holds names
//	@call        a name that is called
//	@member      a name that is defined but not mined, such as a field
//	@import      a region whose names are imported
//
// Each named parent in a pattern adds up to milliseconds to compiling it, so queries use (_) where
// field names already tell nodes apart. Such a (_) with several children costs as much, unless the first is (_) too.
package symbols

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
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
	// Methods holds the signatures of a Go type's methods in this file, or of those that an interface asks
	// for, and the types that it embeds. They are for LinkMethodSets.
	Methods []string
}

// File is what one source file defines.
type File struct {
	Symbols []Symbol // by line
	// Unparsed holds the words on lines that a syntax error may have hidden a definition in.
	Unparsed []string
	// HiddenAt is the first line that looks like a definition and gave none for a syntax error, or 0.
	HiddenAt int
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

// document is a file's code, ready to parse. Its Mining is nil if it has none that can be mined.
type document struct {
	lang.Language
	source    []byte
	generated bool
	// component and whole are the name and the text of a component's file, whose source is only its scripts.
	component string
	whole     []byte
}

func read(path string, data []byte) (document, error) {
	source, binary := lang.Decode(data)
	if !bytes.Contains(source, newline) { // lines may end in CR alone
		source = bytes.ReplaceAll(source, []byte{'\r'}, newline)
	}
	text, head := nocopy.String(source), source[:min(len(source), 8<<10)]
	language := lang.LanguageOf(path).Refine(text)
	doc := document{generated: lang.SaysGenerated(text)}
	switch {
	case language.Mining == nil:
		return doc, nil
	case binary && bytes.Count(head, []byte{0}) > len(head)/3:
		return doc, errZeros
	case binary && !utf8.Valid(head), lang.IsMinified(text): // .ts is also a video format
		return doc, nil
	case !utf8.Valid(source):
		source = bytes.ToValidUTF8(source, []byte(unknownLetter))
	}
	doc.Language, doc.source = language, source
	if language.Mining.Component {
		var hasJSX bool
		doc.source, hasJSX = componentParts(source, scriptPart)
		doc.component, doc.whole = componentName(path), source
		if hasJSX {
			doc.Language = lang.LanguageOf(".tsx")
		}
	}
	return doc, nil
}

// PathKey returns all that Mine takes from a path, for a cache that is keyed by content.
func PathKey(file string) string {
	if mining := lang.LanguageOf(file).Mining; mining != nil && mining.Component {
		return path.Base(file)
	}
	return path.Ext(file)
}

// Mine returns the definitions in data, the content of the file at path. Syntax errors are not errors
// here: the definitions around them are still found. Minified code and binary data yield nothing.
func (m *Miner) Mine(path string, data []byte) (File, error) {
	doc, err := read(path, data)
	file := File{Generated: doc.generated}
	if doc.Mining == nil || err != nil {
		return file, err
	}
	found, err := m.definitions(doc, focus{})
	if err != nil {
		return file, err
	}
	file.Symbols = slices.DeleteFunc(found.symbols(), func(s Symbol) bool {
		return strings.Contains(s.Name, unknownLetter)
	})
	if doc.component != "" {
		file.Symbols = slices.Insert(file.Symbols, 0,
			Symbol{Name: doc.component, Kind: lang.Component, Line: 1, Public: true})
	}
	if len(found.errors) > 0 {
		file.Unparsed = found.unparsed(doc.source)
		file.HiddenAt = found.hiddenAt
	}
	return file, nil
}

func (m *Miner) definitions(doc document, wanted focus) (*collector, error) {
	found, err := m.parseRewriting(doc.Language, cut(doc.Language, doc.source, wanted), wanted, nil, 0)
	if err == nil && len(found.errors) > 0 {
		m.recoverNames(found, doc.source)
	}
	return found, err
}

// parseRewriting is parse, and tries again with older syntax if that meets an error.
func (m *Miner) parseRewriting(
	language lang.Language, source []byte, wanted focus, whole *module, depth int,
) (*collector, error) {
	found, err := m.parse(language, source, wanted, whole, depth)
	if err != nil || len(found.errors) == 0 {
		return found, err
	}
	if older := rewritten(language, source); !bytes.Equal(older, source) {
		return m.parse(language, older, wanted, whole, depth)
	}
	return found, nil
}

// parse takes the module of which source is a part, if it is, and the number of macro calls around it.
func (m *Miner) parse(
	language lang.Language, source []byte, wanted focus, whole *module, depth int,
) (*collector, error) {
	query, err := queryOf(language.Mining, wanted.wantsUses())
	if err != nil {
		return nil, err
	}
	if language.Mining.Cut.Style == lang.CutLua {
		source = withoutLuaLiterals(language, source)
	}
	tree, err := m.tree(query.grammar, source)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	found := newCollector(language, source, wanted, whole)
	found.errors = errorLines(tree.RootNode())
	found.collect(query.run(tree.RootNode(), source))
	if depth == maxMacros {
		return found, nil
	}
	for _, call := range found.macros {
		inner, err := m.parse(language, cut(language, source[call.start:call.end], wanted), wanted, nil, depth+1)
		if err != nil {
			return nil, err
		}
		found.include(inner, call)
	}
	return found, nil
}

func (m *Miner) tree(grammar *sitter.Language, source []byte) (*sitter.Tree, error) {
	if len(source)-bytes.Count(source, newline) > maxParsed {
		return nil, errTooLong
	}
	if nestsTooDeep(source) {
		return nil, errTooDeep
	}
	if m.parser == nil {
		m.parser = sitter.NewParser()
		m.parser.SetOperationLimit(int(maxTime.Microseconds()))
	}
	m.parser.SetLanguage(grammar)
	// A context that can be cancelled would leave the parser failing on every later file.
	tree, err := m.parser.ParseCtx(context.Background(), nil, source)
	if errors.Is(err, sitter.ErrOperationLimit) {
		m.Close()
		return nil, fmt.Errorf("parsing took more than %s", maxTime)
	}
	if err == nil && len(source) > maxDepth && treeTooDeep(tree.RootNode()) {
		tree.Close()
		return nil, errTooDeep
	}
	return tree, err
}

var newline = []byte{'\n'}

func nestsTooDeep(source []byte) bool {
	depth := 0
	for _, c := range source {
		depth = max(0, depth+bracket(c))
		if depth > maxNesting {
			return true
		}
	}
	return false
}

// treeTooDeep finds the nesting that has no brackets, such as Ruby's or a chain of calls. A query
// has no time limit, and slows down sharply with depth.
func treeTooDeep(root *sitter.Node) bool {
	const tooShortToMatter = 4 << 10
	deepest := 0
	walk(root, func(node *sitter.Node, depth int) (descend bool) {
		deepest = max(deepest, depth)
		return deepest <= maxDepth && node.EndByte()-node.StartByte() > tooShortToMatter
	})
	return deepest > maxDepth
}
