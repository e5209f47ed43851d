package kgbuild

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/terraphim/tkg/internal/rolefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/thesaurus"
)

// Selection says which vocabulary is wanted. The zero value means that of the project around the
// working directory.
type Selection struct {
	// Dir stands for the working directory: the project is found from it, and the paths below are relative to it.
	Dir string
	// Role names a role of the project, or else one in the user's Terraphim configuration.
	Role string
	// RoleConfig is a file that holds one role. Its graph is used if it has one and Role is empty.
	RoleConfig string
	// Thesaurus is a thesaurus file. It wins over all else.
	Thesaurus string
}

// Vocabulary returns the selected vocabulary as it is now. Markdown is the truth: a generated
// thesaurus is read only where there is no folder of concepts. When nothing has changed, a call
// costs one stat a concept file and the read of one cache file. If there is no vocabulary at all the
// error is ErrNoGraph, and the nil result works as an empty thesaurus.
func Vocabulary(selection Selection) (*thesaurus.Thesaurus, error) {
	dir, err := filepath.Abs(selection.Dir)
	if err != nil {
		return nil, err
	}
	if selection.Thesaurus != "" {
		return cachedThesaurus(project.UserPath(dir, selection.Thesaurus))
	}
	root, inProject := project.Find(dir)
	if selection.RoleConfig != "" {
		role, err := rolefile.ReadRole(project.UserPath(dir, selection.RoleConfig))
		if err != nil {
			return nil, err
		}
		if selection.Role == "" {
			if vocabulary, err := userVocabulary(cmp.Or(root, dir), role); !errors.Is(err, ErrNoGraph) {
				return vocabulary, err
			}
		}
	}
	switch {
	case inProject:
		var vocabulary *thesaurus.Thesaurus
		vocabulary, err = projectVocabulary(root, selection.Role)
		if !errors.Is(err, rolefile.ErrUnknownRole) {
			return vocabulary, err
		}
	case selection.Role == "" || selection.Role == "default":
		return nil, noProject()
	}
	roles, userErr := rolefile.UserRoles()
	if role, found := roles.Named(selection.Role); found {
		return userVocabulary(dir, role)
	}
	return nil, cmp.Or(userErr, err, roles.Unknown(selection.Role))
}

// FolderOf returns the folder of concepts that a role's vocabulary is compiled from, for callers
// that need more of the files than their keys. It reports false if there is none.
func FolderOf(selection Selection) (Folder, bool) {
	dir, err := filepath.Abs(selection.Dir)
	if err != nil || selection.Thesaurus != "" {
		return Folder{}, false
	}
	graph, err := Locate(dir, selection.Role)
	folder := graph.Folder
	if errors.Is(err, rolefile.ErrUnknownRole) || errors.Is(err, ErrNoGraph) {
		roles, _ := rolefile.UserRoles() // Vocabulary reports the fault
		if role, found := roles.Named(selection.Role); found && markdownPath(role) != "" {
			folder, err = Folder{Root: project.UserPath(dir, markdownPath(role)), Dir: ".", Trusted: true}, nil
		}
	}
	return folder, err == nil && folder.exists(folder.Dir)
}

// GraphOf returns the project's graph that is selected. It reports false if the selection means a
// thesaurus file, a role of the user's, or nothing.
func GraphOf(selection Selection) (Graph, bool) {
	dir, err := filepath.Abs(selection.Dir)
	root, inProject := project.Find(dir)
	if err != nil || !inProject || selection.Thesaurus != "" || selection.RoleConfig != "" {
		return Graph{}, false
	}
	graph, _, err := locate(root, selection.Role)
	return graph, err == nil && graph.exists(graph.Dir)
}

func projectVocabulary(root, roleName string) (*thesaurus.Thesaurus, error) {
	graph, role, err := locate(root, roleName)
	if err != nil {
		return nil, err
	}
	vocabulary, absent := graph.vocabulary()
	if !errors.Is(absent, ErrNoGraph) {
		return vocabulary, absent
	}
	file := graph.Thesaurus
	if !graph.exists(file) && compiledPath(role) != "" {
		if file, err = graph.relative(role, compiledPath(role)); err != nil {
			return nil, err
		}
	}
	if !graph.exists(file) {
		return nil, absent
	}
	if _, err := graph.confine(file); err != nil {
		return nil, err
	}
	return cachedThesaurus(graph.Abs(file))
}

// userVocabulary is that of a role which the user chose, and which may therefore point anywhere.
func userVocabulary(base string, role rolefile.Role) (*thesaurus.Thesaurus, error) {
	if dir := markdownPath(role); dir != "" {
		vocabulary, err := Folder{Root: project.UserPath(base, dir), Dir: ".", Trusted: true}.Vocabulary(role.Name)
		if !errors.Is(err, ErrNoGraph) || compiledPath(role) == "" {
			return vocabulary, err
		}
	}
	if file := compiledPath(role); file != "" {
		return cachedThesaurus(project.UserPath(base, file))
	}
	return nil, fmt.Errorf("%w: role %q in %s names no local graph", ErrNoGraph, role.Name, role.File)
}

// Vocabulary is Load and Compile, cached until a file changes.
func (f Folder) Vocabulary(name string) (*thesaurus.Thesaurus, error) {
	flat, err := f.Cached(thesaurus.Format+" "+name, func(concepts []*Concept) ([]byte, error) {
		vocabulary, _ := Compile(name, concepts)
		return vocabulary.Bytes(), nil
	})
	if err != nil {
		return nil, err
	}
	return thesaurus.FromBytes(flat)
}

// vocabulary is Folder.Vocabulary with the ids of the graph's thesaurus.
func (g Graph) vocabulary() (*thesaurus.Thesaurus, error) {
	compile := func(concepts []*Concept) ([]byte, error) {
		saved, _ := g.Read(g.Thesaurus, thesaurus.MaxFileBytes) // a refresh reports one that cannot be read
		vocabulary, _ := Recompile(g.Name, concepts, IDsIn(saved))
		return vocabulary.Bytes(), nil
	}
	flat, err := g.CachedAt(thesaurus.Format, Version{}, afterParsing(compile))
	if err != nil {
		return nil, err
	}
	return thesaurus.FromBytes(flat)
}

func cachedThesaurus(path string) (*thesaurus.Thesaurus, error) {
	key := "file " + thesaurus.Format + " " + path
	flat, err := cached(filepath.Dir(path), key, "", func() ([]byte, []string, error) {
		vocabulary, err := thesaurus.Read(path)
		if err != nil {
			return nil, nil, err
		}
		return vocabulary.Bytes(), []string{filepath.Base(path)}, nil
	})
	if err != nil {
		return nil, err
	}
	return thesaurus.FromBytes(flat)
}
