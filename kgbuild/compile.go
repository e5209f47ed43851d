package kgbuild

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/thesaurus"
)

// Duplicate is a key that a concept claims and does not get.
type Duplicate struct {
	Key string `json:"key"`
	// Path and Line are the losing claim. Line is 0 when the claim is the file's stem.
	Path string `json:"file"`
	Line int    `json:"line"`
	// Winner is the path of the concept that has the key.
	Winner string `json:"winner"`
}

// Fault describes the losing claim.
func (d Duplicate) Fault() *Fault {
	remedy := "remove it from one of the two files"
	if d.Line == 0 {
		remedy = "rename or merge one of the two files"
	}
	problem := fmt.Sprintf("%q is claimed twice, and goes to %s", d.Key, d.Winner)
	return &Fault{Path: d.Path, Line: d.Line, Problem: problem, Remedy: remedy}
}

// Compile builds a first thesaurus, whose ids run from 100 in order of path.
func Compile(name string, concepts []*Concept) (*thesaurus.Thesaurus, []Duplicate) {
	return Recompile(name, concepts, nil)
}

// Recompile builds a thesaurus in which the concepts keep the ids that they had. A key goes to the concept
// whose stem it is, else to the first that claims it.
func Recompile(name string, concepts []*Concept, had IDs) (*thesaurus.Thesaurus, []Duplicate) {
	// macOS may hand back a file's name decomposed, which must change neither order nor output.
	concepts = slices.SortedFunc(slices.Values(concepts), func(a, b *Concept) int {
		return strings.Compare(norm.NFC.String(a.Path), norm.NFC.String(b.Path))
	})
	claims := len(concepts)
	for _, concept := range concepts {
		claims += len(concept.Synonyms)
	}
	owners := make(map[string]*Concept, claims)
	for _, concept := range slices.Backward(concepts) {
		owners[thesaurus.Key(concept.Stem)] = concept
	}
	entries := make([]thesaurus.Entry, 0, claims)
	var duplicates []Duplicate
	ids := had.number(concepts)
	for i, concept := range concepts {
		term := thesaurus.Term{ID: ids[i], NTerm: concept.Name(), Display: concept.Title}
		lost := map[string]bool{}
		for _, claim := range concept.Claims() {
			key := thesaurus.Key(claim.Text)
			if owner := owners[key]; owner == nil || owner == concept {
				owners[key] = concept
				entries = append(entries, thesaurus.Entry{Key: key, Term: term})
			} else if !lost[key] {
				lost[key] = true
				duplicates = append(duplicates, Duplicate{key, concept.Path, claim.Line, owner.Path})
			}
		}
	}
	return thesaurus.New(name, entries), duplicates
}
