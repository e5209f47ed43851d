package propose

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/terraphim/tkg/internal/rolefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Target returns the graph that init fills: the role's in the project around dir, else a new one at
// the top of the git work tree, else in dir. A project above that work tree is someone else's.
func Target(dir, role string) (kgbuild.Graph, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return kgbuild.Graph{}, err
	}
	top, inGit := worktree.Top(dir)
	if !inGit {
		top = dir
	}
	home, _ := os.UserHomeDir()
	if root, found := project.Find(dir); found && (len(root) >= len(top) || !inGit && root != home) {
		return kgbuild.Locate(root, role)
	}
	return TargetAt(top, role)
}

// TargetAt returns the graph of the project at exactly dir, whether or not there is one yet.
func TargetAt(dir, role string) (kgbuild.Graph, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return kgbuild.Graph{}, err
	}
	if root, _ := project.Find(dir); root == dir {
		return kgbuild.Locate(dir, role)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return kgbuild.Graph{}, fmt.Errorf("%s is not a folder", dir)
	}
	if role != "" {
		return kgbuild.Graph{}, rolefile.Roles{}.Unknown(role)
	}
	return kgbuild.DefaultGraph(dir), nil
}

// refuseToReplaceThesaurus protects a thesaurus that has no markdown behind it, which a refresh would overwrite.
func refuseToReplaceThesaurus(graph kgbuild.Graph) error {
	saved, err := graph.Read(graph.Thesaurus, thesaurus.MaxFileBytes)
	if vocabulary, _ := thesaurus.Parse("", saved); vocabulary.Len() > 0 {
		return fmt.Errorf("%s has terms but there is no %s to build them from, so they would be lost; "+
			"move or remove the file first", graph.Thesaurus, graph.Dir)
	}
	return err
}
