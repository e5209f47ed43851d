package learnings

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/thesaurus"
)

// DefaultLimit is how many learnings a Query returns unless it says otherwise.
const DefaultLimit = 5

// Query asks for the learnings that bear on a text: a command, an error, or a question.
type Query struct {
	Text string
	// Limit is DefaultLimit when zero.
	Limit int
	// Vocabulary lets one name for a concept find the others. With none, ranking is BM25 alone.
	Vocabulary *thesaurus.Thesaurus
}

// Match is a relevant learning.
type Match struct {
	*Learning
	// Score is relevance, above 0 and below 1, times the weight of the learning's trust.
	Score float64
}

// Ranking is the answer to a Query.
type Ranking struct {
	// Matches are the best first, and empty when nothing is relevant.
	Matches []Match
	// Searched counts the learnings that were ranked.
	Searched int
	// Faults are the files that could not be.
	Faults []Fault
}

// Suggest ranks the learnings that are meant for agent. Rejected ones are left out. It sees every
// edit to the store, for one stat of each file.
func (s *Store) Suggest(agent string, q Query) (Ranking, error) {
	return s.rank(q, func(agents []string) bool { return appliesTo(agents, agent) })
}

// Similar is Suggest over the learnings of all agents.
func (s *Store) Similar(q Query) (Ranking, error) {
	return s.rank(q, func([]string) bool { return true })
}

func (s *Store) rank(q Query, wanted func(applicable []string) bool) (ranking Ranking, err error) {
	if err := checkSizes(q.Text); err != nil {
		return ranking, err
	}
	limit := cmp.Or(max(q.Limit, 0), DefaultLimit)
	parsed := parseQuery(admit(q.Text), q.Vocabulary)
	for _, r := range s.roots {
		ix := openIndex(r, everyFile)
		found := ask(ix, func() Ranking { return s.best(ix, parsed, limit, wanted) })
		for _, match := range found.Matches {
			if !slices.ContainsFunc(ranking.Matches, func(m Match) bool { return m.ID == match.ID }) {
				ranking.Matches = append(ranking.Matches, match)
			}
		}
		ranking.Searched += found.Searched
		ranking.Faults = append(ranking.Faults, ix.faults()...)
		ix.close()
	}
	slices.SortStableFunc(ranking.Matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	ranking.Matches = ranking.Matches[:min(limit, len(ranking.Matches))]
	return ranking, nil
}

// best reads the files of only the learnings that it returns.
func (s *Store) best(ix *index, q parsedQuery, limit int, wanted func([]string) bool) (ranking Ranking) {
	var hits []hit
	hits, ranking.Searched = ix.score(q)
	seen := map[string]bool{}
	for _, h := range hits {
		if len(ranking.Matches) == limit {
			break
		}
		if d := ix.document(h.document); wanted(d.agents) && !seen[d.id] {
			seen[d.id] = true
			if st, _ := ix.root.load(d.id, ix.namesOf(d.id)); st != nil && !st.Rejected && s.mayShow(ix.root, st.advice) {
				ranking.Matches = append(ranking.Matches, Match{st.Learning, h.score})
			}
		}
	}
	return ranking
}
