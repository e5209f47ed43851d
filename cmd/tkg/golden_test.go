package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/terraphim/tkg/internal/testutil/testneed"
	"github.com/terraphim/tkg/searchcore"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden rankings")

// pinnedCommit is the state of tkg's own source that is searched.
const pinnedCommit = "cdb1f73"

// A change of ranking shows here as a diff. To accept it: go test ./cmd/tkg -run Golden -update
func TestGoldenRankings(t *testing.T) {
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	projects := map[string]func(*testing.T) string{"shop": copyOfShop, "tkg": pinnedSource}
	for name, checkOut := range projects {
		t.Run(name, func(t *testing.T) {
			root := checkOut(t)
			checkRankings(t, root, "testdata/golden/"+name+"-graph.txt")
			if err := os.RemoveAll(filepath.Join(root, ".terraphim")); err != nil {
				t.Fatal(err)
			}
			checkRankings(t, root, "testdata/golden/"+name+".txt")
		})
	}
}

func copyOfShop(t *testing.T) string {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("../../testdata/repos/shop")); err != nil {
		t.Fatal(err)
	}
	return root
}

func pinnedSource(t *testing.T) string {
	root := t.TempDir()
	steps := [][]string{
		{"clone", "--quiet", "--shared", "--no-checkout", "../..", root},
		{"-C", root, "checkout", "--quiet", pinnedCommit},
	}
	for _, step := range steps {
		if output, err := exec.Command("git", step...).CombinedOutput(); err != nil {
			testneed.Missing(t, fmt.Sprintf("this needs a clone that holds commit %s: %s", pinnedCommit, output))
		}
	}
	return root
}

// checkRankings asks each query of a golden file, whose lines are "> query" and then its results.
func checkRankings(t *testing.T, root, goldenPath string) {
	golden, err := os.ReadFile(goldenPath)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for line := range strings.Lines(string(golden)) {
		query, isQuery := strings.CutPrefix(line, "> ")
		if !isQuery {
			continue
		}
		got.WriteString(line)
		for _, chunk := range searchIn(t, root, strings.TrimSpace(query)) {
			row := fmt.Sprintf("%.3f %s:%d %s", chunk.RelevanceScore, chunk.Source, chunk.Line, chunk.Definition)
			fmt.Fprintln(&got, strings.TrimSpace(row))
		}
		got.WriteString("\n")
	}
	if *updateGolden {
		if err := os.WriteFile(goldenPath, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := udiff.Unified(goldenPath, "now", string(golden), got.String()); diff != "" {
		t.Errorf("the ranking changed; if that is meant, run with -update\n%s", diff)
	}
}

func searchIn(t *testing.T, root, query string) []searchcore.Chunk {
	search := exec.Command("tkg", "search", "--json", "--", query)
	search.Dir = root
	output, runErr := search.Output() // finding nothing is status 1, and still prints a result
	var result searchcore.Result
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatalf("search %q: %v: %v", query, runErr, err)
	}
	return result.Chunks
}
