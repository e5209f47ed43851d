package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/propose"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Category:  groupGraph,
		Usage:     "create .terraphim/, with concepts and rules proposed from the code",
		ArgsUsage: "[DIR]",
		Description: `Accepts each concept that "tkg propose" lists, with its synonyms, then refreshes. It never
edits an existing concept, and does not bring back one that was declined or deleted.
DIR is the project, by default the one around the working directory, else the top of the repository.

Examples:
  tkg init
  tkg init --dry-run -n 40`,
		Flags: []cli.Flag{
			switchFlag("write nothing, and print the files that it would add", "dry-run"),
			conceptLimitFlag(),
			graphRoleFlag(),
			jsonFlag(),
		},
		Before: atMost(1),
		Action: runInit,
	}
}

func runInit(c *cli.Context) error {
	w, err := app.Open(c.Args().First(), c.String("role"))
	if err != nil {
		return err
	}
	found, err := findProposals(c, w, c.Args().Present(), propose.Options{KeepAnchors: true})
	if err != nil {
		return err
	}
	found.KeepConcepts()
	if !c.Bool("dry-run") {
		if err := found.Answer(found.Proposals, nil); err != nil {
			return err
		}
		if err := refreshAfterAnswers(found); err != nil {
			return err
		}
	}
	switch {
	case c.Bool("json"):
		printJSON(found.Offer)
	case len(found.Proposals) == 0:
		explainNoProposal(found)
	case c.Bool("dry-run"):
		for _, proposal := range found.Proposals {
			printf("==> %s <==\n%s(would take %s)\n\n",
				words.QuoteIfNeeded(proposal.File), words.Printable(proposal.Markdown), firstFew(proposal.Anchors))
		}
	default:
		return printProposals(found.Graph, found.Offer, c.String("role"))
	}
	return nil
}

func printProposals(graph kgbuild.Graph, offer propose.Offer, role string) error {
	printf("Added %s to %s:\n\n", words.Counted(len(offer.Proposals), "concept"), shownPath(graph.Abs(graph.Dir)))
	table := tabwriter.NewWriter(&stdout, 0, 0, 2, ' ', 0)
	for _, proposal := range offer.Proposals {
		fmt.Fprintf(table, "  %s\t%s\n", proposal.Concept, firstFew(proposal.Anchors))
	}
	search := fmt.Sprintf("%q", offer.Search) // it holds only letters, digits and spaces
	if role != "" {
		search += fmt.Sprintf(" --role %q", role)
	}
	fmt.Fprintf(table, "\nDelete those that are not worth keeping, "+
		"and add the words your team uses to the synonyms:: lines.\n"+
		"`tkg install-hook --agent git` keeps them fresh, and `tkg propose` finds more as the code grows.\n"+
		"Try:\n\n  tkg search %s\n", search)
	return table.Flush()
}
