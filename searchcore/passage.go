package searchcore

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

const (
	// passageBytes is about 40 lines: a longer definition is weighed in pieces.
	passageBytes = 1600
	nearBytes    = 120
	// spreadOver is how many of a file's best passages show that it is about the query throughout.
	spreadOver = 4
)

// reader is one worker's memory for reading files.
type reader struct {
	buffer    []byte
	lowered   []byte
	outline   outline.Outline
	hits      []hit
	passages  []passage
	spellings map[string]target
}

// reading is what was learned by reading a file.
type reading struct {
	chunks []Chunk // best first
	// defines is a name in the query that the file defines, and anchor says if the graph has it too.
	defines string
	anchor  bool
	literal bool
}

// passage is a definition, or a piece of a long one, that has hits.
type passage struct {
	hits       []hit
	definition *outline.Definition // if the passage holds its name
	named      float32             // how surely the query names that definition
	present    uint64
	isTest     bool   // it lies in a module of tests, as Rust keeps them
	inherited  uint64 // the words in the names of the definitions around it
	score      float32
}

// read weighs a candidate's text and cuts out its best passages, leaving them in c.reading. It leaves
// none if the file lacks the text that it was chosen for, so that it can be ranked again without it.
func (r *ranking) read(c *candidate, w *reader, finder *hitFinder, passagesWanted int, request *Request) {
	path := r.index.Files[c.file].Path
	data, err := r.engine.source.Read(w.buffer, path)
	if err != nil {
		*c = candidate{} // gone since the index was brought up to date
		return
	}
	w.buffer = data
	text := words.View(data)
	var hits []hit
	if literal := &c.signals[r.literalSignal()]; *literal > 0 {
		if hits = r.literalHits(text, w); len(hits) == 0 {
			*literal = 0
			if r.rescore(c); r.literalSignal() != hasPhrase || !c.hasEvidence() {
				return
			}
		}
	}
	c.reading = &reading{literal: len(hits) > 0}
	needsGraph := c.present == 0 || c.signals[throughGraph] > leastNeed
	if !c.reading.literal || r.literalSignal() == hasPhrase { // else the text as typed says all that its words would
		w.hits = finder.appendHits(w.hits[:0], text, w.spellings)
		if !needsGraph {
			w.hits = slices.DeleteFunc(w.hits, func(h hit) bool { return h.sibling })
		}
		hits = mergeHits(hits, w.hits)
	}
	c.signals[closeTogether] = r.closeness(hits)
	language, shaped := lang.LanguageOf(path), text
	if len(hits) > 0 && !needsGraph { // nothing much past the last hit can matter
		shaped = text[:outline.LineEnd(text, min(len(text), hits[len(hits)-1].End+passageBytes))]
	}
	w.outline.Scan(shaped, language)
	r.cutPassages(w, text, hits)
	r.scorePassages(c, w.passages, text)
	r.rescore(c)

	slices.SortStableFunc(w.passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	if len(w.passages) == 0 { // only its path matched
		w.passages = append(w.passages, passage{})
	}
	for _, p := range w.passages[:min(len(w.passages), passagesWanted)] {
		chunk, _ := r.excerpt(p, text, &w.outline, hits, request.Context)
		chunk.Haystack = haystackOf(language.Class)
		if slices.ContainsFunc(c.reading.chunks, func(c Chunk) bool { return c.LineStart <= chunk.LineEnd && chunk.LineStart <= c.LineEnd }) {
			continue
		} else if len(c.reading.chunks) > 0 {
			chunk.RelevanceScore = float64(p.score / w.passages[0].score)
		}
		c.reading.chunks = append(c.reading.chunks, chunk)
	}
}

// closeness is the most of the query that the file has within about one line.
func (r *ranking) closeness(hits []hit) (best float32) {
	for i, first := range hits {
		var seen uint64
		var near float32
		for _, h := range hits[i:] {
			if h.Start-first.Start > nearBytes {
				break
			}
			near += h.weight * r.shareOf(h.words&^seen)
			seen |= h.words
		}
		best = max(best, near)
	}
	return best
}

// cutPassages divides the hits at each definition. A definition that the query names is a passage
// even with no hits, as one that a concept's anchor names has none.
func (r *ranking) cutPassages(w *reader, text string, hits []hit) {
	w.passages = w.passages[:0]
	definitions := w.outline.Definitions
	type scope struct {
		indent int
		words  uint64
		isTest bool
	}
	scopes := []scope{{indent: -1}}
	for i := -1; i < len(definitions); i++ {
		end := len(text)
		if i+1 < len(definitions) {
			end = definitions[i+1].Start
		}
		var definition *outline.Definition
		var named float32
		if i >= 0 {
			definition = &definitions[i]
			named = r.named(definition.Name.In(text)) * definitionStrength(definition.Kind, definition.Indent == 0)
			for scopes[len(scopes)-1].indent >= definition.Indent {
				scopes = scopes[:len(scopes)-1]
			}
		}
		inherited, isTest := scopes[len(scopes)-1].words, scopes[len(scopes)-1].isTest
		if definition != nil {
			isTest = isTest || definition.Kind == outline.Scope && definition.Name.In(text) == "tests"
			inner := scope{definition.Indent, inherited, isTest}
			for _, h := range hits {
				if h.Start >= definition.Name.End {
					break
				} else if h.Start >= definition.Name.Start {
					inner.words |= h.words
				}
			}
			scopes = append(scopes, inner)
		}
		for first := true; len(hits) > 0 && hits[0].Start < end || first && named > 0; first = false {
			p, count := passage{inherited: inherited, isTest: isTest}, 0
			limit := end
			if len(hits) > 0 {
				limit = min(end, hits[0].Start+passageBytes)
			}
			if first && definition != nil { // a doc comment stays with its definition, however long
				p.definition, p.named = definition, named
				limit = min(end, definition.Line+passageBytes)
			}
			for ; count < len(hits) && hits[count].Start < limit; count++ {
				p.present |= hits[count].words
			}
			if p.hits, hits = hits[:count], hits[count:]; count > 0 || p.named > 0 {
				w.passages = append(w.passages, p)
			}
		}
	}
}

// named says how surely the query names an identifier, itself or through the graph.
func (r *ranking) named(identifier string) (certainty float32) {
	for _, name := range r.names {
		switch {
		case name.text == identifier:
			certainty = max(certainty, name.certainty)
		case sameName(name.text, identifier):
			certainty = max(certainty, 0.8*name.certainty)
		}
	}
	for _, concept := range r.concepts {
		for _, s := range concept.siblings {
			if len(s.key) == len(identifier) && strings.EqualFold(s.key, identifier) {
				certainty = max(certainty, 0.1*s.weight)
			}
		}
	}
	return certainty
}

// scorePassages gives the file the signals of its best passage, and each passage a score among the
// file's own. For that, a word that is all over the file counts for less.
func (r *ranking) scorePassages(c *candidate, passages []passage, text string) {
	var local [maxWords]float32
	for i, word := range r.words {
		holding := 0
		for _, p := range passages {
			holding += int(p.present >> i & 1)
		}
		local[i] = (word.share + 1/float32(len(r.words))) * float32(words.IDF(holding, len(passages)+1))
	}
	var top [spreadOver]float32
	var localTotal float32
	for _, weight := range local[:len(r.words)] {
		localTotal += weight
	}
	for i := range passages {
		p := &passages[i]
		var counts, inName [maxWords]float32
		var nameBytes, literal float32
		for _, h := range p.hits {
			isName := p.definition != nil && h.Start >= p.definition.Name.Start && h.End <= p.definition.Name.End
			for set := h.words; set != 0; set &= set - 1 {
				word := bits.TrailingZeros64(set)
				if counts[word] += h.weight; isName {
					inName[word] = max(inName[word], h.weight)
				}
			}
			if isName {
				nameBytes += float32(h.End - h.Start)
			}
			if h.literal {
				literal = 1
			}
		}
		var nameFit float32
		if p.definition != nil {
			nameFit = 0.5 + 0.5*nameBytes/float32(p.definition.Name.End-p.definition.Name.Start)
		}
		var inPassage, inDefinition float32
		for word := range r.words {
			saturated := counts[word] / (counts[word] + 1)
			inPassage += r.words[word].share * saturated
			if p.inherited&(1<<word) != 0 {
				saturated = max(saturated, 0.5)
			}
			inDefinition += r.words[word].share * inName[word] * nameFit
			p.score += local[word] / localTotal * (saturated + 0.7*inName[word]*nameFit)
		}
		if lowest := slices.Index(top[:], slices.Min(top[:])); inPassage > top[lowest] {
			top[lowest] = inPassage
		}
		c.signals[bestDefinition] = max(c.signals[bestDefinition], inDefinition)
		p.score += 1e-3 + literal
		if r.symbol {
			p.score += 10 * p.named
		} else {
			p.score += 0.4 * p.named
		}
		if p.isTest && r.asksFor&lang.Test == 0 {
			p.score *= testStanding
		}
		if p.named > 0 {
			r.noteDefinition(c, p.definition.Name.In(text))
		}
	}
	c.signals[bestPassage] = slices.Max(top[:])
	for _, value := range top {
		c.signals[spread] += value / spreadOver
	}
}

func (r *ranking) noteDefinition(c *candidate, identifier string) {
	c.reading.anchor = c.reading.anchor || r.namesAnchor(identifier)
	for _, name := range r.names {
		if (name.certainty == 1 || name.text == r.text) && sameName(name.text, identifier) {
			c.reading.defines = strings.Clone(identifier)
			if r.symbol && index.BareName(name.text) == index.BareName(identifier) {
				c.signals[sameCase] = name.certainty * name.certainty
			}
		}
	}
}

func sameName(a, b string) bool {
	a, b = index.BareName(a), index.BareName(b)
	return len(a) == len(b) && strings.EqualFold(a, b)
}
