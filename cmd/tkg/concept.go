package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/card"
	"github.com/terraphim/tkg/internal/graph/codemap"
)

func conceptCommand() *cli.Command {
	return &cli.Command{
		Name:      "concept",
		Category:  groupGraph,
		Usage:     "show one concept's card, or with no term the project's map",
		ArgsUsage: "[TERM]",
		Description: `A card says what a concept is, where it is defined, what it uses and what uses it, and
gives its docs, tests, latest commits and learnings. Any of its terms finds it.
The map lists the concepts, the most central first. Exits 1 if no concept has the term.

Examples:
  tkg concept
  tkg concept money back`,
		Flags: []cli.Flag{
			&cli.IntFlag{
				Name: "max-tokens", Usage: "print as much text as fits in `N` tokens",
				DefaultText: fmt.Sprintf("a screenful of a card, %d for the map", card.DefaultTokens),
			},
			graphRoleFlag(),
			jsonFlag(),
		},
		Action: inWorkspace(runConcept),
	}
}

func runConcept(c *cli.Context, w *app.Workspace) error {
	budget := card.Budget{Tokens: c.Int("max-tokens"), Option: "--max-tokens"}
	switch {
	case c.IsSet("max-tokens") && c.Bool("json"):
		return badUsage(c, "--max-tokens is for text; --json prints everything")
	case c.IsSet("max-tokens") && budget.Tokens < card.LeastTokens:
		return badUsage(c, "--max-tokens must be at least %d", card.LeastTokens)
	}
	collectLessOften()
	term := strings.TrimSpace(strings.Join(c.Args().Slice(), " "))
	if term == "" {
		return printOverview(c, w, budget)
	}
	progress, finish := miningProgress()
	found, err := w.Concept(c.Context, term, "", app.MapOptions{Resident: askWatcher, Progress: progress})
	finish()
	if unknown, isUnknown := errors.AsType[*app.UnknownConcept](err); isUnknown {
		remark("%s", unknown.Advice("`tkg search`"))
		return errNegative
	} else if err != nil {
		return err
	}
	return printResult(c, found, found.Text(budget))
}

func printOverview(c *cli.Context, w *app.Workspace, budget card.Budget) error {
	m, err := mapOf(c, w)
	if err != nil {
		return err
	}
	overview := card.NewOverview(m)
	return printResult(c, overview, overview.Text(budget))
}

// mapOf joins the graph to the code, and shows its progress.
func mapOf(c *cli.Context, w *app.Workspace) (*codemap.Map, error) {
	progress, finish := miningProgress()
	m, err := w.Map(c.Context, app.MapOptions{Resident: askWatcher, Progress: progress})
	finish()
	if err == nil && len(m.Concepts) == 0 {
		remark("the graph holds no concept; `tkg init` proposes some")
	}
	return m, err
}
