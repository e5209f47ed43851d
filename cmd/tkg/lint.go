package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/graph/kgreport"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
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
		Before: noArguments,
		Action: runLint,
	}
}

func runLint(c *cli.Context) error {
	graph, err := kgbuild.Locate("", c.String("role"))
	if err != nil {
		return err
	}
	report, err := kgreport.Lint(graph)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(report)
	} else {
		for _, f := range report.Findings {
			fmt.Printf("%s:%d: %s: %s [%s]\n    %s\n",
				oneLinePath(fromWorkingDir(graph.Abs(f.File))), f.Line, f.Severity, words.Printable(f.Message), f.Check, words.Printable(f.Remedy))
		}
		fmt.Printf("%s: %s, %s\n", counted(report.Concepts, "concept"), counted(report.Errors, "error"), counted(report.Warnings, "warning"))
	}
	if err == nil && (report.Errors > 0 || report.Warnings > 0 && c.Bool("strict")) {
		return errNegative
	}
	return err
}
