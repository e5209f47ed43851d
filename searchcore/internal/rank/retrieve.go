package rank

import (
	"math"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// weightedQuery is a query with what a corpus says of its words.
type weightedQuery struct {
	*query.Query
	weights, definitionWeights *signals
	shares                     []float32 // by word: its part of the query's weight
	rarities                   []float32 // by word
	// meansConcept is set when the query is a term of the graph that the code does not define.
	meansConcept bool
	// byDefinition is set when each definition of the files that are read is weighed on its own.
	byDefinition bool
	// siblingWeights has the names of the other keys of the query's concepts, bare and in small letters.
	siblingWeights map[string]float32
	terms          map[string]*weightedTerm
	mentions       map[string]*weightedMention
	quotes         []quote
	past           *past
	places         map[int32][]ownPlace
}

// Share is the part of the query's weight that some of its words have.
func (q *weightedQuery) Share(set query.WordSet) (share float32) {
	for word := range set.All() {
		share += q.shares[word]
	}
	return share
}

// rarityOf is that of the rarest of some words, from 0 to 1.
func (q *weightedQuery) rarityOf(set query.WordSet) (rarity float32) {
	for word := range set.All() {
		rarity = max(rarity, q.rarities[word])
	}
	return rarity
}

// literalSignal is the signal for holding the query's text as it was typed.
func (q *weightedQuery) literalSignal() signal {
	switch {
	case q.Verbatim:
		return hasVerbatim
	case q.Symbol && len(q.Words) > 1:
		return hasSymbol
	}
	return hasPhrase
}

// matches is what the index says of every file.
type matches struct {
	*weightedQuery
	corpus  *Corpus
	files   index.FileSet          // those with any evidence
	present []query.WordSet        // by file
	columns [signalCount][]float32 // by file; empty for a signal that none has
	used    []signal               // those with a column
	scales  signals                // what each column is to be multiplied by
	counter termCounter
}

// spareMatches keeps the tables of finished queries, which halves a resident engine's time on a large tree.
var spareMatches = sync.Pool{New: func() any { return new(matches) }}

func retrieve(corpus *Corpus, q *query.Query, byDefinition bool) *matches {
	m, count := spareMatches.Get().(*matches), len(corpus.Index.Files)
	m.weightedQuery = &weightedQuery{Query: q, byDefinition: byDefinition}
	m.weights, m.definitionWeights = weightsFor(q.Type)
	m.corpus, m.files, m.present = corpus, index.NewFileSet(count), zeroed(m.present, count)
	for _, s := range m.used {
		m.columns[s] = m.columns[s][:0]
	}
	m.used = nil
	m.counter = termCounter{corpus: corpus, stats: m.counter.stats[:0], places: zeroed(m.counter.places, count)}

	// Both halves mostly wait for memory, and the second writes nothing that the first reads.
	var mayHoldText index.FileSet
	parallel.Do(func() {
		m.addWords()
		m.addNames()
		m.addConcepts()
	}, func() {
		mayHoldText = corpus.mayHoldText(q)
		m.quotes = corpus.locateQuotes(q)
		m.past = newPast(corpus, q)
	})
	m.addLiteral(mayHoldText)
	m.addMainFiles()
	m.addPlaces()
	m.addQuotes()
	m.addHistory()
	if byDefinition {
		m.addTerms()
		m.weighMentions()
	}
	if q.Type == query.Report {
		m.addTested()
	}
	return m
}

// zeroed returns length zeros, in old's memory if they fit.
func zeroed[T any](old []T, length int) []T {
	if cap(old) < length {
		old = make([]T, length)
	}
	clear(old[:length]) // new memory too: a fresh page that is read before it is written faults twice
	return old[:length]
}

// column returns a signal's value for each file.
func (m *matches) column(s signal) []float32 {
	if len(m.columns[s]) == 0 {
		m.columns[s], m.used = zeroed(m.columns[s], len(m.present)), append(m.used, s)
		m.scales[s] = 1
	}
	return m.columns[s]
}

// set gives a file a signal that is no reason by itself to show it.
func (m *matches) set(s signal, file int32, value float32) { m.column(s)[file] = value }

func (m *matches) add(s signal, file int32, value float32) {
	m.files.Add(file)
	m.column(s)[file] += value
}

// raise gives a file a signal, unless it has more of it already.
func (m *matches) raise(s signal, file int32, value float32) {
	m.add(s, file, max(0, value-m.column(s)[file]))
}

// addNames credits the files that define or mention an identifier of the query.
func (m *matches) addNames() {
	precedence := float32(1) // the first identifier is the likeliest subject
	for _, name := range m.Names {
		definers, share := m.corpus.definers(name.Text), m.Share(name.Words)
		// A name that many files define says little about any of them.
		distinction := name.Certainty / float32(math.Cbrt(float64(len(definers))))
		for file, strength := range definers {
			if m.Symbol {
				m.add(definesSymbol, file, name.Certainty*strength)
				continue
			}
			m.add(definesWords, file, distinction*strength*share)
			if name.Certainty >= query.Capitalised {
				m.raise(definesIdentifier, file, distinction*strength*precedence)
			}
		}
		if name.Certainty >= query.Capitalised && len(definers) > 0 {
			precedence *= 0.8
		}
		if name.Certainty == 1 && !m.Symbol && len(name.Text) >= index.GramSize {
			for file := range m.corpus.Index.MayContain(name.Text).All() {
				m.column(mentionsIdentifier)[file] += share // no evidence alone: the index may be wrong
			}
		}
	}
}

// definers returns how strongly each file defines any of names.
func (c *Corpus) definers(names ...string) map[int32]float32 {
	best := map[int32]float32{}
	for _, name := range names {
		for _, definer := range c.Index.Definers(name) {
			if c.Files.Has(definer.File) {
				best[definer.File] = max(best[definer.File], definitionStrength(definer.Kind, definer.TopLevel))
			}
		}
	}
	return best
}

// definitionStrength prefers a type to a function, and either to a variable of the same name.
func definitionStrength(kind lang.Kind, topLevel bool) float32 {
	strength := [...]float32{lang.Scope: 0, lang.Value: 0.6, lang.Function: 0.8, lang.Type: 1}[kind]
	if !topLevel {
		strength *= 0.9
	}
	return strength
}

// mayHoldText returns the files that may hold a query as typed. No report is looked for in that way.
func (c *Corpus) mayHoldText(q *query.Query) index.FileSet {
	if q.Type == query.Report {
		return nil
	}
	return c.Index.MayContain(index.CaselessRuns(q.Text)...).And(c.Files)
}

// addLiteral credits the files that may hold the query as typed. Reading a file takes that back if it does not.
func (m *matches) addLiteral(files index.FileSet) {
	if len(m.Text) < index.GramSize && !m.Verbatim && m.files.Len() > 0 {
		return
	}
	// Huge files pass the index's filter easily and are slow to rule out, so those that lack one of
	// the words go, unless that is all of them, as it is for a piece of an identifier.
	withAllWords := index.NewFileSet(len(m.present))
	for file := range files.All() {
		if m.present[file] == m.AllWords() {
			withAllWords.Add(file)
		}
	}
	if !m.Verbatim && withAllWords.Len() > 0 {
		files = withAllWords
	}
	for file := range files.All() {
		m.add(m.literalSignal(), file, 1)
	}
}

func (m *matches) value(s signal, file int32) float32 { return m.columns[s][file] * m.scales[s] }

func (m *matches) indexPoints(file int32) (points float32) {
	for _, s := range m.used {
		points += m.value(s, file) * m.weights[s]
	}
	return points
}

// largeBytes is the amount of code past which a file seems no more central.
const largeBytes = 150_000

// addLength sets the signals of the fromLength stage, and returns their points.
func (m *matches) addLength(file int32, s *signals) float32 {
	doc := &m.corpus.Index.Docs[file]
	// Small files have one subject and the largest do most of the work, so those between gain least.
	s[size] = min(1, sqrt(sqrt(float32(doc.CodeBytes)/largeBytes)))
	if !m.Symbol { // of a type that is spread over files, the smallest part is not the main one
		s[small] = 1 - saturate(float32(doc.Words), m.corpus.averageWords())
	}
	s[mostlyCode] = doc.CodeShare
	return s[size]*m.weights[size] + s[small]*m.weights[small] + s[mostlyCode]*m.weights[mostlyCode]
}

// candidate returns a file with every signal that can be had without reading it.
func (m *matches) candidate(file int32) *Candidate {
	c := &Candidate{Path: m.corpus.path(file), file: file, present: m.present[file]}
	c.prior = m.corpus.prior(file, m.Query)
	for _, s := range m.used {
		c.signals[s] = m.value(s, file)
	}
	m.addLength(file, &c.signals)
	m.addPath(c)
	c.rescore(m.weights)
	return c
}
