package wikisync

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

// Glossary is a project's concepts.
type Glossary struct {
	// Project tells its pages from those of other projects on the same wiki.
	Project string
	// Source is an address that a file's path completes. Without it, the files are taken to be in the
	// wiki's own repository, if that has any.
	Source string
	// Concepts have the most central first.
	Concepts []Concept
}

// Concept is what a concept's page shows. Paths are from the project's root.
type Concept struct {
	Name, Title, Description string
	// File is the concept's markdown, and Text what that holds.
	File, Text string
	// Words are the team's own terms for it.
	Words []string
	// Definitions, Uses and UsedBy have the most used first.
	Definitions  []Definition
	Uses, UsedBy []Link
	// Related names concepts.
	Related     []string
	Docs, Tests []Place
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Definition is one of a concept's names in the code. UsedIn counts files.
type Definition struct {
	Name, Kind string
	Place
	UsedIn int
}

// Link names another concept, with a place where the definition In uses Name.
type Link struct {
	Concept, In, Name string
	Place
}

func (g *Glossary) isEmpty() bool { return g == nil || len(g.Concepts) == 0 }

// forWiki returns a copy of a glossary, which may be nil, with its prose redacted and its source settled.
func (r *remote) forWiki(g *Glossary) *Glossary {
	if g.isEmpty() {
		return nil
	}
	public := Glossary{Project: g.Project, Source: g.Source, Concepts: slices.Clone(g.Concepts)}
	if public.Source == "" && !r.repo.Empty {
		public.Source = r.server.JoinPath(r.owner, r.name, "src", "branch", r.repo.DefaultBranch).String() + "/"
	}
	redactor := redact.FromEnvironment()
	redactor.Secrets = append(redactor.Secrets, r.secrets()...)
	isSecret := func(word string) bool { return redactor.Text(word) != word }
	for i := range public.Concepts {
		c := &public.Concepts[i]
		c.Title, c.Description = redactor.Text(c.Title), redactor.Text(c.Description)
		c.Words = slices.DeleteFunc(slices.Clone(c.Words), isSecret)
	}
	return &public
}

// A conceptPage is markdown for people, and then a sealed comment as on a learning's page, which holds
// its conceptRecord as JSON.
type conceptPage struct {
	conceptRecord
	name, body string
	// editID is the hash of a page that a person has changed.
	editID string
}

// A conceptRecord is what the lists need of a concept, and what tells a person's lines from tkg's.
type conceptRecord struct {
	Project     string   `json:"project"`
	Concept     string   `json:"concept"`
	Title       string   `json:"title"`
	Rank        int      `json:"rank"`
	Description string   `json:"description,omitempty"`
	Words       []string `json:"words,omitempty"`
	// Names are its main definitions, which the lists show in place of a missing description.
	Names []string `json:"names,omitempty"`
	// Lines has a hash of each line that tkg wrote.
	Lines string `json:"lines"`
}

func recordOf(c Concept, project string, rank int) conceptRecord {
	names := mapped(firstFew(c.Definitions, 3), func(d Definition) string { return d.Name })
	return conceptRecord{
		Project: project, Concept: c.Name, Title: c.Title, Rank: rank, Description: c.Description,
		Words: firstFew(c.Words, mostWords), Names: slices.Compact(names),
	}
}

const conceptPrefix = "Concept: "

func (c *conceptPage) link() string {
	return fmt.Sprintf("[%s](%s)", cmp.Or(cell(shorten(c.Title)), "Untitled"), c.name)
}

func (c *conceptPage) summary() string {
	if c.Description == "" {
		return strings.Join(mapped(c.Names, codeCell), ", ")
	}
	return proseCell(words.FirstSentence(withoutLinks(c.Description), maxIndexText))
}

func (c *conceptPage) change() Change {
	return Change{Page: c.name, Concept: c.Concept, Title: c.Title}
}

// conceptPages reads those of every project, in order of name.
func (s *snapshot) conceptPages() (pages []*conceptPage) {
	for _, file := range slices.Sorted(maps.Keys(s.top)) {
		if !strings.HasPrefix(file, "Concept%3A") {
			continue
		}
		if c := parseConceptPage(nameOfFile(file), s.read(s.top[file])); c != nil {
			pages = append(pages, c)
		}
	}
	return pages
}

// parseConceptPage returns nil for a page that is not tkg's, or has lost its record.
func parseConceptPage(name, text string) *conceptPage {
	body, record, intact := unseal(text, conceptMark)
	c := &conceptPage{name: name, body: body}
	if json.Unmarshal([]byte(record), &c.conceptRecord) != nil || c.Concept == "" {
		return nil
	}
	if !intact {
		c.editID = shortHash(tidy(text))
	}
	return c
}

// planConcepts publishes the glossary, if there is one, and returns the pages that the wiki will have. Each
// gets its list of learnings anew, so that none outlives its withdrawal there.
func (p listPlan) planConcepts(glossary *Glossary, learnings []*page) []*conceptPage {
	pages := p.conceptPages()
	if glossary != nil {
		pages = p.withGlossary(pages, glossary)
	}
	slices.SortStableFunc(pages, func(a, b *conceptPage) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), a.Rank-b.Rank)
	})
	byConcept := map[string][]*page{}
	for _, learning := range learnings {
		for _, concept := range learning.Concepts {
			byConcept[concept] = append(byConcept[concept], learning)
		}
	}
	for _, c := range pages {
		if c.editID == "" {
			p.put(c.change(), c.marshal(byConcept[c.Concept]))
		}
	}
	return pages
}

// withGlossary replaces the project's pages, except those with an edit that its files have not taken in.
func (p listPlan) withGlossary(old []*conceptPage, g *Glossary) (pages []*conceptPage) {
	published := map[string]*conceptPage{}
	for _, c := range old {
		if c.Project == g.Project && published[c.Concept] == nil {
			published[c.Concept] = c
		} else {
			pages = append(pages, c)
		}
	}
	names := p.conceptNames(g, published)
	for i, concept := range g.Concepts {
		was := published[concept.Name]
		delete(published, concept.Name)
		if was != nil && was.editID != "" && !hasTakenIn(concept.Text, was) {
			change := was.change()
			change.Action = Edited
			p.report.Changes = append(p.report.Changes, change)
			pages = append(pages, was)
			continue
		}
		pages = append(pages, &conceptPage{
			name: names[concept.Name].name, body: renderConcept(concept, g.Source, names),
			conceptRecord: recordOf(concept, g.Project, i+1),
		})
	}
	for _, name := range slices.Sorted(maps.Keys(published)) {
		if gone := published[name]; gone.editID == "" {
			p.put(gone.change(), "")
		} else {
			pages = append(pages, gone) // a person's words are never removed
		}
	}
	return pages
}

// conceptNames returns a page for each concept that has only its name and title. One that is published keeps
// its name. A new one takes the first that is free, as another project or a person may have the plain one.
func (p listPlan) conceptNames(g *Glossary, published map[string]*conceptPage) map[string]*conceptPage {
	taken := map[string]bool{}
	for file := range p.top {
		taken[strings.ToLower(file)] = true // a clone of the wiki may be on a disk that ignores case
	}
	names := map[string]*conceptPage{}
	for _, concept := range g.Concepts {
		c := &conceptPage{conceptRecord: conceptRecord{Title: concept.Title}}
		names[concept.Name] = c
		if was := published[concept.Name]; was != nil {
			c.name = was.name
			continue
		}
		c.name = nameOf(conceptPrefix + cmp.Or(headingOf(concept.Title), "Untitled"))
		for n := 1; taken[strings.ToLower(fileOf(c.name))]; n++ {
			heading := conceptPrefix + headingOf(fmt.Sprintf("%.30s in %.30s", concept.Title, g.Project))
			c.name = nameOf(strings.TrimSuffix(fmt.Sprint(heading, " ", n), " 1"))
		}
		taken[strings.ToLower(fileOf(c.name))] = true
	}
	return names
}
