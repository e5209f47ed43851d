package markdown

import (
	"strings"
	"testing"
)

// inBlocks marks each line of text: # in a block, . outside.
func inBlocks(text string) (marks string) {
	var blocks Blocks
	for line := range strings.Lines(text) {
		marks += map[bool]string{true: "#", false: "."}[blocks.Next(line)]
	}
	return marks
}

func TestBlocks(t *testing.T) {
	for text, want := range map[string]string{
		"a\n```go\nb\n``` \r\nc":     ".###.",
		"````\n```\nb\n`````\nc":     "####.",
		"~~~ a`b\n```\n~~~x\n~~~\nc": "####.",
		"```a```\nb":                 "..",
	} {
		if got := inBlocks(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestSpan(t *testing.T) {
	for text, want := range map[string]string{"a b": "`a b`", "`a``": "``` `a`` ```", `a\`: "` a\\ `"} {
		if got := Span(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzBlock(f *testing.F) {
	f.Add("```\n## a\n````")
	f.Fuzz(func(t *testing.T, text string) {
		if marks := inBlocks(Block("text", text) + "\nafter"); strings.TrimLeft(marks, "#") != "." {
			t.Errorf("%q breaks out: %s", text, marks)
		}
	})
}
