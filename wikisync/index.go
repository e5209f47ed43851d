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

// renderIndex returns the index's pages. They follow from the wiki's pages alone, so every
// publisher writes the same index.
func renderIndex(pages []*page) []string {
	rows := indexRows(pages)
	count := max(1, (len(rows)+rowsPerIndexPage-1)/rowsPerIndexPage)
	texts := make([]string, count)
	for i := range texts {
		var out strings.Builder
		fmt.Fprintf(&out, "Failures and their fixes, by concept: %d in all. "+
			"`tkg wiki sync` writes this page, so make changes on a learning's own.\n", len(pages))
		if count > 1 {
			out.WriteString("\nPages:")
			for number := 1; number <= count; number++ {
				fmt.Fprintf(&out, " [%d](%s)", number, indexName(number))
			}
			out.WriteString("\n")
		}
		renderRows(&out, rows[i*rowsPerIndexPage:min(len(rows), (i+1)*rowsPerIndexPage)])
		texts[i] = seal(out.String(), indexMark, "")
	}
	return texts
}

func renderRows(out *strings.Builder, rows []indexRow) {
	shorten := func(text string) string { return fmt.Sprintf("%.*s", maxIndexText, text) }
	for i, row := range rows {
		if i == 0 || row.concept != rows[i-1].concept {
			fmt.Fprintf(out, "\n## %s\n\n| Learning | Trust | Uses |\n|---|---|---|\n",
				cmp.Or(inline(shorten(row.concept)), "No concept"))
		}
		l := row.page.learning
		fmt.Fprintf(out, "| [%s](%s) | %s | %s |\n",
			cmp.Or(cell(shorten(l.Title)), "Untitled"), PageName(l.ID), trustOf(l), usesOf(l.Quality()))
	}
}
