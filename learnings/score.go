package learnings

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/internal/words"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// synonymWeight keeps a learning that uses the query's own word ahead of one that uses a synonym.
	synonymWeight = 0.8
	// minCoverage is the share of the query, by rarity, that a relevant learning holds.
	minCoverage = 0.4
	// maxSynonyms bounds the look-ups for one concept.
	maxSynonyms = 512
)

// weight lets a proven learning outrank a somewhat closer one that is not. Relevance is settled first.
func (t Trust) weight() float64 { return [...]float64{0.9, 1, 1.25, 1.5}[t] }

// queryTerm is a term of the query, and the concept that it helps to name there, if any.
type queryTerm struct {
	term    string
	concept *concept
}

// concept holds the terms of each of its names.
type concept struct{ names [][]string }

func queryTerms(text string, vocabulary *thesaurus.Thesaurus) []queryTerm {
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
	var terms []queryTerm
	for _, term := range stems.distinct(text) {
		terms = append(terms, queryTerm{term, conceptOf[term]})
	}
	return terms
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
			counts[p.document] = max(counts[p.document], p.count)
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
func (ix *index) score(terms []queryTerm) (hits []hit, searched int) {
	rows := ix.table()
	length := 0
	for number, row := range rows {
		if row.state == active && !ix.dead[number] {
			searched, length = searched+1, length+row.length
		}
	}
	average := max(1, float64(length)/float64(max(1, searched)))
	bm25 := words.BM25{K1: 1.2, B: 0.75}
	type tally struct {
		bm25, covered float64
		lastTerm      int
	}
	tallies := make([]tally, len(rows))
	inactive := func(p posting) bool { return rows[p.document].state != active }
	mentions := map[*concept][]posting{}
	var mass float64
	for i, t := range terms {
		own := slices.DeleteFunc(ix.postings(t.term), inactive)
		if _, found := mentions[t.concept]; !found && t.concept != nil {
			mentions[t.concept] = slices.DeleteFunc(ix.mentions(t.concept), inactive)
		}
		rarity := words.IDF(max(1, cmp.Or(len(own), len(mentions[t.concept]))), max(1, searched))
		mass += rarity
		credit := func(list []posting, weight float64) {
			for _, p := range list {
				if tally := &tallies[p.document]; tally.lastTerm != i+1 {
					tally.bm25 += weight * rarity * bm25.Saturation(float64(p.count), float64(rows[p.document].length)/average)
					tally.covered += rarity
					tally.lastTerm = i + 1
				}
			}
		}
		credit(own, 1)
		credit(mentions[t.concept], synonymWeight)
	}
	for number, tally := range tallies {
		if tally.covered > 0 && tally.covered >= minCoverage*mass {
			hits = append(hits, hit{number, tally.bm25 / mass * rows[number].trust.weight()})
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
