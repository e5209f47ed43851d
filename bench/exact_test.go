package bench

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// exactSearches were written before the matcher was tuned. Their flags mean the same to tkg and to rg.
var exactSearches = []struct {
	name string
	args []string
}{
	{"rare-literal", []string{"-F", "deadlock detected"}},
	{"common-literal", []string{"-F", "return"}},
	{"three-letters", []string{"-F", "err"}},
	{"operator", []string{"-F", "!="}},
	{"one-byte", []string{"-F", "@"}},
	{"beyond-ascii", []string{"-F", "é"}},
	{"caseless-short", []string{"-iF", "the"}},
	{"caseless-long", []string{"-iF", "out of memory"}},
	{"caseless-unicode", []string{"-iF", "über"}},
	{"whole-word", []string{"-wF", "len"}},
	{"context", []string{"-F", "-C2", "overflow"}},
	{"count", []string{"-cF", "if"}},
	{"names", []string{"-lF", "int"}},
	{"markers", []string{"-e", `TODO|FIXME|XXX|HACK`}},
	{"many-words", []string{"-i", "-e", `\b(?:alloc|free|lock|open|close|read|write|map|get|put|set|new)_?\w*\(`}},
	{"version", []string{"-e", `[0-9]+\.[0-9]+\.[0-9]+`}},
	{"address", []string{"-e", `\b\d{1,3}(\.\d{1,3}){3}\b`}},
	{"hex", []string{"-e", `0x[0-9a-fA-F]{8}\b`}},
	{"uuid", []string{"-e", `[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}`}},
	{"email", []string{"-e", `[\w.+-]+@[\w-]+\.[\w.]+`}},
	{"url", []string{"-e", `https?://[^\s)>"]+`}},
	{"constant", []string{"-e", `[A-Z]{5}[0-9]{3}_[a-z]+`}},
	{"camel-case", []string{"-e", `\b[A-Z][a-z]+[A-Z][a-z]+[A-Z]\w*`}},
	{"long-word", []string{"-e", `\w{60}`}},
	{"long-line", []string{"-e", `^.{200,}$`}},
	{"trailing-space", []string{"-e", `[ \t]+$`}},
	{"blank-line", []string{"-c", "-e", `^\s*$`}},
	{"line-start", []string{"-e", `^\s*(#include|import|use) `}},
	{"words-apart", []string{"-e", `\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+\s+\w+`}},
	{"script", []string{"-e", `\p{Greek}|\p{Han}{2}`}},
}

// BenchmarkExact times each search with its output going to a file, and reports the worst and the
// geometric mean of the ratios.
func BenchmarkExact(b *testing.B) {
	for _, tree := range searchTrees {
		b.Run(tree.name, func(b *testing.B) {
			dir, ours, rg := corpus(b, tree.name), tkg(b), peer(b, "rg")
			command{dir: dir, args: []string{ours, "search", "-F", tree.literal}}.run(b) // which builds the index
			var ratios []float64
			for _, search := range exactSearches {
				b.Run(search.name, func(b *testing.B) {
					times := timeIntoFile(b,
						command{dir: dir, args: slices.Concat([]string{ours, "search"}, search.args)},
						command{dir: dir, args: slices.Concat([]string{rg, "-n"}, search.args, []string{"."})})
					report(b, times[0], times[1])
					ratios = append(ratios, times[1].Seconds()/times[0].Seconds())
				})
			}
			b.Run("all", func(b *testing.B) { reportSpread(b, ratios) })
		})
	}
}

// timeIntoFile gives each command's best time. On a busy machine rg often takes twice its best, so
// medians would flatter tkg.
func timeIntoFile(b *testing.B, commands ...command) []time.Duration {
	const rounds = 3
	path := filepath.Join(b.TempDir(), "out")
	walls := make([][]time.Duration, len(commands))
	for range rounds {
		for i, c := range commands {
			_ = os.Remove(path)
			file, err := os.Create(path)
			if err != nil {
				b.Fatal(err)
			}
			walls[i] = append(walls[i], c.runInto(b, file).wall)
			file.Close()
		}
	}
	fastest := make([]time.Duration, len(commands))
	for i := range fastest {
		fastest[i] = slices.Min(walls[i])
	}
	return fastest
}

func reportSpread(b *testing.B, ratios []float64) {
	if len(ratios) == 0 {
		b.Skip("no search was timed")
	}
	var logs float64
	for _, ratio := range ratios {
		logs += math.Log(ratio)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Min(ratios), "worst-x")
	b.ReportMetric(math.Exp(logs/float64(len(ratios))), "mean-x")
}

// BenchmarkEqualsRipgrep is a check, kept here because it needs the go tree. It compares the files that
// tkg searches, since ripgrep tells binary files in another way.
func BenchmarkEqualsRipgrep(b *testing.B) {
	dir, ours, rg := corpus(b, "go"), tkg(b), peer(b, "rg")
	_, listed := command{dir: dir, args: []string{ours, "search", "-lF", ""}}.run(b)
	files := strings.Split(strings.TrimSuffix(string(listed), "\n"), "\n")
	lines := 0
	for _, search := range exactSearches {
		_, got := command{dir: dir, args: slices.Concat([]string{ours, "search"}, search.args)}.run(b)
		_, want := command{dir: dir, args: slices.Concat([]string{rg, "-anj1"}, search.args, files)}.run(b)
		if !bytes.Equal(got, want) {
			b.Errorf("%s: %d bytes of output, and rg has %d", search.name, len(got), len(want))
		}
		lines += bytes.Count(want, []byte("\n"))
	}
	b.ReportMetric(float64(lines), "lines")
}
