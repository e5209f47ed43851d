package wikisync

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

// How much of each list a concept's page shows.
const (
	mostWords       = 100
	mostDefinitions = 12
	mostFolded      = 200
	mostLinks       = 30
	mostLearnings   = 20
)

const (
	wordsLabel       = "**Also called:**"
	learningsSection = "\n## Learnings\n"
	footerRule       = "\n---\n"
	lineHashLength   = 6
)

// conceptWriter writes the page of one concept.
type conceptWriter struct {
	strings.Builder
	source string
	pages  map[string]*conceptPage
}

// renderConcept returns a concept's page without its learnings. What comes before the first heading is what
// people may edit: see conceptEdit.
func renderConcept(c Concept, source string, pages map[string]*conceptPage) string {
	w := &conceptWriter{source: source, pages: pages}
	if c.Description != "" {
		fmt.Fprintf(w, "%s\n\n", descriptionLine(c.Description))
	}
	if len(c.Words) > 0 {
		fmt.Fprintf(w, "%s\n\n", wordsLine(firstFew(c.Words, mostWords)))
	}
	w.WriteString("## In the code\n\n")
	w.definitions(c.Definitions)
	w.links("Uses", c.Uses)
	w.links("Used by", c.UsedBy)
	if len(c.Related)+len(c.Docs)+len(c.Tests) > 0 {
		w.WriteString("\n## See also\n\n")
	}
	w.item("Related", mapped(c.Related, func(name string) string { return pages[name].link() }))
	w.item("Docs", mapped(c.Docs, w.fileLink))
	w.item("Tests", mapped(c.Tests, w.fileLink))
	w.WriteString(footerRule + "\n[Home](Home)")
	if c.File != "" {
		fmt.Fprintf(w, " · Edit the description or the other names here, and `tkg wiki pull` brings them into %s. "+
			"The rest follows from the code.", w.fileLink(Place{File: c.File}))
	}
	w.WriteString("\n")
	return w.String()
}

func descriptionLine(description string) string { return prose(withoutLinks(description)) }

func wordsLine(all []string) string {
	apart := func(word string) string {
		if strings.Contains(word, ",") {
			return code(word)
		}
		return inline(word)
	}
	return wordsLabel + " " + strings.Join(mapped(all, apart), ", ")
}

// emphasis matches [[a link]], [a link](to something) and **bold**, and code spans so as to pass over them.
var emphasis = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(`[^`]*`)" + `|\[\[(?:[^\]|]*\|)?([^\]]+)\]\]|\[([^\]]+)\]\([^)]*\)|\*\*(.+?)\*\*`)
})

// withoutLinks keeps the text of a description's links, which would otherwise show as code.
func withoutLinks(description string) string {
	return emphasis().ReplaceAllString(description, "$1$2$3$4")
}

func (w *conceptWriter) definitions(all []Definition) {
	table := func(part []Definition) {
		w.WriteString("| Name | Kind | Defined at | Used in |\n|---|---|---|---|\n")
		for _, d := range part {
			used := ""
			if d.UsedIn > 0 {
				used = words.Counted(d.UsedIn, "file")
			}
			fmt.Fprintf(w, "| %s | %s | %s | %s |\n", codeCell(d.Name), cell(d.Kind), w.lineLink(d.Place), used)
		}
	}
	if len(all) == 0 {
		w.WriteString("Nothing in the code is named for this concept.\n")
		return
	}
	table(firstFew(all, mostDefinitions))
	rest := all[min(mostDefinitions, len(all)):]
	if len(rest) > 0 {
		fmt.Fprintf(w, "\n<details><summary>%d more</summary>\n\n", len(rest))
		table(firstFew(rest, mostFolded))
		if len(rest) > mostFolded {
			fmt.Fprintf(w, "\n`tkg concept --json` lists the last %d.\n", len(rest)-mostFolded)
		}
		w.WriteString("\n</details>\n")
	}
}

func (w *conceptWriter) links(heading string, all []Link) {
	if len(all) > 0 {
		fmt.Fprintf(w, "\n## %s\n\n| Concept | For example | At |\n|---|---|---|\n", heading)
	}
	for _, link := range firstFew(all, mostLinks) {
		example := codeCell(link.Name)
		if link.In != "" {
			example = codeCell(link.In) + " uses " + example
		}
		fmt.Fprintf(w, "| %s | %s | %s |\n", w.pages[link.Concept].link(), example, w.lineLink(link.Place))
	}
	if rest := all[min(mostLinks, len(all)):]; len(rest) > 0 {
		w.WriteString("\n")
		w.item("And", mapped(rest, func(link Link) string { return w.pages[link.Concept].link() }))
	}
}

func (w *conceptWriter) item(label string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(w, "- %s: %s\n", label, strings.Join(items, ", "))
	}
}

func (w *conceptWriter) lineLink(at Place) string {
	return w.sourceLink(codeCell(fmt.Sprintf("%s:%d", at.File, at.Line)), at)
}

func (w *conceptWriter) fileLink(at Place) string { return w.sourceLink(code(at.File), at) }

func (w *conceptWriter) sourceLink(text string, at Place) string {
	if w.source == "" {
		return text
	}
	address := w.source + strings.Join(mapped(strings.Split(at.File, "/"), url.PathEscape), "/")
	if at.Line > 0 {
		address += fmt.Sprint("#L", at.Line)
	}
	return fmt.Sprintf("[%s](<%s>)", text, address)
}

func code(text string) string { return markdown.Span(words.OneLine(learnings.Printable(text))) }

func codeCell(text string) string { return strings.ReplaceAll(code(text), "|", `\|`) }

func mapped[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

// marshal returns the page with these learnings in place of any that it lists.
func (c *conceptPage) marshal(learnings []*page) string {
	main, footer, _ := strings.Cut(strings.TrimSpace(c.body), footerRule)
	main, _, _ = strings.Cut(main, learningsSection)
	if len(learnings) > 0 {
		rows := mapped(mostProven(learnings, mostLearnings), learningRow)
		main += learningsSection + "\n" + learningsHead + strings.Join(rows, "")
	}
	if len(learnings) > mostLearnings {
		main += fmt.Sprintf("\nThe [shared learnings](%s) list all %d.\n", IndexPage, len(learnings))
	}
	body := main + footerRule + footer + "\n"
	record := c.conceptRecord
	record.Lines = strings.Join(mapped(textLines(body), lineHash), " ")
	line, _ := json.Marshal(record) // strings always marshal, with < and > escaped
	return seal(body, conceptMark, string(line)+"\n")
}

// textLines returns those that are not blank, trimmed.
func textLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func lineHash(line string) string { return shortHash(line)[:lineHashLength] }
