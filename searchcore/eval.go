package searchcore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

// MaxLabelsSize is the size of the largest file of labelled queries.
const MaxLabelsSize = 16 << 20

// evalDepth is the 10 in NDCG@10.
const evalDepth = 10

// LabelledQuery is a query and the places that answer it.
type LabelledQuery struct {
	Query     string   `json:"query"`
	Category  string   `json:"category"`
	Relevant  []Target `json:"relevant"`
	Secondary []Target `json:"secondary"`
	// Line is where it stands in its file.
	Line int `json:"-"`
}

// Target is a file, by its path from the top of the repository, or with EndLine a span of it.
type Target struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
}

// UnmarshalJSON takes a path or an object.
func (t *Target) UnmarshalJSON(data []byte) (err error) {
	if bytes.HasPrefix(data, []byte(`"`)) {
		err = json.Unmarshal(data, &t.Path)
	} else {
		type fields Target
		err = json.Unmarshal(data, (*fields)(t))
	}
	t.Path = path.Clean(strings.ReplaceAll(t.Path, `\`, "/"))
	return err
}

// Holds reports whether a chunk lies in the target's file, and overlaps its span if it has one.
func (t Target) Holds(c Chunk) bool {
	return c.Source == t.Path && (t.EndLine == 0 || c.LineStart <= t.EndLine && c.LineEnd >= t.StartLine)
}

// ReadLabels reads a file with one LabelledQuery in JSON on each line.
func ReadLabels(file string) ([]LabelledQuery, error) {
	text, err := safefile.ReadText(file, MaxLabelsSize)
	if err != nil {
		return nil, err
	}
	var queries []LabelledQuery
	for i, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		query := LabelledQuery{Line: i + 1}
		err := json.Unmarshal(line, &query)
		if err == nil {
			err = checkQuery(query.Query)
		}
		if err == nil && len(query.Targets()) == 0 {
			err = errors.New("no file is marked relevant")
		}
		if err != nil {
			const sample = `{"query": "retry policy", "relevant": ["src/retry.rs"]}`
			return nil, fmt.Errorf("%s:%d: %w; each line should be like %s", file, i+1, err, sample)
		}
		query.Category = words.Fold(strings.TrimSpace(query.Category))
		queries = append(queries, query)
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s holds no queries", file)
	}
	return queries, nil
}

// Targets pools the relevant and secondary targets, which are of equal worth.
func (q LabelledQuery) Targets() []Target { return slices.Concat(q.Relevant, q.Secondary) }

// NDCG scores the first ten chunks from 0 to 1. Each target counts at the first chunk that overlaps it.
func (q LabelledQuery) NDCG(chunks []Chunk) float64 {
	chunks = chunks[:min(len(chunks), evalDepth)]
	var found [evalDepth]bool
	var gain, ideal float64
	for i, target := range q.Targets() {
		rank := slices.IndexFunc(chunks, target.Holds)
		if rank >= 0 && !found[rank] {
			found[rank] = true
			gain += 1 / math.Log2(float64(rank+2))
		}
		if i < evalDepth {
			ideal += 1 / math.Log2(float64(i+2))
		}
	}
	return gain / ideal
}

// Score is the mean NDCG@10 of some queries.
type Score struct {
	Name         string  `json:"name"`
	Queries      int     `json:"queries"`
	WithoutGraph float64 `json:"ndcg_without_graph"`
	WithGraph    float64 `json:"ndcg_with_graph"`
}

func (s *Score) add(query Score) {
	s.Queries++
	s.WithoutGraph += (query.WithoutGraph - s.WithoutGraph) / float64(s.Queries)
	s.WithGraph += (query.WithGraph - s.WithGraph) / float64(s.Queries)
}

// Evaluation is the score of all queries, of each category, and of each query.
type Evaluation struct {
	Score
	Categories []Score `json:"categories"`
	PerQuery   []Score `json:"per_query"`
}

// Evaluate runs each query with and without a vocabulary.
func (e *Engine) Evaluate(
	ctx context.Context, queries []LabelledQuery, filter Filter, graph *thesaurus.Thesaurus,
) (*Evaluation, error) {
	filter.Dir = ""
	evaluation := &Evaluation{Score: Score{Name: "all"}, Categories: []Score{}}
	for _, query := range queries {
		var scores [2]float64
		for i, vocabulary := range []*thesaurus.Thesaurus{nil, graph} {
			request := Request{Filter: filter, Query: query.Query, Limit: evalDepth, Vocabulary: vocabulary}
			result, err := e.SearchContext(ctx, request)
			if err != nil {
				return nil, err
			}
			scores[i] = query.NDCG(result.Chunks)
		}
		score := Score{Name: query.Query, Queries: 1, WithoutGraph: scores[0], WithGraph: scores[1]}
		evaluation.PerQuery = append(evaluation.PerQuery, score)
		evaluation.add(score)
		if query.Category == "" {
			continue
		}
		byName := func(s Score, name string) int { return strings.Compare(s.Name, name) }
		at, known := slices.BinarySearchFunc(evaluation.Categories, query.Category, byName)
		if !known {
			evaluation.Categories = slices.Insert(evaluation.Categories, at, Score{Name: query.Category})
		}
		evaluation.Categories[at].add(score)
	}
	return evaluation, nil
}
