package wikisync

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

const (
	homePage = "Home"
	// homeRows is how many concepts, and how many learnings, the front page shows.
	homeRows = 10
)

// glossaryNames are tried in turn, since a team may well have a page of its own under the first.
var glossaryNames = []string{"Glossary", "Glossary-of-concepts"}

// contents are the pages of tkg's that a wiki will have. The lists follow from them alone, so every
// publisher writes the same ones.
type contents struct {
	learnings []*page
	// concepts are by project, the most central first.
	concepts []*conceptPage
	glossary string // the name of their list, if it has one
}

// A listPlan adds to a draft the pages that follow from the learnings' own.
type listPlan struct {
	*snapshot
	draft  draft
	report *Report
}

func (p listPlan) planLists(learnings []*page, concepts []*conceptPage) {
	c := contents{learnings: learnings, concepts: concepts}
	p.planIndex(c)
	c.glossary = p.planGlossary(c)
	// A front page that a person wrote or edited is theirs, and that is no fault.
	if _, taken := p.page(homePage); p.isOurs(homePage, homeMark) || !taken && len(learnings)+len(concepts) > 0 {
		p.put(Change{Page: homePage}, c.home())
	}
}

// isOurs reports whether a page is there, and as tkg left it.
func (p listPlan) isOurs(name, mark string) bool {
	text, _ := p.page(name)
	_, _, intact := unseal(text, mark)
	return intact
}

// put writes the change's page, or removes it if text is empty, and reports that unless it is so already.
func (p listPlan) put(change Change, text string) {
	old, taken := p.page(change.Page)
	switch {
	case tidy(old) == tidy(text):
		return
	case !taken:
		change.Action = Create
	case text == "":
		change.Action = Withdraw
	default:
		change.Action = Update
	}
	p.draft.top[fileOf(change.Page)] = text
	p.report.Changes = append(p.report.Changes, change)
}

// planIndex brings each page of the index up to date, unless a person has written or edited it.
func (p listPlan) planIndex(c contents) {
	texts := c.index()
	for number := 1; ; number++ {
		name, want := indexName(number), ""
		if number <= len(texts) {
			want = texts[number-1]
		}
		needed := want != "" && len(c.learnings) > 0
		switch _, taken := p.page(name); {
		case !taken && !needed:
			return
		case !taken || p.isOurs(name, indexMark):
			p.put(Change{Page: name}, want)
		case needed:
			p.report.Changes = append(p.report.Changes, Change{Action: Foreign, Page: name})
		}
	}
}

// planGlossary writes the list of concepts, and returns its name.
func (p listPlan) planGlossary(c contents) string {
	at := slices.IndexFunc(glossaryNames, func(name string) bool { return p.isOurs(name, indexMark) })
	if at < 0 {
		at = slices.IndexFunc(glossaryNames, func(name string) bool { return p.top[fileOf(name)].Name == "" })
	}
	switch {
	case at >= 0 && len(c.concepts) > 0:
		p.put(Change{Page: glossaryNames[at]}, c.glossaryText())
		return glossaryNames[at]
	case at >= 0:
		p.put(Change{Page: glossaryNames[at]}, "")
	case len(c.concepts) > 0:
		p.report.Changes = append(p.report.Changes, Change{Action: Foreign, Page: glossaryNames[len(glossaryNames)-1]})
	}
	return ""
}

func (c contents) glossaryText() string {
	var out strings.Builder
	fmt.Fprintf(&out, "What the code is made of, and the words for it: %s. "+
		"`tkg wiki sync --glossary` writes this page, so make changes on a concept's own.\n",
		words.Counted(len(c.concepts), "concept"))
	sorted := slices.SortedStableFunc(slices.Values(c.concepts), func(a, b *conceptPage) int {
		byTitle := cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title))
		return cmp.Or(cmp.Compare(a.Project, b.Project), byTitle)
	})
	for i, concept := range sorted {
		if i == 0 || concept.Project != sorted[i-1].Project {
			if sorted[0].Project != sorted[len(sorted)-1].Project {
				fmt.Fprintf(&out, "\n## %s\n", inline(shorten(concept.Project)))
			}
			out.WriteString("\n| Concept | What it is | Also called |\n|---|---|---|\n")
		}
		fmt.Fprintf(&out, "| %s | %s | %s |\n", concept.link(), concept.summary(), cellList(firstFew(concept.Words, 5)))
	}
	return seal(out.String(), indexMark, "")
}

func (c contents) home() string {
	var out strings.Builder
	if len(c.concepts) > 0 {
		out.WriteString("## Start here\n\nThe concepts that most of the code rests on.")
		if c.glossary != "" {
			fmt.Fprintf(&out, " The [glossary](%s) has all %d.", c.glossary, len(c.concepts))
		}
		out.WriteString("\n\n| Concept | What it is |\n|---|---|\n")
		byRank := func(a, b *conceptPage) int { return a.Rank - b.Rank }
		for _, concept := range firstFew(slices.SortedStableFunc(slices.Values(c.concepts), byRank), homeRows) {
			fmt.Fprintf(&out, "| %s | %s |\n", concept.link(), concept.summary())
		}
		out.WriteString("\n")
	}
	if len(c.learnings) > 0 {
		fmt.Fprintf(&out, "## When a command fails\n\nThe fixes that have proved most useful. "+
			"The [shared learnings](%s) list all %d by concept.\n\n%s", IndexPage, len(c.learnings), learningsHead)
		for _, p := range mostProven(c.learnings, homeRows) {
			out.WriteString(learningRow(p))
		}
		out.WriteString("\n")
	}
	out.WriteString("---\n\n`tkg wiki sync` keeps this page up to date, until you edit it. Then it is yours.\n")
	return seal(out.String(), homeMark, "")
}

func firstFew[T any](items []T, few int) []T { return items[:min(few, len(items))] }
