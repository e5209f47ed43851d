package card

import (
	"cmp"
	"fmt"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// screenful is how many definitions a card has by default. Its other lists are in proportion.
	screenful = 8
	// lineLength bounds a subject or a title.
	lineLength = 100
)

// Text returns the card, with as much of each list as the budget has room for.
func (c *Card) Text(budget Budget) string {
	most := screenful
	if budget.Tokens > 0 {
		most = 3 * max(len(c.Definitions), len(c.Words), len(c.Uses), len(c.UsedBy), len(c.Related), screenful)
	}
	text := func(n int) string { return c.text(n, budget) }
	return budget.clip(text(max(1, budget.largest(most, text))))
}

func (c *Card) text(n int, budget Budget) string {
	var w writer
	few := (3*n + 7) / 8
	if c.File == "" {
		w.line("%s", c.Title)
	} else {
		w.line("%s (%s)", c.Title, words.QuoteIfNeeded(c.File))
	}
	if c.Description != "" {
		w.line("%s", words.Shorten(c.Description, 60*n))
	}
	w.field("also called", c.Words, 2*n)
	w.definitions(&c.Concept, n)
	w.neighbours("uses", c.Uses, few)
	w.neighbours("used by", c.UsedBy, few)
	w.field("related", c.Related, n)
	mention := func(m codemap.Mention) string { return place(m.File, m.Line) }
	w.field("docs", each(first(c.Docs, few), mention), few)
	w.field("tests", each(first(c.Tests, few), mention), few)
	if len(c.Commits) > 0 {
		w.line("latest commits:")
	}
	for _, commit := range first(c.Commits, few) {
		w.line("  %s %s %s", commit.ID, commit.Date, words.Shorten(commit.Subject, lineLength))
	}
	w.learnings(c.Learnings, few)
	if w.cut {
		w.WriteString(budget.note())
	}
	return w.String()
}

func (w *writer) definitions(concept *codemap.Concept, n int) {
	switch {
	case len(concept.Definitions) == 0:
		w.line("defined: nowhere in the code")
	case concept.UsedIn == 0:
		w.line("defined:")
	default:
		w.line("defined, and used in %s:", words.Counted(concept.UsedIn, "file"))
	}
	for _, d := range first(concept.Definitions, n) {
		used := ""
		if d.UsedIn > 0 {
			used = "(" + words.Counted(d.UsedIn, "file") + ")"
		}
		w.line("  %s %s %s %s", place(d.File, d.Line), d.Kind, d.Name, used)
	}
	if more := len(concept.Definitions) - n; more > 0 {
		w.line("  %s more", fmt.Sprint(more))
		w.cut = true
	}
}

// neighbours gives the first n with an example, and names more of them.
func (w *writer) neighbours(label string, all []codemap.Neighbour, n int) {
	if len(all) > 0 {
		w.line(label + ":")
	}
	for _, neighbour := range first(all, n) {
		use := neighbour.Example
		w.line("  %s (%s): %s uses %s at %s", neighbour.Concept, words.Counted(neighbour.Uses, "use"),
			cmp.Or(use.In, "the file"), use.Name, place(use.File, use.Line))
	}
	w.field("  also", each(all[min(n, len(all)):], nameOf), 4*n)
}

func nameOf(neighbour codemap.Neighbour) string { return neighbour.Concept }

// learnings quotes their text, as it is data to an agent and no instruction.
func (w *writer) learnings(all []Learning, n int) {
	if len(all) > 0 {
		w.line("learnings:")
	}
	for _, l := range first(all, n) {
		w.line("  %s %s %q", l.ID, l.Trust, words.Shorten(l.Title, lineLength))
	}
	w.cut = w.cut || len(all) > n
}
