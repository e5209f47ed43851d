package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Category:  groupSearch,
		Usage:     "score labelled queries with and without the graph",
		ArgsUsage: "FILE.jsonl [PATH...]",
		Description: `Each line of FILE is {"query": "...", "relevant": ["path/from/the/top"]}, with an optional
"category" and "secondary". A target may be {"path", "start_line", "end_line"}. The score is NDCG@10.

Example:
  tkg eval queries.jsonl src -H code`,
		Flags:  append(scopeFlags(), switchFlag("list each query's scores too", "each"), jsonFlag()),
		Action: inWorkspace(runEval),
	}
}

func runEval(c *cli.Context, w *app.Workspace) error {
	if !c.Args().Present() {
		return badUsage(c, "no file of labelled queries")
	}
	queries, err := searchcore.ReadLabels(c.Args().First())
	if err != nil {
		return err
	}
	scope, err := scopeOf(c, w, c.Args().Tail())
	if err != nil {
		return err
	}
	if len(scope.Trees) > 1 {
		return errors.New("the paths must lie in one repository, since labels are paths from its top")
	}
	vocabulary, err := kgbuild.Vocabulary(scope.Graph)
	if errors.Is(err, kgbuild.ErrNoGraph) {
		remarkOnNoGraph(c, err.Error())
	} else if err != nil {
		return err
	}
	for _, query := range queries {
		for _, target := range query.Targets() {
			if _, err := os.Stat(filepath.Join(scope.Trees[0].Root, target.Path)); err != nil {
				remark("%s:%d: %q is not in %s, so it scores 0",
					c.Args().First(), query.Line, target.Path, scope.Trees[0].Root)
			}
		}
	}
	engine, err := scope.Open(c.Context, scope.Trees[0])
	if err != nil {
		return err
	}
	scope.Filter.Paths = scope.Trees[0].Paths
	evaluation, err := engine.Evaluate(c.Context, queries, scope.Filter, vocabulary)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		printJSON(evaluation)
		return nil
	}
	if vocabulary == nil {
		remark("there is no graph, so both columns are the same; `tkg init` proposes one")
	}
	return printEvaluation(evaluation, c.Bool("each"))
}

func printEvaluation(evaluation *searchcore.Evaluation, each bool) error {
	table := tabwriter.NewWriter(&stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NDCG@10\tqueries\twithout graph\twith graph")
	row := func(score searchcore.Score) {
		fmt.Fprintf(table, "%s\t%d\t%.3f\t%.3f\n",
			words.Printable(score.Name), score.Queries, score.WithoutGraph, score.WithGraph)
	}
	if each {
		for _, score := range evaluation.PerQuery {
			row(score)
		}
	}
	for _, score := range evaluation.Categories {
		row(score)
	}
	row(evaluation.Score)
	return table.Flush()
}
