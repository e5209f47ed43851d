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
	"fmt"
	"math"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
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
)

// Corpus is the files that a query looks at.
type Corpus struct {
	Index *index.Index
	Files index.FileSet
	Count int
	Words int64 // in all of Files
}

func (c *Corpus) path(file int32) string { return c.Index.Files[file].Path }

func (c *Corpus) averageWords() float32 { return max(1, float32(c.Words)/float32(max(1, c.Count))) }

// Candidate is a file that is worth a closer look.
type Candidate struct {
	Path  string
	Score float32

	file    int32
	signals signals
	prior   float32
	present query.WordSet
	*reading
}

func (c *Candidate) rescore(weights *signals) { c.Score = c.signals.points(weights) * c.prior }

// hasEvidence is false for a file that only seemed to hold the query's text.
func (c *Candidate) hasEvidence() bool {
	return c.present != 0 || c.signals[throughGraph]+c.signals[definesSymbol]+c.signals[definesWords] > 0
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

	exactInPool bool
}

// Rank returns at least limit files, if so many match.
func Rank(ctx context.Context, corpus *Corpus, q *query.Query, limit int) (*Ranking, error) {
	found := retrieve(corpus, q)
	defer spareMatches.Put(found)
	pool := &pool{matches: found, reader: newReader(corpus, found.weightedQuery)}
	pool.queue = &queue{matches: found, left: slices.Clone(found.files)}
	wanted := PageSize
	if !q.Symbol { // reading changes little about where a symbol is defined
		wanted += extraReads
	}
	r := &Ranking{weightedQuery: found.weightedQuery, More: true}
	for r.More && len(r.Files) < limit && ctx.Err() == nil {
		pool.fill(ctx, wanted)
		if q.IsOneKey() {
			typedFirst(pool.read)
		}
		slices.SortFunc(pool.read, byScore)
		page := pool.read[:min(PageSize, len(pool.read))]
		pool.read = pool.read[len(page):]
		for _, c := range page {
			if len(r.Files) > 0 { // a later page cannot outscore an earlier one
				c.Score = min(c.Score, r.Files[len(r.Files)-1].Score)
			}
			r.Files = append(r.Files, c)
		}
		r.More = pool.hasMore(ctx)
	}
	r.exactInPool = r.More && pool.holdsExact()
	recycle(pool.read)
	return r, ctx.Err()
}

// Close gives back the memory of the files that were read. No Excerpt may be used after it.
func (r *Ranking) Close() { recycle(r.Files) }

// pool takes files through the stages, the most promising first.
type pool struct {
	matches *matches
	queue   *queue
	reader  *reader
	waiting []*Candidate // with the signals of their paths
	read    []*Candidate // with all their signals
}

// fill reads files until it has wanted of them. A false lead, one that lacks the query's text after
// all, goes back in line, and the batches grow so that many cost little.
func (p *pool) fill(ctx context.Context, wanted int) {
	for falseLeads := 0; len(p.read) < wanted && ctx.Err() == nil; {
		for _, file := range p.queue.take(wanted + extraPaths + 2*falseLeads - len(p.waiting)) {
			p.waiting = append(p.waiting, p.matches.candidate(file))
		}
		if len(p.waiting) == 0 {
			return
		}
		slices.SortFunc(p.waiting, byScore)
		batch := p.waiting[:min(len(p.waiting), wanted-len(p.read)+falseLeads/2)]
		p.waiting = p.waiting[len(batch):]
		parallel.Each(len(batch), func(worker, i int) { p.reader.read(worker, batch[i]) })
		for _, c := range batch {
			if c.reading != nil {
				p.read = append(p.read, c)
				continue
			}
			falseLeads++
			if c.hasEvidence() {
				p.waiting = append(p.waiting, c)
			}
		}
	}
}

// hasMore reports whether another file matches. It reads one only if all that wait may be false leads.
func (p *pool) hasMore(ctx context.Context) bool {
	if slices.ContainsFunc(p.waiting, (*Candidate).hasEvidence) {
		return true
	}
	p.fill(ctx, 1)
	return len(p.read) > 0
}

// typedFirst keeps the files that only have a concept's other keys below those with the typed one.
// The concept's main files stay where they are.
func typedFirst(files []*Candidate) {
	isTyped := func(c *Candidate) bool { return c.literal || c.defines != "" || c.signals[throughGraph] == 0 }
	files = slices.DeleteFunc(slices.Clone(files), func(c *Candidate) bool { return c.signals[mainOfConcept] > 0 })
	var lowestTyped, highestOther float32 = math.MaxFloat32, 0
	for _, c := range files {
		if !isTyped(c) {
			highestOther = max(highestOther, c.Score)
		} else if c.prior >= 1 {
			lowestTyped = min(lowestTyped, c.Score)
		}
	}
	for _, c := range files {
		if !isTyped(c) && highestOther >= lowestTyped {
			c.Score *= 0.95 * lowestTyped / highestOther
		}
	}
}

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

// Confidence says whether the first files can be expected to answer the query, and why.
func (r *Ranking) Confidence() (sure bool, why string) {
	if len(r.Files) == 0 {
		return false, "nothing matches"
	}
	switch first := r.Files[0]; {
	case first.defines != "":
		return true, "the first result's file defines " + first.defines
	case first.literal:
		return true, "the first result holds the query as typed"
	case first.signals[throughGraph] > leastNeed, first.signals[mainOfConcept] > 0:
		return true, "the first result holds terms of the query's concepts"
	}
	var found query.WordSet
	for _, c := range r.Files[:min(len(r.Files), 3)] {
		found |= c.present
	}
	share := r.Share(found)
	return share >= 0.5, fmt.Sprintf("the first results hold %.0f%% of the query's words, by weight", 100*share)
}
