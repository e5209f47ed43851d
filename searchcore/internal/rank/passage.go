package rank

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// passageBytes is about 40 lines: a longer definition is weighed in pieces.
	passageBytes = 1600
	// summaryBytes is about the first sentence of a doc comment, or a signature and the line after it.
	summaryBytes = 200
	// spreadOver is how many of a file's best passages show that it is about the query throughout.
	spreadOver = 4
)

// passage is a definition, or a piece of a long one, that has hits.
type passage struct {
	hits       []hit
	definition *outline.Definition // if the passage holds its name
	named      float32             // how surely the query names that definition
	around     scope
	score      float32
	// pinned is a line that the query points to or quotes, and pinWorth how surely.
	pinned   outline.Span
	pinWorth float32

	// These are set when definitions are weighed on their own. Then hits wait until they are shown.
	span    outline.Span
	owner   string
	isStub  bool
	signals *signals
	prior   float32
}

func (p *passage) holds(offset int) bool { return p.span.Start <= offset && offset < p.span.End }

func (p *passage) pin(span outline.Span, worth float32) {
	if worth > p.pinWorth {
		p.pinned, p.pinWorth = span, worth
	}
}

// scope is what some nested definitions pass on to the code inside them.
type scope struct {
	indent int
	words  query.WordSet // in their names
	isTest bool          // one is a module of tests, as Rust keeps them
}

// cutPassages divides the hits at each definition. A definition that the query names is a passage
// even with no hits, as one that a concept's anchor names has none.
func (q *weightedQuery) cutPassages(file *reading) []passage {
	definitions := file.outline.Definitions
	startOf := func(i int) int {
		if i == len(definitions) {
			return len(file.text)
		}
		return definitions[i].Start
	}
	hits, rest := cutHits(file.hits, startOf(0))
	passages := appendPieces(nil, hits, scope{})
	scopes := []scope{{indent: -1}}
	for i := range definitions {
		definition := &definitions[i]
		name := definition.Name.In(file.text)
		hits, rest = cutHits(rest, startOf(i+1))
		for scopes[len(scopes)-1].indent >= definition.Indent {
			scopes = scopes[:len(scopes)-1]
		}
		around := scopes[len(scopes)-1]
		around.isTest = around.isTest || definition.Kind == lang.Scope && name == "tests"
		inName := wordsOf(hitsIn(hits, definition.Name.Start, definition.Name.End))
		scopes = append(scopes, scope{definition.Indent, around.words | inName, around.isTest})

		// A doc comment stays with its definition, however long.
		head := passage{definition: definition, around: around}
		head.hits, hits = cutHits(hits, definition.Line+passageBytes)
		head.named = q.named(name) * definitionStrength(definition.Kind, definition.Indent == 0)
		if len(head.hits) > 0 || head.named > 0 {
			passages = append(passages, head)
		}
		passages = appendPieces(passages, hits, around)
	}
	return passages
}

// cutHits divides hits at an offset. Few lie before it, so counting them beats a binary search.
func cutHits(hits []hit, offset int) (before, after []hit) {
	count := 0
	for count < len(hits) && hits[count].Start < offset {
		count++
	}
	return hits[:count], hits[count:]
}

func appendPieces(passages []passage, hits []hit, around scope) []passage {
	for len(hits) > 0 {
		piece := passage{around: around}
		piece.hits, hits = cutHits(hits, hits[0].Start+passageBytes)
		passages = append(passages, piece)
	}
	return passages
}

// named says how surely the query names an identifier, itself or through the graph.
func (q *weightedQuery) named(identifier string) (certainty float32) {
	for _, name := range q.Names {
		switch {
		case name.Text == identifier:
			certainty = max(certainty, name.Certainty)
		case sameName(name.Text, identifier):
			certainty = max(certainty, 0.8*name.Certainty)
		}
	}
	if len(q.siblingWeights) > 0 {
		certainty = max(certainty, 0.1*q.siblingWeights[strings.ToLower(index.BareName(identifier))])
	}
	return certainty
}

// scorePassages gives the file the signals of its best passages, and each passage a score among the
// file's own.
func (q *weightedQuery) scorePassages(c *Candidate) {
	local := q.localShares(c.passages)
	var top [spreadOver]float32
	for i := range c.passages {
		p := &c.passages[i]
		counts, inName := p.countWords()
		var inPassage float32
		for word, share := range q.shares {
			saturated := counts[word] / (counts[word] + 1)
			inPassage += share * saturated
			if p.around.words&(1<<word) != 0 {
				saturated = max(saturated, 0.5)
			}
			p.score += local[word] * (saturated + 0.7*inName[word])
		}
		lowest := slices.Index(top[:], slices.Min(top[:]))
		top[lowest] = max(top[lowest], inPassage)
		if d := p.definition; d != nil && d.Kind >= lang.Function {
			c.signals[inSummary] = max(c.signals[inSummary], q.coverage(hitsIn(p.hits, d.Start, d.Start+summaryBytes)))
		}
		p.score += 1e-3
		if hasLiteral(p.hits) {
			p.score++
		}
		if q.Symbol || q.meansConcept {
			p.score += 10 * p.named
		} else {
			p.score += 0.4 * p.named
		}
		p.isStub = q.Symbol && p.named > 0 && c.isStub(p.definition)
		p.score *= q.priorOf(p)
		if p.named > 0 {
			q.noteDefinition(c, p.definition.Name.In(c.text))
		}
	}
	c.signals[bestPassage] = slices.Max(top[:])
	for _, value := range top {
		c.signals[spread] += value / spreadOver
	}
}

// localShares weighs the words for choosing among one file's passages: one that is all over the file
// counts for less.
func (q *weightedQuery) localShares(passages []passage) (local [query.MaxWords]float32) {
	var holding [query.MaxWords]int
	for _, p := range passages {
		for word := range wordsOf(p.hits).All() {
			holding[word]++
		}
	}
	var total float32
	for word, share := range q.shares {
		local[word] = (share + 1/float32(len(q.Words))) * float32(words.IDF(holding[word], len(passages)+1))
		total += local[word]
	}
	for word := range q.shares {
		local[word] /= total
	}
	return local
}

// countWords returns each word's frequency in the passage, and how well its definition's name has it.
func (p *passage) countWords() (counts, inName [query.MaxWords]float32) {
	for _, h := range p.hits {
		for word := range h.words.All() {
			counts[word] += h.weight
		}
	}
	if p.definition == nil {
		return counts, inName
	}
	name, covered := p.definition.Name, 0
	hits := hitsIn(p.hits, name.Start, name.End)
	if len(hits) > 0 && hits[len(hits)-1].End > name.End {
		hits = hits[:len(hits)-1]
	}
	for _, h := range hits {
		covered += h.End - h.Start
	}
	for _, h := range hits {
		fit := 0.5 + 0.5*float32(covered)/float32(name.End-name.Start)
		for word := range h.words.All() {
			inName[word] = max(inName[word], h.weight*fit)
		}
	}
	return counts, inName
}

func (q *weightedQuery) noteDefinition(c *Candidate, identifier string) {
	isKey := func(concept query.Concept) bool { return strings.EqualFold(concept.Key, identifier) }
	c.anchor = c.anchor || slices.ContainsFunc(q.Concepts, isKey)
	for _, name := range q.Names {
		if (name.Certainty == 1 || name.Text == q.Text) && sameName(name.Text, identifier) {
			c.defines = identifier
			if q.Symbol && index.BareName(name.Text) == index.BareName(identifier) {
				c.signals[sameCase] = name.Certainty * name.Certainty
			}
		}
	}
}

func sameName(a, b string) bool {
	a, b = index.BareName(a), index.BareName(b)
	return len(a) == len(b) && strings.EqualFold(a, b)
}
