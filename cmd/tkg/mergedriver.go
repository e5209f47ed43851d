package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/setup/githooks"
)

func mergeDriverCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge-driver",
		Hidden:    true,
		Usage:     "merge three versions of a graph's file into the second, for git",
		ArgsUsage: "BASE OURS THEIRS NAME",
		Description: `Exits 1 if conflicts are left. ` + "`tkg install-hook --agent git`" + ` makes git call it.

Example:
  tkg merge-driver base.md ours.md theirs.md .terraphim/kg/cart.md`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "marker-size", Value: githooks.MarkerSize, Usage: "the length of conflict markers"},
		},
		Action: func(c *cli.Context) error {
			if c.NArg() != 4 {
				return badUsage(c, "want three files and the name of what they are versions of")
			}
			args := c.Args()
			clean, err := githooks.Merge(args.Get(0), args.Get(1), args.Get(2), args.Get(3), c.Int("marker-size"))
			return cmp.Or(err, negativeIf(!clean))
		},
	}
}
