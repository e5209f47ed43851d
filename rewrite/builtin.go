package rewrite

import (
	"bytes"
	"embed"
	"path/filepath"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

// builtin holds the built-in set. pairs holds concepts that rewrite nothing themselves: they lend
// their conditions to a user's concept with the same title and synonym.
//
//go:embed builtin/*.md pairs/*.md
var builtInFS embed.FS

// builtInFile is parsed only when it is needed, which for most commands is never.
type builtInFile struct {
	data   []byte
	parsed func() *kgbuild.Concept
	layer  func() layer
}

var builtInFiles = sync.OnceValue(func() (files []builtInFile) {
	entries, _ := builtInFS.ReadDir("builtin") // embedded, so it is there
	for _, entry := range entries {
		data, _ := builtInFS.ReadFile("builtin/" + entry.Name())
		parsed := sync.OnceValue(func() *kgbuild.Concept { return must(kgbuild.Parse(entry.Name(), data)) })
		concepts := sync.OnceValue(func() layer { return must(readLayer([]*kgbuild.Concept{parsed()})) })
		files = append(files, builtInFile{data, parsed, concepts})
	}
	return files
})

// must is for the built-in files, in which any test would show a fault.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// builtInLayer returns the built-in concepts that may have a synonym which starts with prefix.
func builtInLayer(prefix string) (concepts layer) {
	for _, file := range builtInFiles() {
		if bytes.Contains(file.data, []byte("synonyms:: "+prefix)) || bytes.Contains(file.data, []byte(", "+prefix)) {
			concepts = append(concepts, file.layer()...)
		}
	}
	return concepts
}

// pairForms returns the conditions that are known for putting title in the place of synonym.
func pairForms(title, synonym string) []form {
	data, err := builtInFS.ReadFile("pairs/" + title + ".md")
	if err != nil {
		return nil
	}
	if pair := must(readConcept(must(kgbuild.Parse(title+".md", data)))); slices.Contains(pair.synonyms, synonym) {
		return pair.forms
	}
	return nil
}

// admits reports whether a built-in concept with these lockfiles applies in dir.
func (o Options) admits(lockfiles []string, dir string) bool {
	return o.BuiltIn == BuiltInAlways || o.BuiltIn == BuiltInByLockfile && hasFile(dir, lockfiles)
}

// hasFile reports whether one of the files is in dir or above it, within the repository. An empty
// dir is one that is not known.
func hasFile(dir string, names []string) bool {
	if dir == "" {
		return false
	}
	holds := func(dir string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return safefile.Exists(filepath.Join(dir, name)) })
	}
	top, _ := worktree.Top(dir)
	dir, found := project.Nearest(dir, func(dir string) bool { return dir == top || holds(dir) })
	return found && holds(dir)
}
