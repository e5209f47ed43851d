package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

func anchorsCommand() *cli.Command {
	return &cli.Command{
		Name:     "anchors",
		Category: groupGraph,
		Usage:    "list the identifiers in the code and the concept that each goes to",
		Description: `Paths are from the project's root. --all needs no graph. Exits 1 when there is nothing to list.

Examples:
  tkg anchors
  tkg anchors --all --json`,
		Flags:  []cli.Flag{switchFlag("also list the identifiers that no rule takes", "all"), graphRoleFlag(), jsonFlag()},
		Before: noArguments,
		Action: runAnchors,
	}
}

// collectLessOften spares a short run the many collections of a heap that starts small.
func collectLessOften() { debug.SetGCPercent(400) }

func runAnchors(c *cli.Context) error {
	collectLessOften()
	root, concepts, lock, err := loadRules(c.String("role"))
	if errors.Is(err, kgbuild.ErrNoGraph) && c.Bool("all") && c.String("role") == "" {
		err = nil
	}
	if err != nil {
		return err
	}
	progress, finish := miningProgress()
	inventory, err := anchors.Mine(root, progress)
	finish()
	if err != nil {
		return err
	}
	if remarkOnFaults(inventory.Unread); inventory.Absent > 0 {
		remarkOnAbsent(inventory.Absent)
	}
	rules, listed, mined := len(inventory.Assign(concepts, lock)), inventory.Identifiers, len(inventory.Identifiers)
	if !c.Bool("all") {
		listed = slices.DeleteFunc(listed, func(id anchors.Identifier) bool { return id.Concept == "" })
	}
	if c.Bool("json") {
		err = printIdentifiersJSON(listed)
	} else {
		err = printIdentifiers(listed)
	}
	switch {
	case err != nil || len(listed) > 0:
		return err
	case inventory.Files == 0:
		remark("%s", noSourceFiles)
	case mined == 0:
		remark("no definitions in %s", counted(inventory.Files, "source file"))
	case rules == 0:
		remark("no concept has an anchors:: rule; add one such as `anchors:: *Provider`, or run `tkg init`")
	default:
		remark("no rule takes any of %s; `tkg anchors --all` lists them", counted(mined, "identifier"))
	}
	return errNegative
}

const noSourceFiles = "no source file in a language that tkg mines; `git ls-files -co --exclude-standard` lists what it looks at"

// loadRules returns a root to mine even with an error: the work tree's top, or the working directory.
func loadRules(role string) (root string, concepts []*kgbuild.Concept, lock anchors.Lock, err error) {
	graph, err := kgbuild.Locate("", role)
	if err != nil {
		root, _ = os.Getwd()
		if top, inGit := worktree.Top(root); inGit {
			root = top
		}
		return root, nil, nil, err
	}
	if concepts, err = graph.Load(); err == nil {
		lock, err = anchors.ReadLock(graph)
	}
	return graph.Root, concepts, lock, err
}

// printIdentifiersJSON prints an array with one identifier a line, as there may be millions.
func printIdentifiersJSON(identifiers []anchors.Identifier) error {
	out, separator := bufio.NewWriterSize(os.Stdout, 1<<16), " "
	encoder := json.NewEncoder(out)
	_, _ = out.WriteString("[\n") // a failure shows in Flush
	for i := range identifiers {
		_, _ = out.WriteString(separator)
		if err := encoder.Encode(&identifiers[i]); err != nil {
			return err
		}
		separator = ","
	}
	_, _ = out.WriteString("]\n")
	return out.Flush()
}

func printIdentifiers(identifiers []anchors.Identifier) error {
	const widest = 40
	conceptWidth, nameWidth := 1, 0
	for _, id := range identifiers {
		conceptWidth, nameWidth = max(conceptWidth, len(id.Concept)), max(nameWidth, len(id.Name))
	}
	out := bufio.NewWriter(os.Stdout)
	for _, id := range identifiers {
		concept, notes := id.Concept, ""
		if concept == "" {
			concept = "-"
		}
		for i, applies := range []bool{!id.Public, id.Test, id.Vendored, id.Generated} {
			if applies {
				notes += []string{"  private", "  test", "  vendored", "  generated"}[i]
			}
		}
		fmt.Fprintf(out, "%-*s  %-*s  %-9s  %s:%d%s\n", min(conceptWidth, widest), oneLinePath(concept),
			min(nameWidth, widest), words.Printable(id.Name), id.Kind, oneLinePath(id.File), id.Line, notes)
	}
	return out.Flush()
}
