package main

import (
	"fmt"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/serve/watch"
	"github.com/terraphim/tkg/internal/sys/process"
	"github.com/terraphim/tkg/internal/sys/socket"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

func watchCommand() *cli.Command {
	return &cli.Command{
		Name:     "watch",
		Category: groupSearch,
		Usage:    "keep the index open and current, so that searches skip checking every file",
		Description: `Runs until it is interrupted. ` + "`tkg search`" + ` uses it if it can, with the same results.

Examples:
  tkg watch &
  tkg watch --refresh
  tkg watch --status`,
		Flags: []cli.Flag{
			switchFlag("also refresh the anchors after each change", "refresh"),
			graphRoleFlag(),
			switchFlag("describe the running watcher, and exit 1 if there is none", "status"),
			jsonFlag(),
		},
		Before: atMost(0),
		Action: inWorkspace(runWatch),
	}
}

func runWatch(c *cli.Context, w *app.Workspace) error {
	scope, err := w.Scope(searchcore.Filter{})
	if err != nil {
		return err
	}
	root := scope.Trees[0].Root
	if c.Bool("status") {
		return printWatchStatus(c, root)
	}
	if _, err := w.Graph(); err != nil && c.Bool("refresh") {
		return err
	}
	server, err := watch.Claim(root)
	if err != nil {
		return err
	}
	defer server.Close()
	engine := resident.New(root)
	defer engine.Close()
	progress, finish := indexProgress()
	err = engine.Prepare(c.Context, progress)
	finish()
	if err != nil {
		return err
	}

	ctx, stop := process.UntilStopped(c.Context)
	var refresher sync.WaitGroup
	defer refresher.Wait()
	defer stop()
	report := func(graph kgbuild.Graph, plan *anchors.Plan, err error) {
		if err != nil {
			remark("cannot refresh: %v", err)
			return
		}
		printPlan(c, graph, plan)
		if c.Bool("json") {
			printJSONLine(newRefreshReport(graph, plan))
		}
	}
	if c.Bool("refresh") {
		refresher.Go(func() { w.KeepFresh(ctx, engine, report) })
	}
	return server.Serve(ctx, engine, func() { remark("%s", describeWatch(engine.Status())) })
}

func describeWatch(status resident.Status) string {
	text := fmt.Sprintf("watching %s in %s", words.Counted(status.Files, "file"), words.QuoteIfNeeded(status.Root))
	if status.NoEvents != "" {
		text += "; each search checks them all: " + status.NoEvents
	}
	return text
}

func printWatchStatus(c *cli.Context, root string) error {
	status, err := watch.AskStatus(c.Context, root)
	switch {
	case socket.NobodyListens(err):
		advice := "`tkg watch` starts"
		if shared, err := watch.AskSharedStatus(c.Context, root); err == nil {
			advice = fmt.Sprintf("searches use a running `tkg mcp`, which has answered %d", shared.Queries)
		}
		remark("nothing is watching %s; %s", words.QuoteIfNeeded(root), advice)
		return errNegative
	case err != nil:
		remark("searches do not use the watcher of %s: %v", words.QuoteIfNeeded(root), err)
		return errNegative
	}
	return printResult(c, status, fmt.Sprintf("%s\nsearches answered: %d\n", describeWatch(status), status.Queries))
}
