package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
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
		Flags:  []cli.Flag{switchFlag("also list those that no rule takes", "all"), graphRoleFlag(), jsonFlag()},
		Before: atMost(0),
		Action: inWorkspace(runAnchors),
	}
}

// collectLessOften is for a command whose heap starts small and grows fast. It saves the miner a fifth of a warm run.
func collectLessOften() { debug.SetGCPercent(400) }

func runAnchors(c *cli.Context, w *app.Workspace) error {
	collectLessOften()
	progress, finish := miningProgress()
	inventory, rules, err := w.Identifiers(c.Bool("all") && w.Role == "", progress)
	finish()
	if err != nil {
		return err
	}
	remarkOnFaults(inventory.Unread)
	remarkOnFaults(inventory.Broken)
	remarkOnAbsent(inventory.Absent)
	remarkOnUnmined(inventory.Unmined)
	listed, mined := inventory.Identifiers, len(inventory.Identifiers)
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
		remark("no definitions in %s", words.Counted(inventory.Files, "source file"))
	case rules == 0:
		remark("no concept has an anchors:: rule; add one such as `anchors:: *Provider`, or run `tkg init`")
	default:
		remark("no rule takes any of %s; `tkg anchors --all` lists them", words.Counted(mined, "identifier"))
	}
	return errNegative
}

func remarkOnUnmined(unmined map[string]int) {
	var counts []string
	for _, language := range slices.Sorted(maps.Keys(unmined)) {
		counts = append(counts, fmt.Sprintf("%s (%s)", language, words.Counted(unmined[language], "file")))
	}
	if counts != nil {
		remark("tkg cannot mine %s; search still reads them", strings.Join(counts, ", "))
	}
}

const noSourceFiles = "no source file in a language that tkg mines; " +
	"`git ls-files -co --exclude-standard` lists what it looks at"

// printIdentifiersJSON prints an array with one identifier a line, as there may be millions.
func printIdentifiersJSON(identifiers []anchors.Identifier) error {
	out, separator := bufio.NewWriterSize(&stdout, 1<<16), " "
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
	out := bufio.NewWriter(&stdout)
	for _, id := range identifiers {
		concept, notes := cmp.Or(id.Concept, "-"), ""
		for i, applies := range []bool{!id.Public, id.Test, id.Vendored, id.Generated} {
			if applies {
				notes += []string{"  private", "  test", "  vendored", "  generated"}[i]
			}
		}
		fmt.Fprintf(out, "%-*s  %-*s  %-9s  %s:%d%s\n", min(conceptWidth, widest), words.QuoteIfNeeded(concept),
			min(nameWidth, widest), words.Printable(id.Name), id.Kind, words.QuoteIfNeeded(id.File), id.Line, notes)
	}
	return out.Flush()
}
