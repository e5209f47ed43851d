package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/lint"
	"github.com/terraphim/tkg/internal/text/words"
)

func lintCommand() *cli.Command {
	return &cli.Command{
		Name:     "lint",
		Category: groupGraph,
		Usage:    "find faults in the graph, each with its file, line and remedy",
		Description: `Exits 1 if there is an error, or under --strict a warning.

Examples:
  tkg lint
  tkg lint --strict --json`,
		Flags:  []cli.Flag{switchFlag("exit 1 on warnings too", "strict"), graphRoleFlag(), jsonFlag()},
		Before: atMost(0),
		Action: inWorkspace(runLint),
	}
}

func runLint(c *cli.Context, w *app.Workspace) error {
	graph, err := w.Graph()
	if err != nil {
		return err
	}
	report, err := lint.Check(graph)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintf(&text, "%s:%d: %s: %s [%s]\n    %s\n",
			shownPath(graph.Abs(f.File)), f.Line, f.Severity, f.Message, f.Check, f.Remedy)
	}
	fmt.Fprintf(&text, "%s: %s, %s\n", words.Counted(report.Concepts, "concept"),
		words.Counted(report.Errors, "error"), words.Counted(report.Warnings, "warning"))
	err = printResult(c, report, text.String())
	return cmp.Or(err, negativeIf(report.Errors > 0 || report.Warnings > 0 && c.Bool("strict")))
}
