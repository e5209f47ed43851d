package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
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
		Description: `Writes a concept file for each of the code's main interfaces, families of names and packages,
then refreshes. It never overwrites a concept, and adds to an existing graph only what is uncovered.
DIR is the project, by default the one around the working directory, else the top of the repository.

Examples:
  tkg init
  tkg init --dry-run -n 40`,
		Flags: []cli.Flag{
			switchFlag("write nothing, and print the files that it would add", "dry-run"),
			&cli.IntFlag{Name: "max", Aliases: []string{"n"}, Value: propose.DefaultLimit,
				Usage: "consider the `N` best concepts"},
			graphRoleFlag(),
			jsonFlag(),
		},
		Before: atMost(1),
		Action: runInit,
	}
}

func runInit(c *cli.Context) error {
	if c.Int("max") < 0 {
		return badUsage(c, "--max cannot be negative")
	}
	target := propose.Target
	if c.Args().Present() {
		target = propose.TargetAt
	}
	graph, err := target(c.Args().First(), c.String("role"))
	if err != nil {
		return err
	}
	offer, err := propose.Concepts(graph, c.Int("max"))
	if err != nil {
		return err
	}
	if !c.Bool("dry-run") {
		if err := propose.Write(graph, offer.Proposals); err != nil {
			return err
		}
		plan, err := anchors.Refresh(graph, anchors.Options{})
		if err != nil {
			return err
		}
		remarkOnFaults(plan.Unread)
	}
	switch {
	case c.Bool("json"):
		printJSON(offer)
	case len(offer.Proposals) == 0:
		explainNoProposal(graph, offer)
	case c.Bool("dry-run"):
		for _, proposal := range offer.Proposals {
			printf("==> %s <==\n%s(would take %s)\n\n",
				words.QuoteIfNeeded(proposal.File), words.Printable(proposal.Markdown), firstFew(proposal.Anchors))
		}
	default:
		return printProposals(graph, offer, c.String("role"))
	}
	return nil
}

func firstFew(names []string) string {
	const few = 3
	if len(names) <= few {
		return words.Printable(strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s and %d more", firstFew(names[:few]), len(names)-few)
}

func explainNoProposal(graph kgbuild.Graph, offer propose.Offer) {
	dir := shownPath(graph.Abs(graph.Dir))
	switch {
	case offer.SourceFiles == 0:
		remark("no concept proposed: %s", noSourceFiles)
	case offer.Existing > 0:
		remark("nothing to add: %s already covers what the code suggests; a higher -n looks further", dir)
		return
	default:
		remark("no concept proposed: no interface, family or package in %s has three public names",
			words.Counted(offer.SourceFiles, "source file"))
	}
	remark("to add one, write a file such as %s/session.md with the line `synonyms:: login state`, "+
		"and run `tkg refresh`", dir)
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
		"`tkg install-hook --agent git` keeps them fresh at each commit. Try:\n\n  tkg search %s\n", search)
	return table.Flush()
}
