package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/kgbuild"
)

// graphProject makes a repository whose concepts each have a source file, a rule and 100 terms,
// with one commit before the anchors were added and one after.
func graphProject(b *testing.B, binary string, concepts int) string {
	b.Helper()
	dir := b.TempDir()
	for i := range concepts {
		var source, terms strings.Builder
		for j := range 50 {
			fmt.Fprintf(&source, "pub struct Topic%dPart%d;\n", i, j)
			fmt.Fprintf(&terms, ", phrase %d of %d", j, i)
		}
		putFile(b, filepath.Join(dir, fmt.Sprintf("src/topic%d.rs", i)), source.String())
		putFile(b, filepath.Join(dir, fmt.Sprintf(".terraphim/kg/topic%d.md", i)),
			fmt.Sprintf("# Topic %d\n\nanchors:: Topic%dPart*\nrelated:: topic%d\nsynonyms:: %s\n", i, i, i/3, terms.String()[2:]))
	}
	const commit = "git add . && git -c user.name=Bench -c user.email=bench@example.invalid commit -qm graph"
	command{dir: dir, args: []string{"sh", "-c", "git init -q && " + commit + ` && "$0" refresh && ` + commit + " || exit 2", binary}}.run(b)
	return dir
}

func atEachGraphSize(b *testing.B, run func(b *testing.B, binary, dir string)) {
	for _, concepts := range []int{10, 100, 1000} {
		b.Run(fmt.Sprintf("concepts=%d", concepts), func(b *testing.B) {
			binary := tkg(b)
			run(b, binary, graphProject(b, binary, concepts))
		})
	}
}

// BenchmarkGraphCommands times each command with a warm cache.
func BenchmarkGraphCommands(b *testing.B) {
	atEachGraphSize(b, func(b *testing.B, binary, dir string) {
		b.ReportMetric(0, "ns/op")
		for _, args := range [][]string{{"build", "--check"}, {"lint"}, {"diff", "HEAD~", "HEAD"}, {"graph", "-o", "-"}, {"init", "--dry-run"}} {
			result := sideBySide(b, 3, command{dir: dir, args: append([]string{binary}, args...)})[0]
			b.ReportMetric(result.wall.Seconds()*1000, args[0]+"-ms")
			b.ReportMetric(result.peakMB, args[0]+"-MB")
		}
	})
}

// BenchmarkVocabulary times the call that every search and hook makes, when nothing has changed.
func BenchmarkVocabulary(b *testing.B) {
	atEachGraphSize(b, func(b *testing.B, _, dir string) {
		load := func() {
			vocabulary, err := kgbuild.Vocabulary(kgbuild.Selection{Dir: dir})
			if _, found := vocabulary.Lookup("Topic7Part7"); !found {
				b.Fatal("an anchor is missing: ", err)
			}
		}
		time.Sleep(50 * time.Millisecond) // files just written are not cached
		load()
		for b.Loop() {
			load()
		}
	})
}

// BenchmarkInit times a first run on a real tree, mining included.
func BenchmarkInit(b *testing.B) {
	for _, name := range []string{"terraphim-ai", "rustc"} {
		b.Run(name, func(b *testing.B) {
			first := command{args: []string{tkg(b), "init", "--dry-run", corpus(b, name)}, before: func() { _ = os.RemoveAll(os.Getenv("TKG_CACHE_DIR")) }}
			result, _ := first.run(b)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(result.wall.Seconds()*1000, "tkg-ms")
			b.ReportMetric(result.peakMB, "peak-MB")
		})
	}
}
