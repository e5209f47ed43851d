// Package propose finds the concepts that a project's code already has: interfaces with several
// implementations, families of names, and packages.
//
// Every phrase of up to three words in a public name or a path is a topic. A topic scores by how
// many names go by it and how widely they are used, and more if a type or a folder bears its name.
// The best is taken, the rest are weighed again without its names, and so on. Each rule is then
// tried on the real code, and narrowed until it takes nothing that lint would warn of.
package propose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/rolefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// DefaultLimit is as many concepts as a maintainer will review at once.
const DefaultLimit = 25

// Proposal is a concept file that could be added.
type Proposal struct {
	Concept     string `json:"concept"`
	File        string `json:"file"`
	Description string `json:"description"`
	// Rule is the value of anchors::, and Anchors are the names that the whole rule takes, most used first.
	Rule     string   `json:"rule"`
	Anchors  []string `json:"anchors"`
	Markdown string   `json:"markdown"`
}

// Offer is what Concepts found.
type Offer struct {
	// Proposals are the best first.
	Proposals []Proposal `json:"proposals"`
	// Existing counts the concepts that the graph has.
	Existing    int `json:"existing"`
	SourceFiles int `json:"source_files"`
	// Search is a query worth trying, or empty.
	Search string `json:"search"`
}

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

// Concepts returns those of the code's limit best concepts that the graph does not cover, so a
// second call after Write offers nothing. It writes nothing but caches.
func Concepts(graph kgbuild.Graph, limit int) (Offer, error) {
	existing, err := graph.Load()
	if errors.Is(err, kgbuild.ErrNoGraph) {
		err = refuseToReplaceThesaurus(graph)
	}
	if err != nil {
		return Offer{}, err
	}
	c, err := readCode(graph.Root)
	if err != nil {
		return Offer{}, err
	}
	offer := Offer{Proposals: []Proposal{}, Existing: len(existing), SourceFiles: c.inventory.Files}
	drafts, err := c.draftAll(graph, c.best(limit), existing)
	if err != nil {
		return Offer{}, err
	}
	for _, d := range drafts {
		offer.Proposals = append(offer.Proposals, Proposal{
			d.concept.Stem, d.concept.Path, d.concept.Description, strings.Join(d.patterns, ", "), d.anchors, string(d.concept.Source),
		})
	}
	if len(drafts) > 0 {
		offer.Search = drafts[0].name
	}
	return offer, nil
}

// refuseToReplaceThesaurus protects a thesaurus that has no markdown behind it, which a refresh would overwrite.
func refuseToReplaceThesaurus(graph kgbuild.Graph) error {
	saved, err := graph.Read(graph.Thesaurus, thesaurus.MaxFileBytes)
	if vocabulary, _ := thesaurus.Parse("", saved); vocabulary.Len() > 0 {
		return fmt.Errorf("%s has terms but there is no %s to build them from, so they would be lost; move or remove the file first", graph.Thesaurus, graph.Dir)
	}
	return err
}

// Write adds the proposals to the graph, making its folder if need be. It never replaces a file.
func Write(graph kgbuild.Graph, proposals []Proposal) error {
	if err := graph.Create(); err != nil {
		return err
	}
	unlock, err := graph.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	for _, proposal := range proposals {
		if _, err := os.Lstat(graph.Abs(proposal.File)); err == nil {
			continue
		}
		if _, err := graph.Write(proposal.File, []byte(proposal.Markdown)); err != nil {
			return err
		}
	}
	return nil
}
