package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/learnings"
)

func learnForgetCommand() *cli.Command {
	return &cli.Command{
		Name:      "forget",
		Usage:     "delete a record, its captures and every copy that tkg keeps",
		ArgsUsage: "ID",
		Description: `Use it for what should never have been stored. The next ` + "`tkg wiki sync`" + `
withdraws its page. Unlike reject, it does not keep the same thing from being learned again.

Example:
  tkg learn forget 3f2a9c1e`,
		Flags:  learnFlags(),
		Action: withStore(runForget, "ID"),
	}
}

func runForget(c *cli.Context, w *app.Workspace, store *learnings.Store, id string) error {
	found, err := store.Lookup(id, learnings.KindCapture, learnings.KindCorrection, learnings.KindLearning)
	if err != nil {
		return err
	}
	done, err := w.Forget(store, found)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, id := range done.IDs {
		fmt.Fprintln(&text, "forgot", id)
	}
	for _, id := range done.Changed {
		fmt.Fprintln(&text, "took it out of", id)
	}
	if done.Published {
		defer remark("commit the change to .terraphim/learnings, and run `tkg wiki sync` if it has a page. " +
			"git's history and the wiki's keep what was committed, so revoke any secret in it")
	}
	return printResult(c, done, text.String())
}
