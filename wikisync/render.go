package wikisync

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/learnings"
)

const (
	fixHeading   = "Fix"
	notesHeading = "Notes"
	noFix        = "None is known yet."
)

// A part is a field of a learning that has a section of its own, where people can edit it.
type part struct {
	heading string
	text    *string
}

func partsOf(l *learnings.Learning) []part {
	parts := []part{
		{"Command", &l.Command}, {"Problem", &l.Error}, {fixHeading, &l.Fix}, {"Verify with", &l.VerifyPattern},
		{notesHeading, &l.Content},
	}
	for i := range l.Variants {
		c, number := &l.Variants[i], fmt.Sprintf(" (%d)", i+2)
		parts = append(parts, part{"Also seen as" + number, &c.Title}, part{"Command" + number, &c.Command},
			part{"Problem" + number, &c.Error}, part{fixHeading + number, &c.Fix},
			part{notesHeading + number, &c.Content})
	}
	return parts
}

// renderBody returns what people see of a page. To find a person's edits, tkg renders the page
// again and compares, so a change here needs a new number in pageMark.
func renderBody(l *learnings.Learning, concepts []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n", cmp.Or(inline(l.Title), "Untitled"))
	q := l.Quality()
	lastUsed := ""
	if q.LastApplied != nil {
		lastUsed = q.LastApplied.UTC().Format(time.DateOnly)
	}
	keywords := slices.DeleteFunc(slices.Clone(l.Keywords), func(k string) bool { return slices.Contains(concepts, k) })
	var heads, cells []string
	for _, column := range [][2]string{
		{"Trust", trustOf(l)}, {"Uses", usesOf(q)}, {"Used by", cellList(q.Agents)}, {"Last used", lastUsed},
		{"Concepts", cellList(concepts)}, {"Keywords", cellList(keywords)}, {"Only for", cellList(l.ApplicableAgents)},
	} {
		if column[1] != "" {
			heads, cells = append(heads, column[0]), append(cells, column[1])
		}
	}
	fmt.Fprintf(&out, "| %s |\n|%s\n| %s |\n\n",
		strings.Join(heads, " | "), strings.Repeat("---|", len(heads)), strings.Join(cells, " | "))
	fmt.Fprintf(&out, "One of the [shared learnings](%s). Edit the title or any section, "+
		"and `tkg wiki pull` takes it in.\n", IndexPage)
	for _, p := range partsOf(l) {
		switch {
		case *p.text != "":
			fmt.Fprintf(&out, "\n## %s\n\n%s\n", p.heading, markdown.Block("text", learnings.Printable(*p.text)))
		case p.heading == fixHeading:
			fmt.Fprintf(&out, "\n## %s\n\n%s\n", p.heading, noFix)
		}
	}
	return out.String()
}

func trustOf(l *learnings.Learning) string { return l.Trust.String() + " " + l.Trust.Name() }

func usesOf(q learnings.Quality) string {
	if q.Applied == 0 {
		return "none yet"
	}
	return fmt.Sprintf("%d of %d worked", q.Effective, q.Applied)
}

func cellList(items []string) string {
	cells := make([]string, len(items))
	for i, item := range items {
		cells[i] = cell(item)
	}
	return strings.Join(cells, ", ")
}
