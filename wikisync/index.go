package wikisync

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// IndexPage is the name of the page that lists the learnings. A long index goes on in IndexPage-2, and so on.
const IndexPage = "Shared-Learnings"

const (
	rowsPerIndexPage = 2000
	maxIndexText     = 200 // characters of a title or concept
)

type indexRow struct {
	concept string // empty for a learning that has none
	page    *page
}

func indexName(number int) string {
	if number == 1 {
		return IndexPage
	}
	return fmt.Sprintf("%s-%d", IndexPage, number)
}

func indexRows(pages []*page) []indexRow {
	var rows []indexRow
	for _, p := range pages {
		for _, concept := range p.Concepts {
			rows = append(rows, indexRow{concept, p})
		}
		if len(p.Concepts) == 0 {
			rows = append(rows, indexRow{"", p})
		}
	}
	slices.SortFunc(rows, func(a, b indexRow) int {
		switch x, y := a.page.learning, b.page.learning; {
		case a.concept == b.concept:
			return cmp.Or(cmp.Compare(y.Trust, x.Trust), strings.Compare(x.Title, y.Title), strings.Compare(x.ID, y.ID))
		case a.concept == "" || b.concept == "":
			return len(b.concept) - len(a.concept)
		}
		return cmp.Or(strings.Compare(strings.ToLower(a.concept), strings.ToLower(b.concept)),
			strings.Compare(a.concept, b.concept))
	})
	return rows
}

// index returns the index's pages.
func (c contents) index() []string {
	rows := indexRows(c.learnings)
	count := max(1, (len(rows)+rowsPerIndexPage-1)/rowsPerIndexPage)
	texts := make([]string, count)
	for i := range texts {
		var out strings.Builder
		fmt.Fprintf(&out, "Failures and their fixes, by concept: %d in all. "+
			"`tkg wiki sync` writes this page, so make changes on a learning's own.\n", len(c.learnings))
		if count > 1 {
			out.WriteString("\nPages:")
			for number := 1; number <= count; number++ {
				fmt.Fprintf(&out, " [%d](%s)", number, indexName(number))
			}
			out.WriteString("\n")
		}
		c.renderRows(&out, rows[i*rowsPerIndexPage:min(len(rows), (i+1)*rowsPerIndexPage)])
		texts[i] = seal(out.String(), indexMark, "")
	}
	return texts
}

func (c contents) renderRows(out *strings.Builder, rows []indexRow) {
	links := map[string]string{}
	for _, concept := range slices.Backward(c.concepts) {
		links[concept.Concept] = concept.link()
	}
	for i, row := range rows {
		if i == 0 || row.concept != rows[i-1].concept {
			heading := cmp.Or(links[row.concept], inline(shorten(row.concept)), "No concept")
			fmt.Fprintf(out, "\n## %s\n\n%s", heading, learningsHead)
		}
		out.WriteString(learningRow(row.page))
	}
}

const learningsHead = "| Learning | Trust | Uses |\n|---|---|---|\n"

func learningRow(p *page) string {
	return fmt.Sprintf("| %s | %s | %s |\n", linkTo(p), trustOf(p.learning), usesOf(p.learning.Quality()))
}

// mostProven returns the first few learnings by trust, and then by how often they worked.
func mostProven(pages []*page, few int) []*page {
	worked := make(map[*page]int, len(pages))
	for _, p := range pages {
		worked[p] = p.learning.Quality().Effective
	}
	sorted := slices.SortedStableFunc(slices.Values(pages), func(a, b *page) int {
		return cmp.Or(cmp.Compare(b.learning.Trust, a.learning.Trust), worked[b]-worked[a])
	})
	return sorted[:min(few, len(sorted))]
}
