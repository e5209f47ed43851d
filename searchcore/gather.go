package searchcore

import (
	"math"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// gather gives every file the signals that the index holds.
func (r *ranking) gather() {
	r.reset(len(r.index.Files))
	r.averageWords = max(1, float32(r.selected.words)/float32(max(1, r.selected.count)))
	r.mentions, r.literal = nil, index.NewFileSet(len(r.index.Files))
	r.weighWords()
	r.weighNames()
	r.weighConcepts()
	if len(r.text) >= index.GramSize || r.verbatim || r.matched.Len() == 0 {
		// Only reading a file can confirm this signal; until then it is the most that the file could get.
		r.literal = r.index.MayContain(asciiRuns(r.text)...).And(r.selected.files)
		if r.literalSignal() == hasSymbol {
			r.narrowToAllWords(r.literal)
		}
		r.matched.Or(r.literal)
	}
}

// narrowToAllWords drops the files that lack a word of the identifier, unless that is all of them, as
// it is for a piece of one. Huge files pass the index's filter easily, and are slow to rule out.
func (r *ranking) narrowToAllWords(files index.FileSet) {
	withAll := index.NewFileSet(len(r.index.Files))
	for file := range files.All() {
		if r.tallies[file].present == 1<<len(r.words)-1 {
			withAll.Add(file)
		}
	}
	if withAll.Len() > 0 {
		files.And(withAll)
	}
}

// newCandidate collects a file's signals from the index.
func (r *ranking) newCandidate(file int32) *candidate {
	tally := &r.tallies[file]
	c := &candidate{file: file, present: tally.present, standing: r.standing(file)}
	copy(c.signals[:], tally.signals[:])
	for s := range inDirectory + 1 {
		c.signals[s] /= r.wordsWeight
	}
	for _, mention := range r.mentions {
		if mention.files.Has(file) {
			c.signals[mentionsIdentifier] += mention.share
		}
	}
	if r.literal.Has(file) {
		c.signals[r.literalSignal()] = 1
	}
	c.signals[size] = r.size(file)
	return c
}

// promise is the score that newCandidate would give, worked out for every file without making one.
// It may give 0 for one that cannot beat floor.
func (r *ranking) promise(file int32, floor float32) float32 {
	s, w := &r.tallies[file].signals, &r.weights
	points := (s[inText]*w[inText]+s[density]*w[density]+s[inAnyName]*w[inAnyName]+s[inFileName]*w[inFileName]+s[inDirectory]*w[inDirectory])/r.wordsWeight +
		s[definesSymbol]*w[definesSymbol] + s[definesWords]*w[definesWords] + s[definesIdentifier]*w[definesIdentifier] + s[throughGraph]*w[throughGraph]
	for _, mention := range r.mentions {
		if mention.files.Has(file) {
			points += r.weights[mentionsIdentifier] * mention.share
		}
	}
	if r.literal.Has(file) {
		points += r.weights[r.literalSignal()]
	}
	if points+w[size] < floor {
		return 0
	}
	return (points + w[size]*r.size(file)) * r.standing(file)
}

func (r *ranking) size(file int32) float32 {
	length := float32(r.index.Docs[file].Words)
	return length / (length + r.averageWords)
}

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

// weighNames credits the files that define or mention an identifier of the query.
func (r *ranking) weighNames() {
	precedence := float32(1) // the first identifier is the likeliest subject
	for _, name := range r.names {
		definers := r.definers(name.text)
		// A name that many files define says little about any of them.
		distinction := name.certainty / float32(math.Cbrt(float64(len(definers))))
		for file, strength := range definers {
			signals := &r.tally(file).signals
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
		if name.certainty == 1 && !r.symbol && len(name.text) >= index.GramSize && len(r.mentions) < maxWords {
			r.mentions = append(r.mentions, mention{r.index.MayContain(name.text), r.shareOf(name.words)})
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
