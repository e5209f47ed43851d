package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

func learnStatsCommand() *cli.Command {
	return &cli.Command{
		Name:  "stats",
		Usage: "count how often advice was offered, followed and effective",
		Description: `The counts are of conversations on this machine: those that met a learning's fault, were
told its fix, then ran it, and so got past the fault. USES are the effective and all uses, on any machine.

Example:
  tkg learn stats --json`,
		Flags:  learnFlags(),
		Action: withStore(printStats, ""),
	}
}

type learningStats struct {
	ID    string          `json:"id"`
	Title string          `json:"title"`
	Trust learnings.Trust `json:"trust_level"`
	learnings.Stats
	Quality learnings.Quality `json:"quality"`
}

func printStats(c *cli.Context, _ *app.Workspace, store *learnings.Store, _ string) error {
	collectLessOften()
	active, count, faults := store.Active()
	remarkFaults(faults)
	total := struct {
		learnings.Stats
		Learnings []learningStats `json:"learnings"`
	}{Learnings: []learningStats{}}
	for _, l := range active {
		row := learningStats{l.ID, words.OneLine(learnings.Printable(l.Title)), l.Trust, l.Stats(), l.Quality()}
		total.Met += row.Met
		total.Offered += row.Offered
		total.Followed += row.Followed
		total.Effective += row.Effective
		if row.Met+row.Offered+row.Quality.Applied > 0 {
			total.Learnings = append(total.Learnings, row)
		}
	}
	slices.SortStableFunc(total.Learnings, func(a, b learningStats) int {
		return cmp.Or(b.Effective-a.Effective, b.Met-a.Met)
	})
	var text strings.Builder
	fmt.Fprintf(&text, "%s: met %d, offered %d, followed %d, effective %d\n",
		words.Counted(count, "learning"), total.Met, total.Offered, total.Followed, total.Effective)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, row := range total.Learnings {
		if i == 0 {
			fmt.Fprintln(table, "\nID\tTRUST\tMET\tOFFERED\tFOLLOWED\tEFFECTIVE\tUSES\tTITLE")
		}
		fmt.Fprintf(table, "%.17s\t%s\t%d\t%d\t%d\t%d\t%d/%d\t%s\n", row.ID, row.Trust, row.Met, row.Offered,
			row.Followed, row.Effective, row.Quality.Effective, row.Quality.Applied, row.Title)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return printResult(c, total, text.String())
}
