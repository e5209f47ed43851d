package words

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestFindingEqualsTheStandardWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	textOf := func(most int) string {
		text := make([]byte, random.IntN(most))
		for i := range text {
			text[i] = "e yYzZ"[random.IntN(6)]
		}
		return string(text)
	}
	for range 5000 {
		text, sought := textOf(200), textOf(6)
		if got, want := Index(text, sought), strings.Index(text, sought); got != want {
			t.Fatalf("%q in %q: got %d, want %d", sought, text, got, want)
		}
		small := LowerASCII(sought) + "y"
		if got := ContainsLower(text, small); got != strings.Contains(LowerASCII(text), small) {
			t.Fatalf("%q in %q, in any case: got %v", small, text, got)
		}
	}
}
