package rank

import (
	"slices"
	"strings"
	"testing"
)

func TestAPieceIsFoundOnlyInStrings(t *testing.T) {
	for _, marked := range []string{ // each @ stands before a place that counts
		"",
		"no room\nfail(\"@no room\")\nno room\nfail('there is @no room', `@no room`)",
		"// \"no room\"\n# it's no room\n\"\"\"no room\n",
		"f(\"no\n room\") \"@no room",
		strings.Repeat("no room\n", 2*maxPieceHits) + "'@no room'",
	} {
		var text string
		var want []int
		for part := range strings.SplitSeq(marked, "@") {
			text += part
			want = append(want, len(text))
		}
		if got := stringsOf(text).find("no room"); !slices.Equal(got, want[:len(want)-1]) {
			t.Errorf("%q: found at %v", marked, got)
		}
	}
}
