package searchcore

import (
	"math"
	"slices"

	"github.com/terraphim/tkg/internal/outline"
	"github.com/terraphim/tkg/internal/parallel"
	"github.com/terraphim/tkg/internal/textindex"
	"github.com/terraphim/tkg/internal/words"
)

// candidate is a file that matches something in the query.
type candidate struct {
	file     int32
	signals  signals
	standing float32
	score    float32
	present  uint64 // the query's words that it holds
	taken    bool   // from the queue
	reading  *reading
}

// holding is what a file has of the word being weighed, in its best form for each field.
type holding struct {
	slot                                  int32
	form                                  float32
	frequency, names, fileName, directory float32
}

// scratch is memory that a resident engine reuses from query to query.
type scratch struct {
	slots      []int32 // by file: 1 + its place in candidates
	candidates []candidate
	postings   []textindex.Posting
	holdings   []holding
	held       []int32 // by file: 1 + its place in holdings
	readers    []reader
}

func (s *scratch) workers() []reader {
	if len(s.readers) < parallel.Workers() {
		s.readers = make([]reader, parallel.Workers())
	}
	return s.readers
}

// ranking is one ranked search in progress.
type ranking struct {
	*scratch
	*query
	engine   *Engine
	index    *textindex.Index
	selected selection
	concepts []conceptMatch

	weights      signals
	averageWords float32
}

func (r *ranking) candidate(file int32) *candidate {
	if r.slots[file] == 0 {
		r.candidates = append(r.candidates, candidate{file: file})
		r.slots[file] = int32(len(r.candidates))
	}
	return &r.candidates[r.slots[file]-1]
}

// gather finds the candidates and gives them the signals that the index holds.
func (r *ranking) gather() {
	for _, byFile := range []*[]int32{&r.slots, &r.held} {
		*byFile = slices.Grow((*byFile)[:0], len(r.index.Files))[:len(r.index.Files)]
		clear(*byFile)
	}
	r.candidates = slices.Grow(r.candidates[:0], r.selected.count)
	r.averageWords = max(1, float32(r.selected.words)/float32(max(1, r.selected.count)))

	var total float32
	for i := range r.words {
		r.words[i].share = r.weighWord(i)
		total += r.words[i].share
	}
	for i := range r.words {
		r.words[i].share /= total
	}
	for i := range r.candidates {
		for s := range inDirectory + 1 {
			r.candidates[i].signals[s] /= total
		}
	}
	r.weighNames()
	r.weighConcepts()
	if len(r.query.text) >= textindex.GramSize || r.verbatim || len(r.candidates) == 0 {
		// Only reading a file can confirm this signal; until then it is the most that the file could get.
		for file := range r.index.MayContain(asciiRuns(r.query.text)...).And(r.selected.files).All() {
			r.candidate(file).signals[r.literalSignal()] = 1
		}
	}
	for i := range r.candidates {
		c := &r.candidates[i]
		doc := r.index.Docs[c.file]
		c.signals[size] = float32(doc.Words) / (float32(doc.Words) + r.averageWords)
		c.standing = r.standing(doc, r.index.Files[c.file].Path)
		r.rescore(c)
	}
}

// hasEvidence is false for a file that was only looked at: one with half of a sibling's words, say.
func (c *candidate) hasEvidence() bool {
	s := &c.signals
	return c.present != 0 || s[throughGraph]+s[definesSymbol]+s[definesWords]+s[hasVerbatim]+s[hasSymbol]+s[hasPhrase] > 0
}

func (r *ranking) rescore(c *candidate) { c.score = c.signals.points(&r.weights) * c.standing }

// literalSignal is the signal for holding the query's text as it was typed.
func (q *query) literalSignal() signal {
	switch {
	case q.verbatim:
		return hasVerbatim
	case q.symbol && len(q.words) > 1:
		return hasSymbol
	}
	return hasPhrase
}

// weighWord credits each file with what it has of a word, and returns the word's weight.
func (r *ranking) weighWord(i int) float32 {
	word := &r.words[i]
	r.collectHoldings(word.forms)
	// A lesser form counts for part of a file. Whole numbers keep the sum the same in any order.
	hundredths, topDensity := 0, float32(1e-9)
	word.fileNames = 0
	for _, h := range r.holdings {
		hundredths += int(100 * h.form)
		topDensity = max(topDensity, r.densityOf(h))
		if h.fileName > 0 {
			word.fileNames++
		}
	}
	// The root flattens rarity: in a query about code, the rarest word is often the one least about it.
	weight := word.emphasis * float32(math.Cbrt(words.IDF(max(1, (hundredths+50)/100), r.selected.count+1)))
	if len(r.holdings) == 0 {
		weight *= absentWeight
	}
	for _, h := range r.holdings {
		c := &r.candidates[h.slot]
		text, names := r.saturate(h)
		c.signals[inText] += weight * text
		c.signals[density] += weight * float32(math.Sqrt(float64(r.densityOf(h)/topDensity)))
		c.signals[inNames] += weight * names
		c.signals[inAnyName] += weight * max(min(h.form, h.names), h.fileName, h.directory)
		c.signals[inFileName] += weight * h.fileName
		c.signals[inDirectory] += weight * h.directory
		c.present |= 1 << i
	}
	return weight
}

// absentWeight is how much a word that no file has still counts, leaving room for the graph to supply it.
const absentWeight = 0.4

func (r *ranking) collectHoldings(forms []form) {
	r.holdings = r.holdings[:0]
	for _, form := range forms {
		r.postings = r.index.AppendPostings(r.postings[:0], form.term)
		for _, posting := range r.postings {
			if !r.selected.files.Has(posting.File) {
				continue
			}
			if r.held[posting.File] == 0 {
				r.candidate(posting.File)
				r.holdings = append(r.holdings, holding{slot: r.slots[posting.File] - 1})
				r.held[posting.File] = int32(len(r.holdings))
			}
			h, f := &r.holdings[r.held[posting.File]-1], &posting.Frequencies
			h.form = max(h.form, form.weight)
			h.frequency += form.weight * form.weight * float32(f[textindex.Text]) / textindex.Occurrence
			h.names += form.weight * form.weight * float32(f[textindex.Names])
			h.fileName = max(h.fileName, form.weight*float32(f[textindex.FileName]))
			h.directory = max(h.directory, form.weight*float32(f[textindex.Directory]))
		}
	}
	for _, h := range r.holdings {
		r.held[r.candidates[h.slot].file] = 0
	}
}

func (r *ranking) lengthOf(h holding) float32 {
	return float32(r.index.Docs[r.candidates[h.slot].file].Words) / r.averageWords
}

func (r *ranking) densityOf(h holding) float32 {
	return h.frequency / (r.lengthOf(h) + 0.15)
}

func (r *ranking) saturate(h holding) (text, names float32) {
	length := float64(r.lengthOf(h))
	return float32(words.BM25{K1: 4, B: 0.75}.Saturation(float64(h.frequency), length)),
		float32(words.BM25{K1: 1, B: 0.2}.Saturation(float64(h.names), length))
}

// weighNames credits the files that define or mention an identifier of the query.
func (r *ranking) weighNames() {
	precedence := float32(1) // the first identifier is the likeliest subject
	for _, name := range r.query.names {
		definers := r.definers(name.text)
		// A name that many files define says little about any of them.
		distinction := name.certainty / float32(math.Cbrt(float64(len(definers))))
		for file, strength := range definers {
			signals := &r.candidate(file).signals
			if r.symbol {
				signals[definesSymbol] += name.certainty * strength
				continue
			}
			signals[definesWords] += distinction * strength * r.shareOf(name.words)
			if name.certainty >= capitalised {
				signals[definesIdentifier] = max(signals[definesIdentifier], distinction*strength*precedence)
			}
		}
		if name.certainty >= capitalised && len(definers) > 0 {
			precedence *= 0.8
		}
		if name.certainty == 1 && !r.symbol && len(name.text) >= textindex.GramSize {
			for file := range r.index.MayContain(name.text).And(r.selected.files).All() {
				r.candidate(file).signals[mentionsIdentifier] += r.shareOf(name.words)
			}
		}
	}
}

// definers returns how strongly each selected file defines name.
func (r *ranking) definers(name string) map[int32]float32 {
	best := map[int32]float32{}
	for _, definer := range r.index.Definers(name) {
		if r.selected.files.Has(definer.File) {
			best[definer.File] = max(best[definer.File], definitionStrength(definer.Kind, definer.TopLevel))
		}
	}
	return best
}

// definitionStrength prefers a type to a function, and either to a variable of the same name.
func definitionStrength(kind outline.Kind, topLevel bool) float32 {
	strength := [...]float32{outline.Scope: 0, outline.Value: 0.6, outline.Function: 0.8, outline.Type: 1}[kind]
	if !topLevel {
		strength *= 0.9
	}
	return strength
}
