package symbols

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/elixir"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/lua"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/scala"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/lang"
)

// revision goes up whenever Go code changes what a file yields.
const revision = 14

// bindings are the grammars that the table of languages can name.
var bindings = map[string]func() *sitter.Language{
	"c": c.GetLanguage, "cpp": cpp.GetLanguage, "csharp": csharp.GetLanguage, "go": golang.GetLanguage,
	"java": java.GetLanguage, "javascript": javascript.GetLanguage, "kotlin": kotlin.GetLanguage,
	"python": python.GetLanguage, "ruby": ruby.GetLanguage, "rust": rust.GetLanguage, "tsx": tsx.GetLanguage,
	"typescript": typescript.GetLanguage, "php": php.GetLanguage, "swift": swift.GetLanguage,
	"scala": scala.GetLanguage, "elixir": elixir.GetLanguage, "lua": lua.GetLanguage,
}

//go:embed queries/*.scm
var queryFiles embed.FS

// Reads reports whether path names a file in a language that can be mined.
func Reads(path string) bool { return lang.LanguageOf(path).Mining != nil }

// Version changes whenever a grammar, a query or the mining does, so it can key a cache.
var Version = sync.OnceValue(func() string {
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
})

type queryKey struct {
	grammar        string
	withReferences bool
}

// compilers holds a function for each queryKey, which compiles its query once.
var compilers sync.Map

// Prepare compiles the query that mining the file at path needs, for a caller that has a core to spare.
func Prepare(path string) {
	if mining := lang.LanguageOf(path).Mining; mining != nil {
		_, _ = queryOf(mining, false) // mining reports a fault
	}
}

// queryOf compiles on first use, as each query costs about as much as starting tkg.
func queryOf(mining *lang.Mining, withReferences bool) (*query, error) {
	key := queryKey{mining.Grammar, withReferences}
	compiler, _ := compilers.LoadOrStore(key, sync.OnceValues(func() (*query, error) {
		var text []byte
		for _, name := range append(slices.Clone(mining.Shares), mining.Grammar) {
			part, _ := queryFiles.ReadFile("queries/" + name + ".scm")
			if !withReferences {
				part, _, _ = bytes.Cut(part, []byte("\n; References.\n"))
			}
			text = append(text, part...)
		}
		return compileQuery(text, bindings[mining.Grammar]())
	}))
	return compiler.(func() (*query, error))()
}
