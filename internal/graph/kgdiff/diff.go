// Package kgdiff says what a change does to a graph, and which of its concepts the changed code belongs to.
package kgdiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Diff is the change in a graph. Terms are compared by the concept that the thesaurus gives them to.
type Diff struct {
	From string `json:"from"`
	To   string `json:"to"`

	ConceptsAdded   []ConceptSummary `json:"concepts_added"`
	ConceptsRemoved []ConceptSummary `json:"concepts_removed"`
	ConceptsMoved   []ConceptMove    `json:"concepts_moved"`
	ConceptsEdited  []ConceptEdit    `json:"concepts_edited"`
	TermsAdded      []Term           `json:"terms_added"`
	TermsRemoved    []Term           `json:"terms_removed"`
	TermsMoved      []TermMove       `json:"terms_moved"`

	Touched    []Touched   `json:"touched"`
	Dependents []Dependent `json:"dependents"`
}

// ConceptSummary is a concept that only one side has.
type ConceptSummary struct {
	Concept string `json:"concept"`
	File    string `json:"file"`
	Rule    string `json:"rule"`
}

// ConceptMove is a concept whose file was renamed or went to another folder.
type ConceptMove struct {
	Concept string `json:"concept"`
	From    string `json:"from"`
	To      string `json:"to"`
}

// ConceptEdit is a change to a concept's title, description, rule or related concepts.
type ConceptEdit struct {
	Concept string `json:"concept"`
	Field   string `json:"field"`
	From    string `json:"from"`
	To      string `json:"to"`
}

// Term is a term as it is spelled, and its concept.
type Term struct {
	Term    string `json:"term"`
	Concept string `json:"concept"`
}

// TermMove is a term that went from one concept to another.
type TermMove struct {
	Term string `json:"term"`
	From string `json:"from"`
	To   string `json:"to"`
}

// side is a graph at one revision.
type side struct {
	concepts map[string]*kgbuild.Concept // by stem
	terms    map[string]Term             // by key, stems included
}

func newSide(files []kgbuild.File) side {
	s := side{map[string]*kgbuild.Concept{}, map[string]Term{}}
	// History cannot be mended, so its faults are passed over.
	concepts, _ := kgbuild.ParseEach(files, kgbuild.ParseLoosely)
	vocabulary, _ := kgbuild.Compile("", concepts)
	for _, concept := range slices.Backward(concepts) {
		s.concepts[concept.Name()] = concept
		for _, item := range slices.Backward(append([]kgbuild.Item{{Text: concept.Name()}}, concept.Synonyms...)) {
			if owner, _ := vocabulary.Lookup(item.Text); owner.NTerm == concept.Name() {
				s.terms[thesaurus.Key(item.Text)] = Term{item.Text, owner.NTerm}
			}
		}
	}
	return s
}

func compare(before, after side) Diff {
	d := Diff{
		ConceptsAdded: []ConceptSummary{}, ConceptsRemoved: []ConceptSummary{}, ConceptsMoved: []ConceptMove{},
		ConceptsEdited: []ConceptEdit{}, TermsAdded: []Term{}, TermsRemoved: []Term{}, TermsMoved: []TermMove{},
		Touched: []Touched{}, Dependents: []Dependent{},
	}
	successors, continued := successors(before, after), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(before.concepts)) {
		old := before.concepts[name]
		if successor, ok := successors[name]; ok {
			continued[successor] = true
			d.compareConcept(old, after.concepts[successor])
		} else {
			d.ConceptsRemoved = append(d.ConceptsRemoved, ConceptSummary{name, old.Path, codemap.RuleText(old)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after.concepts)) {
		if concept := after.concepts[name]; !continued[name] {
			d.ConceptsAdded = append(d.ConceptsAdded, ConceptSummary{name, concept.Path, codemap.RuleText(concept)})
		}
	}
	// A stem comes and goes with its concept, which is reported already.
	for _, key := range slices.Sorted(maps.Keys(after.terms)) {
		term := after.terms[key]
		if old, had := before.terms[key]; !had && term.Term != term.Concept {
			d.TermsAdded = append(d.TermsAdded, term)
		} else if had && successors[old.Concept] != term.Concept {
			d.TermsMoved = append(d.TermsMoved, TermMove{term.Term, old.Concept, term.Concept})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before.terms)) {
		if _, kept := after.terms[key]; !kept && before.terms[key].Term != before.terms[key].Concept {
			d.TermsRemoved = append(d.TermsRemoved, before.terms[key])
		}
	}
	return d
}

// successors maps each old concept that lives on to its new name. One that is gone was renamed if
// most of its synonyms, and most of a new concept's, are the same.
func successors(before, after side) map[string]string {
	next, shared := map[string]string{}, map[[2]string]int{}
	for name := range before.concepts {
		if after.concepts[name] != nil {
			next[name] = name
		}
	}
	for key, old := range before.terms {
		term, kept := after.terms[key]
		fromGoneToNew := kept && after.concepts[old.Concept] == nil && before.concepts[term.Concept] == nil
		if fromGoneToNew && old.Term != old.Concept && term.Term != term.Concept {
			shared[[2]string{old.Concept, term.Concept}]++
		}
	}
	for pair, count := range shared {
		if 2*count > max(len(before.concepts[pair[0]].Synonyms), len(after.concepts[pair[1]].Synonyms)) {
			next[pair[0]] = pair[1]
		}
	}
	return next
}

func (d *Diff) compareConcept(old, now *kgbuild.Concept) {
	if old.Path != now.Path {
		d.ConceptsMoved = append(d.ConceptsMoved, ConceptMove{now.Name(), old.Path, now.Path})
	}
	for _, edit := range []ConceptEdit{
		{now.Name(), "title", old.Title, now.Title},
		{now.Name(), "description", old.Description, now.Description},
		{now.Name(), "rule", codemap.RuleText(old), codemap.RuleText(now)},
		{now.Name(), "related", relatedText(old), relatedText(now)},
	} {
		if edit.From != edit.To {
			d.ConceptsEdited = append(d.ConceptsEdited, edit)
		}
	}
}

func relatedText(concept *kgbuild.Concept) string {
	return strings.Join(kgbuild.Texts(concept.List(kgbuild.DirectiveRelated)), ", ")
}
