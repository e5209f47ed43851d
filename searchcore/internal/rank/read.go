package rank

import (
	"math"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore/internal/notebook"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// nearBytes is about one line.
const nearBytes = 120

// reading is what was learned by reading a file.
type reading struct {
	data     []byte
	text     string // data
	outline  outline.Outline
	hits     []hit
	passages []passage // best first
	// defines is a name in the query that the file defines, and anchor says if the graph has it too.
	defines string
	anchor  bool
	literal bool
	// Notebook is nil for other files.
	Notebook *notebook.Notebook
}

// spareReadings keeps memory as spareMatches does.
var spareReadings = sync.Pool{New: func() any { return new(reading) }}

func recycle(files []*Candidate) {
	for _, c := range files {
		spareReadings.Put(c.reading)
	}
}

// reader gives candidates the signals of their text.
type reader struct {
	*weightedQuery
	corpus *Corpus
	// The graph's words are many, so they are looked for only in the files that need them.
	typed, withGraph func() *hitFinder
	lexicons         []*lexicon // by worker
}

func newReader(corpus *Corpus, q *weightedQuery) *reader {
	r := &reader{weightedQuery: q, corpus: corpus}
	r.typed = sync.OnceValue(func() *hitFinder { return newHitFinder(q.Words, nil) })
	r.withGraph = sync.OnceValue(func() *hitFinder { return newHitFinder(q.Words, q.Concepts) })
	for range parallel.Workers() {
		r.lexicons = append(r.lexicons, q.newLexicon())
	}
	return r
}

// read sets c.reading, unless the file lacks the text that it was chosen for. Then it loses that
// signal, so that it can be ranked again without it.
func (r *reader) read(worker int, c *Candidate) {
	defer c.rescore(r.weights)
	spare := spareReadings.Get().(*reading)
	file, err := r.corpus.Index.ReadText(spare.data, c.Path)
	if err != nil {
		*c = Candidate{} // gone since the index was brought up to date
		return
	}
	data := file.Bytes
	text, literal := nocopy.String(data), r.literalSignal()
	var hits []hit
	if c.signals[literal] > 0 {
		hits = r.literalHits(text)
	}
	if c.signals[literal] > 0 && len(hits) == 0 {
		c.signals[literal] = 0
		if literal != hasPhrase || !c.hasEvidence() {
			spare.data = data
			spareReadings.Put(spare)
			return
		}
	}
	c.reading = &reading{data: data, text: text, outline: spare.outline, hits: hits, literal: len(hits) > 0}
	c.Notebook = file.Notebook
	needsGraph := c.present == 0 || c.signals[throughGraph] > leastNeed || c.signals[mainOfConcept] > 0
	if !c.literal || literal == hasPhrase { // else the text as typed says all that its words would
		finder := r.typed
		if needsGraph {
			finder = r.withGraph
		}
		c.hits = mergeHits(hits, finder().appendHits(spare.hits[:0], text, worker))
	}
	r.weighOutputs(c)
	c.signals[closeTogether] = r.closeness(c.hits)

	quotes := r.findQuotes(c.file, text)
	isPinned := len(quotes)+len(r.places[c.file]) > 0
	if len(c.hits) > 0 && !needsGraph && !r.byDefinition && !isPinned { // nothing much past the last hit can matter
		text = text[:outline.LineEnd(text, min(len(text), c.hits[len(c.hits)-1].End+passageBytes))]
	}
	c.outline.Scan(text[:min(len(text), len(file.Source()))], file.Language)
	c.passages = r.cutPassages(c.reading)
	r.scorePassages(c)
	r.pinPassages(c, quotes)
	if r.byDefinition {
		c.passages = cutDefinitions(c.reading)
		r.lexicons[worker].weighDefinitions(c, quotes)
	}
	if len(c.passages) == 0 { // only its path matched
		c.passages = []passage{{}}
	}
}

// byChance is how much of a quote some string has when a short query only shares a few words with it.
const byChance = 0.3

// pinPassages puts first the line that a query points to, or the string that printed it.
func (q *weightedQuery) pinPassages(c *Candidate, quotes []quoted) {
	best := passage{score: math.MaxInt16}
	for _, found := range quotes {
		if found.signal == quotesMessage {
			c.signals[printsQuery] = max(c.signals[printsQuery], (found.value-byChance)*found.share)
		}
		best.pin(found.Span, found.value-byChance)
	}
	for _, place := range q.places[c.file] {
		if offset, found := lineOffset(c.text, place.Line); found {
			best.pin(outline.Span{Start: offset, End: offset}, 1)
		}
	}
	if best.pinWorth > 0 {
		c.passages = append(c.passages, best)
	}
}

func (file *reading) isStub(d *outline.Definition) bool {
	return d.Kind == lang.Function && file.outline.IsStub(file.text, d)
}

// closeness is the most of the query that a file has within about one line.
func (q *weightedQuery) closeness(hits []hit) (best float32) {
	for i, first := range hits {
		end := i + 1
		for end < len(hits) && hits[end].Start-first.Start <= nearBytes {
			end++
		}
		best = max(best, q.coverage(hits[i:end]))
	}
	return best
}

// coverage is how much of the query some hits hold. Each word counts once.
func (q *weightedQuery) coverage(hits []hit) (total float32) {
	var seen query.WordSet
	for _, h := range hits {
		total += h.weight * q.Share(h.words&^seen)
		seen |= h.words
	}
	return total
}
