// Package lang is the one table of languages, and tells from a file what it is: its language, and
// whether it is a test, an example, vendored or generated. Mining, outlines and ranking share it, so
// they agree on what counts as the project's own code.
//
// The table names grammars and does not import them, so that search and the guard build without cgo.
package lang

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Class separates source code from prose and from everything else.
type Class uint8

// The classes.
const (
	Other Class = iota
	Code
	Docs
)

// Language is a row of the table. Rows share a Name where one file type needs several grammars.
type Language struct {
	// Name is ripgrep's name for the type.
	Name, Alias string
	Class       Class
	// Extensions are in lower case. A whole name such as "makefile" counts as one.
	Extensions []string
	Syntax     Syntax
	// Mining is nil for a language that is not mined.
	Mining *Mining
}

// Syntax holds the few ways in which languages differ to the eye.
type Syntax struct {
	LineComment  string    // besides "//"
	BlockComment [2]string // its opening and closing; with no LineComment, "/*" is one too
	TripleQuotes bool      // Python's docstrings, and its bare assignments
	CStyle       bool      // functions start with a type, not a keyword
	Preprocessor bool      // C's directives, and functions that are declared without being defined
	Flat         bool      // nothing indented is a definition
	Script       bool      // JavaScript's methods, assigned functions, templates and regular expressions
	Groups       bool      // Go's const, var and type groups
	Signatures   bool      // Haskell's "name :: Type" and "data Name"
}

var byExtension = sync.OnceValue(func() map[string]Language {
	rows := map[string]Language{}
	for _, row := range slices.Backward(languages) {
		for _, extension := range row.Extensions {
			rows[extension] = row
		}
	}
	return rows
})

// LanguageOf returns the language of a slash-separated path, or the zero Language.
func LanguageOf(path string) Language { return byExtension()[extensionOf(path)] }

// IsProgram reports whether a path with no extension lies where projects keep the scripts that people run.
func IsProgram(file string) bool {
	folders := []string{"bin", "exe", "libexec", "script", "scripts"}
	return path.Ext(file) == "" && slices.Contains(folders, path.Base(path.Dir(file))) && LanguageOf(file).Name == ""
}

// OfScript returns the language that a script's first line names, and the shell's if it names none of ours.
func OfScript(text string) Language {
	first, _, _ := strings.Cut(text, "\n")
	for _, row := range [][2]string{{"python", "py"}, {"ruby", "rb"}, {"node", "js"}, {"php", "php"}, {"lua", "lua"}} {
		if strings.HasPrefix(first, "#!") && strings.Contains(first, row[0]) {
			return byExtension()[row[1]]
		}
	}
	return byExtension()["sh"]
}

// Refine returns the language that a file's text is in, where its path cannot tell: a .h file may be C++.
func (l Language) Refine(text string) Language {
	if slices.Equal(l.Extensions, cHeader) && isCpp(text) {
		return LanguageOf(".cpp")
	}
	return l
}

func isCpp(header string) bool {
	const mostRead = 64 << 10
	for line := range strings.Lines(header[:min(len(header), mostRead)]) {
		for line != "" && (line[0] == ' ' || line[0] == '\t') { // strings.TrimLeft would build a set for each line
			line = line[1:]
		}
		if line == "" || line[0] < 'a' {
			continue
		}
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case word == "class", word == "namespace", strings.HasPrefix(word, "template<"):
			return true
		case word == "template" && strings.HasPrefix(rest, "<"), word == "enum" && strings.HasPrefix(rest, "class "):
			return true
		case word == "struct":
			name, _, derives := strings.Cut(rest, ":")
			if derives && len(strings.Fields(name)) == 1 && !strings.ContainsAny(name, "{;") {
				return true
			}
		}
	}
	return false
}

// OfType returns a test for the paths of the named language, if there is such a language.
func OfType(name string) (matches func(path string) bool, known bool) {
	var extensions []string
	for _, row := range languages {
		if name != "" && (strings.EqualFold(row.Name, name) || strings.EqualFold(row.Alias, name)) {
			extensions = append(extensions, row.Extensions...)
		}
	}
	return func(path string) bool { return slices.Contains(extensions, extensionOf(path)) }, extensions != nil
}

// LanguageNames lists the names that OfType knows, sorted.
func LanguageNames() []string {
	names := make([]string, len(languages))
	for i, row := range languages {
		names[i] = row.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Extensions returns the extensions whose sample path passes a test.
func Extensions(takes func(path string) bool) []string {
	var taken []string
	for _, row := range languages {
		taken = append(taken, row.Extensions...)
	}
	return slices.DeleteFunc(taken, func(extension string) bool { return !takes("sample." + extension) })
}

// extensionOf takes a whole name without a dot, such as Makefile, for its extension.
func extensionOf(path string) string {
	cut := strings.LastIndexAny(path, "./")
	extension := strings.ToLower(path[cut+1:])
	if (cut < 0 || path[cut] == '/') && !strings.HasSuffix(extension, "file") {
		return ""
	}
	return extension
}

// Unmined counts the files, by the name of their language, that hold source which tkg cannot mine.
// Shell scripts, styles and the like are left out: nobody looks for their types.
func Unmined(paths []string) map[string]int {
	auxiliary := []string{"sh", "fish", "ps", "css", "sql", "asm", "vim", "nix", "tf"}
	counts := map[string]int{}
	for _, path := range paths {
		language := LanguageOf(path)
		isUnmined := language.Class == Code && language.Mining == nil
		if isUnmined && !slices.Contains(auxiliary, language.Name) && PurposeOf(path)&(Vendored|Generated) == 0 {
			counts[language.Name]++
		}
	}
	return counts
}
