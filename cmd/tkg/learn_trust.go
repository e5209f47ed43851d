package main

import (
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

func learnApplyCommand() *cli.Command {
	return &cli.Command{
		Name:      "apply",
		Usage:     "record that an agent used a learning",
		ArgsUsage: "ID",
		Description: `Nothing is run. Three effective uses by two or more agents promote to L2.
Three failures among the last five uses take L2 back to L1.

Example:
  tkg learn apply 3f2a9c1e --agent reviewer`,
		Flags: learnFlags(learnAgentFlag("the agent `NAME` that used it"), switchFlag("it did not help", "failed")),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, id string) error {
			if c.String("agent") == "" {
				return badUsage(c, "missing --agent")
			}
			applied, err := store.Apply(id, c.String("agent"), !c.Bool("failed"))
			if err != nil {
				return err
			}
			verb := "applied"
			if applied.Trust > applied.Before {
				verb = "applied and promoted"
			} else if applied.Trust < applied.Before {
				verb = "applied and demoted"
			}
			return printChanged(c, verb, learningEntry(applied.Learning))
		}, "ID"),
	}
}

func learnPromoteCommand() *cli.Command {
	return &cli.Command{
		Name:      "promote",
		Usage:     "approve a learning or a correction",
		ArgsUsage: "ID",
		Description: `From L2 on, git and a wiki get a learning's public form, which this prints.
Only a person gives L3, which failures never take away.
A promoted correction between two commands becomes a command concept, and rewrites from then on.

Example:
  tkg learn promote 3f2a9c1e --to l3`,
		Flags: learnFlags(textFlag("to", "the `LEVEL` of a learning: l2 or l3")),
		Action: withStore(func(c *cli.Context, w *app.Workspace, store *learnings.Store, id string) error {
			found, err := store.Lookup(id, learnings.KindLearning, learnings.KindCorrection)
			if err != nil {
				return err
			}
			if found.Correction != nil {
				return promoteCorrection(c, w, store, found.Correction)
			}
			level, err := learnings.ParseTrust(c.String("to"))
			if err != nil || level < learnings.L2 {
				return badUsage(c, "want --to l2 or --to l3")
			}
			promoted, err := store.Promote(found.Learning.ID, level)
			if err != nil {
				return err
			}
			public := learningEntry(promoted.Public())
			return printResult(c, []entryJSON{public}, "promoted "+entryDetails(public.Entry))
		}, "ID"),
	}
}

func promoteCorrection(c *cli.Context, w *app.Workspace, store *learnings.Store, what *learnings.Correction) error {
	promotion, err := w.Promote(store, what)
	switch {
	case err != nil:
		return err
	case promotion.NoConcept != nil:
		remark("no command concept was made: %v", promotion.NoConcept)
	case promotion.Concept != "":
		remark("the command concept is %s", words.Printable(promotion.Concept))
	}
	if promotion.NeedsTrust {
		remark("agents will hear of it once you have read this project's other command files and run `tkg trust`")
	}
	return printChanged(c, "promoted", entryJSON{Entry: learnings.Entry{Correction: promotion.Correction}})
}

func learnRejectCommand() *cli.Command {
	return &cli.Command{
		Name:      "reject",
		Usage:     "refuse a learning or a correction for good",
		ArgsUsage: "ID",
		Description: `It is never suggested again, even if the same failure is shared anew. Only promote undoes this.

Example:
  tkg learn reject 3f2a9c1e --reason 'this hides the real fault'`,
		Flags: learnFlags(textFlag("reason", "the `TEXT` to keep with a learning")),
		Action: withStore(func(c *cli.Context, w *app.Workspace, store *learnings.Store, id string) error {
			found, err := store.Lookup(id, learnings.KindLearning, learnings.KindCorrection)
			if err != nil {
				return err
			}
			if found.Correction != nil {
				found.Correction, err = w.Reject(store, found.Correction)
			} else {
				found.Learning, err = store.Reject(found.Learning.ID, c.String("reason"))
			}
			if err != nil {
				return err
			}
			return printChanged(c, "rejected", entryJSON{Entry: found})
		}, "ID"),
	}
}
