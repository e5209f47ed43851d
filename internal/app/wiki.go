package app

import (
	"context"
	"errors"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/sys/forge"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/wikisync"
)

// Glossary returns the role's concepts as a wiki shows them, with their files at source.
func (w *Workspace) Glossary(ctx context.Context, source forge.Source, options MapOptions) (*wikisync.Glossary, error) {
	m, err := w.Map(ctx, options)
	if err != nil {
		return nil, err
	}
	graph, _ := w.Graph() // if there is none, no concept has a file
	glossary := &wikisync.Glossary{Project: m.Name, Source: string(source)}
	neighbours := m.Neighbours()
	for _, c := range m.Ranked() {
		concept := glossaryConcept(c, neighbours[c.Name])
		if c.File != "" {
			text, err := graph.Read(c.File, kgbuild.MaxFileBytes)
			if err != nil {
				return nil, err
			}
			concept.Text = string(text)
		}
		glossary.Concepts = append(glossary.Concepts, concept)
	}
	return glossary, nil
}

func glossaryConcept(c *codemap.Concept, neighbours *codemap.Neighbours) wikisync.Concept {
	concept := wikisync.Concept{
		Name: c.Name, Title: c.Title, Description: c.Description, File: c.File, Words: c.Words,
		Uses: glossaryLinks(neighbours.Uses), UsedBy: glossaryLinks(neighbours.UsedBy), Related: neighbours.Related,
	}
	for _, d := range c.Definitions {
		concept.Definitions = append(concept.Definitions, wikisync.Definition{
			Name: d.Name, Kind: d.Kind, Place: wikisync.Place{File: d.File, Line: d.Line}, UsedIn: d.UsedIn,
		})
	}
	for _, doc := range c.Docs {
		concept.Docs = append(concept.Docs, wikisync.Place{File: doc.File}) // a rendered doc has no lines
	}
	for _, test := range c.Tests {
		concept.Tests = append(concept.Tests, wikisync.Place(test))
	}
	return concept
}

func glossaryLinks(neighbours []codemap.Neighbour) (links []wikisync.Link) {
	for _, n := range neighbours {
		use := n.Example
		links = append(links, wikisync.Link{
			Concept: n.Concept, In: use.In, Name: use.Name, Place: wikisync.Place{File: use.File, Line: use.Line},
		})
	}
	return links
}

// PullWiki brings a wiki's learnings into the store, and edits to its glossary into the role's graph.
func (w *Workspace) PullWiki(
	ctx context.Context, wiki wikisync.Wiki, store *learnings.Store, editsOnly bool,
) (*wikisync.Report, error) {
	options := wikisync.PullOptions{EditsOnly: editsOnly}
	graph, err := w.Graph()
	if err == nil {
		options.Graph = &graph
	} else if w.Role != "" && !errors.Is(err, kgbuild.ErrNoGraph) {
		return nil, err
	}
	report, err := wiki.PullWith(ctx, store, options)
	if err == nil && report.CountConcepts(wikisync.Update)+report.CountConcepts(wikisync.Merge) > 0 {
		_, err = anchors.Refresh(graph, anchors.Options{Automatic: true})
	}
	return report, err
}
