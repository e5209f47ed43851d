package symbols

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
	"github.com/zeebo/xxh3"
)

// revision goes up whenever this package's Go code changes what a file yields.
const revision = 7

type language struct {
	extensions []string
	grammar    func() *sitter.Language
	queries    []string // in queries/, without ".scm"
	// public is asked only about definitions that are neither local nor inside something private.
	public func(*definition) bool
	// simplify, if set, gives source that is faster or easier to parse, with the same line numbers.
	simplify func([]byte) []byte
	// errsAlways says that syntax errors are usual, as macros cause them, and no sign of a bad cut.
	errsAlways bool

	once  sync.Once
	query *query
	err   error
}

var languages = [...]language{
	{extensions: []string{"rs"}, grammar: rust.GetLanguage, queries: []string{"rust"}, public: saysPub, simplify: cutRust},
	{extensions: []string{"go"}, grammar: golang.GetLanguage, queries: []string{"go"}, public: capitalised, simplify: goCut.cut},
	{extensions: []string{"py", "pyi"}, grammar: python.GetLanguage, queries: []string{"python"}, public: noUnderscore, simplify: cutPython},
	{extensions: []string{"js", "jsx", "mjs", "cjs"}, grammar: javascript.GetLanguage, queries: []string{"ecmascript", "javascript"}, public: exported, simplify: scriptCut.cut},
	{extensions: []string{"ts", "mts", "cts"}, grammar: typescript.GetLanguage, queries: []string{"ecmascript", "typescript"}, public: exported, simplify: scriptCut.cut},
	{extensions: []string{"tsx"}, grammar: tsx.GetLanguage, queries: []string{"ecmascript", "typescript"}, public: exported, simplify: scriptCut.cut},
	{extensions: []string{"java"}, grammar: java.GetLanguage, queries: []string{"java"}, public: saysPublic, simplify: javaCut.cut},
	{extensions: []string{"c", "h"}, grammar: c.GetLanguage, queries: []string{"c"}, public: linked, simplify: cCut.cut, errsAlways: true},
	{extensions: []string{"cpp", "cc", "cxx", "hpp", "hh", "hxx"}, grammar: cpp.GetLanguage, queries: []string{"c", "cpp"}, public: linked, simplify: cutCpp, errsAlways: true},
	{extensions: []string{"cs"}, grammar: csharp.GetLanguage, queries: []string{"csharp"}, public: saysPublic},
	{extensions: []string{"rb", "rake"}, grammar: ruby.GetLanguage, queries: []string{"ruby"}, public: notInPrivateSection},
	{extensions: []string{"kt", "kts"}, grammar: kotlin.GetLanguage, queries: []string{"kotlin"}, public: notRestricted},
}

//go:embed queries/*.scm
var queryFiles embed.FS

// Reads reports whether path names a file in a language that can be mined.
func Reads(path string) bool { return languageOf(path) != nil }

func languageOf(path string) *language {
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
		for i := range languages {
			if slices.Contains(languages[i].extensions, path[dot+1:]) {
				return &languages[i]
			}
		}
	}
	return nil
}

// Version changes whenever a grammar, a query or the mining does, so it can key a cache.
func Version() string {
	hash := xxh3.New()
	names, _ := fs.Glob(queryFiles, "queries/*")
	for _, name := range names {
		text, _ := queryFiles.ReadFile(name)
		_, _ = hash.Write(text)
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if strings.Contains(module.Path, "tree-sitter") {
				_, _ = hash.WriteString(module.Version)
			}
		}
	}
	return fmt.Sprintf("symbols %d %x", revision, hash.Sum64())
}

// compiled compiles on first use, as each query costs about as much as starting tkg.
func (l *language) compiled() (*query, error) {
	l.once.Do(func() {
		var text []byte
		for _, name := range l.queries {
			part, err := queryFiles.ReadFile("queries/" + name + ".scm")
			if l.err = err; err != nil {
				return
			}
			text = append(text, part...)
		}
		l.query, l.err = compileQuery(text, l.grammar())
	})
	return l.query, l.err
}

func saysPub(d *definition) bool {
	inTrait := d.parent != nil && (d.parent.Kind == Trait || d.parent.Kind == Impl && len(d.parent.Implements) > 0)
	return d.Kind == Impl || inTrait || d.says("pub") && !d.says("crate", "super", "self", "in")
}

func capitalised(d *definition) bool {
	first, _ := utf8.DecodeRuneInString(d.Name)
	return unicode.IsUpper(first)
}

func noUnderscore(d *definition) bool { return !strings.HasPrefix(d.Name, "_") }

func exported(d *definition) bool {
	if d.Kind == Method {
		return notRestricted(d) && !strings.HasPrefix(d.Name, "#")
	}
	return d.exported
}

func saysPublic(d *definition) bool {
	return d.says("public") || d.parent != nil && d.parent.Kind == Interface && notRestricted(d)
}

func notRestricted(d *definition) bool { return !d.says("private", "protected", "internal") }

func linked(d *definition) bool {
	if d.parent == nil {
		return d.Kind != Function || !d.says("static")
	}
	return d.section == "public" || d.section == "" && d.parent.Kind != Class
}

func notInPrivateSection(d *definition) bool {
	return d.Kind.IsType() || d.section == "" || d.section == "public"
}

// isCpp tells C++ from C in a .h file.
func isCpp(header []byte) bool {
	for line := range bytes.Lines(header) {
		switch line = bytes.TrimSpace(line); {
		case bytes.HasPrefix(line, []byte("struct ")):
			if name, _, derives := bytes.Cut(line[len("struct "):], []byte{':'}); derives && len(bytes.Fields(name)) == 1 && !bytes.ContainsAny(name, "{;") {
				return true
			}
		case bytes.HasPrefix(line, []byte("class ")), bytes.HasPrefix(line, []byte("namespace ")), bytes.HasPrefix(line, []byte("enum class ")),
			bytes.HasPrefix(line, []byte("template<")), bytes.HasPrefix(line, []byte("template <")):
			return true
		}
	}
	return false
}

var strayMacro = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(class|struct)[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+([ \t]+\w+(?:\s+final)?\s*[:{])|(?m:^[ \t]*_*[A-Z][A-Z0-9]*_[A-Z0-9_]+[ \t\r]*$)`)
})

// cutCpp also drops the macros that most often mislead the grammar: one alone on its line, and the
// one in `class DLL_API Name {`.
func cutCpp(source []byte) []byte { return strayMacro().ReplaceAll(cCut.cut(source), []byte("$1$2")) }
