package searchcore

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/searchcore/internal/rank"
)

// Each case is a pair of files, and the first should win. Their paths sort the other way, so a tie fails.
func TestSignalsOrderPairs(t *testing.T) {
	padding := strings.Repeat(" + pad", 50) // an accented word has more terms, which must not decide
	uses := strings.Repeat("fn call() { let p = RetryPolicy::new(); }\n", 30)
	for _, c := range []struct{ why, query, winner, winnerText, loser, loserText string }{
		{"a definition beats its uses", "RetryPolicy", "z.rs", "pub struct RetryPolicy;", "retry_policy.rs", uses},
		{"even in a test", "RetryPolicy", "tests/z.rs", "struct RetryPolicy;", "a.rs", uses},
		{"in any case", "retrypolicy", "z.rs", "pub struct RetryPolicy;", "a.rs", uses},
		{"the same case wins", "Route", "z.go", "func Route() {}", "route.go", "type route struct{}"},
		{"a type beats a variable", "pool", "z.py", "class pool: pass", "a.py", "pool = 3"},
		{"a definition beats its stub", "RoleGraph", "z/z/z.rs", "pub struct RoleGraph;", "role_graph.pyi", "class RoleGraph: ..."},
		{"a type's own file beats its parts", "SqlMapper", "SqlMapper.cs", "partial class SqlMapper {}\n" + padding, "SqlMapper.A.cs", "partial class SqlMapper {}"},
		{"a qualifier picks between definitions", "net::Socket", "z/net.rs", "struct Socket;", "a/io.rs", "struct Socket;"},
		{"the identifier beats its words", "spin_lock", "z.c", "int f() { spin_lock(); }", "lock.c", "int spin() { lock(); }"},
		{"code as typed beats its words", "m[0]", "z.go", "x := m[0]", "a.go", "m0 := m[1] + m0"},
		{"small letters match capitals", "x[max]", "z.go", "y := X[MAX]", "a.go", "max(x) + max"},
		{"words are stemmed and split", "saving sessions", "z.rs", "fn saveSession() {}", "a.rs", "fn save() {}"},
		{"a file's name counts", "cookie parsing", "cookie.c", "int parse() {}", "a.c", "int parse() { cookie; }"},
		{"so does a word inside it", "router setup", "routergroup.go", "func setup() { router }", "a.go", "func setup() { router }"},
		{"and its folder", "json render", "render/json.go", "func f() {}", "binding/json.go", "func f() {}"},
		{"abbreviations count", "connection configuration", "z.c", "int conn_cfg() {}", "a.c", "int f() { connection; }"},
		{"words run together count", "keep alive", "z.c", "int keepalive() {}", "a.c", "int f() { keep; }"},
		{"a synonym counts", "delete entry", "z.rs", "fn remove_entry() {}", "a.rs", "fn show_entry() {}"},
		{"words together beat words apart", "timer wheel", "z.txt", "wheel, timer " + strings.Repeat("pad ", 900), "a.txt", "timer " + strings.Repeat("pad ", 900) + "wheel"},
		{"code beats comments", "flush buffer", "z.c", "x = flush + buffer;", "a.c", "// flush + buffer;\nx;"},
		{"in Elixir too", "flush buffer", "z.ex", "x = flush + buffer\n", "a.ex", "@doc \"\"\"\nflush + buffer\n\"\"\"\nx\n"},
		{"a summary beats a body", "flush buffer", "z.py", "def f():\n  flush(buffer)\n  x" + padding, "a.py", "def f():\n  x" + padding + "\n  flush(buffer)"},
		{"a script with no extension is code", "flush_buffer", "z/bin/run", "#!/usr/bin/env ruby\ndef flush_buffer", "a.rb", "flush_buffer"},
		{"a manual's code is demoted", "flush buffer", "z/z.cs", "flush(buffer)", "Docs/a.cs", "flush(buffer)"},
		{"a body beats a header", "flush buffer", "z.c", "x = flush + buffer;", "a.h", "x = flush + buffer;"},
		{"tests are demoted", "flush buffer", "z/z.go", "flush(buffer)", "tests/a.go", "flush(buffer)"},
		{"unless asked for", "flush buffer tests", "z_test.go", "flush(buffer)", "a.go", "flush(buffer)"},
		{"prose is demoted", "flush buffer", "z.go", "flush(buffer)", "a.md", "flush(buffer)"},
		{"unless asked for", "flush buffer docs", "docs/z.md", "flush(buffer)", "a/a.go", "flush(buffer)"},
		{"generated code is demoted", "flush buffer", "z.go", "// By hand\nflush(buffer)", "a.go", "// @generated\nflush(buffer)"},
		{"so is an older version", "flush buffer", "v4/a.go", "flush(buffer)", "v3/a.go", "flush(buffer)"},
		{"a re-export is not the thing", "session store", "store/z.ts", "class SessionStore {}", "store/index.ts", "export { SessionStore } from './z'"},
		{"accents compose", "cafe\u0301 menu", "z.py", "CAFÉ + menu" + padding, "a.py", "cafe + menu" + padding},
	} {
		engine := openTexts(t, map[string]string{c.winner: c.winnerText, c.loser: c.loserText, "other.rs": "fn unrelated() {}"})
		chunks := must(engine.Search(Request{Query: c.query}))(t).Chunks
		if len(chunks) == 0 || chunks[0].Source != c.winner || chunks[0].RelevanceScore > 1 {
			t.Errorf("%s: got %+v", c.why, chunks)
		}
	}
}

func TestGraphWidensAndBoosts(t *testing.T) {
	engine := openTexts(t, map[string]string{
		"provider.rs": "pub trait Provider {}\n" + strings.Repeat("fn provider_call(p: &dyn Provider) {}\n", 20),
		"claude.rs":   "// anthropic\n" + strings.Repeat("fn other() {}\n", 200),
		"tools.rs":    "\npub struct ReadTool;\n",
		"main.rs":     "fn main() { ReadTool; ReadTool; }\n",
	})
	graph := graphOf([]string{"provider", "llm backend", "anthropic"}, []string{"tool", "readtool", "capability"})
	for query, want := range map[string]string{
		"llm backend": "provider.rs claude.rs", "LLM backends": "provider.rs claude.rs", "anthropic": "claude.rs provider.rs", "capability": "tools.rs main.rs",
	} {
		var got []string
		for _, chunk := range must(engine.Search(Request{Query: query, Limit: 2, Vocabulary: graph}))(t).Chunks {
			got = append(got, chunk.Source)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", query, got, want)
		}
	}
	result := must(engine.Search(Request{Query: "ReadTool", Vocabulary: graph}))(t)
	first, second := result.Chunks[0], result.Chunks[1]
	if first.Source != "tools.rs" || first.LineStart != 2 || first.RelevanceScore <= 1 || second.RelevanceScore > 1 || result.Concepts[0].Name != "tool" {
		t.Errorf("got %+v", result)
	}
	if result := must(engine.Search(Request{Query: "llm backend"}))(t); len(result.Chunks) != 0 || result.Sufficiency != Insufficient {
		t.Errorf("with no graph, got %+v", result)
	}
}

func TestASynonymCountsHoweverManyFilesMatchTheOtherWords(t *testing.T) {
	texts := map[string]string{"z.rs": "pub struct Discount;\nfn apply(d: Discount) {}"}
	for i := range 300 {
		texts[fmt.Sprintf("%d.rs", i)] = "fn apply(d: Other) {}"
	}
	request := Request{Query: "apply voucher", Vocabulary: graphOf([]string{"discount", "voucher"})}
	if first := must(openTexts(t, texts).Search(request))(t).Chunks[0]; first.Source != "z.rs" {
		t.Errorf("got %s", first.Source)
	}
}

func TestPassageNamesItsDefinitionAndMarksItsWords(t *testing.T) {
	engine := openTexts(t, map[string]string{"a.py": "\ufeffclass Pool:\r\n    def size(self):\r\n        pass\r\n\r\n    def get(self):\r\n        r\xe9 = evictIdle()\r\n        return 1\r\n"})
	chunk := must(engine.Search(Request{Query: "evicting idle"}))(t).Chunks[0]
	var marked []string
	for _, span := range chunk.Highlights {
		marked = append(marked, chunk.Content[span[0]:span[1]])
	}
	got := fmt.Sprintf("%s %d %d-%d %v %q", chunk.Definition, chunk.Line, chunk.LineStart, chunk.LineEnd, marked, chunk.Content)
	if want := `Pool.get 6 5-7 [evict Idle] "    def get(self):\n        r� = evictIdle()\n        return 1"`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestLongLinesAreCutAroundTheMatch(t *testing.T) {
	engine := openTexts(t, map[string]string{"a.js": strings.Repeat("é;", 1<<18) + "quokka()" + strings.Repeat(";é", 1<<18)})
	chunk := must(engine.Search(Request{Query: "quokka"}))(t).Chunks[0]
	if len(chunk.Content) > MaxLineBytes+3 || !strings.Contains(chunk.Content, "quokka()") || strings.Contains(chunk.Content, "\uFFFD") {
		t.Errorf("got %q", chunk.Content)
	}
}

func TestTextWithNoWordsIsFoundAmongManyFiles(t *testing.T) {
	texts := map[string]string{"z.go": "if a != b {"}
	for i := range 1000 {
		texts[fmt.Sprintf("%d.go", i)] = "if a == b {"
	}
	for _, query := range []string{"!=", "a != b"} {
		if chunks := must(openTexts(t, texts).Search(Request{Query: query}))(t).Chunks; len(chunks) != 1 || chunks[0].Source != "z.go" {
			t.Errorf("%s: got %+v", query, chunks)
		}
	}
}

func TestExplanationAddsUpToTheScore(t *testing.T) {
	engine := openTexts(t, map[string]string{"tests/pool.rs": "fn drain_pool() {}", "a.rs": "fn drain() {}"})
	for _, chunk := range must(engine.Search(Request{Query: "drain the pool", Explain: true}))(t).Chunks {
		var points float64
		for _, signal := range chunk.Signals {
			points += float64(signal.Points)
		}
		if math.Abs(points/(points+rank.HalfScore)-chunk.RelevanceScore) > 1e-3 {
			t.Errorf("%+v do not give %v", chunk.Signals, chunk.RelevanceScore)
		}
	}
}

func TestFilters(t *testing.T) {
	engine := openTexts(t, map[string]string{"a.rs": "x", "src/b.rs": "x", "src/gen/c.go": "x", "src-old/d.md": "x", "e.json": "x"})
	for want, filter := range map[string]Filter{
		"a.rs src/b.rs src/gen/c.go":   {Haystack: Code},
		"src-old/d.md":                 {Haystack: Docs},
		"a.rs src/b.rs":                {Types: []string{"rust"}},
		"e.json src/b.rs src/gen/c.go": {Paths: []string{"src", "src/gen", "e.json"}},
		"src/b.rs":                     {Globs: []string{"src/**", "!gen"}},
		"a.rs src/gen/c.go":            {Globs: []string{"*.{rs,go}", "!/src/b.*"}},
	} {
		lines, _, err := grepLines(engine, GrepRequest{Filter: filter, Patterns: []string{"x"}})
		if got := strings.ReplaceAll(strings.Join(lines, " "), ":1:x", ""); got != want || err != nil {
			t.Errorf("%+v: got %s, %v", filter, got, err)
		}
	}
}

func TestFindFilesPrefersNames(t *testing.T) {
	engine := openTexts(t, map[string]string{"session/store_of_errors.rs": "", "src/session_store.rs": "", "logo.png": "\x00", ".terraphim/kg/cart.md": "", "src/shop/cart.java": ""})
	for query, want := range map[string]string{"sesstore": "src/session_store.rs", "store sess err": "session/store_of_errors.rs", "LOGO": "logo.png", "cart": "src/shop/cart.java"} {
		if matches, _, err := engine.FindFiles(t.Context(), Request{Query: query}); err != nil || len(matches) == 0 || matches[0].Path != want {
			t.Errorf("%s: got %v, %v", query, matches, err)
		}
	}
}

func TestNDCG(t *testing.T) {
	query := LabelledQuery{Relevant: []Target{{Path: "a", StartLine: 10, EndLine: 20}}, Secondary: []Target{{Path: "b"}}}
	chunks := []Chunk{{Source: "a", LineStart: 1, LineEnd: 9}, {Source: "b"}, {Source: "a", LineStart: 20, LineEnd: 25}}
	if got, want := query.NDCG(chunks), (1/math.Log2(3)+0.5)/(1+1/math.Log2(3)); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := query.NDCG(append(slices.Repeat(chunks[:1], 10), chunks[1])); got != 0 {
		t.Errorf("an eleventh result scored %v", got)
	}
}

func TestADefinitionInAnotherCaseBeatsManyUsesAsTyped(t *testing.T) {
	texts := map[string]string{"z.rs": "pub struct HttpClient;"}
	for i := range 200 {
		texts[fmt.Sprintf("%d.rs", i)] = "// The HTTPClient."
	}
	if chunks := must(openTexts(t, texts).Search(Request{Query: "HTTPClient"}))(t).Chunks; chunks[0].Source != "z.rs" {
		t.Errorf("got %+v", chunks[0])
	}
}

func TestAFilesOwnTestsAreItsBestPassageOnlyWhenAskedFor(t *testing.T) {
	engine := openTexts(t, map[string]string{"a.rs": "fn flush(log: Log) {}\nmod tests {\n    fn flush_log_twice() { flush(log) }\n}\n"})
	for query, want := range map[string]string{"flush log": "flush", "flush log test": "tests.flush_log_twice"} {
		if got := must(engine.Search(Request{Query: query}))(t).Chunks[0].Definition; got != want {
			t.Errorf("%s: got %s", query, got)
		}
	}
}

func TestResultsAreCutOnlyWhenALargerLimitShowsMore(t *testing.T) {
	long := "fn pay() {\n" + strings.Repeat("    payment();\n", 30) + "}\n"
	engine := openTexts(t, map[string]string{"a.rs": strings.Repeat(long, 6), "b.rs": long, "c.rs": long})
	for limit, want := range map[int]int{2: 2, 3: 3, 7: 7, 8: 8, 1000: 8} {
		stats := must(engine.Search(Request{Query: "payment", Limit: limit}))(t).Stats
		if stats.ChunksReturned != want || stats.Truncated != (want < 8) {
			t.Errorf("limit %d: got %+v", limit, stats)
		}
	}
}

func TestAWrittenTermFindsItsConceptsDefinition(t *testing.T) {
	texts := map[string]string{
		"sse.rs":    "use std::io;\n\npub struct EventStream;\n",
		"server.rs": "pub struct InternalServerError;\nfn add(v: Vec<u8>) { v.push(1) }\n",
		"ring.rs":   "pub struct RingBuffer;\n",
		"queue.rs":  "fn backlog() {}\n",
	}
	for i := range 30 {
		texts[fmt.Sprintf("server/push%d.rs", i)] = "fn push_item() { server.start(); }\n"
	}
	engine := openTexts(t, texts)
	graph := graphOf([]string{"streaming", "server push", "eventstream"}, []string{"ring buffer", "backlog", "spool"})
	for query, want := range map[string]string{
		"server push": "sse.rs:3", "Servers pushing": "sse.rs:3", "server-push": "sse.rs:3", "streams": "sse.rs:3",
		"spool": "ring.rs:1", "backlog": "queue.rs:1",
	} {
		first := must(engine.Search(Request{Query: query, Vocabulary: graph}))(t).Chunks[0]
		if got := fmt.Sprint(first.Source, ":", first.Line); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	delete(texts, "queue.rs")
	for i := range 30 {
		delete(texts, fmt.Sprintf("server/push%d.rs", i))
	}
	result := must(openTexts(t, texts).Search(Request{Query: "where are server pushes made", Vocabulary: graph}))(t)
	if result.Chunks[0].Source != "sse.rs" || result.Concepts[0].Matched != "server push" {
		t.Errorf("inside a longer query, got %+v", result)
	}
}

func TestTheBestOfManyFilesComeFirstWhicheverWorkerWeighsThem(t *testing.T) {
	texts := map[string]string{}
	for i := range 9000 {
		texts[fmt.Sprintf("%04d.c", i)] = "parcel and some other words\n"
	}
	best := []string{"0003.c", "0070.c", "4500.c", "4570.c", "8999.c"}
	for _, file := range best {
		texts[file] = "parcel parcel parcel\n"
	}
	var got []string
	for _, chunk := range must(openTexts(t, texts).Search(Request{Query: "parcels", Limit: 7}))(t).Chunks {
		got = append(got, chunk.Source)
	}
	if want := slices.Concat(best, []string{"0000.c", "0001.c"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
