package codemap

import (
	"cmp"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

// noteReferences parses a file for its uses of the names. It returns a Go file's package.
func (r *reader) noteReferences(book *notebook, file string, text []byte, names *words.NameSet) (goPackage string) {
	references, _ := r.miner.Skim(file, text, names) // mining reports such a file
	goPackage, goImports := goHeader(file, text)
	lines := sync.OnceValue(func() []string { return strings.Split(nocopy.String(text), "\n") })
	for _, reference := range references {
		if reference.Role == symbols.Definition || reference.Test {
			continue
		}
		n := note{name: reference.Name, qualifier: reference.Qualifier, in: reference.In}
		if folder, isAlias := goImports[n.qualifier]; isAlias {
			n.qualifier = folder
		}
		switch reference.Role {
		case symbols.Call:
			n.kind = called
		case symbols.Import:
			n.kind = imported
			n.qualifier = cmp.Or(importedModule(familyOf(file), lines(), reference.Line), n.qualifier)
		}
		book.add(n, reference.Line)
	}
	return goPackage
}

// longestImport is how many lines one import may take.
const longestImport = 200

// importedModule returns where the import at a line takes its names from: a JavaScript module, or the first
// part of a Rust or Python path, which tells the project's own from a library. It is "." for a relative one.
func importedModule(family string, lines []string, line int) string {
	switch line = min(line, len(lines)); family {
	case "js":
		for _, text := range lines[line-1 : min(len(lines), line+longestImport)] {
			if quoted := strings.Split(strings.ReplaceAll(text, "'", `"`), `"`); len(quoted) > 2 {
				return quoted[1]
			}
		}
	case "rust", "py":
		for _, text := range slices.Backward(lines[max(0, line-longestImport):line]) {
			fields := strings.Fields(text)
			if at := slices.IndexFunc(fields, func(f string) bool { return f == "use" || f == "from" }); at >= 0 {
				module := strings.TrimLeft(strings.Join(fields[at+1:], " "), ":")
				return cmp.Or(module[:strings.IndexAny(module+" ", ".:{; ")], ".")
			}
		}
	}
	return ""
}

// goHeader returns a Go file's package, and the folder's name for each import that it gives another.
func goHeader(file string, text []byte) (name string, aliases map[string]string) {
	if !strings.HasSuffix(file, ".go") {
		return "", nil
	}
	header, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return "", nil
	}
	aliases = map[string]string{}
	for _, spec := range header.Imports {
		if spec.Name != nil {
			aliases[spec.Name.Name] = path.Base(strings.Trim(spec.Path.Value, "\"`"))
		}
	}
	return header.Name.Name, aliases
}
