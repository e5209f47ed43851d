package redact

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/terraphim/tkg/internal/text/tomlfile"
)

// sample writes a random ASCII string that the pattern matches, apart from its word boundaries.
func sample(random *rand.Rand, pattern *syntax.Regexp, out *strings.Builder) {
	repeat := func(count int) {
		for range count {
			sample(random, pattern.Sub[0], out)
		}
	}
	switch pattern.Op {
	case syntax.OpLiteral:
		for _, r := range pattern.Rune {
			if pattern.Flags&syntax.FoldCase != 0 {
				r = unicode.ToLower(r)
			}
			out.WriteRune(r)
		}
	case syntax.OpCharClass:
		var choices []rune
		for i := 0; i < len(pattern.Rune); i += 2 {
			for r := max(pattern.Rune[i], ' '); r <= min(pattern.Rune[i+1], '~'); r++ {
				choices = append(choices, r)
			}
		}
		out.WriteRune(choices[random.IntN(len(choices))])
	case syntax.OpAnyCharNotNL:
		out.WriteByte('.')
	case syntax.OpAlternate:
		sample(random, pattern.Sub[random.IntN(len(pattern.Sub))], out)
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range pattern.Sub {
			sample(random, part, out)
		}
	case syntax.OpRepeat:
		repeat(max(pattern.Min, min(pattern.Max, 24)))
	case syntax.OpPlus, syntax.OpStar:
		repeat(12)
	}
}

// The filters in front of the patterns must hide nothing that a pattern would find.
func TestEveryRuleFires(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, r := range shapeRules().rules {
		r.once.Do(r.compile)
		pattern, err := syntax.Parse(r.pattern.String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		tried := 0
		for range 40 {
			var out strings.Builder
			out.WriteString(r.Keywords[0] + " ")
			sample(random, pattern, &out)
			text := out.String()
			found := r.find(text, span{0, len(text)})
			if len(found) == 0 || !r.accepts(text[found[0].start:found[0].end]) {
				continue
			}
			tried++
			if got := (Redactor{}).Text(text); strings.Contains(got, text[found[0].start:found[0].end]) {
				t.Errorf("%s: %q became %q", r.ID, text, got)
			}
		}
		if tried == 0 {
			t.Errorf("%s: no sample matched", r.ID)
		}
	}
}

func TestTheQuickReadingOfTheRulesIsRight(t *testing.T) {
	type parsedRule struct {
		ID, Path string
		Keywords []string
	}
	want := tomlfile.Embedded[struct{ Rules []parsedRule }](gitleaksRules + ownRules).Rules
	want = slices.DeleteFunc(want, func(r parsedRule) bool {
		return r.Path != "" || r.ID == "generic-api-key" || r.ID == "private-key" || strings.HasPrefix(r.ID, "curl-")
	})
	want = append(want, tomlfile.Embedded[struct{ Rules []parsedRule }](positionsText).Rules...)
	got := slices.Concat(shapeRules().rules, positionRules().rules)
	if len(got) != len(want) {
		t.Fatalf("%d rules, want %d", len(got), len(want))
	}
	for i, r := range got {
		r.once.Do(r.compile)
		if r.ID != want[i].ID || !slices.Equal(r.Keywords, want[i].Keywords) {
			t.Errorf("%s has %q, want %+v", r.ID, r.Keywords, want[i])
		}
	}
}
