package learnings

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// synonymWeight keeps a learning that uses the query's own word ahead of one that uses a synonym.
	synonymWeight = 0.8
	// maxSynonyms bounds the look-ups for one concept.
	maxSynonyms = 512
)

// weight lets a proven learning outrank a somewhat closer one that is not. Relevance is settled first.
func (t Trust) weight() float64 { return [...]float64{0.9, 1, 1.25, 1.5}[t] }

type parsedQuery struct {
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

func parseQuery(text string, vocabulary *thesaurus.Thesaurus) parsedQuery {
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
	for t := range tokens(text) {
		if terms := stems.distinct(t.text); len(terms) == 1 && !t.path && isCode(t.text) {
			codes[terms[0]] = true
		}
	}
	q := parsedQuery{form: formOf(text)}
	for _, term := range stems.distinct(text) {
		q.terms = append(q.terms, queryTerm{term, conceptOf[term], isVague(term), codes[term]})
	}
	if q.form == complaint {
		q.phrases = stems.phrases(text)
	}
	return q
}

// mentions returns the documents that hold all the terms of one of a concept's names.
func (ix *index) mentions(c *concept) (all []posting) {
	counts := map[int]int{}
	for _, name := range c.names {
		var found []posting
		for i, term := range name {
			list := ix.postings(term)
			if i == 0 {
				found = list
			} else {
				found = slices.DeleteFunc(found, func(p posting) bool {
					_, holds := slices.BinarySearchFunc(list, p, func(a, b posting) int { return a.document - b.document })
					return !holds
				})
			}
			if len(found) == 0 {
				break
			}
		}
		for _, p := range found {
			counts[p.document] = max(counts[p.document], p.count) | inProblem
		}
	}
	for document, count := range counts {
		all = append(all, posting{document, count})
	}
	return all
}

type hit struct {
	document int
	score    float64
}

// score returns the relevant documents, the best first, and how many were searched.
func (ix *index) score(q parsedQuery) (hits []hit, searched int) {
	rows := ix.table()
	length := 0
	for number, row := range rows {
		if row.state == active && !ix.dead[number] {
			searched, length = searched+1, length+row.length
		}
	}
	average := max(1, float64(length)/float64(max(1, searched)))
	bm25 := words.BM25{K1: 0.6, B: 0.4} // errors repeat their words, and run long, by accident
	tallies := make([]evidence, len(rows))
	inactive := func(p posting) bool { return rows[p.document].state != active }
	mentions := map[*concept][]posting{}
	rarest := words.IDF(1, max(1, searched))
	var mass float64
	for i, t := range q.terms {
		own := slices.DeleteFunc(ix.postings(t.term), inactive)
		if _, found := mentions[t.concept]; !found && t.concept != nil {
			mentions[t.concept] = slices.DeleteFunc(ix.mentions(t.concept), inactive)
		}
		rarity := words.IDF(max(1, cmp.Or(len(own), len(mentions[t.concept]))), max(1, searched))
		if t.vague {
			rarity *= vagueWeight
		}
		mass += rarity
		credit := func(list []posting, weight float64) {
			for _, p := range list {
				if tally := &tallies[p.document]; tally.lastTerm != int32(i+1) {
					tally.bm25 += weight * q.form.placeWeight(p.count) * rarity * bm25.Saturation(float64(p.count/oneUse), float64(rows[p.document].length)/average)
					tally.note(t, rarity/rarest, p.count)
					tally.lastTerm = int32(i + 1)
				}
			}
		}
		credit(own, 1)
		credit(mentions[t.concept], synonymWeight)
	}
	for _, phrase := range q.phrases {
		holders := slices.DeleteFunc(ix.postings(phrase), inactive)
		for _, p := range holders {
			tallies[p.document].ofPhrase = max(tallies[p.document].ofPhrase, words.IDF(len(holders), searched)/rarest)
		}
	}
	for number := range tallies {
		if tally := &tallies[number]; tally.terms > 0 && tally.relevant(q, mass/rarest, rows[number]) {
			hits = append(hits, hit{number, tally.bm25 / mass * tally.toolWeight() * rows[number].trust.weight()})
		}
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(rows[a.document].name, rows[b.document].name)
	})
	return hits, searched
}
