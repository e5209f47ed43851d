package kgbuild

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/rolefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

// Where a project with no roles keeps its graph, relative to its root.
const (
	DefaultDir       = project.DirName + "/kg"
	DefaultThesaurus = project.DirName + "/thesaurus.json"
	// LockFile lists the terms that tkg added. All roles share it, so a refresh must keep the lines
	// of concept files that its own folder does not hold.
	LockFile = project.DirName + "/anchors.lock"
)

// Graph is where one role's graph lives in a project. None of its files need exist yet.
type Graph struct {
	Folder
	// Thesaurus is the generated file, slash-separated and relative to Root.
	Thesaurus string
	// Name is the name that the thesaurus has, else the role's, else the project folder's.
	Name string
	// Role is the role's name, or empty in a project with no roles.
	Role string
}

// Locate returns the graph that role means in the project at or above dir. An empty role is the
// project's selected one, if it has roles. With no project, the error is ErrNoGraph.
func Locate(dir, role string) (Graph, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Graph{}, err
	}
	root, found := project.Find(dir)
	if !found {
		return Graph{}, noProject()
	}
	graph, _, err := locate(root, role)
	if err != nil {
		return Graph{}, err
	}
	existing, err := graph.Read(graph.Thesaurus, thesaurus.MaxFileBytes)
	graph.Name = thesaurus.NameIn(existing, graph.Name)
	return graph, err
}

func noProject() error {
	return fmt.Errorf("%w: there is no %s folder here or above; `tkg init` makes one", ErrNoGraph, project.DirName)
}

// DefaultGraph is the graph of a project at the absolute path root that has no roles.
func DefaultGraph(root string) Graph {
	return Graph{Folder: Folder{Root: root, Dir: DefaultDir}, Thesaurus: DefaultThesaurus, Name: filepath.Base(root)}
}

func locate(root, name string) (Graph, rolefile.Role, error) {
	graph := DefaultGraph(root)
	roles, err := rolefile.ReadRoles(root)
	if err != nil {
		return Graph{}, rolefile.Role{}, err
	}
	role, found := roles.Named(name)
	switch {
	case name == "" || name == "default" && !found:
		role, err = roles.Default()
	case !found:
		// terraphim-grep needs only thesaurus-<role>.json to know a role.
		role = rolefile.Role{Key: name, Name: name}
		if graph.thesaurusOf(role) == "" {
			err = roles.Unknown(name)
		}
	}
	if err == nil && role.Name != "" {
		err = graph.takeRole(role)
	}
	return graph, role, err
}

func (g *Graph) takeRole(role rolefile.Role) error {
	g.Role, g.Name = role.Name, role.Name
	existing, short := g.thesaurusOf(role), cmp.Or(slug(role.Shortname), slug(role.Name), "role")
	switch dir := markdownPath(role); {
	case dir != "":
		rel, err := g.relative(role, dir)
		if err != nil {
			return err
		}
		g.Dir = rel
	case existing != "" || compiledPath(role) != "":
		// Its vocabulary is not built from the common folder, and must not be overwritten from it.
		g.Dir = path.Join(DefaultDir, short)
	default:
		return nil
	}
	if existing == "" && g.Dir == DefaultDir && g.exists(DefaultThesaurus) {
		existing = DefaultThesaurus
	}
	g.Thesaurus = cmp.Or(existing, roleThesaurus(short))
	return nil
}

// relative makes a path in a project's role relative to the project, which it may not leave.
func (g *Graph) relative(role rolefile.Role, named string) (string, error) {
	if !filepath.IsAbs(named) {
		if filepath.IsLocal(named) && !strings.HasPrefix(named, "~") {
			return path.Clean(filepath.ToSlash(named)), nil
		}
	} else if target, err := safefile.Inside(g.Root, named); err == nil {
		root, err := filepath.EvalSymlinks(g.Root)
		if err != nil {
			return "", err
		}
		rel, err := filepath.Rel(root, target)
		return filepath.ToSlash(rel), err
	}
	return "", &Fault{
		Path: role.File, Problem: fmt.Sprintf("role %q keeps its graph at %q, outside the project", role.Name, named),
		Remedy: "move the graph into the project, or name the role's file with --role-config",
	}
}

func markdownPath(role rolefile.Role) string {
	if strings.EqualFold(role.KG.Local.InputType, "json") {
		return ""
	}
	return role.KG.Local.Path
}

func compiledPath(role rolefile.Role) string {
	if markdownPath(role) == "" {
		return cmp.Or(role.KG.Automata.Local, role.KG.Local.Path)
	}
	return role.KG.Automata.Local
}

// thesaurusOf returns the thesaurus file that a role already has, or "".
func (g *Graph) thesaurusOf(role rolefile.Role) string {
	for _, name := range []string{role.Name, role.Shortname, role.Key, slug(role.Shortname), slug(role.Name)} {
		if name != "" && !strings.Contains(name, "/") && g.exists(roleThesaurus(name)) {
			return roleThesaurus(name)
		}
	}
	return ""
}

func roleThesaurus(name string) string { return project.DirName + "/thesaurus-" + name + ".json" }

func (f Folder) exists(rel string) bool {
	_, err := os.Lstat(f.Abs(rel))
	return err == nil
}

func slug(name string) string {
	return strings.Join(strings.FieldsFunc(words.Fold(name), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "-")
}
