package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// goodFit is that of a file which defines a term and uses it often.
	goodFit = 0.55
	// leastNeed keeps a concept's files in the results when the typed words need no help.
	leastNeed = 0.002
	// enoughFiles is so many results that nobody would see those that the graph adds below them.
	enoughFiles = 200
	// apartFit is what remains of a fit to a phrase when its words lie apart.
	apartFit = 0.25
	// phraseCertainty is how much more surely a phrase means its concept than one word does.
	phraseCertainty = 1.5
	// mainFiles is how many of a concept's definitions lead the results for one of its terms.
	mainFiles = 3
)

// addConcepts lets a concept's other keys stand in for the words that were typed, as far as those
// need it: when they are the code's own words, the graph only adds files below the ones they find.
func (m *matches) addConcepts() {
	isEnough := m.files.Len() >= enoughFiles
	m.siblingWeights = siblingWeights(m.Concepts)
	for _, concept := range m.Concepts {
		typed := m.typedFit(concept)
		need := m.needOf(concept, typed)
		if need == leastNeed && isEnough {
			continue
		}
		if isPhrase(concept) {
			need *= phraseCertainty
		}
		if len(m.Words) > 0 {
			need *= m.Share(concept.Words)
		}
		already := map[int32]float32{}
		for _, fit := range typed {
			already[fit.file] = fit.score
		}
		for file, fit := range m.siblingFit(concept) {
			m.add(throughGraph, file, need*max(fit-already[file], leastNeed*fit))
		}
	}
}

func siblingWeights(concepts []query.Concept) map[string]float32 {
	weights := map[string]float32{}
	for _, concept := range concepts {
		for _, sibling := range concept.Siblings {
			for _, name := range sibling.Names {
				weights[index.BareName(name)] = max(weights[index.BareName(name)], sibling.Weight)
			}
		}
	}
	return weights
}

func isPhrase(concept query.Concept) bool { return len(index.Terms(concept.Key)) > 1 }

// needOf says how little a concept's key finds as it was typed, from leastNeed to 1.
func (m *matches) needOf(concept query.Concept, typed []estimate) float32 {
	var best, inNames float32
	names := m.column(inAnyName)
	for _, fit := range typed {
		best = max(best, fit.score)
		if fit.score > apartFit {
			inNames = max(inNames, names[fit.file])
		}
	}
	if best >= goodFit {
		return leastNeed
	}
	if !isPhrase(concept) && len(names) > 0 {
		inNames = slices.Max(names)
	}
	need := (1 - best/goodFit) * min(1, 1.5*(1-inNames*m.scales[inAnyName]))
	if defined := m.columns[definesIdentifier]; len(defined) > 0 {
		need *= 1 - slices.Max(defined) // the query has one of the code's own names
	}
	return max(leastNeed, need)
}

// siblingFit says how much each file is about any other key of a concept.
func (m *matches) siblingFit(concept query.Concept) map[int32]float32 {
	best := map[int32]float32{}
	for _, sibling := range concept.Siblings {
		for _, fit := range m.counter.fit(sibling.Terms) {
			best[fit.file] = max(best[fit.file], sibling.Weight*fit.score)
		}
		for file, strength := range m.corpus.definers(sibling.Names...) {
			best[file] = max(best[file], sibling.Weight*goodFit*strength)
		}
	}
	return best
}

// typedFit says how much each file is about a concept's key as it was typed. A phrase counts in full
// only where its words stand together.
func (m *matches) typedFit(concept query.Concept) []estimate {
	fits := m.counter.fit(index.Terms(concept.Key))
	if !isPhrase(concept) {
		return fits
	}
	together := m.corpus.Index.MayContain(concept.Key)
	for _, name := range query.Spellings(concept.Key) {
		together.Or(m.corpus.Index.MayContain(name))
	}
	for i := range fits {
		if !together.Has(fits[i].file) {
			fits[i].score *= apartFit
		}
	}
	return fits
}

// addMainFiles puts a concept's main definitions first for a query that is one of its terms, unless
// the code defines that term. A lone word may name one thing among the concept's several, so the code
// that is most about that word goes before them.
func (m *matches) addMainFiles() {
	if !m.IsOneKey() || m.definesTerm(m.Text) || m.definesTerm(m.Concepts[0].Key) {
		return
	}
	m.meansConcept = true
	worth := map[int32]float32{}
	for _, sibling := range m.Concepts[0].Siblings {
		definers := m.corpus.definers(sibling.Names...)
		if slices.Contains(slices.Collect(maps.Values(definers)), definitionStrength(lang.Type, true)) {
			// The methods that are named after an interface only implement it.
			maps.DeleteFunc(definers, func(_ int32, strength float32) bool { return strength < 1 })
		}
		if len(definers) == 0 {
			continue
		}
		// The main ones are defined in few files and used in many.
		users := m.corpus.Index.MayContain(sibling.Names[0]).And(m.corpus.Files).Len()
		centrality := (1 + 0.4*float32(math.Log1p(float64(users)))) / sqrt(float32(len(definers)))
		for file, strength := range definers {
			own := sibling.Weight*strength*centrality + 0.2*m.indexPoints(file)
			worth[file] = max(worth[file], own*m.corpus.prior(file, m.Query))
		}
	}
	byWorth := func(a, b int32) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), cmp.Compare(a, b)) }
	main := slices.SortedFunc(maps.Keys(worth), byWorth)
	main = main[:min(len(main), mainFiles)]
	if typed, found := m.bestTyped(); found && len(main) > 0 && len(m.Words) == 1 && !slices.Contains(main, typed) {
		m.add(mainOfConcept, typed, 1.5)
	}
	for i, file := range main {
		m.add(mainOfConcept, file, 1-0.1*float32(i))
	}
}

func (m *matches) definesTerm(term string) bool {
	for _, name := range query.Spellings(term) {
		for _, definer := range m.corpus.Index.Definers(name) {
			isLocal := definer.Kind == lang.Value && !definer.TopLevel
			if !isLocal && m.corpus.Files.Has(definer.File) && m.corpus.prior(definer.File, m.Query) == 1 {
				return true
			}
		}
	}
	return false
}

// bestTyped returns the file of the project's own code that is most about the query's words.
func (m *matches) bestTyped() (best int32, found bool) {
	var most float32
	for file := range m.files.All() {
		if m.present[file] != 0 && m.indexPoints(file) > most && m.corpus.prior(file, m.Query) == 1 {
			best, most = file, m.indexPoints(file)
		}
	}
	return best, most > 0
}

// fit says, from 0 to 1, how much each file that has all of terms is about the least present one.
func (c *termCounter) fit(terms []string) (fits []estimate) {
	for i, term := range terms {
		holders := c.count(query.Form{Term: term, Weight: 1})
		if i == 0 {
			fits = make([]estimate, len(holders))
			for n := range holders {
				fits[n] = estimate{holders[n].file, 1}
			}
		}
		fits = slices.DeleteFunc(fits, func(fit estimate) bool { return c.places[fit.file] == 0 })
		if len(fits) == 0 {
			break
		}
		for n := range fits {
			t := &holders[c.places[fits[n].file]-1]
			own := 0.45*t.textScore() + 0.2*saturate(t.names, 1) + 0.35*max(t.fileName, t.directory/2)
			fits[n].score = min(fits[n].score, own)
		}
	}
	return fits
}
