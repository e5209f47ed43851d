package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/learnings"
)

func recentFlag() cli.Flag {
	return &cli.IntFlag{Name: "recent", Aliases: []string{"n", "limit"},
		Usage: "show the latest `N`; 0 shows all", DefaultText: "10, or all with --json"}
}

func kindFlag(usual learnings.Kind) cli.Flag {
	return choiceFlag("kind", string(usual), "show only this `KIND`: capture, learning or correction")
}

func learnListCommand(kind learnings.Kind) *cli.Command {
	return &cli.Command{
		Name:  "list",
		Usage: "list captures, learnings and corrections, the latest first",
		Description: `Each fault is shown once, as its learning if it has one. --kind capture shows every capture.

Example:
  tkg learn list --kind learning --recent 20`,
		Flags: learnFlags(kindFlag(kind), recentFlag()),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, _ string) error {
			kind := learnings.Kind(c.String("kind"))
			return browse(c, store, learnings.Filter{Kind: kind, Distinct: kind == ""})
		}, ""),
	}
}

func learnQueryCommand() *cli.Command {
	return &cli.Command{
		Name:      "query",
		Usage:     "list the captures, learnings and corrections that hold a text",
		ArgsUsage: "TEXT",
		Description: `Exits 1 when none does.

Example:
  tkg learn query 'permission denied'`,
		Flags: learnFlags(append([]cli.Flag{
			kindFlag(""), recentFlag(),
			switchFlag("match case", "exact"),
			switchFlag("also match other names for the text's concepts", "semantic"),
		}, learnGraphFlags()...)...),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, text string) (err error) {
			filter := learnings.Filter{Kind: learnings.Kind(c.String("kind")), Text: text, Exact: c.Bool("exact")}
			if c.Bool("semantic") {
				filter.Vocabulary, err = learnVocabulary(c)
			}
			if err != nil {
				return err
			}
			return browse(c, store, filter)
		}, "TEXT..."),
	}
}

func browse(c *cli.Context, store *learnings.Store, filter learnings.Filter) error {
	kinds := []learnings.Kind{"", learnings.KindCapture, learnings.KindLearning, learnings.KindCorrection}
	if !slices.Contains(kinds, filter.Kind) {
		return badUsage(c, "no kind %q: want capture, learning or correction", filter.Kind)
	}
	limit := c.Int("recent")
	if limit < 0 {
		return badUsage(c, "--recent cannot be negative")
	} else if !c.IsSet("recent") && !c.Bool("json") {
		limit = 10
	}
	collectLessOften()
	found, total, faults := store.Latest(filter, limit)
	remarkFaults(faults)
	entries := []entryJSON{}
	for _, entry := range found {
		entries = append(entries, entryJSON{Entry: entry})
	}
	err := printEntries(c, entries)
	switch {
	case err != nil:
		return err
	case len(entries) < total:
		remark("the latest %d of %d; --recent 0 shows all", len(entries), total)
	case len(found) == 0 && filter.Text != "":
		remark("nothing holds that text; `tkg learn similar` ranks learnings by their words")
		return errNegative
	case len(found) == 0:
		remark("none yet in %s; `tkg learn --help` shows how to record one", store.Dir())
	}
	return nil
}

func learnShowCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "show a capture, a learning or a correction in full",
		ArgsUsage: "ID",
		Description: `A learning's id is "learning-" and the id of its first capture. From L2 on, this prints its
public form: all that git and a wiki get.

Example:
  tkg learn show learning-3f2a9c1e`,
		Flags: learnFlags(switchFlag("show a published learning's full text, which stays on this machine", "local")),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, id string) error {
			found, err := store.Lookup(id, learnings.KindCapture, learnings.KindCorrection, learnings.KindLearning)
			if err != nil {
				return err
			}
			if found.Capture != nil {
				if l, err := store.Find(found.Capture.ID); err == nil {
					defer remark("this capture is shared, as [%s, %s]; see `tkg learn show %s`",
						trustLabel(l), usesSummary(l), l.ID)
				}
			}
			if l := found.Learning; l != nil && l.Published() && !c.Bool("local") {
				found.Learning = l.Public()
				if !slices.Equal(l.Cases(), found.Learning.Cases()) {
					defer remark("this is what is published; --local shows the full text")
				}
			}
			return printResult(c, entryJSON{Entry: found}, entryDetails(found))
		}, "ID"),
	}
}
