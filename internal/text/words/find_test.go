package words

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexEqualsTheStandardOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	textOf := func(most int) string {
		text := make([]byte, random.IntN(most))
		for i := range text {
			text[i] = "e yZ"[random.IntN(4)]
		}
		return string(text)
	}
	for range 5000 {
		text, sought := textOf(200), textOf(6)
		if got, want := Index(text, sought), strings.Index(text, sought); got != want {
			t.Fatalf("%q in %q: got %d, want %d", sought, text, got, want)
		}
	}
}
