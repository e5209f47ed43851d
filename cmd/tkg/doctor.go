package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/setup/doctor"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:     "doctor",
		Category: groupSetup,
		Usage:    "say what is installed, when hooks last ran, and how to mend each fault",
		Description: `Checks the graph, the index, the learnings, trust, command rules, and the hooks of git and of
each agent. It changes nothing but caches. Exits 1 if there is a fault; a note is no fault.

Example:
  tkg doctor --json`,
		Flags:  []cli.Flag{jsonFlag()},
		Before: atMost(0),
		Action: inWorkspace(runDoctor),
	}
}

func runDoctor(c *cli.Context, w *app.Workspace) error {
	report := doctor.Run(w)
	return cmp.Or(printResult(c, report, describeChecks(report.Checks)), negativeIf(!report.Healthy()))
}

func describeChecks(checks []doctor.Check) (all string) {
	const indent = "\n                 "
	for _, check := range checks {
		text := check.Summary
		if check.Remedy != "" {
			text += "\n-> " + check.Remedy
		}
		all += fmt.Sprintf("%-5s  %-9s %s\n", check.Status, check.Area, strings.ReplaceAll(text, "\n", indent))
	}
	return all
}
