package bench

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

// BenchmarkConceptCard times the card of the most central concept beside a search for its name, on a
// clone with the graph that init proposes. The target is at most twice the search.
func BenchmarkConceptCard(b *testing.B) {
	for _, name := range []string{"gin", "koel", "rustc"} {
		b.Run(name, func(b *testing.B) {
			binary, dir := tkg(b), b.TempDir()
			command{args: []string{"git", "clone", "--quiet", "--shared", corpus(b, name), dir}}.run(b)
			command{dir: dir, args: []string{binary, "init"}}.run(b)
			first, overview := command{dir: dir, args: []string{binary, "concept", "--json"}}.run(b)
			central := gjson.GetBytes(overview, "concepts.0")
			card := command{dir: dir, args: []string{binary, "concept", central.Get("name").Str}}
			search := command{dir: dir, args: []string{binary, "search", central.Get("name").Str}}
			b.Run("warm", func(b *testing.B) {
				compare(b, 21, card, search)
				b.ReportMetric(first.wall.Seconds()*1000, "first-ms")
			})

			file := filepath.Join(dir, central.Get("definitions.0.file").Str)
			text, err := os.ReadFile(file)
			if err != nil {
				b.Fatal(err)
			}
			card.before = func() {
				text = append(text, '\n')
				putFile(b, file, string(text))
			}
			search.before = card.before
			b.Run("edited", func(b *testing.B) { compare(b, 11, card, search) })
		})
	}
}
