package mcpserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// mostTerms keeps a concept with thousands of anchors from leaving no room for where they are defined.
const mostTerms = 60

type conceptInput struct {
	Name      string `json:"name,omitempty" jsonschema:"a concept's name or any of its terms; leave out to list all concepts"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"budget for the result: default 2000"`
}

func (s *server) concept(_ *mcp.CallToolRequest, in conceptInput) (string, error) {
	vocabulary, err := kgbuild.Vocabulary(s.graph())
	if errors.Is(err, kgbuild.ErrNoGraph) {
		return "This project has no knowledge graph; `tkg init` proposes one. Search works without it.", nil
	} else if err != nil {
		return "", err
	}
	out := newPage(in.MaxTokens)
	term, found := vocabulary.Lookup(in.Name)
	if !found {
		var match thesaurus.Match
		match, found = vocabulary.Find(in.Name, 0, thesaurus.WholeWords)
		term = match.Term
	}
	if !found {
		listConcepts(vocabulary, thesaurus.Key(in.Name), out)
		return out.finish(false), nil
	}
	concepts, err := s.conceptFiles()
	if err != nil {
		return "", err
	}
	concept := conceptNamed(term, concepts, vocabulary)
	describe(concept, relatedTo(concept, concepts, vocabulary), out)
	inventory, err := anchors.Mine(s.home, nil)
	if err != nil {
		return "", err
	}
	sites := inventory.Definitions(concept)
	if len(sites) == 0 {
		out.add("defined: nowhere in the code\n")
	} else {
		out.add("defined:\n")
	}
	// The term that was asked for leads, so that it is never the one that is cut.
	asked := func(id anchors.Identifier) bool { return thesaurus.Key(id.Name) == thesaurus.Key(in.Name) }
	for _, first := range []bool{true, false} {
		for _, id := range sites {
			if asked(id) == first {
				out.add(fmt.Sprintf(" %s:%d %s %s\n", oneLine(id.File), id.Line, id.Kind, id.Name))
			}
		}
	}
	return out.finish(false), nil
}

// listConcepts lists those with a key that holds part, or all if there are none.
func listConcepts(vocabulary *thesaurus.Thesaurus, part string, out *page) {
	var all, near []string
	for entry := range vocabulary.Entries() {
		if all = append(all, entry.NTerm); strings.Contains(entry.Key, part) {
			near = append(near, entry.NTerm)
		}
	}
	switch {
	case len(all) == 0:
		out.heading("The graph has no concepts; `tkg init` proposes some.")
	case part == "":
		out.heading("concepts:")
	case len(near) > 0:
		out.heading("No concept has that term. These have one like it:")
		all = near
	default:
		out.heading("No concept has that term; search may find it in the code. The concepts are:")
	}
	slices.Sort(all)
	for _, name := range slices.Compact(all) {
		out.add(oneLine(name) + "\n")
	}
}

// conceptFiles returns none for a graph that is only a thesaurus, or that belongs to a role of the user's.
func (s *server) conceptFiles() ([]*kgbuild.Concept, error) {
	graph, err := kgbuild.Locate(s.home, s.Role)
	if err != nil {
		return nil, nil //nolint:nilerr // the vocabulary was found, so the role is not the project's
	}
	concepts, err := graph.Load()
	if errors.Is(err, kgbuild.ErrNoGraph) {
		return nil, nil
	}
	return concepts, err
}

func conceptNamed(term thesaurus.Term, concepts []*kgbuild.Concept, vocabulary *thesaurus.Thesaurus) *kgbuild.Concept {
	if at := slices.IndexFunc(concepts, func(c *kgbuild.Concept) bool { return c.Stem == term.NTerm }); at >= 0 {
		return concepts[at]
	}
	concept := &kgbuild.Concept{Stem: term.NTerm}
	for _, key := range vocabulary.Keys(term.NTerm) {
		concept.Synonyms = append(concept.Synonyms, kgbuild.Item{Text: key})
	}
	return concept
}

// relatedTo follows related:: lines in both directions.
func relatedTo(concept *kgbuild.Concept, concepts []*kgbuild.Concept, vocabulary *thesaurus.Thesaurus) (names []string) {
	for _, other := range concepts {
		for _, item := range other.List(kgbuild.DirectiveRelated) {
			switch target, known := vocabulary.Lookup(item.Text); {
			case !known || target.NTerm == other.Stem:
			case other == concept:
				names = append(names, target.NTerm)
			case target.NTerm == concept.Stem:
				names = append(names, other.Stem)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func describe(concept *kgbuild.Concept, related []string, out *page) {
	title := oneLine(concept.Stem)
	if concept.Path != "" {
		title += " (" + oneLine(concept.Path) + ")"
	}
	if out.add(title + "\n"); concept.Description != "" {
		out.add(shortened(concept.Description) + "\n")
	}
	var terms []string
	for _, synonym := range concept.Synonyms[:min(len(concept.Synonyms), mostTerms*out.tokens/defaultTokens)] {
		terms = append(terms, synonym.Text)
	}
	if more := len(concept.Synonyms) - len(terms); more > 0 {
		terms = append(terms, fmt.Sprintf("[%d more; raise max_tokens]", more))
	}
	if len(terms) > 0 {
		out.add("terms: " + strings.Join(terms, ", ") + "\n")
	}
	if len(related) > 0 {
		out.add("related: " + strings.Join(related, ", ") + "\n")
	}
}
