package bench

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// grown returns a copy of a tree that has the graph of `tkg init` and a full history. The trees come
// with one commit, so the history is made up. The copy is kept beside the tree, as NAME-grown.
func grown(b *testing.B, ours, name string) string {
	b.Helper()
	source := corpus(b, name)
	dir := source + "-grown"
	if _, err := os.Stat(filepath.Join(dir, ".terraphim", "thesaurus.json")); err == nil {
		return dir
	}
	git := func(stdin string, args ...string) string {
		_, out := command{dir: dir, stdin: stdin, args: append([]string{"git"}, args...)}.run(b)
		return strings.TrimSpace(string(out))
	}
	command{args: []string{"git", "clone", "--quiet", "--shared", source, dir}}.run(b)
	files := strings.Fields(git("", "ls-files", "*.go", "*.rs", "*.c"))
	git(madeUpHistory(dir, files, git("", "rev-parse", "HEAD^{tree}")), "fast-import", "--quiet")
	git("", "checkout", "--quiet", "grown")
	command{dir: dir, args: []string{ours, "init"}}.run(b)
	return dir
}

// madeUpHistory returns input for git fast-import: 10,000 commits of one to five neighbouring files,
// each with the first one's comments as its message, and then one that makes the tree.
func madeUpHistory(dir string, files []string, tree string) string {
	const header = "commit refs/heads/grown\ncommitter bench <bench@example.com> %d +0000\ndata %d\n%s\n"
	comment := regexp.MustCompile(`(?m)^\s*(?://+|\*) ((?:[A-Za-z_]+ ){5,}.*)$`)
	random := rand.New(rand.NewPCG(1, 1))
	var stream strings.Builder
	for commit := 0; commit < 10_000; {
		first := random.IntN(len(files) - 5)
		text, _ := os.ReadFile(filepath.Join(dir, files[first]))
		lines := comment.FindAllSubmatch(text, 100)
		if len(lines) < 4 {
			continue
		}
		commit++
		lines = lines[random.IntN(len(lines)-3):]
		message := fmt.Sprintf("%s\n\n%s\n%s\n%s", lines[0][1], lines[1][1], lines[2][1], lines[3][1])
		fmt.Fprintf(&stream, header, commit, len(message), message)
		for _, file := range files[first : first+1+random.IntN(5)] {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata 5\n%05d\n", file, commit)
		}
	}
	fmt.Fprintf(&stream, header+"M 040000 %s \"\"\n", 10_001, 0, "", tree)
	return stream.String()
}

// BenchmarkSearchGrown times ranked queries with history and a graph, at a prompt and over MCP.
func BenchmarkSearchGrown(b *testing.B) {
	for _, tree := range searchTrees {
		b.Run(tree.name, func(b *testing.B) {
			ours, rg := tkg(b), peer(b, "rg")
			dir := grown(b, ours, tree.name)
			queries := [][2]string{{"identifier", tree.identifier}, {"words", tree.words}}
			for _, query := range queries {
				b.Run(query[0], func(b *testing.B) {
					theirs := command{dir: dir, args: []string{rg, "-n", "-F", query[1], "."}}
					compare(b, 11, command{dir: dir, args: []string{ours, "search", query[1]}}, theirs)
				})
			}
			server := startMCP(b, ours, dir)
			for _, query := range queries {
				b.Run("mcp-"+query[0], func(b *testing.B) { server.besideRipgrep(b, dir, "ranked", query[1]) })
			}
			b.Run("mcp-literal", func(b *testing.B) { server.besideRipgrep(b, dir, "literal", tree.literal) })
			b.Run("mcp-each-once", func(b *testing.B) { server.besideRipgrep(b, dir, "ranked", identifiersIn(b, dir, 21)...) })
		})
	}
}

// BenchmarkSearchGrownAfterAnEdit times the first query after the file with its answer changes: at a prompt,
// over MCP at once, and over MCP after the second that a model takes to ask.
func BenchmarkSearchGrownAfterAnEdit(b *testing.B) {
	for _, tree := range searchTrees {
		b.Run(tree.name, func(b *testing.B) {
			ours, rg := tkg(b), peer(b, "rg")
			dir := grown(b, ours, tree.name)
			search := command{dir: dir, args: []string{ours, "search", "--json", tree.identifier}}
			theirs := command{dir: dir, args: []string{rg, "-n", "-F", tree.identifier, "."}}
			_, found := search.run(b)
			edit := editor(b, filepath.Join(dir, gjson.GetBytes(found, "chunks.0.source").Str))
			search.before = edit
			b.Run("prompt", func(b *testing.B) { compare(b, 11, search, theirs) })
			server := startMCP(b, ours, dir)
			for _, pause := range []time.Duration{0, time.Second} {
				b.Run("mcp-after-"+pause.String(), func(b *testing.B) {
					inTurn(b, 11, func() time.Duration {
						edit()
						time.Sleep(pause)
						_, took := server.search("ranked", tree.identifier)
						return took
					}, func() time.Duration { return theirs.runInto(b, io.Discard).wall })
				})
			}
		})
	}
}

// editor returns a step that ends a file with a new comment. The file is put back after the benchmark.
func editor(b *testing.B, path string) func() {
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	write := func(text []byte) {
		if err := os.WriteFile(path, text, 0o644); err != nil {
			b.Error(err)
		}
	}
	b.Cleanup(func() { write(text) })
	return func() { write(fmt.Appendf(nil, "%s// %d\n", text, time.Now().UnixNano())) }
}
