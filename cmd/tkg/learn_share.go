package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/learnings"
)

func learnShareCommand() *cli.Command {
	return &cli.Command{
		Name:      "share",
		Usage:     "make captures into learnings at L1",
		ArgsUsage: "ID | --all",
		Description: `A capture that is like a stored learning is merged into it, and keeps its text and fix.

Example:
  tkg learn share 3f2a9c1e --agent builder`,
		Flags: learnFlags(
			switchFlag("share every capture", "all"),
			titleFlag(),
			learnAgentFlag("the `NAME` of the agent that shares"),
			&cli.StringSliceFlag{Name: "applicable-agent", Aliases: []string{"for"},
				Usage: "suggest it only to the agent `NAME`; repeatable"},
			&cli.Float64Flag{Name: "threshold",
				Usage: "merge at this `SIMILARITY`, above 0 and at most 1 [$TKG_LEARN_THRESHOLD]", DefaultText: "0.85"},
		),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, id string) error {
			switch {
			case c.Bool("all") && id != "":
				return badUsage(c, "give an ID or --all, not both")
			case c.Bool("all") && c.IsSet("title"):
				return badUsage(c, "--title is for one capture, not --all")
			case c.Bool("all"):
				return shareAll(c, store)
			}
			found, err := store.Lookup(id, learnings.KindCapture)
			if err != nil {
				return err
			}
			shared, err := store.Share(c.String("agent"), c.StringSlice("applicable-agent"), found.Capture)
			if err == nil {
				err = retitle(c, store, learnings.Entry{Learning: shared[0].Learning})
			}
			if err != nil {
				return err
			}
			return printResult(c, sharedEntry(shared[0]), describeShared(shared[0]))
		}, "ID"),
	}
}

func shareAll(c *cli.Context, store *learnings.Store) error {
	all, faults, err := store.ShareAll(c.String("agent"), c.StringSlice("applicable-agent"))
	remarkFaults(faults)
	if err != nil {
		return err
	}
	summary := struct {
		Created   int         `json:"created"`
		Merged    int         `json:"merged"`
		Learnings []entryJSON `json:"learnings"`
	}{Learnings: []entryJSON{}}
	var text strings.Builder
	for _, shared := range all {
		if shared.Merged {
			summary.Merged++
		} else {
			summary.Created++
		}
		summary.Learnings = append(summary.Learnings, sharedEntry(shared))
		text.WriteString(describeShared(shared))
	}
	err = printResult(c, summary, text.String())
	if len(all) == 0 {
		remark("no capture to share; `tkg learn capture` or `tkg install-hook` records them")
	} else {
		remark("%d created, %d merged", summary.Created, summary.Merged)
	}
	return err
}

func sharedEntry(shared learnings.Shared) entryJSON {
	entry := learningEntry(shared.Learning)
	entry.result = "created"
	if shared.Merged {
		entry.result, entry.similarity = "merged", shared.Similarity
	}
	return entry
}

func describeShared(shared learnings.Shared) string {
	level := trustLabel(shared.Learning)
	if shared.Merged {
		return fmt.Sprintf("merged into %s at %s (similarity %.2f)\n", shared.ID, level, shared.Similarity)
	}
	return fmt.Sprintf("created %s at %s\n", shared.ID, level)
}
