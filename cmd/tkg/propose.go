package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/decisions"
	"github.com/terraphim/tkg/internal/graph/propose"
	"github.com/terraphim/tkg/internal/text/words"
)

func proposeCommand() *cli.Command {
	return &cli.Command{
		Name:     "propose",
		Category: groupGraph,
		Usage:    "list the concepts, anchors and synonyms that the graph lacks, to accept or decline",
		Description: `In a terminal it asks about each in turn. What is declined is recorded in
.terraphim/answers/, and is not proposed again unless --accept names it.

Examples:
  tkg propose
  tkg propose --accept history --accept "undo stack" --decline toolbar`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "accept", Usage: "write the proposal `NAME` into the graph; may be repeated"},
			&cli.StringSliceFlag{Name: "decline", Usage: "record that `NAME` is not wanted; may be repeated"},
			switchFlag("accept every proposal that --decline does not name", "accept-all"),
			switchFlag("only list them, even in a terminal", "list"),
			conceptLimitFlag(),
			graphRoleFlag(),
			jsonFlag(),
		},
		Before: atMost(0),
		Action: inWorkspace(runPropose),
	}
}

func conceptLimitFlag() cli.Flag {
	return &cli.IntFlag{Name: "max", Aliases: []string{"n"}, DefaultText: "more in a larger project",
		Usage: "consider the `N` best concepts"}
}

// findProposals serves both init and propose.
func findProposals(c *cli.Context, w *app.Workspace, here bool, options propose.Options) (*app.Proposals, error) {
	if limit := c.Int("max"); limit < 0 {
		return nil, badUsage(c, "--max cannot be negative")
	} else if c.IsSet("max") {
		options.Limit = &limit
	}
	var finish func()
	options.Progress, finish = miningProgress()
	defer finish()
	return w.Propose(c.Context, here, options)
}

func runPropose(c *cli.Context, w *app.Workspace) error {
	accept, decline := c.StringSlice("accept"), c.StringSlice("decline")
	isAnswer := len(accept)+len(decline) > 0 || c.Bool("accept-all")
	if isAnswer && c.Bool("list") {
		return badUsage(c, "--list writes nothing, so it cannot accept or decline")
	}
	found, err := findProposals(c, w, false, propose.Options{Again: slices.Concat(accept, decline)})
	if err != nil {
		return err
	}
	inTerminal := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
	switch {
	case isAnswer:
		return answerByName(c, found, accept, decline)
	case c.Bool("json"):
		printJSON(found.Offer)
	case len(found.Proposals) == 0:
		explainNoProposal(found)
	case inTerminal && !c.Bool("list"):
		return walkProposals(found, os.Stdin)
	default:
		for _, proposal := range found.Proposals {
			printSafely("%s\n", proposalText(proposal))
		}
		remark("%s; answer with `tkg propose --accept NAME` or `--decline NAME`",
			words.Counted(len(found.Proposals), "proposal"))
	}
	return nil
}

// answers is what --json prints of --accept and --decline.
type answers struct {
	Accepted []propose.Proposal `json:"accepted"`
	Declined []propose.Proposal `json:"declined"`
}

func answerByName(c *cli.Context, found *app.Proposals, accept, decline []string) error {
	accepted, declined, err := found.Choose(accept, decline)
	if err != nil {
		return err
	}
	if c.Bool("accept-all") {
		accepted = append(accepted, found.Without(slices.Concat(accepted, declined))...)
	}
	if err := found.Answer(accepted, declined); err != nil {
		return err
	}
	if err := refreshAfterAnswers(found); err != nil {
		return err
	}
	var text strings.Builder
	for _, p := range accepted {
		fmt.Fprintf(&text, "accepted %s: %s\n", proposalTitle(p), shownPath(found.Graph.Abs(p.File)))
	}
	for _, p := range declined {
		fmt.Fprintf(&text, "declined %s: %s\n", proposalTitle(p), shownPath(found.Graph.Abs(found.Answers.File)))
	}
	none := []propose.Proposal{}
	return printResult(c, answers{append(none, accepted...), append(none, declined...)}, text.String())
}

func refreshAfterAnswers(found *app.Proposals) error {
	plan, err := found.Refresh()
	if err == nil {
		remarkOnFaults(plan.Unread)
	}
	return err
}

func proposalTitle(p propose.Proposal) string {
	switch p.Kind {
	case propose.Anchors:
		return "anchors for " + p.Name
	case propose.Term:
		return fmt.Sprintf("synonym %q for %s", p.Name, p.Concept)
	}
	return "concept " + p.Name
}

// proposalText shows a proposal with its evidence, and the synonyms that come with it.
func proposalText(p propose.Proposal) string {
	const longestRule, mostEvidence = 100, 5
	var out strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, "  %-9s %s\n", label, words.OneLine(text))
		}
	}
	fmt.Fprintln(&out, words.OneLine(proposalTitle(p)))
	line("about", p.Description)
	line("rule", words.Shorten(p.Rule, longestRule))
	line("drops", words.Shorten(strings.Join(p.Drops, ", "), longestRule))
	if p.Kind == propose.Concept {
		line("takes", firstFew(p.Anchors))
	}
	for _, evidence := range p.Evidence[:min(len(p.Evidence), mostEvidence)] {
		line("evidence", evidence)
	}
	for _, synonym := range p.Synonyms {
		line("synonym", fmt.Sprintf("%q, from %s", synonym.Term, synonym.Evidence[0]))
	}
	return out.String()
}

func firstFew(names []string) string {
	const few = 3
	if len(names) <= few {
		return words.Printable(strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s and %d more", firstFew(names[:few]), len(names)-few)
}

func explainNoProposal(found *app.Proposals) {
	dir := shownPath(found.Graph.Abs(found.Graph.Dir))
	switch {
	case found.SourceFiles == 0:
		remark("no concept proposed: %s", noSourceFiles)
	case found.Settled > 0:
		remark("nothing to add, apart from %s that %s lists as declined or deleted; "+
			"`tkg propose --accept NAME` brings one back",
			words.Counted(found.Settled, "concept"), shownPath(found.Graph.Abs(decisions.Dir)))
		return
	case found.Existing > 0:
		remark("nothing to add: %s already covers what the code suggests; a higher -n looks further", dir)
		return
	default:
		remark("no concept proposed: no interface, family, file or folder in %s has enough public names",
			words.Counted(found.SourceFiles, "source file"))
	}
	remark("to add one, write a file such as %s/session.md with the line `synonyms:: login state`, "+
		"and run `tkg refresh`", dir)
}
