package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/setup/githooks"
	"github.com/terraphim/tkg/kgbuild"
)

func refreshCommand() *cli.Command {
	return &cli.Command{
		Name:      "refresh",
		Category:  groupGraph,
		Usage:     "mine the code, update the anchors and the lock, and rebuild the thesaurus",
		ArgsUsage: "[DIR]",
		Description: `Adds the identifiers that anchors:: rules take to synonyms:: lines, and removes those it added
that are gone. It never removes a term that a person wrote. It also repairs merge conflicts in
generated files and synonyms:: lines. DIR is the project, by default the one around the working
directory. Exits 1 when --check or --no-stage finds the graph stale.

Examples:
  tkg refresh
  tkg refresh --dry-run
  tkg refresh --check --all-roles`,
		Flags: []cli.Flag{
			switchFlag("write nothing, and exit 1 if anything is stale", "check"),
			switchFlag("write nothing, and print the diff", "dry-run"),
			switchFlag("mine what git has staged, and stage the result", "staged"),
			switchFlag("with --staged, change only the work tree, and exit 1 if the staged graph is stale", "no-stage"),
			switchFlag("take over multi-word identifiers that a script or a person added and a rule takes", "adopt"),
			switchFlag("put rules' globs in backticks, where no markdown formatter rewrites them", "quote-globs"),
			graphRoleFlag(),
			switchFlag("refresh every role's graph", "all-roles"),
			switchFlag("say nothing unless something is stale or wrong", "quiet", "q"),
			jsonFlag(),
			&cli.StringFlag{Name: "after", Hidden: true}, // the git hooks name what has just finished
		},
		Before: atMost(1),
		Action: runRefresh,
	}
}

func runRefresh(c *cli.Context) error {
	switch {
	case c.Bool("no-stage") && !c.Bool("staged"):
		return badUsage(c, "--no-stage needs --staged")
	case c.Bool("quote-globs") && c.Bool("staged"):
		return badUsage(c, "--quote-globs edits the work tree, so it cannot go with --staged")
	case c.Bool("all-roles") && c.String("role") != "":
		return badUsage(c, "--role and --all-roles exclude each other")
	}
	w, err := app.Open(c.Args().First(), c.String("role"))
	if err != nil {
		return err
	}
	collectLessOften()
	progress, finish := miningProgress()
	if !c.Bool("staged") && !c.Bool("quiet") && w.GraphIsLeftOut(c.Args().Present()) {
		remark("the graph is outside this sparse checkout, so it is refreshed in git's index, as with --staged")
	}
	fromGitHook := c.Bool("staged") && c.Bool("quiet") && !c.Bool("check")
	onlyReports := c.String("after") != "" && githooks.OnlyReports(w.Repository, c.String("after"))
	request := app.RefreshRequest{
		Here: c.Args().Present(), AllRoles: c.Bool("all-roles"),
		PlanOnly: c.Bool("check") || c.Bool("dry-run") || onlyReports,
		Options: anchors.Options{
			Staged: c.Bool("staged"), NoStage: c.Bool("no-stage"), Adopt: c.Bool("adopt"),
			QuoteGlobs: c.Bool("quote-globs"), Automatic: fromGitHook, Progress: progress,
		},
	}
	reports, stale := []refreshReport{}, false
	err = w.Refresh(c.Context, request, func(graph kgbuild.Graph, plan *anchors.Plan, err error) {
		finish()
		if fromGitHook {
			githooks.NoteRun(graph.Root, c.String("after"))
		}
		if err != nil {
			annotateFaults(c, graph, err)
			return
		}
		reports, stale = append(reports, newRefreshReport(graph, plan)), stale || plan.Stale()
		if !onlyReports {
			printPlan(c, graph, plan)
		} else if plan.Stale() {
			remark("the graph is stale after this %s; your next commit refreshes it, or run `tkg refresh`",
				c.String("after"))
		}
	})
	switch {
	case fromGitHook && errors.Is(err, kgbuild.ErrNoGraph):
		return nil // a commit without a graph, as on an old branch, has nothing to refresh
	case err != nil:
		return err
	case c.Bool("json") && c.Bool("all-roles"):
		printJSON(reports)
	case c.Bool("json"):
		printJSON(reports[0])
	}
	return negativeIf(stale && (c.Bool("check") || c.Bool("no-stage")))
}
