package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/graph/kgreport"
	"github.com/terraphim/tkg/kgbuild"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Category:  groupGraph,
		Usage:     "summarise the concepts and terms added, removed and moved between commits",
		ArgsUsage: "REV [REV]",
		Description: `With one revision, compares it with the work tree. A...B starts where the two diverged,
as a pull request does.

Examples:
  tkg diff HEAD
  tkg diff origin/main...HEAD --format markdown`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "text", Usage: "print `FORMAT`: text, markdown or json"},
			graphRoleFlag(),
			jsonFlag(),
		},
		Action: runDiff,
	}
}

// chosenFormat returns --format, which must be one of formats or json, the same as --json.
func chosenFormat(c *cli.Context, formats ...string) (string, error) {
	format := strings.ToLower(c.String("format"))
	switch {
	case format != "json" && !slices.Contains(formats, format):
		return "", usageError(c, fmt.Errorf("no format %q: use %s or json", format, strings.Join(formats, ", ")), false)
	case !c.Bool("json"):
		return format, nil
	case c.IsSet("format") && format != "json":
		return "", usageError(c, fmt.Errorf("--json and --format %s exclude each other", format), false)
	}
	return "json", nil
}

func runDiff(c *cli.Context) error {
	format, err := chosenFormat(c, "text", "markdown")
	if err != nil {
		return err
	}
	if c.NArg() < 1 || c.NArg() > 2 {
		return usageError(c, errors.New("name one or two revisions, such as HEAD"), false)
	}
	graph, err := kgbuild.Locate("", c.String("role"))
	if err != nil {
		return err
	}
	diff, err := kgreport.Compare(graph, c.Args().Get(0), c.Args().Get(1))
	switch {
	case err != nil:
	case format == "json":
		err = printJSON(diff)
	case format == "markdown":
		_, err = fmt.Print(diff.Markdown())
	default:
		_, err = fmt.Print(diff.Text())
	}
	return err
}
