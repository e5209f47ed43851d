package query

import (
	"slices"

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
	Key    string
	Terms  []string
	Weight float32
}

const (
	// A concept's own name says more about where it lives than its other keys do.
	conceptNameWeight = 1
	siblingWeight     = 0.7
	// maxSiblings bounds the work for a concept with thousands of anchors.
	maxSiblings = 256
)

// matchConcepts finds the query's keys, reading a plural as its singular where it must.
func matchConcepts(q *Query, vocabulary *thesaurus.Thesaurus) []Concept {
	singular := []byte(q.Text)
	for i := 3; i < len(singular); i++ {
		if singular[i] == 's' && (i+1 == len(singular) || !isIdentifierRune(rune(singular[i+1]))) {
			singular[i] = ' '
		}
	}
	var concepts []Concept
	for _, text := range []string{q.Text, string(singular)} {
		for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
			overlaps := func(c Concept) bool { return c.Start < match.End && match.Start < c.End }
			if !slices.ContainsFunc(concepts, overlaps) {
				concepts = append(concepts, newConcept(q, match, vocabulary))
			}
		}
	}
	return concepts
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
		sibling := Sibling{Key: key, Terms: index.Terms(key), Weight: siblingWeight}
		if key == thesaurus.Key(match.NTerm) {
			sibling.Weight = conceptNameWeight
		}
		if key != match.Key && len(sibling.Terms) > 0 {
			concept.Siblings = append(concept.Siblings, sibling)
		}
	}
	return concept
}

// IsOneKey reports whether the whole query is one key of the graph.
func (q *Query) IsOneKey() bool {
	return len(q.Concepts) == 1 && q.Concepts[0].Start == 0 && q.Concepts[0].End >= len(q.Text)-1
}
