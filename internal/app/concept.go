package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Card is what the graph and the code say about one concept.
type Card struct {
	*kgbuild.Concept
	// Related follows related:: lines in both directions.
	Related []string
	// Definitions are those of the concept's terms. The term that was asked for leads.
	Definitions []anchors.Identifier
}

// UnknownConcept is the error for a name that is no term of the graph.
type UnknownConcept struct {
	// Concepts are all that the graph has, and Near those with a term that holds the name. Both are sorted.
	Concepts, Near []string
}

func (*UnknownConcept) Error() string { return "no concept has that term" }

// Concept looks a concept up by any of its terms. With no graph, the error is kgbuild.ErrNoGraph.
func (w *Workspace) Concept(ctx context.Context, name string) (*Card, error) {
	vocabulary, err := kgbuild.Vocabulary(w.Selection())
	if err != nil {
		return nil, err
	}
	term, found := vocabulary.Lookup(name)
	if !found {
		match, within := vocabulary.Find(name, 0, thesaurus.WholeWords)
		if !within {
			return nil, unknownConcept(vocabulary, name)
		}
		term = match.Term
	}
	concepts, err := w.conceptFiles()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	inventory, err := anchors.Mine(w.Root(), nil)
	if err != nil {
		return nil, err
	}
	concept := conceptNamed(term, concepts, vocabulary)
	var asked, others []anchors.Identifier
	for _, id := range inventory.Definitions(concept) {
		if thesaurus.Key(id.Name) == thesaurus.Key(name) {
			asked = append(asked, id)
		} else {
			others = append(others, id)
		}
	}
	return &Card{concept, relatedTo(concept, concepts, vocabulary), append(asked, others...)}, nil
}

func unknownConcept(vocabulary *thesaurus.Thesaurus, name string) *UnknownConcept {
	all, near, part := map[string]bool{}, map[string]bool{}, thesaurus.Key(name)
	for entry := range vocabulary.Entries() {
		all[entry.NTerm] = true
		if strings.Contains(entry.Key, part) {
			near[entry.NTerm] = true
		}
	}
	return &UnknownConcept{slices.Sorted(maps.Keys(all)), slices.Sorted(maps.Keys(near))}
}

// conceptFiles returns none for a graph that is only a thesaurus, or that belongs to a role of the user's.
func (w *Workspace) conceptFiles() ([]*kgbuild.Concept, error) {
	graph, err := w.Graph()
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

func relatedTo(concept *kgbuild.Concept, concepts []*kgbuild.Concept, vocabulary *thesaurus.Thesaurus) []string {
	var names []string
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

// Identifiers mines the code, and assigns each identifier to the concept whose rule takes it. It also
// returns the number of rules. If graphOptional is set, a project with no graph has none.
func (w *Workspace) Identifiers(graphOptional bool, progress func(done, total int)) (*anchors.Inventory, int, error) {
	var concepts []*kgbuild.Concept
	var lock anchors.Lock
	graph, err := w.Graph()
	if err == nil {
		concepts, err = graph.Load()
	}
	if err == nil {
		lock, err = anchors.ReadLock(graph)
	}
	if err != nil && (!graphOptional || !errors.Is(err, kgbuild.ErrNoGraph)) {
		return nil, 0, err
	}
	inventory, err := anchors.Mine(cmp.Or(w.Project, w.Root()), progress)
	if err != nil {
		return nil, 0, err
	}
	return inventory, len(inventory.Assign(concepts, lock)), nil
}
