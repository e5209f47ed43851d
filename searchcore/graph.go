package searchcore

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/thesaurus"
)

// conceptMatch is a key of the graph found in the query.
type conceptMatch struct {
	thesaurus.Match
	words    uint64
	siblings []sibling
}

// sibling is another key of the same concept.
type sibling struct {
	key    string
	terms  []string
	weight float32
}

const (
	// A concept's own name says more about where it lives than its other keys do.
	conceptNameWeight = 1
	siblingWeight     = 0.7
	// goodFit is that of a file which defines a term and uses it often.
	goodFit = 0.55
	// leastNeed keeps a concept's files in the results when the typed words need no help.
	leastNeed = 0.002
	// maxSiblings bounds the work for a concept with thousands of anchors.
	maxSiblings = 256
)

// matchConcepts finds the query's keys, reading a plural as its singular where it must.
func matchConcepts(q *query, vocabulary *thesaurus.Thesaurus) []conceptMatch {
	singular := []byte(q.text)
	for i := 3; i < len(singular); i++ {
		if singular[i] == 's' && (i+1 == len(singular) || !isIdentifierRune(rune(singular[i+1]))) {
			singular[i] = ' '
		}
	}
	var matches []conceptMatch
	for _, text := range []string{q.text, string(singular)} {
		for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
			if !slices.ContainsFunc(matches, func(m conceptMatch) bool { return m.Start < match.End && match.Start < m.End }) {
				matches = append(matches, newConceptMatch(q, match, vocabulary))
			}
		}
	}
	return matches
}

func newConceptMatch(q *query, match thesaurus.Match, vocabulary *thesaurus.Thesaurus) conceptMatch {
	m := conceptMatch{Match: match}
	typed := indexTerms(q.text[match.Start:match.End])
	for i, word := range q.words {
		if slices.Contains(typed, word.forms[0].term) {
			m.words |= 1 << i
		}
	}
	keys := vocabulary.Keys(match.NTerm)
	for _, key := range keys[:min(len(keys), maxSiblings)] {
		s := sibling{key: key, terms: indexTerms(key), weight: siblingWeight}
		if key == thesaurus.Key(match.NTerm) {
			s.weight = conceptNameWeight
		}
		if key != match.Key && len(s.terms) > 0 {
			m.siblings = append(m.siblings, s)
		}
	}
	return m
}

func indexTerms(text string) []string {
	var terms []string
	for _, word := range words.Split(text) {
		if term := index.Term(word); term != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

// weighConcepts lets a concept's other keys stand in for the words that were typed, as far as those
// need it: when they are the code's own words, the graph only adds files below the ones they find.
func (r *ranking) weighConcepts() {
	if len(r.concepts) == 0 {
		return
	}
	var inNamesAlready float32
	for file := range r.matched.All() {
		inNamesAlready = max(inNamesAlready, r.tallies[file].signals[inAnyName]/r.wordsWeight)
	}
	for _, concept := range r.concepts {
		best := map[int32]float32{}
		for _, s := range concept.siblings {
			for file, fit := range r.fit(s.terms) {
				best[file] = max(best[file], s.weight*fit)
			}
			for file, strength := range r.definers(s.key) {
				best[file] = max(best[file], s.weight*goodFit*strength)
			}
		}
		typed := r.fit(indexTerms(r.text[concept.Start:concept.End]))
		var typedBest float32
		for _, fit := range typed {
			typedBest = max(typedBest, fit)
		}
		need := max(leastNeed, max(0, 1-typedBest/goodFit)*min(1, 1.5*(1-inNamesAlready)))
		if len(r.words) > 0 {
			need *= r.shareOf(concept.words)
		}
		for file, fit := range best {
			r.tally(file).signals[throughGraph] += need * max(fit-typed[file], leastNeed*fit)
		}
	}
}

// fit says, from 0 to 1, how much each file is about the least present of terms.
func (r *ranking) fit(terms []string) map[int32]float32 {
	var fits map[int32]float32
	for i, term := range terms {
		r.collectHoldings([]form{{term, 1}})
		next := map[int32]float32{}
		for _, file := range r.holders {
			h := &r.holdings[file]
			fit := 0.45*r.textScore(file) + 0.2*h.names/(h.names+1) + 0.35*max(h.fileName, h.directory/2)
			if earlier, held := fits[file]; i == 0 {
				next[file] = fit
			} else if held {
				next[file] = min(fit, earlier)
			}
		}
		fits = next
	}
	return fits
}

// isOneKey reports whether the whole query is one key of the graph.
func (r *ranking) isOneKey() bool {
	return len(r.concepts) == 1 && r.concepts[0].Start == 0 && r.concepts[0].End >= len(r.text)-1
}

// namesAnchor reports whether an identifier is a key of the graph that the query holds.
func (r *ranking) namesAnchor(identifier string) bool {
	return slices.ContainsFunc(r.concepts, func(m conceptMatch) bool { return strings.EqualFold(m.Key, identifier) })
}

func listConcepts(matches []conceptMatch) []Concept {
	concepts := []Concept{}
	for _, match := range matches {
		if !slices.ContainsFunc(concepts, func(c Concept) bool { return c.Name == match.NTerm }) {
			concepts = append(concepts, Concept{ID: match.ID, Name: match.NTerm, DisplayValue: &match.Display, Score: 1, Matched: match.Key})
		}
	}
	slices.SortFunc(concepts, func(a, b Concept) int { return strings.Compare(a.Name, b.Name) })
	return concepts
}
