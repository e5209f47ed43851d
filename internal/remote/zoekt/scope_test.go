package zoekt

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/zoekttest"
	"github.com/terraphim/tkg/searchcore"
)

// syntax is text that means something in Zoekt's query language or in a regular expression.
var syntax = []string{`"`, `\`, `(`, `)`, ` or `, `-x`, `repo:b`, `case:yes`, `.*`, `[`, `|`, "\t", `é`, `\"`, `$`}

func serve(t *testing.T, files map[string]string) func(searchcore.Filter, ...string) *Scope {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	client, err := NewClient(zoekttest.Serve(t, filepath.Join(dir, "shop"), filepath.Join(dir, "bank")), "")
	if err != nil {
		t.Fatal(err)
	}
	return func(filter searchcore.Filter, repos ...string) *Scope {
		return &Scope{Client: client, Filter: filter, Repos: repos}
	}
}

func sourcesWith(t *testing.T, s *Scope, request searchcore.GrepRequest) (sources []string) {
	t.Helper()
	stats, err := s.Grep(context.Background(), request, func(m searchcore.FileMatches) error {
		sources = append(sources, m.Source)
		return nil
	})
	if err != nil || stats.Partial != "" {
		t.Fatalf("%q: %v %s", request.Patterns, err, stats.Partial)
	}
	return sources
}

func TestAgainstRealZoekt(t *testing.T) {
	files := map[string]string{
		"shop/src/cart.go":       "package shop\n\n// Basket holds items.\ntype Basket struct{}\n\nfunc needle() {}\n",
		"shop/src/cart_test.go":  "package shop\n\nvar a, b, c Basket // needle\n",
		"shop/docs/guide.md":     "# Guide\n\nA needle in a Basket.\n",
		"shop/bin/setup":         "#!/bin/sh\necho haystack\n",
		"shop/image.bin":         "needle\x00",
		"bank/lib/ledger.py":     "def post_entries(entries):\n    \"\"\"Retries failed postings.\"\"\"\n    NEEDLE = 1\n",
		".terraphim/kg/order.md": "synonyms:: trolley, Basket\n",
	}
	random := rand.New(rand.NewPCG(3, 4))
	texts := slices.Clone(syntax)
	for range 40 {
		texts = append(texts, syntax[random.IntN(len(syntax))]+syntax[random.IntN(len(syntax))]+syntax[random.IntN(len(syntax))])
	}
	for i, text := range texts {
		files[fmt.Sprintf("bank/odd/%d.txt", i)] = "<" + text + ">\n"
	}
	scope := serve(t, files)

	for query, want := range map[string]string{
		"Basket": "shop/src/cart.go:4 Basket", "trolley": "shop/src/cart.go:4 Basket", "where a failing posting is retried": "bank/lib/ledger.py:2 post_entries",
	} {
		result, err := scope(searchcore.Filter{}).Search(context.Background(), searchcore.Request{Query: query})
		if err != nil || len(result.Chunks) == 0 {
			t.Fatalf("%s: %+v, %v", query, result, err)
		}
		if first := result.Chunks[0]; fmt.Sprintf("%s:%d %s", first.Source, first.Line, first.Definition) != want || result.Stats.Partial != "" {
			t.Errorf("%s: got %+v, %+v", query, first, result.Stats)
		}
	}

	for _, text := range texts {
		var want []string
		for name, content := range files {
			if strings.Contains(content, text) && name[0] != '.' {
				want = append(want, name)
			}
		}
		slices.Sort(want)
		if got := sourcesWith(t, scope(searchcore.Filter{}), searchcore.GrepRequest{Patterns: []string{text}, Literal: true}); !slices.Equal(got, want) {
			t.Errorf("%q is in %q, want %q", text, got, want)
		}
		if result, err := scope(searchcore.Filter{}).Search(context.Background(), searchcore.Request{Query: "<" + text + ">"}); err != nil || result.Stats.Partial != "" || len(result.Chunks) == 0 {
			t.Errorf("ranked %q: %+v, %v", text, result, err)
		}
		if got := sourcesWith(t, scope(searchcore.Filter{Paths: []string{text}}, text), searchcore.GrepRequest{Patterns: []string{"needle"}}); got != nil {
			t.Errorf("%q as a path and a repository let in %q", text, got)
		}
	}

	for _, c := range []struct {
		scope *Scope
		want  string
	}{
		{scope(searchcore.Filter{}, "bank"), "bank/lib/ledger.py"},
		{scope(searchcore.Filter{Paths: []string{"./docs/", "lib/ledger.py", "sr"}}), "bank/lib/ledger.py shop/docs/guide.md"},
		{scope(searchcore.Filter{Haystack: searchcore.Docs}), "shop/docs/guide.md"},
		{scope(searchcore.Filter{Types: []string{"py"}}), "bank/lib/ledger.py"},
		{scope(searchcore.Filter{Types: []string{"cpp"}}), ""},
		{scope(searchcore.Filter{Haystack: searchcore.Code}), "bank/lib/ledger.py shop/src/cart.go shop/src/cart_test.go"},
		{scope(searchcore.Filter{Globs: []string{"src/**/*.{go,c}", "!*_test.go"}}), "shop/src/cart.go"},
		{scope(searchcore.Filter{Globs: []string{"!src/", "!*.py"}}), "shop/docs/guide.md"},
		{scope(searchcore.Filter{Globs: []string{"!src", "cart.go"}}), "shop/src/cart.go"},
	} {
		if got := sourcesWith(t, c.scope, searchcore.GrepRequest{Patterns: []string{"(?i)needle"}}); strings.Join(got, " ") != c.want {
			t.Errorf("%+v %q: got %q, want %s", c.scope.Filter, c.scope.Repos, got, c.want)
		}
	}

	if got := sourcesWith(t, scope(searchcore.Filter{Haystack: searchcore.Code}), searchcore.GrepRequest{Patterns: []string{"haystack"}}); len(got) != 1 {
		t.Errorf("a script with no extension: got %q", got)
	}
	if matches, _, err := scope(searchcore.Filter{}).FindFiles(context.Background(), searchcore.Request{Query: "ldgr"}); err != nil || len(matches) != 1 || matches[0].Path != "bank/lib/ledger.py" {
		t.Errorf("by name: %v, %v", matches, err)
	}
}

func TestListingPastTheLimitIsPartial(t *testing.T) {
	files := map[string]string{"bank/a.txt": "other"}
	for i := range MaxFiles + 1 {
		files[fmt.Sprintf("shop/%d.txt", i)] = "needle\n"
	}
	stats, err := serve(t, files)(searchcore.Filter{}).Grep(context.Background(), searchcore.GrepRequest{Patterns: []string{"needle"}}, func(searchcore.FileMatches) error { return nil })
	if err != nil || stats.ChunksReturned != MaxFiles || stats.Partial == "" || !stats.Truncated {
		t.Errorf("%+v, %v", stats, err)
	}
}

// A healthy Zoekt cannot be made to give these replies.
func TestUnhealthyServers(t *testing.T) {
	t.Chdir(t.TempDir())
	const hit = `"FileCount": 1, "Files": [{"Repository": "r", "FileName": "a.go", "Content": "bmVlZGxl"}]`
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"Result": {"Crashes": 1, ` + hit + `}}`, "1 some of Zoekt's shards failed"},
		{200, `{"Result": {"ShardsSkipped": 2, ` + hit + `}}`, "1 Zoekt stopped"},
		{200, `{"Result": {"FilesSkipped": 2}}`, "0 Zoekt stopped"},
		{206, `{"Result": {` + hit + `}}`, "1 a query failed"},
		{500, `{"Error": "out of shards"}`, "out of shards"},
		{200, "<html>", "-rpc"},
		{401, "", "TKG_ZOEKT_TOKEN"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); c.status != 206 || strings.Contains(string(body), "sym:") {
				w.WriteHeader(c.status)
			}
			if r.Header.Get("Authorization") == "Bearer quince" && r.URL.Path == "/code/api/search" {
				_, _ = io.WriteString(w, c.body)
			}
		}))
		client, _ := NewClient(server.URL+"/code/", "quince")
		result, err := (&Scope{Client: client}).Search(context.Background(), searchcore.Request{Query: "needle"})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(len(result.Chunks), " ", result.Stats.Partial)
		}
		if server.Close(); !strings.Contains(got, c.want) {
			t.Errorf("%d %s: got %s", c.status, c.body, got)
		}
	}
}
