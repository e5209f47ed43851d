package mcpserver

import (
	"errors"
	"strings"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/card"
	"github.com/terraphim/tkg/kgbuild"
)

type conceptInput struct {
	Name      string `json:"name,omitempty" jsonschema:"any of a concept's terms; leave out for the project's map"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"budget: default a screenful, or 2000 for the map"`
}

func (s *server) concept(call call, in conceptInput) (string, error) {
	text, err := s.conceptText(call, in)
	if unknown, isUnknown := errors.AsType[*app.UnknownConcept](err); isUnknown {
		return sentence(unknown.Advice("search")), nil
	} else if errors.Is(err, kgbuild.ErrNoGraph) {
		return "This project has no knowledge graph; `tkg init` proposes one. Search works without it.", nil
	}
	return strings.TrimSuffix(text, "\n"), err
}

func (s *server) conceptText(call call, in conceptInput) (string, error) {
	budget := card.Budget{Tokens: min(in.MaxTokens, mostTokens), Option: "max_tokens"}
	options := app.MapOptions{Resident: s.engine.Run, Progress: call.progress}
	if strings.TrimSpace(in.Name) != "" {
		found, err := call.workspace.Concept(call, in.Name, call.agent, options)
		if err != nil {
			return "", err
		}
		return found.Text(budget), nil
	}
	m, err := call.workspace.Map(call, options)
	switch {
	case err != nil:
		return "", err
	case len(m.Concepts) == 0:
		return "The graph has no concepts; `tkg init` proposes some.", nil
	}
	return card.NewOverview(m).Text(budget), nil
}
