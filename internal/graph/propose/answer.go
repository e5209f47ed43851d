package propose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/graph/decisions"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

// ErrUnknown marks a name that no proposal has.
var ErrUnknown = errors.New("nothing is proposed under the name")

// nameKey lets a name be typed as a title, a stem or a file's name.
func nameKey(name string) string {
	return strings.Join(words.Split(strings.ToLower(strings.TrimSuffix(path.Base(name), ".md"))), " ")
}

// forget drops the answers that were given to the proposals with those names.
func forget(decided decisions.Record, names []string) {
	maps.DeleteFunc(decided, func(s decisions.Subject, _ decisions.Answer) bool {
		key := nameKey(cmp.Or(s.Term, s.File))
		return slices.ContainsFunc(names, func(name string) bool { return nameKey(name) == key })
	})
}

// Named returns the proposal with a name. A synonym that comes with a new concept can be named too.
func (o Offer) Named(name string) (Proposal, error) {
	for _, p := range o.Proposals {
		if nameKey(p.Name) == nameKey(name) {
			return p, nil
		}
	}
	for _, p := range o.Proposals {
		for _, s := range p.Synonyms {
			if nameKey(s.Term) == nameKey(name) {
				return s.For(p.Concept, p.File), nil
			}
		}
	}
	return Proposal{}, fmt.Errorf("%w %q; `tkg propose` lists what is", ErrUnknown, name)
}

// Answer writes the accepted proposals into the graph, making its folder if need be, and records both
// lists in the batch. It writes nothing if one of them cannot be made, and never replaces a concept. The
// anchors and the thesaurus are left for a refresh.
func Answer(graph kgbuild.Graph, batch *decisions.Batch, accepted, declined []Proposal) error {
	if err := graph.Create(); err != nil {
		return err
	}
	unlock, err := graph.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if len(accepted)+len(declined) == 0 {
		return nil
	}
	files, decided := edits{graph: graph, contents: map[string][]byte{}}, decisions.Record{}
	// Concepts go first, since a synonym may be for one of them.
	for _, p := range slices.SortedStableFunc(slices.Values(accepted), conceptsFirst) {
		if err := files.accept(p); err != nil {
			return err
		}
		record(decided, p, decisions.Accepted)
	}
	for _, p := range declined {
		if err := files.decline(p); err != nil {
			return err
		}
		record(decided, p, decisions.Declined)
	}
	for _, file := range slices.Sorted(maps.Keys(files.contents)) {
		if _, err := graph.Write(file, files.contents[file]); err != nil {
			return err
		}
	}
	return batch.Save(graph, decided)
}

func conceptsFirst(a, b Proposal) int {
	order := []Kind{Concept, Anchors, Term}
	return slices.Index(order, a.Kind) - slices.Index(order, b.Kind)
}

func record(decided decisions.Record, p Proposal, answer decisions.Answer) {
	var terms []string
	switch p.Kind {
	case Concept:
		terms = []string{""}
		for _, s := range p.Synonyms {
			if answer == decisions.Accepted {
				terms = append(terms, s.Term)
			}
		}
	case Anchors:
		terms = slices.Clone(p.Anchors)
		for _, pattern := range p.Drops {
			terms = append(terms, dropping(pattern))
		}
	case Term:
		terms = []string{p.Name}
	}
	for _, term := range terms {
		decided.Set(p.File, term, answer)
	}
}

// dropping is the term under which the answer to dropping a pattern is kept.
func dropping(pattern string) string { return "without " + pattern }

// edits holds concept files as they will be.
type edits struct {
	graph    kgbuild.Graph
	contents map[string][]byte
}

func (e edits) accept(p Proposal) error {
	if p.Kind == Concept {
		if !safefile.Exists(e.graph.Abs(p.File)) {
			e.contents[p.File] = []byte(p.Markdown)
		}
		return nil
	}
	concept, err := e.concept(p)
	if err != nil {
		return err
	}
	if p.Kind == Anchors {
		e.contents[p.File], err = concept.EditNames(p.Anchors, p.Drops)
	} else {
		e.contents[p.File], err = concept.AddSynonyms(p.Name)
	}
	return err
}

// decline takes a synonym out of a concept that is being accepted.
func (e edits) decline(p Proposal) error {
	if p.Kind != Term || e.contents[p.File] == nil {
		return nil
	}
	concept, err := e.concept(p)
	if err == nil {
		e.contents[p.File], err = concept.Edit(nil, []string{p.Name})
	}
	return err
}

func (e edits) concept(p Proposal) (*kgbuild.Concept, error) {
	if data := e.contents[p.File]; data != nil {
		return kgbuild.Parse(p.File, data)
	}
	data, err := e.graph.Read(p.File, kgbuild.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fmt.Errorf("%q is for %s, which the graph does not have; accept that too", p.Name, p.Concept)
	}
	return kgbuild.Parse(p.File, data)
}
