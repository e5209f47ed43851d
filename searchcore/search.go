package searchcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/thesaurus"
)

// DefaultLimit is how many results a search gives unless asked for another number.
const DefaultLimit = 10

const (
	// pathsWeighed and filesRead are how far down the ranking each later step looks, beyond the limit.
	pathsWeighed = 64
	filesRead    = 6
	// halfScore is the number of points that scores 0.5.
	halfScore = 4
)

// Request is a ranked search.
type Request struct {
	Filter
	Query string
	// Limit is DefaultLimit if 0.
	Limit int
	// Context is how many lines to add on each side of a passage.
	Context int
	Explain bool
	// Vocabulary is the graph, or nil.
	Vocabulary *thesaurus.Thesaurus `json:"-"`
}

func checkQuery(query string) error {
	if len(query) > MaxQueryBytes {
		return fmt.Errorf("the query has %d bytes, and the limit is %d", len(query), MaxQueryBytes)
	}
	if strings.TrimSpace(query) == "" {
		return errors.New("the query is empty")
	}
	return nil
}

// Search returns the passages that best answer a query: each file's best, and, if there are too few
// files, their next best.
func (e *Engine) Search(request Request) (*Result, error) {
	return e.SearchContext(context.Background(), request)
}

// SearchContext is Search, ending early with the context's error.
func (e *Engine) SearchContext(ctx context.Context, request Request) (*Result, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	start := time.Now()
	filter, err := request.compile(e.tree.Root)
	if err = cmp.Or(err, checkQuery(request.Query), ctx.Err()); err != nil {
		return nil, err
	}
	if request.Limit < 0 || request.Context < 0 {
		return nil, errors.New("the number of results and of context lines cannot be negative")
	}
	r, best := e.rank(filter, &request)
	result := r.result(best, filter, &request)
	result.Stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return result, nil
}

// rank returns the files that were read, best first.
func (e *Engine) rank(filter *compiledFilter, request *Request) (*ranking, []*candidate) {
	request.Limit = min(cmp.Or(request.Limit, DefaultLimit), math.MaxInt32)
	r := &ranking{scratch: &e.scratch, query: parseQuery(request.Query), engine: e, index: e.index}
	r.weights = e.weights[r.mood]
	r.concepts = matchConcepts(r.query, request.Vocabulary)
	e.consult(func() {
		r.selected = filter.apply(e.index, false)
		r.gather()
	})
	best := r.readBest(request)
	if r.isOneKey() {
		r.typedFirst(best)
	}
	slices.SortFunc(best, byScore)
	return r, best
}

func byScore(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.file, b.file))
}

// readBest reads files in order of promise until enough have kept it. A false lead, one that lacks
// the query's text after all, goes back in line, and the batches grow so that many cost little.
func (r *ranking) readBest(request *Request) []*candidate {
	wanted := max(request.Limit, DefaultLimit)
	if !r.symbol { // reading changes little about where a symbol is defined
		wanted += filesRead
	}
	passagesWanted := math.MaxInt
	for i := range r.workers() {
		r.readers[i].spellings = map[string]target{}
	}
	finder := r.newHitFinder()
	queue := queue{left: slices.Clone(r.matched), promise: r.promise, batch: wanted + pathsWeighed}
	var waiting, best []*candidate
	for falseLeads := 0; len(best) < wanted; {
		for len(waiting) < wanted+pathsWeighed+2*falseLeads {
			file, found := queue.next()
			if !found {
				break
			}
			c := r.newCandidate(file)
			r.weighPath(c)
			waiting = append(waiting, c)
		}
		if len(waiting) == 0 {
			break
		}
		slices.SortFunc(waiting, byScore)
		batch := waiting[:min(len(waiting), wanted-len(best)+falseLeads/2)]
		waiting = waiting[len(batch):]
		parallel.Each(len(batch), func(worker, i int) { r.read(batch[i], &r.readers[worker], finder, passagesWanted, request) })
		for _, c := range batch {
			if c.reading != nil {
				best = append(best, c)
			} else if falseLeads++; c.hasEvidence() {
				waiting = append(waiting, c)
			}
		}
	}
	return best
}

// typedFirst keeps the files that only have a concept's other keys below those with the typed one.
func (r *ranking) typedFirst(best []*candidate) {
	var lowestTyped, highestOther float32 = math.MaxFloat32, 0
	for _, c := range best {
		if !c.typed() {
			highestOther = max(highestOther, c.score)
		} else if c.standing >= 1 {
			lowestTyped = min(lowestTyped, c.score)
		}
	}
	for _, c := range best {
		if !c.typed() && highestOther >= lowestTyped {
			c.standing *= 0.95 * lowestTyped / highestOther
			r.rescore(c)
		}
	}
}

func (c *candidate) typed() bool {
	return c.reading.literal || c.reading.defines != "" || c.signals[throughGraph] == 0
}

func (r *ranking) result(best []*candidate, filter *compiledFilter, request *Request) *Result {
	result := &Result{Chunks: []Chunk{}, Concepts: listConcepts(r.concepts)}
	result.Stats = Stats{KGHits: len(result.Concepts), FilesSearched: r.selected.count, FilesSkipped: r.selected.skipped}
	if len(best) > request.Limit {
		best, result.Stats.Truncated = best[:request.Limit], true
	}
	// An anchor's definition scores above 1, and so does all that outranks it: the order is the same
	// with and without this.
	lifted := 0
	for i, c := range best {
		if c.reading.anchor && (lifted == 0 || r.isOneKey()) {
			lifted = i + 1
		}
	}
	var further []Chunk
	for i, c := range best {
		score := c.score / (c.score + halfScore)
		for n, chunk := range c.reading.chunks {
			chunk.Source = filter.shown(r.index.Files[c.file].Path)
			if n > 0 { // below every file's best
				last := best[len(best)-1].score
				chunk.RelevanceScore = rounded(float32(chunk.RelevanceScore) * score * last / (last + halfScore))
				further = append(further, chunk)
				continue
			}
			if chunk.RelevanceScore = rounded(score); i < lifted {
				chunk.RelevanceScore = rounded(1 + score)
			}
			if request.Explain {
				chunk.Signals = r.explain(c)
			}
			result.Chunks = append(result.Chunks, chunk)
		}
	}
	slices.SortStableFunc(further, func(a, b Chunk) int { return cmp.Compare(b.RelevanceScore, a.RelevanceScore) })
	room := min(len(further), request.Limit-len(result.Chunks))
	result.Chunks = append(result.Chunks, further[:room]...)
	result.Stats.Truncated = result.Stats.Truncated || room < len(further)
	result.Stats.ChunksReturned = len(result.Chunks)
	result.Sufficiency, result.SufficiencyExplanation = r.sufficiency(best)
	if request.Explain {
		result.Words = r.explainWords()
	}
	return result
}

func (r *ranking) sufficiency(best []*candidate) (Sufficiency, string) {
	if len(best) == 0 {
		return Insufficient, "nothing matches"
	}
	var found uint64
	for _, c := range best[:min(len(best), 3)] {
		found |= c.present
	}
	first, share := best[0], r.shareOf(found)
	switch {
	case first.reading.defines != "":
		return SearchOnly, "the first result's file defines " + first.reading.defines
	case first.reading.literal:
		return SearchOnly, "the first result holds the query as typed"
	case first.signals[throughGraph] > leastNeed:
		return SearchOnly, "the first result holds terms of the query's concepts"
	}
	explanation := fmt.Sprintf("the first results hold %.0f%% of the query's words, by weight", 100*share)
	if share < 0.5 {
		return Insufficient, explanation
	}
	return SearchOnly, explanation
}

func (r *ranking) explainWords() []Word {
	var list []Word
	for i, word := range r.words {
		explained := Word{Text: word.text, Share: rounded(word.share)}
		for _, form := range word.forms[1:] {
			explained.Also = append(explained.Also, form.term)
		}
		for _, concept := range r.concepts {
			for _, s := range concept.siblings {
				if concept.words&-concept.words == 1<<i {
					explained.Also = append(explained.Also, s.key)
				}
			}
		}
		list = append(list, explained)
	}
	return list
}

func rounded(value float32) float64 { return math.Round(float64(value)*1e4) / 1e4 }
