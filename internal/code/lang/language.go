// Package lang tells from a file's path what it is: its language, and whether it is a test, an
// example, vendored or generated. Mining and ranking share it, so they agree on what counts as the
// project's own code.
package lang

import (
	"slices"
	"strings"
)

// Class separates source code from prose and from everything else.
type Class uint8

// The classes.
const (
	Other Class = iota
	Code
	Docs
)

// Language is a file type. Its Name is ripgrep's name for it.
type Language struct {
	Name  string
	Class Class
}

type languageRow struct {
	Language
	alias      string
	extensions string // between spaces
}

var languages = []languageRow{
	{Language{"c", Code}, "", " c h "},
	{Language{"rust", Code}, "rs", " rs "},
	{Language{"go", Code}, "golang", " go "},
	{Language{"py", Code}, "python", " py pyi pyx "},
	{Language{"js", Code}, "javascript", " js jsx mjs cjs vue "},
	{Language{"ts", Code}, "typescript", " ts tsx mts cts "},
	{Language{"java", Code}, "", " java "},
	{Language{"cpp", Code}, "c++", " cpp cc cxx hpp hh hxx inl h "},
	{Language{"csharp", Code}, "cs", " cs "},
	{Language{"ruby", Code}, "rb", " rb rake gemspec "},
	{Language{"kotlin", Code}, "kt", " kt kts "},
	{Language{"markdown", Docs}, "md", " md markdown mdx "},
	{Language{"rst", Docs}, "", " rst "},
	{Language{"asciidoc", Docs}, "adoc", " adoc asciidoc "},
	{Language{"txt", Docs}, "text", " txt "},
	{Language{"org", Docs}, "", " org "},
	{Language{"asm", Code}, "", " s asm "},
	{Language{"sh", Code}, "bash", " sh bash zsh "},
	{Language{"fish", Code}, "", " fish "},
	{Language{"ps", Code}, "powershell", " ps1 psm1 "},
	{Language{"swift", Code}, "", " swift "},
	{Language{"scala", Code}, "", " scala sc sbt "},
	{Language{"php", Code}, "", " php "},
	{Language{"lua", Code}, "", " lua "},
	{Language{"perl", Code}, "", " pl pm "},
	{Language{"elixir", Code}, "", " ex exs "},
	{Language{"erlang", Code}, "", " erl hrl "},
	{Language{"haskell", Code}, "", " hs lhs "},
	{Language{"ocaml", Code}, "", " ml mli "},
	{Language{"fsharp", Code}, "", " fs fsi fsx "},
	{Language{"clojure", Code}, "", " clj cljs cljc "},
	{Language{"lisp", Code}, "", " el lisp scm rkt "},
	{Language{"zig", Code}, "", " zig "},
	{Language{"nim", Code}, "", " nim "},
	{Language{"dart", Code}, "", " dart "},
	{Language{"objc", Code}, "", " m mm "},
	{Language{"cuda", Code}, "", " cu cuh "},
	{Language{"groovy", Code}, "", " groovy gradle "},
	{Language{"julia", Code}, "", " jl "},
	{Language{"r", Code}, "", " r "},
	{Language{"elm", Code}, "", " elm "},
	{Language{"svelte", Code}, "", " svelte "},
	{Language{"solidity", Code}, "", " sol "},
	{Language{"fortran", Code}, "", " f f90 f95 "},
	{Language{"vim", Code}, "", " vim "},
	{Language{"nix", Code}, "", " nix "},
	{Language{"tf", Code}, "terraform", " tf "},
	{Language{"sql", Code}, "", " sql "},
	{Language{"protobuf", Code}, "proto", " proto "},
	{Language{"css", Code}, "", " css scss sass less "},
	{Language{"html", Other}, "", " html htm "},
	{Language{"json", Other}, "", " json jsonl "},
	{Language{"yaml", Other}, "yml", " yaml yml "},
	{Language{"toml", Other}, "", " toml "},
	{Language{"xml", Other}, "", " xml "},
	{Language{"make", Other}, "", " mk makefile "},
	{Language{"cmake", Other}, "", " cmake "},
	{Language{"docker", Other}, "", " dockerfile "},
}

// LanguageOf returns the language of a slash-separated path, or the zero Language.
func LanguageOf(path string) Language {
	extension := spacedExtension(path)
	for _, row := range languages {
		if strings.Contains(row.extensions, extension) {
			return row.Language
		}
	}
	return Language{}
}

// OfType returns a test for the paths of the named language, if there is such a language.
func OfType(name string) (matches func(path string) bool, known bool) {
	name = strings.ToLower(name)
	i := slices.IndexFunc(languages, func(row languageRow) bool { return name != "" && (row.Name == name || row.alias == name) })
	if i < 0 {
		return nil, false
	}
	return func(path string) bool { return strings.Contains(languages[i].extensions, spacedExtension(path)) }, true
}

// LanguageNames lists the names that OfType knows, sorted.
func LanguageNames() []string {
	names := make([]string, len(languages))
	for i, row := range languages {
		names[i] = row.Name
	}
	slices.Sort(names)
	return names
}

// spacedExtension takes a whole name without a dot, such as Makefile, for its extension.
func spacedExtension(path string) string {
	cut := strings.LastIndexAny(path, "./")
	extension := strings.ToLower(path[cut+1:])
	if (cut < 0 || path[cut] == '/') && !strings.HasSuffix(extension, "file") {
		extension = "/"
	}
	return " " + extension + " "
}
