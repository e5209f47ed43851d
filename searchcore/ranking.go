package searchcore

import (
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// ranking is one ranked search in progress.
type ranking struct {
	*scratch
	*query
	engine       *Engine
	index        *index.Index
	weights      signals
	selected     selection
	averageWords float32
	wordsWeight  float32 // what the tallies' signals for words are out of
	concepts     []conceptMatch
	mentions     []mention
	literal      index.FileSet // the files that may hold the query as typed
}

// mention is the files that may hold one identifier of the query.
type mention struct {
	files index.FileSet
	share float32
}

// tally is a file's first signals. A common word has one for most of the tree, so it is kept small.
type tally struct {
	signals [throughGraph + 1]float32
	present uint64 // the query's words that the file holds
}

// candidate is a file that is worth a closer look.
type candidate struct {
	file     int32
	signals  signals
	standing float32
	score    float32
	present  uint64
	reading  *reading
}

func (r *ranking) rescore(c *candidate) { c.score = c.signals.points(&r.weights) * c.standing }

// hasEvidence is false for a file that only seemed to hold the query's text.
func (c *candidate) hasEvidence() bool {
	return c.present != 0 || c.signals[throughGraph]+c.signals[definesSymbol]+c.signals[definesWords] > 0
}

// scratch is memory that a resident engine reuses from query to query.
type scratch struct {
	tallies  []tally       // by file; zero unless matched
	matched  index.FileSet // the files with any signal
	holdings []holding     // by file; zero unless in holders
	holders  []int32
	readers  []reader
}

func (s *scratch) reset(files int) {
	if len(s.tallies) < files {
		*s = scratch{readers: s.readers, tallies: make([]tally, files+files/16), holdings: make([]holding, files+files/16)}
		clear(s.tallies) // a fresh page that is read before it is written faults twice
		clear(s.holdings)
	}
	for file := range s.matched.All() {
		s.tallies[file] = tally{}
	}
	s.matched = index.NewFileSet(files)
}

func (s *scratch) tally(file int32) *tally {
	s.matched.Add(file)
	return &s.tallies[file]
}

func (s *scratch) workers() []reader {
	if len(s.readers) < parallel.Workers() {
		s.readers = make([]reader, parallel.Workers())
	}
	return s.readers
}
