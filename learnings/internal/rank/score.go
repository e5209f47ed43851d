// Package rank finds the learnings that bear on a text: BM25 orders them, and separate rules say
// whether one is relevant at all.
package rank

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// synonymWeight keeps a learning that uses the query's own word ahead of one that uses a synonym.
	synonymWeight = 0.8
	// maxSynonyms bounds the look-ups for one concept.
	maxSynonyms = 512
)

// Query is a text made ready for Score.
type Query struct {
	terms []queryTerm
	// phrases are a complaint's pairs of words.
	phrases []string
	form    form
}

// queryTerm is a term of the query, and the concept that it helps to name there, if any.
type queryTerm struct {
	term        string
	concept     *concept
	vague, code bool
}

// concept holds the terms of each of its names.
type concept struct{ names [][]string }

// Parse reads a query. The vocabulary may be nil.
func Parse(text string, vocabulary *thesaurus.Thesaurus) Query {
	stems := stemmer{}
	concepts, conceptOf := map[string]*concept{}, map[string]*concept{}
	for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
		if concepts[match.NTerm] == nil {
			c := &concept{}
			keys := vocabulary.Keys(match.NTerm)
			for _, key := range keys[:min(len(keys), maxSynonyms)] {
				c.names = append(c.names, stems.distinct(key))
			}
			concepts[match.NTerm] = c
		}
		for _, term := range stems.distinct(text[match.Start:match.End]) {
			conceptOf[term] = concepts[match.NTerm]
		}
	}
	codes := map[string]bool{}
	for t := range failure.Tokens(text) {
		if terms := stems.distinct(t.Text); len(terms) == 1 && !t.Path && isCode(t.Text) {
			codes[terms[0]] = true
		}
	}
	q := Query{form: formOf(text)}
	for _, term := range stems.distinct(text) {
		q.terms = append(q.terms, queryTerm{term, conceptOf[term], isVague(term), codes[term]})
	}
	if q.form == complaint {
		q.phrases = stems.phrases(text)
	}
	return q
}

// mentions returns the documents that hold all the terms of one of a concept's names.
func mentions(ix *index.Index, c *concept) (all []index.Posting) {
	for number := range ix.Documents {
		d, count := &ix.Documents[number], 0
		for _, name := range c.names {
			if len(name) > 0 && !slices.ContainsFunc(name, func(term string) bool { return d.Count(term) == 0 }) {
				count = max(count, d.Count(name[0])) | inProblem
			}
		}
		if count > 0 {
			all = append(all, index.Posting{Document: number, Count: count})
		}
	}
	return all
}

// Hit is a relevant learning.
type Hit struct {
	*index.Document
	Score float64
}

// Score returns the relevant documents, the best first, and how many were searched. weight scales a
// document's score, and is 0 for one that is left out.
func Score(ix *index.Index, q Query, weight func(*index.Document) float64) (hits []Hit, searched int) {
	weights, lengths := make([]float64, len(ix.Documents)), make([]float64, len(ix.Documents))
	var length float64
	for number := range ix.Documents {
		weights[number] = weight(&ix.Documents[number])
		if weights[number] > 0 {
			lengths[number] = float64(ix.Documents[number].Count(lengthTerm))
			searched, length = searched+1, length+lengths[number]
		}
	}
	average := max(1, length/float64(max(1, searched)))
	bm25 := words.BM25{K1: 0.6, B: 0.4} // errors repeat their words, and run long, by accident
	found := make([]evidence, len(ix.Documents))
	leftOut := func(p index.Posting) bool { return weights[p.Document] == 0 }
	mentioning := map[*concept][]index.Posting{nil: nil}
	rarest := words.IDF(1, max(1, searched))
	var mass float64
	for i, t := range q.terms {
		own := slices.DeleteFunc(ix.Postings(t.term), leftOut)
		if _, known := mentioning[t.concept]; !known {
			mentioning[t.concept] = slices.DeleteFunc(mentions(ix, t.concept), leftOut)
		}
		rarity := words.IDF(max(1, cmp.Or(len(own), len(mentioning[t.concept]))), max(1, searched))
		if t.vague {
			rarity *= vagueWeight
		}
		mass += rarity
		credit := func(list []index.Posting, weight float64) {
			for _, p := range list {
				if e := &found[p.Document]; e.lastTerm != int32(i+1) {
					saturation := bm25.Saturation(float64(p.Count/oneUse), lengths[p.Document]/average)
					e.bm25 += weight * q.form.placeWeight(p.Count) * rarity * saturation
					e.note(t, rarity/rarest, p.Count)
					e.lastTerm = int32(i + 1)
				}
			}
		}
		credit(own, 1)
		credit(mentioning[t.concept], synonymWeight)
	}
	for _, phrase := range q.phrases {
		holders := slices.DeleteFunc(ix.Postings(phrase), leftOut)
		for _, p := range holders {
			found[p.Document].ofPhrase = max(found[p.Document].ofPhrase, words.IDF(len(holders), searched)/rarest)
		}
	}
	for number := range found {
		if e, d := &found[number], &ix.Documents[number]; e.terms > 0 && e.relevant(q, mass/rarest, d) {
			hits = append(hits, Hit{d, e.bm25 / mass * e.toolWeight() * weights[number]})
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Name, b.Name))
	})
	return hits, searched
}
