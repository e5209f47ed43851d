package rank

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// FuzzHitFinder compares the finder with splitting and stemming every word.
func FuzzHitFinder(f *testing.F) {
	source, err := os.ReadFile("hits.go")
	if err != nil {
		f.Fatal(err)
	}
	f.Add("opening bytes of literal queries", strings.ReplaceAll(string(source), `\`, ""))
	f.Add("proxies http2 url id café", "proxy parseHTTP2Frame listURLs user_ID xid CAFÉ préCafe cafe\u0301s")
	f.Fuzz(func(t *testing.T, typed, text string) {
		if strings.TrimSpace(typed) == "" || strings.Contains(text, `\`) {
			return
		}
		finder := newHitFinder(query.Parse(typed, nil).Words, nil)
		var want []hit
		for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
			if found := finder.targetOf(text[start:end], map[string]target{}); found.weight > 0 {
				want = append(want, hit{outline.Span{Start: start, End: end}, found})
			}
		}
		if got := finder.appendHits(nil, text, 0); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
