package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/setup/githooks"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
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
			graphRoleFlag(),
			switchFlag("refresh every role's graph", "all-roles"),
			switchFlag("say nothing unless something is stale or wrong", "quiet", "q"),
			jsonFlag(),
			&cli.StringFlag{Name: "after", Hidden: true}, // the git hooks name what has just finished
		},
		Action: runRefresh,
	}
}

func runRefresh(c *cli.Context) error {
	switch {
	case c.NArg() > 1:
		return usageError(c, errors.New("name one project at most"), false)
	case c.Bool("no-stage") && !c.Bool("staged"):
		return usageError(c, errors.New("--no-stage needs --staged"), false)
	case c.Bool("all-roles") && c.String("role") != "":
		return usageError(c, errors.New("--role and --all-roles exclude each other"), false)
	}
	collectLessOften()
	graphs, err := graphsToRefresh(c)
	if err != nil {
		return err
	}
	if len(graphs) > 0 && c.Bool("staged") && c.Bool("quiet") && !c.Bool("check") { // as the git hooks call it
		githooks.NoteRun(graphs[0].Root, c.String("after"))
	}
	refresh := anchors.Refresh
	if c.Bool("check") || c.Bool("dry-run") {
		refresh = anchors.NewPlan
	}
	reports, stale := []refreshReport{}, false
	absent := fmt.Errorf("%w: there is no %s folder; `tkg init` makes one", kgbuild.ErrNoGraph, project.DirName)
	for _, graph := range graphs {
		progress, finish := miningProgress()
		plan, err := refresh(graph, anchors.Options{Staged: c.Bool("staged"), NoStage: c.Bool("no-stage"), Adopt: c.Bool("adopt"), Progress: progress})
		finish()
		if errors.Is(err, kgbuild.ErrNoGraph) {
			absent = err
			continue
		} else if err != nil {
			annotateFaults(c, graph, err)
			return err
		}
		reports, stale = append(reports, newRefreshReport(graph, plan)), stale || plan.Stale()
		printPlan(c, graph, plan)
	}
	switch {
	case len(reports) == 0 && c.Bool("staged") && c.Bool("quiet") && !c.Bool("check"):
		return nil // a commit without a graph, as on an old branch, has nothing to refresh
	case len(reports) == 0:
		return absent
	case c.Bool("json") && c.Bool("all-roles"):
		err = printJSON(reports)
	case c.Bool("json"):
		err = printJSON(reports[0])
	}
	if err == nil && stale && (c.Bool("check") || c.Bool("no-stage")) {
		return errNegative
	}
	return err
}

func graphsToRefresh(c *cli.Context) ([]kgbuild.Graph, error) {
	dir, err := filepath.Abs(c.Args().First())
	if err != nil {
		return nil, err
	}
	root, checkedOut := project.Find(dir)
	if c.Args().Present() {
		root, checkedOut = dir, root == dir
	}
	switch {
	case checkedOut && !c.Bool("all-roles"):
		graph, err := kgbuild.Locate(root, c.String("role"))
		return []kgbuild.Graph{graph}, err
	case checkedOut:
		return distinctGraphs(kgbuild.Graphs(root))
	case !c.Bool("staged"):
		return nil, nil
	case root == "":
		top, _ := worktree.Top(dir)
		root = cmp.Or(top, dir)
	}
	graphs, err := distinctGraphs(anchors.StagedGraphs(root))
	if errors.Is(err, worktree.ErrNotInGit) {
		return nil, nil // no graph: a shared hook also runs for work trees that have no .git
	}
	if err == nil && c.String("role") != "" {
		return nil, fmt.Errorf("--role needs %s checked out; use --all-roles", project.DirName)
	}
	return graphs, err
}

// distinctGraphs keeps one of the roles that share a thesaurus.
func distinctGraphs(graphs []kgbuild.Graph, err error) ([]kgbuild.Graph, error) {
	var distinct []kgbuild.Graph
	seen := map[string]bool{}
	for _, graph := range graphs {
		if !seen[graph.Thesaurus] {
			seen[graph.Thesaurus], distinct = true, append(distinct, graph)
		}
	}
	return distinct, err
}
