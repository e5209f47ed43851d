package main

import (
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
			fileFlag("kg", "read the concepts in `DIR`"),
			textFlag("name", "give the thesaurus this `NAME` instead of the one it has"),
			outputFlag(),
			jsonFlag(),
		},
		Before: atMost(0),
		Action: runBuild,
	}
}

func runBuild(c *cli.Context) error {
	options := kgbuild.BuildOptions{
		Role: c.String("role"), KG: c.String("kg"), Name: c.String("name"),
		Check: c.Bool("check"), NoFile: c.String("output") == "-",
	}
	if !options.NoFile {
		options.Output = c.String("output")
	} else if options.Check {
		return badUsage(c, "--check needs a file to compare with, not -o -")
	}
	built, err := kgbuild.Build(options)
	if err != nil {
		return err
	}
	remarkOnBuild(built)
	file := fromWorkingDir(built.File)
	switch {
	case options.NoFile:
		printf("%s", built.Thesaurus.JSON())
	case c.Bool("json"):
		duplicates := append([]kgbuild.Duplicate{}, built.Duplicates...)
		printJSON(struct {
			File       string              `json:"file"`
			Name       string              `json:"name"`
			Concepts   int                 `json:"concepts"`
			Keys       int                 `json:"keys"`
			Stale      bool                `json:"stale"`
			Duplicates []kgbuild.Duplicate `json:"duplicates"`
		}{file, built.Thesaurus.Name(), built.Concepts, built.Thesaurus.Len(), built.Stale, duplicates})
	case built.Stale && options.Check:
		printf("%s is stale; run `tkg build` without --check\n", words.Printable(file))
	default:
		state := "is up to date"
		if built.Stale {
			state = "written"
		}
		printf("%s %s: %s, %s\n", words.Printable(file), state,
			words.Counted(built.Concepts, "concept"), words.Counted(built.Thesaurus.Len(), "key"))
	}
	return negativeIf(built.Stale && options.Check)
}

func remarkOnBuild(built kgbuild.Built) {
	remarkOnFaults(built.Skipped)
	var faults []error
	for _, duplicate := range built.Duplicates {
		faults = append(faults, duplicate.Fault())
	}
	remarkOnFirst("", faults, " claimed twice; `tkg lint` lists them")
}
