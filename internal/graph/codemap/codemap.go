// Package codemap joins a graph to the code as it is now: where each concept is defined, how much it is
// used, which concepts use which, and which docs and tests are about it. None of that is committed.
//
// The work has three steps, each cached, so that a question costs little more than checking the files:
//
//	definitions.go  which definitions bear the graph's names, and whose they are
//	reading.go      what each file says of those names
//	join.go         the Map
package codemap

import (
	"cmp"
	"slices"
)

// Map is a graph's concepts and the links between them.
type Map struct {
	Name string `json:"name"`
	// Concepts are in the order of their files.
	Concepts []*Concept `json:"concepts"`
	// Links are sorted by From and To.
	Links []Link `json:"links"`
}

// Concept is one concept, and what the code says of it. Paths are from the project's root.
type Concept struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// File is empty for a graph that is only a thesaurus.
	File string `json:"file"`
	Rule string `json:"rule"`
	// Terms are all of its synonyms, and Words those that people chose and that name none of its definitions.
	Terms []string `json:"terms"`
	Words []string `json:"words"`
	// Rank is 1 for the most central concept.
	Rank int `json:"rank"`
	// UsedIn counts the files, other than tests, that use one of its definitions from elsewhere.
	UsedIn int `json:"used_in"`
	// Anchors counts the distinct names among its Definitions, of which the most used come first.
	Anchors     int          `json:"anchors"`
	Definitions []Definition `json:"definitions"`
	// Docs and Tests are the few that say most about it.
	Docs  []Mention `json:"docs"`
	Tests []Mention `json:"tests"`
}

// Definition is where one of a concept's names is defined.
type Definition struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	UsedIn int    `json:"used_in"`
}

// Mention is where a file first speaks of a concept.
type Mention struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Link runs from one concept to another that it uses, or that its file refers to.
type Link struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Related says that From's file has a related:: item or a [[link]] for To.
	Related bool `json:"related"`
	// Uses counts the places where From's code names a definition of To's. Example is the most frequent.
	Uses    int `json:"uses"`
	Example Use `json:"example,omitzero"`
	// SharedFiles counts the files that hold definitions of both.
	SharedFiles int `json:"shared_files"`
}

// Use is a place where a name is used. In is the enclosing definition, or empty at a file's top level.
type Use struct {
	Name string `json:"name"`
	In   string `json:"in"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Concept returns the concept with that name, or nil.
func (m *Map) Concept(name string) *Concept {
	if at := slices.IndexFunc(m.Concepts, func(c *Concept) bool { return c.Name == name }); at >= 0 {
		return m.Concepts[at]
	}
	return nil
}

// Ranked returns the concepts, most central first.
func (m *Map) Ranked() []*Concept {
	return slices.SortedFunc(slices.Values(m.Concepts), func(a, b *Concept) int { return a.Rank - b.Rank })
}

// Neighbour is a link as seen from one of its ends.
type Neighbour struct {
	Concept string `json:"concept"`
	Uses    int    `json:"uses"`
	Example Use    `json:"example"`
}

// Neighbours are a concept's links, the strongest first.
type Neighbours struct {
	Uses   []Neighbour `json:"uses"`
	UsedBy []Neighbour `json:"used_by"`
	// Related names the concepts that its file refers to, or whose files refer to it.
	Related []string `json:"related"`
}

// Neighbours returns the links of each concept, by its name.
func (m *Map) Neighbours() map[string]*Neighbours {
	all := make(map[string]*Neighbours, len(m.Concepts))
	for _, concept := range m.Concepts {
		all[concept.Name] = &Neighbours{Uses: []Neighbour{}, UsedBy: []Neighbour{}, Related: []string{}}
	}
	strongest := func(a, b Link) int { return cmp.Compare(b.Uses, a.Uses) }
	for _, link := range slices.SortedStableFunc(slices.Values(m.Links), strongest) {
		from, to := all[link.From], all[link.To]
		if link.Uses > 0 {
			from.Uses = append(from.Uses, Neighbour{link.To, link.Uses, link.Example})
			to.UsedBy = append(to.UsedBy, Neighbour{link.From, link.Uses, link.Example})
		}
		if link.Related {
			from.Related = append(from.Related, link.To)
			to.Related = append(to.Related, link.From)
		}
	}
	for _, neighbours := range all {
		slices.Sort(neighbours.Related)
		neighbours.Related = slices.Compact(neighbours.Related)
	}
	return all
}
