package main

import (
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Category:  groupGraph,
		Usage:     "say what a change does to the graph, which concepts it touches, and which depend on those",
		ArgsUsage: "REV [REV]",
		Description: `With one revision, compares it with the work tree. A...B starts where the two diverged,
as a pull request does.

Examples:
  tkg diff HEAD
  tkg diff origin/main...HEAD --format markdown`,
		Flags: []cli.Flag{
			choiceFlag("format", "text", "print `FORMAT`: text, markdown or json"),
			graphRoleFlag(),
			jsonFlag(),
		},
		Action: inWorkspace(runDiff),
	}
}

func runDiff(c *cli.Context, w *app.Workspace) error {
	format, err := chosenFormat(c, "text", "markdown")
	if err != nil {
		return err
	}
	if c.NArg() < 1 || c.NArg() > 2 {
		return badUsage(c, "name one or two revisions, such as HEAD")
	}
	progress, finish := miningProgress()
	options := app.MapOptions{Resident: askWatcher, Progress: progress}
	diff, err := w.Diff(c.Context, c.Args().Get(0), c.Args().Get(1), options)
	finish()
	switch {
	case err != nil:
	case format == "json":
		printJSON(diff)
	case format == "markdown":
		printf("%s", diff.Markdown())
	default:
		printf("%s", diff.Text())
	}
	return err
}
