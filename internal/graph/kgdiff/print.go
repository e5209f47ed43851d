package kgdiff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
)

// A pull request's comment holds 65,536 characters on GitHub.
const (
	markdownBytes = 60_000
	markdownTerms = 40
)

// How many a line names. JSON has them all.
const (
	shownDefinitions = 5
	shownDependents  = 12
)

// Text returns the diff for a terminal.
func (d Diff) Text() string {
	var out strings.Builder
	for _, section := range d.sections(words.OneLine, 0) {
		fmt.Fprintf(&out, "%s\n  %s\n", section.heading, strings.Join(section.lines, "\n  "))
	}
	return strings.ReplaceAll(out.String(), "\n  \n", "\n") + d.summary(words.OneLine) + "\n" + d.impactText()
}

func (d Diff) impactText() string {
	var out strings.Builder
	for _, section := range d.impact(words.OneLine) {
		fmt.Fprintf(&out, "\n%s\n  %s\n", section.heading, strings.Join(section.lines, "\n  "))
	}
	return out.String()
}

// impact lists the concepts whose code changed, and those that use them.
func (d Diff) impact(quote func(string) string) (sections []section) {
	line := func(concept, between string, items []string, limit int) string {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = quote(item)
		}
		return quote(concept) + between + strings.Join(firstOf(quoted, limit), ", ")
	}
	users := map[string][]string{}
	for _, dependent := range d.Dependents {
		for _, used := range dependent.Uses {
			users[used] = append(users[used], dependent.Concept)
		}
	}
	var touched, dependents []string
	for _, t := range d.Touched {
		touched = append(touched, line(t.Concept, ": ", t.Definitions, shownDefinitions))
		if len(users[t.Concept]) > 0 {
			dependents = append(dependents, line(t.Concept, " is used by ", users[t.Concept], shownDependents))
		}
	}
	if len(touched) > 0 {
		sections = append(sections, section{"The changed code belongs to:", touched})
	}
	if len(dependents) > 0 {
		sections = append(sections, section{"Other concepts depend on it:", dependents})
	}
	return sections
}

// firstOf cuts a list to limit items and a count of the rest, unless limit is 0.
func firstOf(items []string, limit int) []string {
	if limit == 0 || len(items) <= limit {
		return items
	}
	return append(items[:limit:limit], fmt.Sprintf("and %d more", len(items)-limit))
}

// Markdown returns the diff for a pull request, cut to fit a comment. Every name is a code span, so
// none can mention a person, link or format.
func (d Diff) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Knowledge graph\n\n%s\n", d.summary(codeSpan))
	sections := slices.Concat(d.impact(codeSpan), d.sections(codeSpan, markdownTerms))
	for i, section := range sections {
		lines := firstOf(section.lines, markdownTerms)
		item := "- " + strings.Join(append([]string{section.heading}, lines...), "\n  - ") + "\n"
		if i == 0 {
			item = "\n" + item
		}
		if out.Len()+len(item) > markdownBytes {
			fmt.Fprintf(&out, "\nAnd %d more; `tkg diff` lists them all.\n", len(sections)-i)
			break
		}
		out.WriteString(item)
	}
	return out.String()
}

func (d Diff) summary(quote func(string) string) string {
	type count struct {
		n    int
		verb string
	}
	var parts []string
	add := func(noun string, counts ...count) {
		var said []string
		for _, c := range counts {
			if c.n > 0 {
				said = append(said, fmt.Sprintf("%d %s", c.n, c.verb))
			}
		}
		if said != nil {
			parts = append(parts, noun+": "+strings.Join(said, ", ")+".")
		}
	}
	sameConcept := func(a, b ConceptEdit) bool { return a.Concept == b.Concept }
	edited := slices.CompactFunc(slices.Clone(d.ConceptsEdited), sameConcept)
	add("Concepts", count{len(d.ConceptsAdded), "added"}, count{len(d.ConceptsRemoved), "removed"},
		count{len(d.ConceptsMoved), "moved"}, count{len(edited), "edited"})
	add("Terms", count{len(d.TermsAdded), "added"}, count{len(d.TermsRemoved), "removed"},
		count{len(d.TermsMoved), "moved"})
	if parts == nil {
		return fmt.Sprintf("The graph is the same in %s and %s.", quote(d.From), quote(d.To))
	}
	return strings.Join(parts, " ")
}

// section is what changed in one concept.
type section struct {
	heading string
	lines   []string
}

// sections groups the changes by concept, with at most limit terms in a line unless limit is 0.
func (d Diff) sections(quote func(string) string, limit int) []section {
	notes, lines := map[string]string{}, map[string][]string{}
	for _, added := range d.ConceptsAdded {
		notes[added.Concept] = " (new)"
		if added.Rule != "" {
			lines[added.Concept] = []string{"rule: " + quote(added.Rule)}
		}
	}
	for _, removed := range d.ConceptsRemoved {
		notes[removed.Concept] = " (removed)"
	}
	for _, moved := range d.ConceptsMoved {
		notes[moved.Concept] = " (was " + quote(moved.From) + ")"
	}
	for _, edit := range d.ConceptsEdited {
		orNone := func(text string) string {
			if text == "" {
				return "none"
			}
			return quote(text)
		}
		line := fmt.Sprintf("%s: %s → %s", edit.Field, orNone(edit.From), orNone(edit.To))
		lines[edit.Concept] = append(lines[edit.Concept], line)
	}
	lists := map[[2]string][]string{}
	list := func(concept, label, term string) {
		lists[[2]string{concept, label}] = append(lists[[2]string{concept, label}], quote(term))
	}
	for _, term := range d.TermsAdded {
		list(term.Concept, "added", term.Term)
	}
	for _, term := range d.TermsRemoved {
		list(term.Concept, "removed", term.Term)
	}
	for _, move := range d.TermsMoved {
		list(move.To, "moved from "+quote(move.From), move.Term)
	}
	inOrder := func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }
	for _, key := range slices.SortedFunc(maps.Keys(lists), inOrder) {
		terms := firstOf(lists[key], limit)
		lines[key[0]] = append(lines[key[0]], key[1]+": "+strings.Join(terms, ", "))
	}
	for concept := range lines {
		notes[concept] += ""
	}
	var sections []section
	for _, concept := range slices.Sorted(maps.Keys(notes)) {
		sections = append(sections, section{quote(concept) + notes[concept], lines[concept]})
	}
	return sections
}

func codeSpan(text string) string { return markdown.Span(words.OneLine(text)) }
