package symbols

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/text/words"
)

var damages = flag.Int("damages", 5, "how many times to damage each case")

// Half-typed code, made by cutting pieces out of the cases, must neither panic nor name a line that is not there.
func TestDamagedSource(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var miner Miner
	defer miner.Close()
	check := func(path, source, name string) {
		for range *damages {
			from := random.IntN(len(source))
			to := min(len(source), from+1+random.IntN(1+random.IntN(len(source))))
			damaged := source[:from] + source[to:]
			file, _ := miner.Mine(path, []byte(damaged))
			if file.HiddenAt > 1+strings.Count(damaged, "\n") {
				t.Errorf("%s: %q has no line %d", path, damaged, file.HiddenAt)
			}
			references, _ := miner.References(path, []byte(damaged), name)
			skimmed, _ := miner.Skim(path, []byte(damaged), words.NewNameSet(map[string]bool{name: true}))
			for _, r := range append(references, skimmed...) {
				if r.Line > 1+strings.Count(damaged, "\n") {
					t.Errorf("%s: %q has no line %d", path, damaged, r.Line)
				}
			}
		}
	}
	for _, c := range cases {
		check(c.path, c.source, "A")
	}
	for _, c := range referenceCases {
		check(c.path, c.source, c.name)
	}
}
