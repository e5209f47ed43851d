package propose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/kgbuild"
)

const (
	mostSynonyms = 3 // for a concept
	// spelledOutScore puts what a short name stands for first.
	spelledOutScore = 100
	// In this many passages or more, a phrase may well come up three times by chance.
	muchProse = 300
)

// candidate is a synonym that has yet to be checked against the code.
type candidate struct {
	Synonym
	concept *kgbuild.Concept
	// needsCode says that the prose alone is too thin: the concept's files must have the phrase too.
	needsCode bool
}

// synonyms returns the phrases that the project's prose keeps for each concept, the best first.
// holders has the concept of each name.
func (c *code) synonyms(concepts []*kgbuild.Concept, holders conceptsByName) map[*kgbuild.Concept][]Synonym {
	owners := conceptsByFile{}
	for _, f := range c.files {
		if at := slices.IndexFunc(f.names, func(n *name) bool { return holders[n.text] != nil }); at >= 0 {
			owners[f] = holders[f.names[at].text]
		}
	}
	passages := slices.Concat(c.headings(concepts, holders), c.docComments(holders, owners), c.commitSubjects(owners))
	candidates := append(c.expansions(concepts, owners), c.newLexicon(passages, owners).candidates()...)
	found := map[*kgbuild.Concept][]Synonym{}
	for _, kept := range c.borneOut(candidates, owners) {
		found[kept.concept] = append(found[kept.concept], kept.Synonym)
	}
	for concept, synonyms := range found {
		found[concept] = best(synonyms)
	}
	return found
}

// borneOut drops the candidates that other code says as much as their concept's does.
func (c *code) borneOut(candidates []candidate, owners conceptsByFile) []candidate {
	if len(candidates) == 0 {
		return nil
	}
	terms := make([]string, len(candidates))
	for i, found := range candidates {
		terms[i] = found.Term
	}
	working := c.sources.Only(func(path string) bool { return c.byPath[path] != nil })
	counts := working.Count(terms)
	return slices.DeleteFunc(candidates, func(found candidate) bool {
		inside, outside := 0, 0
		for _, user := range counts.Users[found.Term] {
			if owners[c.byPath[working.Paths[user]]] == found.concept {
				inside++
			} else {
				outside++
			}
		}
		isTheirs := outside <= inside && (inside > 0 || !found.needsCode) || found.score == spelledOutScore
		return !isTheirs || counts.TooCommon(found.Term)
	})
}

// best leaves out a phrase that is part of a better one, or holds one.
func best(synonyms []Synonym) []Synonym {
	slices.SortStableFunc(synonyms, func(a, b Synonym) int { return cmp.Compare(b.score, a.score) })
	var kept []Synonym
	for _, s := range synonyms {
		phrase := phraseOf(split(s.Term))
		overlaps := func(other Synonym) bool {
			return hasPhrase(phrase, phraseOf(split(other.Term))) || hasPhrase(phraseOf(split(other.Term)), phrase)
		}
		if len(kept) < mostSynonyms && !slices.ContainsFunc(kept, overlaps) {
			kept = append(kept, s)
		}
	}
	return kept
}

// lexicon is what the project's prose and names say of each word and phrase.
type lexicon struct {
	wordings []*wording
	brands   map[string]bool
	// names has the key of each name, and nouns the words that end a type's name or a noun phrase.
	names, nouns map[string]bool
	// users has, for each word in a name, the concepts whose files define such a name.
	users map[string]map[*kgbuild.Concept]bool
	// titles has the keys of the names of each concept's files.
	titles map[*kgbuild.Concept]set[string]
	// least is the score that an unrelated phrase needs.
	least        int
	hasMuchProse bool
}

func (c *code) newLexicon(passages []*passage, owners conceptsByFile) lexicon {
	l := lexicon{
		wordings: wordingsOf(passages), brands: c.brands, least: 3,
		names: map[string]bool{}, nouns: map[string]bool{}, users: map[string]map[*kgbuild.Concept]bool{},
	}
	if len(passages) >= muchProse {
		l.least, l.hasMuchProse = 5, true
	}
	for _, n := range c.names {
		l.names[keyOf(phraseOf(n.parts))] = true
		if n.isType() {
			l.nouns[n.parts[len(n.parts)-1].word] = true
		}
		for _, p := range n.parts {
			if l.users[p.word] == nil {
				l.users[p.word] = map[*kgbuild.Concept]bool{}
			}
			l.users[p.word][owners[n.home]] = true
		}
	}
	l.titles = map[*kgbuild.Concept]set[string]{}
	for f, concept := range owners {
		if l.titles[concept] == nil {
			l.titles[concept] = set[string]{}
		}
		l.titles[concept][keyOf(phraseOf(f.subject))] = true
	}
	for _, w := range l.wordings {
		if w.isNoun && w.whole > 1 {
			l.nouns[lastWord(w.key)] = true
		}
	}
	return l
}

func (l lexicon) candidates() []candidate {
	var candidates []candidate
	for _, w := range l.wordings {
		concept, support := w.subject()
		if concept == nil {
			continue
		}
		if score := l.score(w, concept, support); score > 0 {
			synonym := Synonym{Term: w.spelling(), Evidence: evidenceOf(support), score: score}
			isThinWord := !strings.Contains(w.key, " ") && score < 4*l.least && l.hasMuchProse
			candidates = append(candidates, candidate{synonym, concept, isThinWord})
		}
	}
	return candidates
}

// score is 0 unless the phrase is a name for something, is new, and is established: used often, in more
// than one kind of prose, or to introduce the concept.
func (l lexicon) score(w *wording, concept *kgbuild.Concept, support []*passage) int {
	own, parts := phraseOf(split(concept.Stem)), strings.Fields(w.key)
	if spellsOut(w.key, concept.Stem) && (len(support) > 1 || support[0].source == docComment) {
		return spelledOutScore
	}
	isOwn := func(word string) bool { return hasPhrase(own, word) || root(word) == root(lastWord(own)) }
	isFresh := func(word string) bool { return !isOwn(word) && !isFiller(word) }
	isBrand := func(word string) bool { return l.brands[word] }
	// Search finds a name by its own words already.
	isNew := !l.names[keyOf(w.key)] && slices.ContainsFunc(parts, isFresh)
	isAdjective := isFresh(parts[0]) && (strings.HasSuffix(parts[0], "ible") || strings.HasSuffix(parts[0], "ial"))
	if !isNew || isAdjective || !isName(parts) || slices.ContainsFunc(parts, isBrand) {
		return 0
	}
	// One hyphenated word, such as wasm-bindgen, is more often the name of a package or an option.
	if l.namesOnePart(w, concept) || len(parts) > 1 && !strings.Contains(w.spelling(), " ") {
		return 0
	}
	var counts [sources]int
	for _, p := range support {
		counts[p.source]++
	}
	kinds := count(counts[:], func(n int) bool { return n > 0 })
	score := len(support) + 2*(kinds-1)
	isNoun := w.isNoun || l.nouns[lastWord(w.key)]
	var isEstablished bool
	switch {
	case len(parts) == 1:
		// People must use a lone word when they speak of the code, and no other concept's names may have it.
		isShared := len(l.users[w.key]) > 1 || len(l.users[w.key]) == 1 && !l.users[w.key][concept]
		isFrequent := score >= 4*l.least || score >= 2*l.least && kinds > 1
		isEstablished = !isShared && isFrequent && counts[docComment] < len(support)-2 && 3*w.whole >= score
	case slices.Contains(w.defines, concept):
		isEstablished = !l.hasMuchProse || isOwn(lastWord(w.key)) || isNoun && len(support) > 1
		score += 3
	case slices.ContainsFunc(parts, isOwn):
		isEstablished = isNoun && w.whole >= 2 && score >= 3
	default:
		standsAlone := w.whole >= 3 || w.whole == 2 && isNoun
		isEstablished = score >= l.least && (standsAlone || !l.hasMuchProse && len(parts) == 2)
	}
	if !isEstablished {
		return 0
	}
	return score
}

// namesOnePart is true of "csrf middleware" where csrf.ts is one middleware among many. As a synonym it
// would lead away from that file, to the concept's main ones.
func (l lexicon) namesOnePart(w *wording, concept *kgbuild.Concept) bool {
	const many = 4
	own, titles := root(keyOfText(concept.Stem)), l.titles[concept]
	return len(titles) >= many && slices.ContainsFunc(spans(split(w.key), false), func(span []part) bool {
		key := keyOf(phraseOf(span))
		return titles[key] && root(key) != own
	})
}

// isName is false of an order, as "skip logs" is, and of a clause, as "template passed" is.
func isName(parts []string) bool {
	first, last := parts[0], parts[len(parts)-1]
	return !slices.Contains(verbs, first) && !isPlumbing(last) && !strings.HasSuffix(first, "ed") &&
		!strings.HasSuffix(last, "ed")
}
