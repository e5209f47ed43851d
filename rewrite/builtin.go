package rewrite

import (
	"bytes"
	"embed"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/project"
	"github.com/terraphim/tkg/internal/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

//go:embed builtin/*.md
var builtInFS embed.FS

var builtIn struct {
	read, parse sync.Once
	files       []kgbuild.File
	concepts    []*kgbuild.Concept
	layer       layer
}

func builtInFiles() []kgbuild.File {
	builtIn.read.Do(func() {
		entries, _ := builtInFS.ReadDir("builtin") // embedded, so it is there
		for _, entry := range entries {
			data, _ := builtInFS.ReadFile("builtin/" + entry.Name())
			builtIn.files = append(builtIn.files, kgbuild.File{Path: entry.Name(), Data: data})
		}
	})
	return builtIn.files
}

func builtInConcepts() []*kgbuild.Concept {
	builtIn.parse.Do(func() {
		var err error
		for _, file := range builtInFiles() {
			concept, _ := kgbuild.ParseLoosely(file.Path, file.Data)
			builtIn.concepts = append(builtIn.concepts, concept)
		}
		if builtIn.layer, err = readLayer(builtIn.concepts); err != nil {
			panic(err) // any test of the built-in set would show it
		}
	})
	return builtIn.concepts
}

func builtInLayer() layer {
	builtInConcepts()
	return builtIn.layer
}

// builtInMayKnow spares most commands the parsing of the built-in set.
func builtInMayKnow(program string) bool {
	return slices.ContainsFunc(builtInFiles(), func(file kgbuild.File) bool {
		return bytes.Contains(file.Data, []byte(":: "+program)) || bytes.Contains(file.Data, []byte(", "+program))
	})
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
	top, _ := worktree.Top(dir)
	found := false
	project.Nearest(dir, func(dir string) bool {
		found = slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err == nil
		})
		return found || dir == top
	})
	return found
}
