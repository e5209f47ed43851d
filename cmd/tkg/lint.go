package main

import (
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/lint"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

func lintCommand() *cli.Command {
	return &cli.Command{
		Name:     "lint",
		Category: groupGraph,
		Usage:    "find faults in the graph, and say how much of the code it covers",
		Description: `Exits 1 if there is an error, or under --strict a warning. A note fails nothing.
With --since it prints only what has changed of the coverage and the findings, and exits 0.

Examples:
  tkg lint
  tkg lint --strict --json
  tkg lint --since origin/main --format markdown`,
		Flags: []cli.Flag{
			switchFlag("exit 1 on warnings too", "strict"),
			textFlag("since", "compare the work tree with the commit where it left `REV`"),
			choiceFlag("format", "text", "print `FORMAT`: text, json, or with --since markdown"),
			graphRoleFlag(),
			jsonFlag(),
		},
		Before: atMost(0),
		Action: inWorkspace(runLint),
	}
}

func runLint(c *cli.Context, w *app.Workspace) error {
	formats := []string{"text"}
	if c.IsSet("since") {
		formats = append(formats, "markdown")
	}
	format, err := chosenFormat(c, formats...)
	if err != nil {
		return err
	}
	graph, err := w.Graph()
	if err != nil {
		return err
	}
	if c.IsSet("since") {
		return printLintChange(c, graph, format)
	}
	report, err := lint.Check(graph)
	if err != nil {
		return err
	}
	if format == "json" {
		printJSON(report)
	} else {
		printLint(graph, report)
	}
	return negativeIf(report.Errors > 0 || report.Warnings > 0 && c.Bool("strict"))
}

func printLint(graph kgbuild.Graph, report lint.Report) {
	for _, f := range report.Findings {
		printSafely("%s:%d: %s: %s [%s]\n    %s\n",
			shownPath(graph.Abs(f.File)), f.Line, f.Severity, f.Message, f.Check, f.Remedy)
	}
	if report.Coverage.Files > 0 {
		printf("source files that hold an anchor: %s\n", report.Coverage)
	}
	printf("%s: %s, %s\n", words.Counted(report.Concepts, "concept"),
		words.Counted(report.Errors, "error"), words.Counted(report.Warnings, "warning"))
}

func printLintChange(c *cli.Context, graph kgbuild.Graph, format string) error {
	if c.Bool("strict") {
		return badUsage(c, "--since only reports; run `tkg lint --strict` by itself")
	}
	change, err := lint.Compare(graph, c.String("since"))
	switch {
	case err != nil:
	case format == "json":
		printJSON(change)
	case format == "markdown":
		printf("%s", change.Markdown())
	default:
		printSafely("%s", change.Text())
	}
	return err
}
