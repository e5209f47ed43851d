package card

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/graph/codemap"
)

// hub has a first concept with very many of everything.
func hub() *codemap.Map {
	m := &codemap.Map{Name: "app"}
	for i := range 400 {
		name := fmt.Sprint("concept", i)
		m.Concepts = append(m.Concepts, &codemap.Concept{
			Name: name, Title: name, Rank: i + 1, Description: strings.Repeat("Long \x1b[2Jwörds ", 200),
		})
		first := m.Concepts[0]
		first.Words = append(first.Words, fmt.Sprint("word", i))
		first.Definitions = append(first.Definitions, codemap.Definition{Name: fmt.Sprint("Name", i), File: "a\nb.go"})
		if i > 0 {
			m.Links = append(m.Links, codemap.Link{From: name, To: first.Name, Uses: 1, Related: true},
				codemap.Link{From: first.Name, To: name, Uses: 1})
		}
	}
	return m
}

func TestTextsKeepToTheirBudget(t *testing.T) {
	m := hub()
	for name, text := range map[string]func(Budget) string{
		"card": New(m, m.Concepts[0], "").Text, "overview": NewOverview(m).Text,
	} {
		for _, tokens := range []int{100, 101, 300, 1000, 5000} {
			got := text(Budget{tokens, "N"})
			if len(got) > tokens*bytesPerToken || len(got) < tokens*bytesPerToken*2/3 {
				t.Errorf("the %s has %d bytes for %d tokens", name, len(got), tokens)
			}
			if !strings.HasSuffix(got, "[raise N for more]\n") || !strings.Contains(got, "concept0") ||
				strings.Contains(got, "\x1b") || strings.Contains(got, "\nb.go") {
				t.Errorf("the %s in %d tokens is:\n%s", name, tokens, got)
			}
		}
		if got := text(Budget{100_000, "N"}); strings.Contains(got, "[raise") || !strings.Contains(got, "concept399") {
			t.Errorf("the %s is cut, though it has room", name)
		}
	}
}

func TestACardIsAScreenful(t *testing.T) {
	m := hub()
	c := New(m, m.Concepts[0], "name399")
	c.Commits, c.Learnings = make([]codemap.Commit, 5), make([]Learning, 5)
	c.Docs, c.Tests = make([]codemap.Mention, 5), make([]codemap.Mention, 5)
	lines := strings.Split(c.Text(Budget{}), "\n")
	if len(lines) > 40 || !strings.HasSuffix(lines[4], "Name399") {
		t.Errorf("%d lines, which must lead with the name asked for:\n%s", len(lines), strings.Join(lines, "\n"))
	}
}
