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
	// word is its credit, signal by signal, for the word being weighed.
	word     wordCredit
	wordForm float32
	taken    bool // from the queue
	reading  *reading
}

// wordCredit has the signals that come straight from a term's frequencies.
type wordCredit [inDirectory + 1]float32

// scratch is memory that a resident engine reuses from query to query.
type scratch struct {
	slots      []int32 // by file: 1 + its place in candidates
	candidates []candidate
	postings   []textindex.Posting
	touched    []int32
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

	text, comments, names words.BM25
	averageWords          float64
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
	r.slots = slices.Grow(r.slots[:0], len(r.index.Files))[:len(r.index.Files)]
	clear(r.slots)
	r.candidates = slices.Grow(r.candidates[:0], r.selected.count)
	r.averageWords = max(1, float64(r.selected.words)/float64(max(1, r.selected.count)))
	r.text = words.BM25{K1: float64(tuned("k1", 4)), B: float64(tuned("b", 0.3))}
	r.comments = words.BM25{K1: float64(tuned("ck1", 2)), B: float64(tuned("cb", 0.3))}
	r.names = words.BM25{K1: float64(tuned("nk1", 1)), B: float64(tuned("nb", 0.2))}

	var total float32
	for i := range r.words {
		r.words[i].share = r.weighWord(i)
		total += r.words[i].share
	}
	for i := range r.words {
		r.words[i].share /= total
	}
	for i := range r.candidates {
		for s := range len(wordCredit{}) {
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
		c.signals[size] = float32(doc.Words) / float32(float64(doc.Words)+float64(tuned("sz", 1))*r.averageWords)
		c.signals[substance] = float32(doc.Definitions) / (float32(doc.Definitions) + tuned("sub", 2))
		c.standing = r.standing(doc, r.index.Files[c.file].Path)
		c.rescore()
	}
}

func (c *candidate) rescore() { c.score = c.signals.points() * c.standing }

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

// weighWord credits each file with its best form of a word, and returns the word's rarity.
func (r *ranking) weighWord(i int) float32 {
	r.touched = r.touched[:0]
	for _, form := range r.words[i].forms {
		r.postings = r.index.AppendPostings(r.postings[:0], form.term)
		for _, posting := range r.postings {
			if !r.selected.files.Has(posting.File) {
				continue
			}
			c := r.candidate(posting.File)
			if c.wordForm == 0 {
				r.touched = append(r.touched, r.slots[posting.File]-1)
			}
			c.wordForm = max(c.wordForm, form.weight)
			for s, credit := range r.credit(posting) {
				c.word[s] = max(c.word[s], form.weight*credit)
			}
		}
	}
	// A lesser form counts for part of a file. Whole numbers keep the sum the same in any order.
	hundredths := 0
	for _, slot := range r.touched {
		hundredths += int(100 * r.candidates[slot].wordForm)
	}
	rarity := float32(math.Pow(words.IDF(max(1, (hundredths+50)/100), r.selected.count+int(tuned("n0", 1))), float64(tuned("idfp", 1))))
	for _, slot := range r.touched {
		c := &r.candidates[slot]
		for s, credit := range c.word {
			c.signals[s] += rarity * credit
		}
		c.present |= 1 << i
		c.word, c.wordForm = wordCredit{}, 0
	}
	return rarity
}

func (r *ranking) credit(posting textindex.Posting) (credit wordCredit) {
	f := &posting.Frequencies
	length := float64(r.index.Docs[posting.File].Words) / r.averageWords
	saturated := func(p words.BM25, frequency int) float32 {
		if frequency == 0 {
			return 0
		}
		return float32(p.Saturation(float64(frequency), length))
	}
	credit[inText] = saturated(r.text, int(f[textindex.Code])+int(f[textindex.Comment]))
	credit[coverage] = 1
	credit[inComments] = saturated(r.comments, int(f[textindex.Comment]))
	credit[inFunctionNames] = saturated(r.names, int(f[textindex.FunctionName]))
	credit[inTypeNames] = saturated(r.names, int(f[textindex.TypeName]))
	credit[inSynopses] = saturated(r.names, int(f[textindex.Synopsis]))
	credit[inSummary] = saturated(r.names, int(f[textindex.Summary]))
	credit[inFileName] = float32(min(1, f[textindex.FileName]))
	credit[inDirectory] = float32(min(1, f[textindex.Directory]))
	return credit
}

// weighNames credits the files that define an identifier of the query.
func (r *ranking) weighNames() {
	for _, name := range r.query.names {
		best := r.definers(name.text)
		for file, strength := range best {
			if c := r.candidate(file); r.symbol {
				c.signals[definesSymbol] += name.certainty * strength
			} else {
				// A name that many files define says little about any of them.
				c.signals[definesName] += name.certainty * strength * r.shareOf(name.words) / float32(math.Pow(float64(len(best)), float64(tuned("dp", 0.3))))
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
