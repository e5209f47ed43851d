package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/thesaurus"
)

// Concept is a key of the graph found in the query.
type Concept struct {
	thesaurus.Match
	Words    WordSet
	Siblings []Sibling
}

// Sibling is another key of the same concept.
type Sibling struct {
	Key string
	// Names are the identifiers that the key could be.
	Names  []string
	Terms  []string
	Weight float32
}

const (
	// A concept's own name says more about where it lives than its other keys do.
	conceptNameWeight = 1
	namesakeWeight    = 0.85 // a key that holds the name, as PaymentProvider does "payment"
	siblingWeight     = 0.7
	// maxSiblings bounds the work for a concept with thousands of anchors.
	maxSiblings = 256
	maxConcepts = 16
)

// matchConcepts finds the query's keys, as they are written or in any inflection or accents. Of two that
// overlap, the longer counts.
func matchConcepts(q *Query, vocabulary *thesaurus.Thesaurus) []Concept {
	matches := slices.Collect(vocabulary.Matches(q.Text, thesaurus.WholeWords))
	matches = append(matches, vocabulary.InflectedMatches(q.Text)...)
	slices.SortStableFunc(matches, func(a, b thesaurus.Match) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	var concepts []Concept
	for _, match := range matches {
		clashes := func(c Concept) bool { return c.Key == match.Key || c.Start < match.End && match.Start < c.End }
		if len(concepts) < maxConcepts && !slices.ContainsFunc(concepts, clashes) {
			concepts = append(concepts, newConcept(q, match, vocabulary))
		}
	}
	slices.SortFunc(concepts, func(a, b Concept) int { return cmp.Compare(a.Start, b.Start) })
	return concepts
}

// Spellings returns the identifiers that some words could be written as, in small letters.
func Spellings(phrase string) []string {
	parts := strings.FieldsFunc(phrase, func(r rune) bool { return r == ' ' || r == '-' })
	return slices.Compact([]string{strings.Join(parts, ""), strings.Join(parts, "_")})
}

func newConcept(q *Query, match thesaurus.Match, vocabulary *thesaurus.Thesaurus) Concept {
	concept := Concept{Match: match}
	typed := index.Terms(q.Text[match.Start:match.End])
	for i, word := range q.Words {
		if slices.Contains(typed, word.Term()) {
			concept.Words |= 1 << i
		}
	}
	keys := vocabulary.Keys(match.NTerm)
	for _, key := range keys[:min(len(keys), maxSiblings)] {
		sibling := Sibling{Key: key, Names: Spellings(key), Terms: index.Terms(key), Weight: siblingWeight}
		if name := thesaurus.Key(match.NTerm); key == name {
			sibling.Weight = conceptNameWeight
		} else if strings.Contains(key, Spellings(name)[0]) {
			sibling.Weight = namesakeWeight
		}
		if key != match.Key && len(sibling.Terms) > 0 {
			concept.Siblings = append(concept.Siblings, sibling)
		}
	}
	return concept
}

// IsOneKey reports whether the whole query is one key of the graph.
func (q *Query) IsOneKey() bool {
	return q.Type != Report && len(q.Concepts) == 1 && q.Concepts[0].Start == 0 && q.Concepts[0].End == len(q.Text)
}
