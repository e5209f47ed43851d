package anchors

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// ownership says who wrote each term of a graph.
type ownership struct {
	// ours holds, for each concept, the spelling of each key that tkg added to it.
	ours map[*kgbuild.Concept]map[string]string
	// theirs holds the concept in which a person wrote each key, as a term or as the file's name.
	theirs map[string]*kgbuild.Concept
}

// newOwnership counts a term as tkg's only if the concept holds it once, spelled as in the lock.
// Anything else shows a person's hand.
func newOwnership(concepts []*kgbuild.Concept, lock Lock) ownership {
	o := ownership{ours: map[*kgbuild.Concept]map[string]string{}, theirs: map[string]*kgbuild.Concept{}}
	for _, concept := range slices.Backward(concepts) {
		o.theirs[thesaurus.Key(concept.Stem)] = concept
	}
	lock = followRenames(concepts, lock)
	for _, concept := range concepts {
		locked, ours, seen := lock.Terms(concept), map[string]string{}, make(map[string]bool, len(concept.Synonyms))
		for _, alias := range concept.Aliases {
			key := thesaurus.Key(alias.Text)
			o.theirs[key] = cmp.Or(o.theirs[key], concept)
		}
		for _, term := range concept.Synonyms {
			key, spelling := thesaurus.Key(term.Text), norm.NFC.String(term.Text)
			if _, listed := slices.BinarySearch(locked, spelling); listed && !seen[key] {
				ours[key] = spelling
			} else {
				delete(ours, key)
				o.theirs[key] = cmp.Or(o.theirs[key], concept)
			}
			seen[key] = true
		}
		o.ours[concept] = ours
	}
	return o
}

// take makes a person's term tkg's.
func (o ownership) take(concept *kgbuild.Concept, term string) {
	delete(o.theirs, thesaurus.Key(term))
	o.ours[concept][thesaurus.Key(term)] = norm.NFC.String(term)
}

// followRenames gives the lines of a concept file that is gone to the one that took its place: a
// concept with a rule and no lines, which holds every one of those terms.
func followRenames(concepts []*kgbuild.Concept, lock Lock) Lock {
	gone := maps.Clone(lock)
	for _, concept := range concepts {
		delete(gone, lockPath(concept))
	}
	byFirstTerm := map[string][]string{}
	for _, terms := range gone {
		if len(terms) > len(byFirstTerm[terms[0]]) {
			byFirstTerm[terms[0]] = terms
		}
	}
	moved := Lock{}
	for _, concept := range concepts {
		if len(byFirstTerm) == 0 || len(concept.Rule.Names) == 0 || len(lock.Terms(concept)) > 0 {
			continue
		}
		has := map[string]bool{}
		for _, term := range concept.Synonyms {
			has[norm.NFC.String(term.Text)] = true
		}
		for term := range has {
			terms := byFirstTerm[term]
			isForeign := func(term string) bool { return !has[term] || !mightTake(&concept.Rule, term) }
			if len(terms) > 0 && !slices.ContainsFunc(terms, isForeign) {
				moved[lockPath(concept)] = append(moved[lockPath(concept)], terms...)
			}
		}
	}
	return lock.union(moved)
}
