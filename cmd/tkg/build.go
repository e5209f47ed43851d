package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

func buildCommand() *cli.Command {
	return &cli.Command{
		Name:     "build",
		Category: groupGraph,
		Usage:    "compile the concept files to a thesaurus, without mining the code",
		Description: `Exits 1 under --check when the thesaurus is stale.

Examples:
  tkg build
  tkg build --kg docs/kg --name "Docs" -o -`,
		Flags: []cli.Flag{
			switchFlag("write nothing, and exit 1 if the thesaurus is stale", "check"),
			graphRoleFlag(),
			&cli.StringFlag{Name: "kg", Usage: "read the concepts in `DIR`", TakesFile: true},
			&cli.StringFlag{Name: "name", Usage: "give the thesaurus this `NAME` instead of the one it has"},
			outputFlag(),
			jsonFlag(),
		},
		Before: noArguments,
		Action: runBuild,
	}
}

func graphRoleFlag() cli.Flag {
	return &cli.StringFlag{Name: "role", Usage: "use the graph of the role `NAME`"}
}

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`, or print with -", TakesFile: true}
}

func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, fmt.Errorf("unexpected argument %q", c.Args().First()), false)
	}
	return nil
}

func runBuild(c *cli.Context) error {
	options := kgbuild.BuildOptions{Role: c.String("role"), KG: c.String("kg"), Name: c.String("name"), Check: c.Bool("check")}
	if options.NoFile = c.String("output") == "-"; !options.NoFile {
		options.Output = c.String("output")
	} else if options.Check {
		return usageError(c, errors.New("--check needs a file to compare with, not -o -"), false)
	}
	built, err := kgbuild.Build(options)
	if err != nil {
		return err
	}
	remarkOnBuild(built)
	file := fromWorkingDir(built.File)
	switch {
	case options.NoFile:
		_, err = os.Stdout.Write(built.Thesaurus.JSON())
	case c.Bool("json"):
		err = printJSON(struct {
			File       string              `json:"file"`
			Name       string              `json:"name"`
			Concepts   int                 `json:"concepts"`
			Keys       int                 `json:"keys"`
			Stale      bool                `json:"stale"`
			Duplicates []kgbuild.Duplicate `json:"duplicates"`
		}{file, built.Thesaurus.Name(), built.Concepts, built.Thesaurus.Len(), built.Stale, append([]kgbuild.Duplicate{}, built.Duplicates...)})
	case built.Stale && options.Check:
		fmt.Printf("%s is stale; run `tkg build` without --check\n", words.Printable(file))
	default:
		state := "is up to date"
		if built.Stale {
			state = "written"
		}
		fmt.Printf("%s %s: %s, %s\n", words.Printable(file), state, counted(built.Concepts, "concept"), counted(built.Thesaurus.Len(), "key"))
	}
	if err == nil && built.Stale && options.Check {
		return errNegative
	}
	return err
}

func remarkOnBuild(built kgbuild.Built) {
	const shown = 10
	remarkOnFaults(built.Skipped)
	for _, duplicate := range built.Duplicates[:min(shown, len(built.Duplicates))] {
		remark("%v", duplicate.Fault())
	}
	if more := len(built.Duplicates) - shown; more > 0 {
		remark("and %d more claimed twice; `tkg lint` lists them", more)
	}
}

// fromWorkingDir shortens an absolute path for display.
func fromWorkingDir(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil && len(rel) < len(path) {
			return rel
		}
	}
	return path
}
