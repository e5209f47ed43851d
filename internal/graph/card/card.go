// Package card words a map of concepts for a reader with little room: one concept as a card, or them all
// as an overview. People and agents get the same text.
package card

import (
	"slices"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/thesaurus"
)

// Card is what the graph, the code, its history and the learnings say about one concept.
type Card struct {
	codemap.Concept
	codemap.Neighbours
	Commits   []codemap.Commit `json:"commits"`
	Learnings []Learning       `json:"learnings"`
}

// Learning is a recorded failure that bears on a concept.
type Learning struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Trust string `json:"trust"`
	Fix   string `json:"fix"`
}

// New returns a concept's card, without commits or learnings. A definition of the term that was asked for leads.
func New(m *codemap.Map, concept *codemap.Concept, asked string) *Card {
	c := &Card{Concept: *concept, Neighbours: *m.Neighbours()[concept.Name]}
	key := thesaurus.Key(asked)
	var first, rest []codemap.Definition
	for _, definition := range concept.Definitions {
		if thesaurus.Key(definition.Name) == key {
			first = append(first, definition)
		} else {
			rest = append(rest, definition)
		}
	}
	if len(first) > 0 {
		c.Definitions = slices.Concat(first, rest)
	}
	return c
}
