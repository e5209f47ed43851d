package kgreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/links"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Without these bounds, links by shared files would join everything to everything.
const (
	sharedLinksPerConcept = 3
	mostConceptsPerFile   = 50
)

// Picture is a graph as nodes and links.
type Picture struct {
	Name     string `json:"name"`
	Concepts []Node `json:"concepts"`
	Links    []Link `json:"links"`
}

// Node is a concept. Anchors counts the distinct names among its Definitions.
type Node struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	File        string   `json:"file"`
	Rule        string   `json:"rule"`
	Terms       []string `json:"terms"`
	Anchors     int      `json:"anchors"`
	Definitions []Site   `json:"definitions"`
}

// Site is where one of a concept's terms is defined.
type Site struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Link joins two concepts. Related says that From refers to To.
type Link struct {
	From        string `json:"from"`
	To          string `json:"to"`
	Related     bool   `json:"related"`
	SharedFiles int    `json:"shared_files"`
}

// Draw returns the picture of a graph and of the code as it is now.
func Draw(graph kgbuild.Graph) (Picture, error) {
	concepts, err := graph.Load()
	if err != nil {
		return Picture{}, err
	}
	lock, err := anchors.ReadLock(graph)
	if err != nil {
		return Picture{}, err
	}
	inventory, err := anchors.Mine(graph.Root, nil)
	if err != nil {
		return Picture{}, err
	}
	inventory.Assign(concepts, lock)
	vocabulary, _ := kgbuild.Compile(graph.Name, concepts)
	sites := sitesOf(concepts, vocabulary, inventory)

	picture, drawn := Picture{Name: graph.Name, Concepts: []Node{}}, map[string]bool{}
	for _, concept := range concepts {
		if !drawn[concept.Name()] { // files with one stem are one concept in the thesaurus
			drawn[concept.Name()] = true
			picture.Concepts = append(picture.Concepts, newNode(concept, sites[concept.Stem]))
		}
	}
	picture.Links = link(concepts, links.NewResolver(concepts, vocabulary), sharedFiles(picture.Concepts))
	return picture, nil
}

// sitesOf returns, by stem, the definitions that a rule takes and those that a person's term names.
func sitesOf(concepts []*kgbuild.Concept, vocabulary *thesaurus.Thesaurus, inventory *anchors.Inventory) map[string][]anchors.Identifier {
	sites, named := map[string][]anchors.Identifier{}, map[string][]anchors.Identifier{}
	for _, id := range inventory.Identifiers {
		if id.Concept != "" && id.IsDefinition() {
			sites[id.Concept] = append(sites[id.Concept], id)
		} else if term, found := vocabulary.Lookup(id.Name); found {
			named[term.NTerm] = append(named[term.NTerm], id)
		}
	}
	for _, concept := range concepts {
		candidates := anchors.Inventory{Identifiers: named[concept.Name()]}
		sites[concept.Stem] = append(sites[concept.Stem], candidates.Definitions(concept)...)
	}
	return sites
}

func newNode(concept *kgbuild.Concept, definitions []anchors.Identifier) Node {
	node := Node{
		Name: concept.Name(), Title: concept.Display(), Description: concept.Description, File: concept.Path,
		Rule: ruleText(concept), Terms: concept.Terms(), Definitions: []Site{},
	}
	names := map[string]bool{}
	for _, id := range definitions {
		names[id.Name], node.Definitions = true, append(node.Definitions, Site{id.Name, id.Kind, id.File, id.Line})
	}
	slices.SortStableFunc(node.Definitions, func(a, b Site) int { return strings.Compare(a.Name, b.Name) })
	node.Anchors = len(names)
	return node
}

// pair is two concepts' names.
type pair [2]string

func (p pair) sorted() pair { return pair{min(p[0], p[1]), max(p[0], p[1])} }

func comparePairs(a, b pair) int { return slices.Compare(a[:], b[:]) }

// sharedFiles counts, for each sorted pair of concepts, the files that hold definitions of both.
func sharedFiles(nodes []Node) map[pair]int {
	inFile := map[string][]string{}
	for _, node := range nodes {
		for _, site := range node.Definitions {
			if names := inFile[site.File]; len(names) == 0 || names[len(names)-1] != node.Name {
				inFile[site.File] = append(names, node.Name)
			}
		}
	}
	shared := map[pair]int{}
	for _, names := range inFile {
		for i := 0; i < len(names) && len(names) <= mostConceptsPerFile; i++ {
			for _, other := range names[:i] {
				shared[pair{names[i], other}.sorted()]++
			}
		}
	}
	return shared
}

// link returns every reference, and each concept's strongest ties by shared files.
func link(concepts []*kgbuild.Concept, names links.Resolver, shared map[pair]int) []Link {
	related := map[pair]bool{}
	for _, concept := range concepts {
		for _, reference := range links.Of(concept) {
			if target := names.Resolve(reference.Text); target != "" && target != concept.Name() {
				related[pair{concept.Name(), target}] = true
			}
		}
	}
	links := []Link{}
	for _, p := range slices.SortedFunc(maps.Keys(related), comparePairs) {
		links = append(links, Link{p[0], p[1], true, shared[p.sorted()]})
	}
	stronger := map[string]int{}
	for _, p := range slices.SortedFunc(maps.Keys(shared), func(a, b pair) int { return cmp.Or(shared[b]-shared[a], comparePairs(a, b)) }) {
		if min(stronger[p[0]], stronger[p[1]]) < sharedLinksPerConcept && !related[p] && !related[pair{p[1], p[0]}] {
			links = append(links, Link{p[0], p[1], false, shared[p]})
		}
		stronger[p[0]]++
		stronger[p[1]]++
	}
	return links
}
