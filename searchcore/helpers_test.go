package searchcore

import (
	"context"
	"fmt"
	"testing"

	"github.com/terraphim/tkg/thesaurus"
)

// must unwraps a result, failing the test that it is then given if there was an error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openTexts(t *testing.T, texts map[string]string) *Engine {
	documents := map[string][]byte{}
	for path, text := range texts {
		documents[path] = []byte(text)
	}
	engine := OpenDocuments(documents)
	t.Cleanup(engine.Close)
	return engine
}

// graphOf makes a vocabulary from each concept's keys, the first of which is its name.
func graphOf(concepts ...[]string) *thesaurus.Thesaurus {
	var entries []thesaurus.Entry
	for i, keys := range concepts {
		for _, key := range keys {
			entries = append(entries, thesaurus.Entry{Key: key, Term: thesaurus.Term{ID: uint64(100 + i), NTerm: keys[0]}})
		}
	}
	return thesaurus.New("test", entries)
}

// grepLines returns what an exact search finds as path:line:text, with a dash for context.
func grepLines(engine *Engine, request GrepRequest) (lines []string, stats Stats, err error) {
	stats, err = engine.Grep(context.Background(), request, func(file FileMatches) error {
		for _, line := range file.Lines {
			mark := map[bool]string{true: ":", false: "-"}[line.Matches]
			lines = append(lines, fmt.Sprint(file.Source, mark, line.Number, mark, string(line.Text)))
		}
		return nil
	})
	return lines, stats, err
}
