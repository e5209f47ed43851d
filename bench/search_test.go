package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/searchcore"
)

// searchTrees holds, for each tree, a query of each kind.
var searchTrees = []struct{ name, identifier, words, literal, regex, common string }{
	{"go", "ReverseProxy", "retry idle connection after timeout", "context.WithCancel(", `func \(\w+ \*Transport\) \w+`, "return"},
	{"rustc", "BorrowckErrors", "infer lifetime of closure captures", "tcx.def_span(", `impl<'tcx> \w+ for Ty`, "main"},
	{"linux", "tcp_sendmsg_locked", "reclaim pages under memory pressure", "spin_lock_bh(&sk", `static int \w+_ioctl_compat`, "struct"},
}

func BenchmarkSearchWarm(b *testing.B) {
	for _, tree := range searchTrees {
		b.Run(tree.name, func(b *testing.B) {
			dir, ours, rg := corpus(b, tree.name), tkg(b), peer(b, "rg")
			for _, query := range []struct {
				name         string
				ours, theirs []string
			}{
				{"identifier", []string{tree.identifier}, []string{"-F", tree.identifier}},
				{"words", []string{tree.words}, []string{"-F", tree.words}},
				{"literal", []string{"-F", tree.literal}, []string{"-F", tree.literal}},
				{"regex", []string{"-e", tree.regex}, []string{"-e", tree.regex}},
				{"common-ranked", []string{tree.common}, []string{"-F", tree.common}},
			} {
				b.Run(query.name, func(b *testing.B) {
					compare(b, 7, command{dir: dir, args: slices.Concat([]string{ours, "search"}, query.ours)},
						command{dir: dir, args: slices.Concat([]string{rg, "-n"}, query.theirs, []string{"."})})
				})
			}
		})
	}
}

func BenchmarkSearchCold(b *testing.B) {
	for _, tree := range searchTrees {
		b.Run(tree.name, func(b *testing.B) {
			dir, ours, rg := corpus(b, tree.name), tkg(b), peer(b, "rg")
			cache := os.Getenv("TKG_CACHE_DIR")
			compare(b, 3, command{dir: dir, args: []string{ours, "search", tree.identifier}, before: func() { _ = os.RemoveAll(cache) }},
				command{dir: dir, args: []string{rg, "-n", "-F", tree.identifier, "."}})
			b.ReportMetric(100*float64(treeSize(b, cache))/float64(treeSize(b, dir)), "index-%")
		})
	}
}

func treeSize(b *testing.B, dir string) (size int64) {
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return cmp.Or(err, fs.SkipDir)
		}
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return size
}

// BenchmarkSearchAfterEdits changes ten files before each query, as an editor does: by renaming a new
// file over the old. It works in a clone.
func BenchmarkSearchAfterEdits(b *testing.B) {
	for _, tree := range searchTrees {
		b.Run(tree.name, func(b *testing.B) {
			dir, ours, rg := b.TempDir(), tkg(b), peer(b, "rg")
			command{args: []string{"git", "clone", "--quiet", "--shared", corpus(b, tree.name), dir}}.run(b)
			_, listed := command{dir: dir, args: []string{"git", "ls-files", "*.go", "*.rs", "*.c"}}.run(b)
			files, round := strings.Fields(string(listed)), 0
			edit := func() {
				round++
				for i := range 10 {
					path := filepath.Join(dir, files[(i*len(files)/10+round)%len(files)])
					text, err := os.ReadFile(path)
					err = cmp.Or(err, os.WriteFile(path+"~", fmt.Appendf(text, "// edit %d\n", round), 0o644), os.Rename(path+"~", path))
					if err != nil {
						b.Fatal(err)
					}
				}
				time.Sleep(50 * time.Millisecond)
			}
			compare(b, 7, command{dir: dir, args: []string{ours, "search", tree.identifier}, before: edit},
				command{dir: dir, args: []string{rg, "-n", "-F", tree.identifier, "."}})
		})
	}
}

// BenchmarkSearchSmall searches a repository of the first 300 files of Go's net package, beside `tkg --version`.
func BenchmarkSearchSmall(b *testing.B) {
	source, dir, ours := corpus(b, "go"), b.TempDir(), tkg(b)
	_, listed := command{dir: source, args: []string{"git", "ls-files", "net"}}.run(b)
	for _, file := range strings.Fields(string(listed))[:300] {
		text, err := os.ReadFile(filepath.Join(source, file))
		path := filepath.Join(dir, file)
		if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	command{dir: dir, args: []string{"git", "init", "--quiet"}}.run(b)
	command{dir: dir, args: []string{"git", "add", "."}}.run(b)
	time.Sleep(50 * time.Millisecond)
	for _, query := range [][]string{{"ReverseProxy"}, {"retry idle connection after timeout"}, {"-F", "context.WithCancel("}} {
		b.Run(strings.Join(query, " "), func(b *testing.B) {
			compare(b, 101, command{dir: dir, args: append([]string{ours, "search"}, query...)}, command{args: []string{ours, "--version"}})
		})
	}
}

// BenchmarkLiteralEqualsGitGrep is a check, kept here because it needs the go tree.
func BenchmarkLiteralEqualsGitGrep(b *testing.B) {
	dir, ours := corpus(b, "go"), tkg(b)
	lines := 0
	for _, text := range []string{"context.WithCancel(", "m[0]", "!=", "é", "\t}", "return", "世界", "0x", "Copyright 2009", `\x00`} {
		_, got := command{dir: dir, args: []string{ours, "search", "-F", "--", text}}.run(b)
		_, want := command{dir: dir, args: []string{"git", "-c", "core.quotePath=false", "grep", "-InF", "-e", text}}.run(b)
		if !bytes.Equal(got, want) {
			b.Errorf("%q: %d bytes of output, and git grep has %d", text, len(got), len(want))
		}
		lines += bytes.Count(want, []byte("\n"))
	}
	b.ReportMetric(float64(lines), "lines")
}

// BenchmarkSearchScale searches untracked trees of small files, to show that the cost grows with their number.
func BenchmarkSearchScale(b *testing.B) {
	for _, files := range []int{50_000, 500_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			dir, ours, rg := b.TempDir(), tkg(b), peer(b, "rg")
			command{dir: dir, args: []string{"git", "init", "--quiet"}}.run(b)
			for i := range files {
				path := filepath.Join(dir, fmt.Sprintf("p%d/q%d/item%d.rs", i/5000, i/50%100, i))
				text := fmt.Sprintf("/// Holds the queue for worker %d.\npub struct Queue%d;\nfn drain_%d(queue: &Queue%d) {}\n", i, i, i, i/2)
				if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
					b.Fatal(err)
				}
			}
			time.Sleep(50 * time.Millisecond)
			search := command{dir: dir, args: []string{ours, "search", "drain the worker queue"}}
			cold, _ := search.run(b)
			compare(b, 3, search, command{dir: dir, args: []string{rg, "-n", "-F", "drain the worker queue", "."}})
			b.ReportMetric(cold.wall.Seconds()*1000, "cold-ms")
			b.ReportMetric(cold.peakMB, "cold-peak-MB")
		})
	}
}

// BenchmarkAnchorsFindTheirDefinitions gives terraphim-ai a few rules, in a clone, and searches for each anchor.
func BenchmarkAnchorsFindTheirDefinitions(b *testing.B) {
	dir, ours := b.TempDir(), tkg(b)
	command{args: []string{"git", "clone", "--quiet", "--shared", corpus(b, "terraphim-ai"), dir}}.run(b)
	graph := filepath.Join(dir, ".terraphim", "kg")
	err := cmp.Or(os.RemoveAll(filepath.Dir(graph)), os.MkdirAll(graph, 0o755))
	for concept, rule := range map[string]string{
		"executor": "*Executor", "session": "*Session*", "provider": "*Provider*", "agent": "*Agent*", "config": "*Config", "tool": "*Tool*",
	} {
		err = cmp.Or(err, os.WriteFile(filepath.Join(graph, concept+".md"), []byte("anchors:: "+rule+"\n"), 0o644))
	}
	command{dir: dir, args: []string{ours, "refresh"}}.run(b)
	type anchor struct {
		Name, File, Concept string
		Line                int
	}
	var anchors []anchor
	_, listed := command{dir: dir, args: []string{ours, "anchors", "--json"}}.run(b)
	if err = cmp.Or(err, json.Unmarshal(listed, &anchors)); err != nil {
		b.Fatal(err)
	}
	passed, right := map[string]bool{}, 0
	for _, a := range anchors {
		var result searchcore.Result
		_, found := command{dir: dir, args: []string{ours, "search", a.Name, "--json"}}.run(b)
		if err := json.Unmarshal(found, &result); err != nil || len(result.Chunks) == 0 {
			b.Fatalf("%s: no result (%v)", a.Name, err)
		}
		// A name that is defined twice has one first result, so either definition will do.
		first := result.Chunks[0]
		isRight := first.Source == a.File && first.Line == a.Line && first.RelevanceScore > 1 &&
			slices.ContainsFunc(result.Concepts, func(c searchcore.Concept) bool { return c.Name == a.Concept })
		passed[a.Name] = passed[a.Name] || isRight
	}
	for name, isRight := range passed {
		if isRight {
			right++
		} else {
			b.Log("missed", name)
		}
	}
	b.ReportMetric(float64(len(passed)), "anchors")
	b.ReportMetric(100*float64(right)/float64(len(passed)), "first-%")
}

// BenchmarkSearchReport asks with 20 KB of the tree's own prose and code, as a long issue would.
func BenchmarkSearchReport(b *testing.B) {
	dir, ours, rg := corpus(b, "linux"), tkg(b), peer(b, "rg")
	report := "Pages are not reclaimed under memory pressure\n\n"
	for _, file := range []string{"Documentation/admin-guide/mm/concepts.rst", "mm/vmpressure.c"} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			b.Fatal(err)
		}
		report += string(text[:10_000])
	}
	compare(b, 7, command{dir: dir, args: []string{ours, "search", "--", report}},
		command{dir: dir, args: []string{rg, "-n", "-F", "tcp_sendmsg_locked", "."}})
}

// BenchmarkSearchHistory times the first query in words in the clone that TKG_HISTORY names, whose
// files are indexed already, beside git's own listing of the same commits.
func BenchmarkSearchHistory(b *testing.B) {
	dir := os.Getenv("TKG_HISTORY")
	if dir == "" {
		b.Skip("set TKG_HISTORY to a clone with a long history")
	}
	ours := tkg(b)
	forget := func() {
		for _, name := range []string{"log", "history"} {
			files, _ := filepath.Glob(filepath.Join(os.Getenv("TKG_CACHE_DIR"), "*", name))
			for _, file := range files {
				_ = os.Remove(file)
			}
		}
	}
	compare(b, 3, command{dir: dir, args: []string{ours, "search", "retry a failed request"}, before: forget},
		command{dir: dir, args: []string{"git", "log", "--name-only", "--no-merges", "-n", "10000"}})
}
