package learnings

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/learnings/internal/rank"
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
	return s.rank(q, func(l *Learning) bool { return l.AppliesTo(agent) })
}

// Similar is Suggest over the learnings of all agents.
func (s *Store) Similar(q Query) (Ranking, error) {
	return s.rank(q, func(*Learning) bool { return true })
}

// rank reads the files of only the learnings that it may return.
func (s *Store) rank(q Query, wanted func(*Learning) bool) (ranking Ranking, err error) {
	if err := checkSizes(q.Text); err != nil {
		return ranking, err
	}
	limit := cmp.Or(max(q.Limit, 0), DefaultLimit)
	query := rank.Parse(admit(q.Text), q.Vocabulary)
	for _, r := range s.roots {
		ix := r.byWord()
		hits, searched := rank.Score(ix.Index, query, trustWeight)
		ranking.Searched += searched
		ranking.Faults = append(ranking.Faults, ix.unreadable...)
		enough := len(ranking.Matches) + limit
		for _, hit := range hits {
			if len(ranking.Matches) == enough {
				break
			}
			st, _ := ix.load(hit.ID)
			isRepeat := slices.ContainsFunc(ranking.Matches, func(m Match) bool { return m.ID == hit.ID })
			if st != nil && !isRepeat && !st.Rejected && wanted(st.Learning) && s.mayShow(r, st) {
				ranking.Matches = append(ranking.Matches, Match{st.Learning, hit.Score})
			}
		}
	}
	slices.SortStableFunc(ranking.Matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	ranking.Matches = ranking.Matches[:min(limit, len(ranking.Matches))]
	return ranking, nil
}

// trustWeight lets a proven learning outrank a somewhat closer one that is not. Relevance is settled first.
func trustWeight(d *index.Document) float64 {
	if level, active := trustOf(d); active {
		return [...]float64{0.9, 1, 1.25, 1.5}[level]
	}
	return 0
}
