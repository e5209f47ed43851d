package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/testutil/zoekttest"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// BenchmarkZoektRelevance reports NDCG@10, as a mean over repositories, of tkg on local files, tkg
// through Zoekt, and Zoekt's own order. $TKG_RELEVANCE holds repos.tsv (name, source, revision, root)
// and a file of labels for each name, and $TKG_REPOS a checkout of each.
//
// Zoekt's own order is given twice: for the query's words as a person types them, all required, and
// for any of them under its BM25 option. It returns whole files, so it is scored on paths alone.
// The last figure is for a search of all the repositories at once.
func BenchmarkZoektRelevance(b *testing.B) {
	labels, checkouts := os.Getenv("TKG_RELEVANCE"), os.Getenv("TKG_REPOS")
	table, err := os.ReadFile(filepath.Join(labels, "repos.tsv"))
	if err != nil || checkouts == "" {
		b.Skip("set TKG_RELEVANCE to the folder of labels, and TKG_REPOS to the folder of checkouts")
	}
	var rows [][]string
	var dirs []string
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		rows, dirs = append(rows, row), append(dirs, filepath.Join(checkouts, row[0]))
	}
	binary, address, elsewhere := tkg(b), zoekttest.Serve(b, dirs...), b.TempDir()
	scores := map[string]float64{}
	var times []time.Duration
	search := func(dir, prefix string, args ...string) ([]searchcore.Chunk, time.Duration) {
		m, out := command{dir: dir, args: append([]string{binary, "search", "--json", "-H", "code"}, args...)}.run(b)
		var result searchcore.Result
		if err := json.Unmarshal(out, &result); err != nil {
			b.Fatal(err)
		}
		for i, chunk := range result.Chunks {
			result.Chunks[i].Source = strings.TrimPrefix(chunk.Source, prefix)
		}
		return result.Chunks, m.wall
	}
	for i, row := range rows {
		name, root := row[0], row[3]
		queries, err := searchcore.ReadLabels(filepath.Join(labels, name+".jsonl"))
		if err != nil {
			b.Fatal(err)
		}
		for _, q := range queries {
			add := func(system string, chunks []searchcore.Chunk) {
				scores[system] += q.NDCG(chunks) / float64(len(queries)*len(rows))
			}
			local, _ := search(dirs[i], "", "--", q.Query, root)
			remote, took := search(elsewhere, name+"/", "--zoekt", address, "--repo", name, "--", q.Query, root)
			everywhere, _ := search(elsewhere, name+"/", "--zoekt", address, "--", q.Query)
			times = append(times, took)
			add("tkg-local", local)
			add("tkg-zoekt", remote)
			add("tkg-zoekt-all-repos", everywhere)
			add("zoekt-all-words", zoektOrder(b, address, name, root, q.Query, false))
			add("zoekt-bm25", zoektOrder(b, address, name, root, q.Query, true))
		}
	}
	for system, score := range scores {
		b.ReportMetric(score, system)
	}
	b.ReportMetric(median(times).Seconds()*1000, "tkg-zoekt-ms")
	b.ReportMetric(0, "ns/op")
}

func zoektOrder(b *testing.B, address, repo, root, text string, bm25 bool) (chunks []searchcore.Chunk) {
	var terms []string
	for word := range strings.FieldsSeq(text) {
		if !words.IsStop(strings.ToLower(word)) {
			terms = append(terms, fmt.Sprintf("%q", regexp.QuoteMeta(word)))
		}
	}
	query := "case:no repo:^" + repo + "$ ( " + strings.Join(terms, map[bool]string{false: " ", true: " or "}[bm25]) + " )"
	if root != "." {
		query += " file:^" + root + "/"
	}
	quoted, _ := json.Marshal(query)
	result, err := zoekttest.Search(address, fmt.Sprintf(`{"Q": %s, "Opts": {"UseBM25Scoring": %t, "MaxDocDisplayCount": 100, "ShardMaxMatchCount": 100000}}`, quoted, bm25))
	if err != nil || !result.Exists() {
		b.Fatalf("Zoekt did not answer %s: %v", query, err)
	}
	isCode, _ := searchcore.Filter{Haystack: searchcore.Code}.Takes()
	for _, file := range result.Get("Files.#.FileName").Array() {
		if isCode(file.Str) {
			chunks = append(chunks, searchcore.Chunk{Source: file.Str, LineEnd: 1 << 30})
		}
	}
	return chunks
}
