package learnings

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestKnownIndexesAHugeStoreInParts(t *testing.T) {
	s := newStore(t)
	for i := range hasteFiles {
		write(t, filepath.Join(s.Dir(), "0", fmt.Sprint(i, ".md")), "")
	}
	plant(t, s, "learning-last", Case{Title: "a", Command: "make a", Fix: "make b"}, L1)
	settleClock()
	equal(t, "found by the first call", len(s.Known("make a", "a", 1)), 0)
	equal(t, "found by the second", len(s.Known("make a", "a", 1)), 1)
}
