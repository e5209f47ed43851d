package rank

import (
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// goodFit is that of a file which defines a term and uses it often.
	goodFit = 0.55
	// leastNeed keeps a concept's files in the results when the typed words need no help.
	leastNeed = 0.002
)

// addConcepts lets a concept's other keys stand in for the words that were typed, as far as those
// need it: when they are the code's own words, the graph only adds files below the ones they find.
func (m *matches) addConcepts() {
	for _, concept := range m.Concepts {
		best := map[int32]float32{}
		for _, sibling := range concept.Siblings {
			for file, fit := range m.counter.fit(sibling.Terms) {
				best[file] = max(best[file], sibling.Weight*fit)
			}
			for file, strength := range m.corpus.definers(sibling.Key) {
				best[file] = max(best[file], sibling.Weight*goodFit*strength)
			}
		}
		typed := m.counter.fit(index.Terms(m.Text[concept.Start:concept.End]))
		var typedBest, inNamesAlready float32
		for _, fit := range typed {
			typedBest = max(typedBest, fit)
		}
		for _, value := range m.columns[inAnyName] {
			inNamesAlready = max(inNamesAlready, value*m.scales[inAnyName])
		}
		need := max(leastNeed, max(0, 1-typedBest/goodFit)*min(1, 1.5*(1-inNamesAlready)))
		if len(m.Words) > 0 {
			need *= m.Share(concept.Words)
		}
		for file, fit := range best {
			m.add(throughGraph, file, need*max(fit-typed[file], leastNeed*fit))
		}
	}
}

// fit says, from 0 to 1, how much each file is about the least present of terms.
func (c *termCounter) fit(terms []string) map[int32]float32 {
	var fits map[int32]float32
	for i, term := range terms {
		next := map[int32]float32{}
		for _, t := range c.count(query.Form{Term: term, Weight: 1}) {
			fit := 0.45*t.textScore() + 0.2*t.names/(t.names+1) + 0.35*max(t.fileName, t.directory/2)
			if earlier, held := fits[t.file]; i == 0 {
				next[t.file] = fit
			} else if held {
				next[t.file] = min(fit, earlier)
			}
		}
		fits = next
	}
	return fits
}
