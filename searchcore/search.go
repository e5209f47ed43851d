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

	"github.com/terraphim/tkg/searchcore/internal/query"
	"github.com/terraphim/tkg/searchcore/internal/rank"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// DefaultLimit is how many results a search gives unless asked for another number.
	DefaultLimit = rank.PageSize
	// MaxQueryBytes is the length of the longest ranked query, and MaxPatternBytes that of any other.
	MaxQueryBytes   = 1 << 20
	MaxPatternBytes = 4096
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
	// BodyLines is the length of the longest definition that a chunk keeps whole, for Chunk.Whole.
	BodyLines int `json:"-"`
	// Definitions ranks functions, methods and types in place of files.
	Definitions bool
	// Vocabulary is the graph, or nil.
	Vocabulary *thesaurus.Thesaurus `json:"-"`
	// Progress, if set, hears how many of the commits that are new to the cache have been read.
	Progress func(done, total int64) `json:"-"`
}

func checkLength(query string, limit int) error {
	if len(query) > limit {
		return fmt.Errorf("the query has %d bytes, and the limit is %d", len(query), limit)
	}
	return nil
}

func checkQuery(query string) error {
	if strings.TrimSpace(query) == "" {
		return errors.New("the query is empty")
	}
	return checkLength(query, MaxQueryBytes)
}

func checkCounts(counts ...int) error {
	if slices.Min(counts) < 0 {
		return errors.New("the number of results and of context lines cannot be negative")
	}
	return nil
}

// Search returns the passages that best answer a query: each file's best, and, if there are too few
// files, their next best. A larger Limit only adds results after those of a smaller one.
func (e *Engine) Search(request Request) (*Result, error) {
	return e.SearchContext(context.Background(), request)
}

// SearchContext is Search, ending early with the context's error.
func (e *Engine) SearchContext(ctx context.Context, request Request) (*Result, error) {
	start := time.Now()
	filter, err := request.compile(e.tree.Root)
	err = cmp.Or(err, checkQuery(request.Query), checkCounts(request.Limit, request.Context))
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(request.Limit, DefaultLimit)
	result := &Result{Chunks: []Chunk{}}
	q := query.Parse(request.Query, request.Vocabulary)
	history := e.historyFor(ctx, q, request.Progress)
	var ranking *rank.Ranking
	e.consult(func() {
		selected := e.selectText(filter)
		result.Stats = e.stats(filter, selected)
		selected.History = history
		q, result.Corrections = fitQuery(q, request.Vocabulary, &selected.Corpus)
		ranking, err = rank.Rank(ctx, &selected.Corpus, q, limit, request.Definitions)
	})
	if err != nil {
		return nil, err
	}
	defer ranking.Close()

	result.Concepts = listConcepts(q)
	result.Stats.Truncated = ranking.More
	exactLeft := ranking.ExactMatches()
	for excerpt := range ranking.Excerpts(request.Context) {
		if len(result.Chunks) == limit {
			result.Stats.Truncated = true
			break
		}
		chunk := chunkOf(excerpt)
		if chunk.Extent != nil && chunk.Extent.LineEnd-chunk.Extent.LineStart < request.BodyLines {
			chunk.body = strings.Clone(excerpt.Body)
		}
		chunk.Source = filter.shown(excerpt.File.Path)
		if request.Explain {
			chunk.Signals = ranking.Explain(excerpt)
		}
		result.Chunks = append(result.Chunks, chunk)
		exactLeft -= len(excerpt.Marks)
	}
	result.Stats.MoreExact = exactLeft > 0 || ranking.ExactPast(limit)
	if request.Explain {
		result.QueryType, result.Words = string(q.Type), explainWords(ranking)
	}
	result.setSufficiency(ranking.Confidence())
	result.Stats.ChunksReturned, result.Stats.KGHits = len(result.Chunks), len(result.Concepts)
	result.Stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return result, nil
}

func chunkOf(excerpt rank.Excerpt) Chunk {
	chunk := Chunk{
		LineStart: excerpt.FirstLine, LineEnd: excerpt.FirstLine - 1, Line: excerpt.Line,
		Definition: excerpt.Definition, RelevanceScore: rounded(excerpt.Relevance),
		Haystack: haystackOf(excerpt.File.Path),
	}
	if book := excerpt.File.Notebook; book == nil && excerpt.Signature != "" {
		chunk.Extent = &Extent{LineStart: excerpt.DefinitionLine, LineEnd: excerpt.DefinitionEnd}
		signature := Chunk{LineStart: 1}
		for line := range strings.Lines(excerpt.Signature) {
			signature.addLine(line, nil)
		}
		chunk.Extent.Signature = signature.Content
	}
	marks, offset := excerpt.Marks, 0
	for line := range strings.Lines(excerpt.Text) {
		var onLine [][2]int
		for ; len(marks) > 0 && marks[0][0] < offset+len(line); marks = marks[1:] {
			onLine = append(onLine, [2]int{marks[0][0] - offset, marks[0][1] - offset})
		}
		chunk.addLine(line, onLine)
		offset += len(line)
	}
	chunk.LineEnd = max(chunk.LineEnd, chunk.LineStart) // an empty file has a line too
	chunk.placeIn(excerpt.File.Notebook)
	return chunk
}

func listConcepts(q *query.Query) []Concept {
	concepts := []Concept{}
	for _, match := range q.Concepts {
		concept := Concept{ID: match.ID, Name: match.NTerm, DisplayValue: &match.Display, Score: 1, Matched: match.Key}
		concepts = append(concepts, concept)
	}
	slices.SortStableFunc(concepts, func(a, b Concept) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(concepts, func(a, b Concept) bool { return a.Name == b.Name })
}

func explainWords(ranking *rank.Ranking) []Word {
	var list []Word
	for i, word := range ranking.Words {
		explained := Word{Text: word.Text, Share: rounded(ranking.Share(1 << i))}
		for _, form := range word.Forms[1:] {
			explained.Also = append(explained.Also, form.Term)
		}
		for _, concept := range ranking.Concepts {
			for _, sibling := range concept.Siblings {
				if concept.Words&(1<<i) != 0 {
					explained.Also = append(explained.Also, sibling.Key)
				}
			}
		}
		list = append(list, explained)
	}
	return list
}

func rounded(value float32) float64 { return math.Round(float64(value)*1e4) / 1e4 }
