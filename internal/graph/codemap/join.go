package codemap

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/graph/links"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// joiner gathers a Map from facts.
type joiner struct {
	*resolver
	entries map[string]*entry
	links   map[[2]string]*growingLink
}

// entry is a concept on its way into the map.
type entry struct {
	*Concept
	source      *kgbuild.Concept
	definitions []*definition
	files       map[string]bool
	subjects    subjects
	users       fileCount
	docs, tests []candidate
}

// join also brings the contributions in the facts up to date.
func join(name string, graph graph, f *facts) *Map {
	j := &joiner{resolver: newResolver(graph, f), entries: map[string]*entry{}, links: map[[2]string]*growingLink{}}
	m := &Map{Name: name, Concepts: []*Concept{}, Links: []Link{}}
	for _, concept := range graph.concepts {
		if j.entries[concept.Name()] == nil { // files with one stem are one concept in the thesaurus
			j.entries[concept.Name()] = newEntry(concept)
			m.Concepts = append(m.Concepts, j.entries[concept.Name()].Concept)
		}
	}
	j.addDefinitions()
	subjects := fileSubjects(m.Concepts, func(c *Concept) subjects { return j.entries[c.Name].subjects })
	j.addStatedLinks(graph)
	j.addReadings(f, subjects)
	for _, e := range j.entries {
		e.finish(graph)
	}
	inOrder := func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }
	for _, ends := range slices.SortedFunc(maps.Keys(j.links), inOrder) {
		link := j.links[ends].Link
		link.SharedFiles = sharedFiles(j.entries[link.From], j.entries[link.To])
		m.Links = append(m.Links, link)
	}
	rank(m)
	return m
}

func newEntry(concept *kgbuild.Concept) *entry {
	return &entry{source: concept, files: map[string]bool{}, Concept: &Concept{
		Name: concept.Name(), Title: concept.Display(), Description: concept.Description, File: concept.Path,
		Rule: RuleText(concept), Terms: concept.Terms(), Words: []string{}, Definitions: []Definition{},
	}}
}

// addDefinitions gives each concept its own. The first of a function's overloads stands for them all.
func (j *joiner) addDefinitions() {
	for _, namesakes := range j.byName {
		for i, d := range namesakes.all {
			e := j.entries[d.owner]
			if e == nil || i > 0 && d.overloads(namesakes.all[i-1]) {
				continue
			}
			e.definitions = append(e.definitions, d)
			e.Definitions = append(e.Definitions, Definition{Name: d.Name, Kind: d.Kind, File: d.File, Line: d.Line})
			e.files[d.File] = true
		}
	}
	for _, e := range j.entries {
		e.subjects = subjectsOf(e.Concept)
	}
}

func (j *joiner) link(from, to string) *growingLink {
	ends := [2]string{from, to}
	if j.links[ends] == nil {
		j.links[ends] = &growingLink{Link: Link{From: from, To: to}}
	}
	return j.links[ends]
}

func (j *joiner) addStatedLinks(graph graph) {
	resolver := links.NewResolver(graph.concepts, graph.vocabulary)
	for _, concept := range graph.concepts {
		for _, reference := range links.Of(concept) {
			if target := resolver.Resolve(reference.Text); target != "" && target != concept.Name() {
				j.link(concept.Name(), target).Related = true
			}
		}
	}
}

func (e *entry) finish(graph graph) {
	names := map[string]bool{}
	listed := map[string]bool{thesaurus.Key(e.Name): true, thesaurus.Key(e.Title): true}
	for i, d := range e.definitions {
		e.Definitions[i].UsedIn = d.users.n
		names[d.Name] = true
		listed[thesaurus.Key(d.Name)] = true
	}
	slices.SortFunc(e.Definitions, func(a, b Definition) int {
		return cmp.Or(b.UsedIn-a.UsedIn, cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	for _, anchor := range graph.lock.Terms(e.source) {
		listed[thesaurus.Key(anchor)] = true
	}
	for _, term := range e.source.Claims() {
		if key := thesaurus.Key(term.Text); !listed[key] {
			listed[key] = true
			e.Words = append(e.Words, term.Text)
		}
	}
	e.Anchors, e.UsedIn = len(names), e.users.n
	e.Docs, e.Tests = best(e.docs), best(e.tests)
}

func sharedFiles(a, b *entry) (shared int) {
	for file := range a.files {
		if b.files[file] {
			shared++
		}
	}
	return shared
}

// rank orders the concepts by how much rests on them: the files that use each, and the concepts that it is
// tied to. The first is taken by its logarithm, so that a helper used everywhere does not always lead.
func rank(m *Map) {
	ties := map[string]float64{}
	for _, link := range m.Links {
		ties[link.To]++
		ties[link.From] += 0.5
	}
	weight := func(c *Concept) float64 { return math.Log2(2+float64(c.UsedIn)) * math.Sqrt(1+ties[c.Name]) }
	heavier := func(a, b *Concept) int { return cmp.Or(cmp.Compare(weight(b), weight(a)), b.Anchors-a.Anchors) }
	for i, concept := range slices.SortedStableFunc(slices.Values(m.Concepts), heavier) {
		concept.Rank = i + 1
	}
}

// RuleText puts a concept's rule on one line, as in "*Tool; in src/**; of struct".
func RuleText(concept *kgbuild.Concept) string {
	list := func(directive string) string { return strings.Join(kgbuild.Texts(concept.List(directive)), ", ") }
	text := list(kgbuild.DirectiveAnchors)
	if paths := list(kgbuild.DirectiveAnchorsIn); paths != "" {
		text += "; in " + paths
	}
	if kinds := list(kgbuild.DirectiveAnchorsOf); kinds != "" {
		text += "; of " + kinds
	}
	return text
}
