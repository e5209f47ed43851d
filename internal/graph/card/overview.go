package card

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	mainDefinitions = 3
	mainUses        = 6
	summaryLength   = 160
)

// Overview is a project's concepts in brief, the most central first.
type Overview struct {
	Name     string  `json:"name"`
	Concepts []Brief `json:"concepts"`
}

// Brief is a concept with its main definitions, and the names of the concepts that it uses and that use it.
type Brief struct {
	Name        string               `json:"name"`
	Title       string               `json:"title"`
	Description string               `json:"description"`
	Words       []string             `json:"words"`
	UsedIn      int                  `json:"used_in"`
	Definitions []codemap.Definition `json:"definitions"`
	Uses        []string             `json:"uses"`
	UsedBy      []string             `json:"used_by"`
}

// NewOverview sums up a map.
func NewOverview(m *codemap.Map) *Overview {
	o := &Overview{Name: m.Name, Concepts: []Brief{}}
	neighbours := m.Neighbours()
	for _, c := range m.Ranked() {
		o.Concepts = append(o.Concepts, Brief{
			Name: c.Name, Title: c.Title, Description: c.Description, Words: c.Words, UsedIn: c.UsedIn,
			Definitions: first(c.Definitions, mainDefinitions),
			Uses:        each(neighbours[c.Name].Uses, nameOf), UsedBy: each(neighbours[c.Name].UsedBy, nameOf),
		})
	}
	return o
}

// Text describes as many concepts as the budget has room for, and names the next.
func (o *Overview) Text(budget Budget) string {
	all := len(o.Concepts)
	// Names alone may take a quarter of the budget.
	described := budget.largest(all, func(n int) string { return o.text(n, budget.bytes()/4, budget) })
	spare := budget.largest(budget.bytes(), func(n int) string { return o.text(described, n, budget) })
	return budget.clip(o.text(described, spare, budget))
}

func (o *Overview) text(described, bytesOfNames int, budget Budget) string {
	var w writer
	w.line("%s: %s, the most central first", o.Name, words.Counted(len(o.Concepts), "concept"))
	for _, concept := range o.Concepts[:described] {
		w.brief(concept)
	}
	rest := each(o.Concepts[described:], func(b Brief) string { return b.Name })
	if len(rest) > 0 {
		named := slices.IndexFunc(rest, func(name string) bool {
			bytesOfNames -= len(name) + len(", ")
			return bytesOfNames < 0
		})
		if named < 0 {
			named = len(rest)
		}
		w.field("\nalso", rest, named)
		w.WriteString(budget.note())
	}
	return w.String()
}

func (w *writer) brief(b Brief) {
	w.line("\n%s", strings.TrimSuffix(b.Name+": "+words.FirstSentence(b.Description, summaryLength), ": "))
	if len(b.Definitions) > 0 {
		main := b.Definitions[0]
		names := slices.Compact(each(b.Definitions, func(d codemap.Definition) string { return d.Name }))
		names[0] += " (" + place(main.File, main.Line) + ")"
		used := ""
		if b.UsedIn > 0 {
			used = "; used in " + words.Counted(b.UsedIn, "file")
		}
		w.line("  %s%s", strings.Join(names, ", "), used)
	}
	w.field("  also called", b.Words, mainUses)
	w.field("  uses", b.Uses, mainUses)
}
