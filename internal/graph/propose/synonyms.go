package propose

import (
	"maps"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

const mostSynonyms = 3 // for a concept

// finder looks in the project's prose for other names of a graph's concepts. Most phrases that occur with a
// concept are details of it, so each method looks for one way in which people name the whole.
type finder struct {
	*code
	prose   corpus
	filesOf map[*kgbuild.Concept][]*file
	// known has the phrase of each term and name. Search finds those by their own words already.
	known set[string]
}

// newSynonyms returns the synonyms that have had no answer, by the path of their concept, the surest first.
func (r *drafter) newSynonyms(g *trial) map[string][]Synonym {
	f := r.newFinder(g)
	methods := []func(*kgbuild.Concept) []Synonym{
		f.expansions, f.equivalents, f.respellings, f.longForms, f.definitions, f.titles, f.habits,
	}
	found := make([][]Synonym, len(g.concepts))
	parallel.Each(len(found), func(_, i int) {
		if keyOfText(g.concepts[i].Stem) == "" {
			return
		}
		for _, find := range methods {
			found[i] = append(found[i], find(g.concepts[i])...)
		}
	})
	synonyms, given := map[string][]Synonym{}, set[string]{}
	for i, concept := range g.concepts {
		useful := slices.DeleteFunc(found[i], func(s Synonym) bool { return !f.adds(s.Term, concept) })
		// Those that the concept has, or has refused, count too, or each run would offer the next best.
		for _, s := range best(useful) {
			phrase := phraseOf(split(s.Term))
			if !f.known[phrase] && !given[phrase] && !r.decided.Has(concept.Path, s.Term) {
				synonyms[concept.Path], given[phrase] = append(synonyms[concept.Path], s), true
			}
		}
	}
	return synonyms
}

func (c *code) newFinder(g *trial) *finder {
	f := &finder{code: c, prose: c.readProse(g), filesOf: map[*kgbuild.Concept][]*file{}, known: set[string]{}}
	for _, file := range c.files {
		owner := g.ownerOf(file)
		f.filesOf[owner] = append(f.filesOf[owner], file)
	}
	for key := range g.terms {
		f.known[phraseOf(split(key))] = true
	}
	for _, n := range c.names {
		if n.isType() || len(n.parts) > 1 {
			f.known[phraseOf(n.parts)] = true
		}
	}
	return f
}

// adds reports whether search would gain by the term, and lint would not warn of it.
func (f *finder) adds(term string, concept *kgbuild.Concept) bool {
	isInflection := slices.Equal(words.Terms(term), words.Terms(concept.Stem))
	return !isInflection && !f.counts.TooCommon(term) && kgbuild.ValidTerm(term)
}

// best leaves out a term that shares a word with an earlier one, since it is mostly a variant of that.
func best(synonyms []Synonym) []Synonym {
	var kept []Synonym
	used := set[string]{}
	for _, s := range synonyms {
		terms := words.Terms(s.Term)
		if len(kept) < mostSynonyms && !slices.ContainsFunc(terms, used.has) {
			kept = append(kept, s)
			maps.Copy(used, setOf(terms))
		}
	}
	return kept
}

// evidence is how many passages about a concept must have a term, and their least share of all that have it.
type evidence struct {
	uses  int
	share float64
}

// keptFor returns the term as a synonym if the prose keeps it for the concept, or else nothing.
func (f *finder) keptFor(concept *kgbuild.Concept, term string, need evidence) []Synonym {
	own, others := f.prose.usesOf(phraseOf(split(term)), concept)
	if len(own) < need.uses || float64(len(own)) < need.share*float64(len(own)+len(others)) {
		return nil
	}
	return []Synonym{{Term: term, Evidence: evidenceOf(own)}}
}
