package searchcore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
)

// randomTree has enough files with the same few words that every stage has to leave some out.
func randomTree(t *testing.T) *Engine {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields("pool retry cache token stream parse flush limit queue lock timer event")
	word := func() string { return vocabulary[random.IntN(len(vocabulary))] }
	texts := map[string]string{}
	for i := range 200 {
		path := fmt.Sprintf("%s/%s%d.rs", word(), word(), i)
		for range 1 + random.IntN(6) {
			texts[path] += fmt.Sprintf("fn %s_%s() {\n    %s(%s);\n}\n", word(), word(), word(), word())
		}
	}
	return openTexts(t, texts)
}

var randomTreeQueries = []string{
	"retry the token stream", "how is the pool flushed", "pool_lock", "parse(timer)", "cache",
	"Tokens leak\n\n`flush_queue` hangs in pool/lock7.rs:2 when the timer fires",
}

func TestALargerLimitOnlyAddsResults(t *testing.T) {
	engine, graph := randomTree(t), graphOf([]string{"cache", "pool_lock", "timer"})
	for i := range 2 * len(randomTreeQueries) {
		query := randomTreeQueries[i/2]
		request := Request{Query: query, Limit: 5000, Vocabulary: graph, Definitions: i%2 == 1}
		all := must(engine.Search(request))(t).Chunks
		for i := 1; i < len(all); i++ {
			if all[i].RelevanceScore > all[i-1].RelevanceScore {
				t.Fatalf("%s: result %d outscores the one before it", query, i)
			}
		}
		for _, limit := range []int{1, 10, 25, 100} {
			request.Limit = limit
			result := must(engine.Search(request))(t)
			if !reflect.DeepEqual(result.Chunks, all[:min(limit, len(all))]) || result.Stats.Truncated != (limit < len(all)) {
				t.Errorf("%s: the first %d differ from those of all %d", query, limit, len(all))
			}
		}
	}
}

func TestQueriesRunSideBySide(t *testing.T) {
	engine := randomTree(t)
	var searchers sync.WaitGroup
	for _, query := range randomTreeQueries {
		want := must(engine.Search(Request{Query: query}))(t).Chunks
		searchers.Go(func() {
			for range 3 {
				if got, err := engine.Search(Request{Query: query}); err != nil || !reflect.DeepEqual(got.Chunks, want) {
					t.Errorf("%s: got another answer, or %v", query, err)
				}
			}
		})
	}
	searchers.Wait()
	// A search inside another's callback would never end if a query held the engine to itself.
	must(engine.Grep(t.Context(), GrepRequest{Patterns: []string{"pool"}, Limit: 1}, func(FileMatches) error {
		_, err := engine.Search(Request{Query: "pool"})
		return err
	}))(t)
}

func TestACancelledCallEndsWithTheContextsError(t *testing.T) {
	engine := randomTree(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, searchErr := engine.SearchContext(ctx, Request{Query: "pool"})
	_, grepErr := engine.Grep(ctx, GrepRequest{Patterns: []string{"pool"}}, nil)
	_, _, filesErr := engine.FindFiles(ctx, Request{Query: "pool"})
	_, openErr := OpenContext(ctx, enterRepository(t), nil)
	for i, err := range []error{searchErr, grepErr, filesErr, openErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}

// FuzzSearch keeps what once failed in testdata/fuzz.
func FuzzSearch(f *testing.F) {
	f.Add("readTool m[0]", "struct ReadTool;\n// m[0] é\n")
	f.Add("世界", "# 世界\r\n")
	f.Add(traceWith(2), "def post_entry(\n")
	f.Add("a.rs:2\n  at f (a.rs:1:1)\n```\nerror: no such tool\n", "fn f() {\n  \"no such tool\"\n")
	f.Add("<!--\n-->", "")
	// Short words are where stemming surprises, and a fuzzer seldom spells one.
	for _, suffix := range []string{"", "s", "ed", "ing", "ly", "es", "ies", "er", "eed"} {
		var query string
		for letter := 'a'; letter <= 'z'; letter++ {
			query += string(letter) + suffix + " "
		}
		f.Add(query, "fn "+query)
	}
	graph := graphOf([]string{"tool", "readtool", "c++"})
	f.Fuzz(func(t *testing.T, query, text string) {
		engine := openTexts(t, map[string]string{"a.rs": text, "b.md": text, "c/tool.py": "def f():\n  " + query})
		result, err := engine.Search(Request{Query: query, Context: 1, Explain: true, Vocabulary: graph, Definitions: len(text)%2 == 1})
		if err != nil {
			return
		}
		for _, chunk := range result.Chunks {
			chunk.Lines(true)
			linesAgree := strings.Count(chunk.Content, "\n") == chunk.LineEnd-chunk.LineStart
			if !linesAgree || chunk.Line < chunk.LineStart || chunk.Line > chunk.LineEnd || math.IsNaN(chunk.RelevanceScore) {
				t.Errorf("%+v", chunk)
			}
		}
	})
}
