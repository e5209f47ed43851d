package usage

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Coverage maps each file of the working code that has a public definition to whether it holds an anchor.
type Coverage map[string]bool

// Cover measures the graph whose concepts the inventory was last assigned to. It goes by what the rules
// take now, so it needs no refresh. A definition that a person's term names counts as an anchor too.
func Cover(inventory *anchors.Inventory, concepts []*kgbuild.Concept) Coverage {
	named := TermsOf(concepts)
	coverage, anchored := Coverage{}, map[string]bool{}
	var file string
	var aside bool
	for _, id := range inventory.Identifiers {
		if id.File != file {
			file, aside = id.File, SidePlace(id.File) != ""
		}
		if aside || !id.IsOurs() {
			continue
		}
		if id.Public && id.IsDefinition() {
			coverage[file] = false
		}
		anchored[file] = anchored[file] || id.Concept != "" || named.Owner(id) != nil
	}
	for file := range coverage {
		coverage[file] = anchored[file]
	}
	return coverage
}

// Covered counts the files that hold an anchor.
func (c Coverage) Covered() int {
	covered := 0
	for _, anchored := range c {
		if anchored {
			covered++
		}
	}
	return covered
}

// Terms finds the concept that names a definition, by the rules of anchors.Inventory.Definitions.
type Terms struct{ byKey, bySpelling map[string]*kgbuild.Concept }

// TermsOf indexes the concepts' terms.
func TermsOf(concepts []*kgbuild.Concept) Terms {
	t := Terms{map[string]*kgbuild.Concept{}, map[string]*kgbuild.Concept{}}
	for _, concept := range slices.Backward(concepts) {
		for _, term := range kgbuild.Texts(concept.Claims()) {
			t.byKey[thesaurus.Key(term)] = concept
			if len(words.Split(term)) > 1 {
				t.bySpelling[term] = concept
			}
		}
	}
	return t
}

// Owner returns the concept with a term that names the definition, or nil.
func (t Terms) Owner(id anchors.Identifier) *kgbuild.Concept {
	switch {
	case !id.IsDefinition():
		return nil
	case id.IsType():
		return t.byKey[thesaurus.Key(id.Name)]
	}
	return t.bySpelling[id.Name]
}

// SidePlace returns the folder, or else the file, that makes a file an example, a benchmark, old code
// or tooling. It returns "" for the working code.
func SidePlace(file string) string {
	const aside = lang.Example | lang.Benchmark | lang.Legacy
	for end, depth := 0, 0; ; depth++ {
		slash := strings.IndexByte(file[end:], '/')
		if slash < 0 {
			break
		}
		end += slash + 1
		dir := file[:end-1]
		if lang.PurposeOf(file[:end])&aside != 0 || isToolingFolder(path.Base(dir), depth) {
			return dir
		}
	}
	if lang.PurposeOf(file)&aside != 0 || isBuildScript(path.Base(file)) {
		return file
	}
	return ""
}

func isBuildScript(name string) bool {
	return strings.HasSuffix(name, ".gradle.kts") || strings.HasPrefix(name, "Package@swift") ||
		slices.Contains([]string{"Package.swift", "mix.exs", "setup.py"}, name)
}

// toolingFolders hold what builds, tests or presents a project.
var toolingFolders = []string{
	"docs", "doc", "site", "website", "scripts", "script", "buildsrc", "build-logic", "gradle", "ci", "hack", "fuzz",
	"integration-testing", "preview", "playground",
}

// isToolingFolder judges a folder's name. tools/ and testing/ count only at the top: src/tools may be the subject.
func isToolingFolder(name string, depth int) bool {
	name = strings.ToLower(name)
	isTooling := slices.Contains(toolingFolders, name) || name[0] == '.' || strings.HasSuffix(name, "-docs") ||
		strings.HasSuffix(name, " example")
	isForTests := strings.HasPrefix(name, "testutil") || strings.HasSuffix(name, "_test") ||
		strings.HasSuffix(name, "-benchmarks")
	return depth < 3 && isTooling || depth == 0 && (name == "tools" || name == "testing") || isForTests
}
