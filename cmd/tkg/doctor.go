package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/setup/doctor"
	"github.com/terraphim/tkg/internal/text/words"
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
		Action: runDoctor,
	}
}

func runDoctor(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, errors.New("doctor takes no arguments"), false)
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	report := doctor.Run(dir)
	if c.Bool("json") {
		err = printJSON(report)
	} else {
		printChecks(report.Checks)
	}
	if err == nil && !report.Healthy() {
		return errNegative
	}
	return err
}

func printChecks(checks []doctor.Check) {
	const indent = "\n                 "
	for _, check := range checks {
		text := check.Summary
		if check.Remedy != "" {
			text += "\n-> " + check.Remedy
		}
		fmt.Printf("%-5s  %-9s %s\n", check.Status, check.Area, strings.ReplaceAll(words.Printable(text), "\n", indent))
	}
}
