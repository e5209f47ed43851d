package mcpserver

import (
	"errors"
	"fmt"
	"strings"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

// mostTerms keeps a concept with thousands of anchors from leaving no room for where they are defined.
const mostTerms = 60

type conceptInput struct {
	Name      string `json:"name,omitempty" jsonschema:"a concept's name or any of its terms; leave out to list all concepts"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"budget for the result: default 2000"`
}

func (s *server) concept(call call, in conceptInput) (string, error) {
	card, err := call.workspace.Concept(call, in.Name)
	out := newPage(in.MaxTokens)
	switch unknown, isUnknown := errors.AsType[*app.UnknownConcept](err); {
	case isUnknown:
		listConcepts(unknown, in.Name, out)
	case errors.Is(err, kgbuild.ErrNoGraph):
		return "This project has no knowledge graph; `tkg init` proposes one. Search works without it.", nil
	case err != nil:
		return "", err
	default:
		describe(card, out)
	}
	return out.finish(false), nil
}

func listConcepts(unknown *app.UnknownConcept, asked string, out *page) {
	names := unknown.Concepts
	switch {
	case len(names) == 0:
		out.heading("The graph has no concepts; `tkg init` proposes some.")
	case strings.TrimSpace(asked) == "":
		out.heading("concepts:")
	case len(unknown.Near) > 0:
		out.heading("No concept has that term. These have one like it:")
		names = unknown.Near
	default:
		out.heading("No concept has that term; search may find it in the code. The concepts are:")
	}
	for _, name := range names {
		out.add(words.QuoteIfNeeded(name) + "\n")
	}
}

func describe(concept *app.Card, out *page) {
	title := words.QuoteIfNeeded(concept.Stem)
	if concept.Path != "" {
		title += " (" + words.QuoteIfNeeded(concept.Path) + ")"
	}
	out.add(title + "\n")
	if concept.Description != "" {
		out.add(shortened(concept.Description) + "\n")
	}
	var terms []string
	for _, synonym := range concept.Synonyms[:min(len(concept.Synonyms), mostTerms*out.tokens/defaultTokens)] {
		terms = append(terms, synonym.Text)
	}
	if more := len(concept.Synonyms) - len(terms); more > 0 {
		terms = append(terms, fmt.Sprintf("[%d more; raise max_tokens]", more))
	}
	if len(terms) > 0 {
		out.add("terms: " + strings.Join(terms, ", ") + "\n")
	}
	if len(concept.Related) > 0 {
		out.add("related: " + strings.Join(concept.Related, ", ") + "\n")
	}
	if len(concept.Definitions) == 0 {
		out.add("defined: nowhere in the code\n")
		return
	}
	out.add("defined:\n")
	for _, id := range concept.Definitions {
		out.add(fmt.Sprintf(" %s:%d %s %s\n", words.QuoteIfNeeded(id.File), id.Line, id.Kind, id.Name))
	}
}
