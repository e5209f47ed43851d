// Package rank orders a tree's files, and their passages, for a query. It works in stages:
//
//	retrieve  the index gives signals to every file that matches    Query -> matches
//	signals   the best have their paths weighed, and then are read  matches -> Candidate
//	score     a weighted sum of signals, times a prior, orders them Candidate -> Ranking
//	passages  the lines to show are cut from the winners            Ranking -> Excerpt
//
// signal.go declares the signals, and docs/search.md describes them.
package rank

import (
	"cmp"
	"context"
	"slices"

	"github.com/terraphim/tkg/searchcore/internal/history"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// PageSize is how many files are ranked at a time. A page is settled before the next is looked
	// at, so asking for more results never changes the first.
	PageSize = 10
	// extraPaths and extraReads are how far past a page those stages look.
	extraPaths = 64
	extraReads = 6
	// A report has many leads, and the index alone ranks them worse.
	extraReportReads = 30
)

// Corpus is the files that a query looks at.
type Corpus struct {
	Index   *index.Index
	History *history.Index // may be nil
	Files   index.FileSet
	Count   int
	Words   int64 // in all of Files
}

func (c *Corpus) path(file int32) string { return c.Index.Files[file].Path }

func (c *Corpus) averageWords() float32 { return max(1, float32(c.Words)/float32(max(1, c.Count))) }

// Candidate is a file that is worth a closer look.
type Candidate struct {
	Path  string
	Score float32

	file     int32
	signals  signals
	prior    float32
	present  query.WordSet
	isScaled bool
	*reading
}

func (c *Candidate) rescore(weights *signals) { c.Score = c.signals.points(weights) * c.prior }

// evidence are the signals that make a file a result though it has no word of the title.
var evidence = [...]signal{
	throughGraph, definesSymbol, definesWords, wholeDensity, isPlace, namedPath, inTrace, likeCommits,
}

// hasEvidence is false for a file that only seemed to hold the query's text.
func (c *Candidate) hasEvidence() bool {
	return c.present != 0 || slices.ContainsFunc(evidence[:], func(s signal) bool { return c.signals[s] > 0 })
}

func byScore(a, b *Candidate) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.file, b.file))
}

// Ranking is the best files, in order. It no longer needs the index.
type Ranking struct {
	*weightedQuery
	// Files has whole pages, so it may be longer than was asked.
	Files []*Candidate
	// More says that further files match.
	More bool

	exactInPool      bool
	listsDefinitions bool
	definitions      []rankedPassage
	// firstThree is how likely one of the first three files is to be right, if any is.
	firstThree float32
}

// Rank returns at least limit files, or with definitions set so many of those, if they match.
func Rank(ctx context.Context, corpus *Corpus, q *query.Query, limit int, definitions bool) (*Ranking, error) {
	found := retrieve(corpus, q, definitions || q.Type == query.Report)
	defer spareMatches.Put(found)
	pool := &pool{matches: found, reader: newReader(corpus, found.weightedQuery)}
	pool.queue = &queue{matches: found, left: slices.Clone(found.files)}
	r := &Ranking{weightedQuery: found.weightedQuery, More: true, listsDefinitions: definitions}
	for r.More && r.length() < limit && ctx.Err() == nil {
		pool.fill(ctx, PageSize+readsPastPage(q))
		pool.score(ctx)
		if len(r.Files) == 0 {
			r.firstThree = chanceOfFirstThree(pool.read, q.Type)
		}
		size := min(PageSize, len(pool.read))
		if definitions {
			size = len(pool.read)
		}
		r.addPage(pool.read[:size])
		pool.read = pool.read[size:]
		r.More = pool.hasMore(ctx)
	}
	r.exactInPool = r.More && pool.holdsExact()
	recycle(pool.read)
	return r, ctx.Err()
}

func readsPastPage(q *query.Query) int {
	switch {
	case q.Symbol: // reading changes little about where a symbol is defined
		return 0
	case q.Type == query.Report:
		return extraReportReads
	}
	return extraReads
}

func (r *Ranking) length() int {
	if r.listsDefinitions {
		return len(r.definitions)
	}
	return len(r.Files)
}

// addPage appends files that are in order. Nothing on a later page can outscore an earlier one.
func (r *Ranking) addPage(page []*Candidate) {
	for _, c := range page {
		if len(r.Files) > 0 {
			c.Score = min(c.Score, r.Files[len(r.Files)-1].Score)
		}
		slices.SortStableFunc(c.passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
		r.Files = append(r.Files, c)
	}
	if !r.listsDefinitions {
		return
	}
	for _, d := range r.bestDefinitions(page) {
		if len(r.definitions) > 0 {
			d.passage.score = min(d.passage.score, r.definitions[len(r.definitions)-1].passage.score)
		}
		r.definitions = append(r.definitions, d)
	}
}

// Close gives back the memory of the files that were read. No Excerpt may be used after it.
func (r *Ranking) Close() { recycle(r.Files) }

// anchored counts the first files that are, or outrank, the definition of an anchor that the query names.
func (r *Ranking) anchored() (count int) {
	for i, c := range r.Files[:min(len(r.Files), PageSize)] {
		if c.anchor && (count == 0 || r.IsOneKey()) {
			count = i + 1
		}
	}
	return count
}

// ExactMatches counts the places in Files that hold a query which is a piece of code.
func (r *Ranking) ExactMatches() (count int) {
	for _, c := range r.Files {
		if r.Verbatim && c.literal {
			count += len(c.hits)
		}
	}
	return count
}
