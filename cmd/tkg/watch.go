package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/serve/resident"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

func watchCommand() *cli.Command {
	return &cli.Command{
		Name:     "watch",
		Category: groupSearch,
		Usage:    "keep the index open and current, so that searches skip checking every file",
		Description: `Runs until it is interrupted. ` + "`tkg search`" + ` uses it when it is there, with the same results.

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
		Before: noArguments,
		Action: runWatch,
	}
}

func runWatch(c *cli.Context) error {
	dir, err := realWorkingDir()
	if err != nil {
		return err
	}
	trees, err := searchcore.Locate(dir)
	if err != nil {
		return err
	}
	root, selection := trees[0].Root, kgbuild.Selection{Dir: dir, Role: c.String("role")}
	if c.Bool("status") {
		return printWatchStatus(c, root)
	}
	if c.Bool("refresh") {
		if _, err := kgbuild.Locate(dir, selection.Role); err != nil {
			return err
		}
	}
	server, err := resident.Claim(root)
	if err != nil {
		return err
	}
	defer server.Close()
	progress, finish := indexProgress()
	engine, err := resident.Open(root, progress)
	if finish(); err != nil {
		return err
	}
	defer engine.Close()

	ctx, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends even a long refresh
	var refresher sync.WaitGroup
	defer refresher.Wait()
	defer stop()
	if c.Bool("refresh") {
		refresher.Go(func() {
			engine.KeepAnchors(ctx, selection, func(graph kgbuild.Graph, plan *anchors.Plan, err error) {
				if err != nil {
					remark("cannot refresh: %v", err)
				} else if printPlan(c, graph, plan); c.Bool("json") {
					_ = printJSONLine(newRefreshReport(graph, plan)) // the watcher goes on without its reader
				}
			})
		})
	}
	return server.Serve(ctx, engine, func() { remark("%s", describeWatch(engine.Status())) })
}

func describeWatch(status resident.Status) string {
	text := fmt.Sprintf("watching %s in %s", counted(status.Files, "file"), oneLinePath(status.Root))
	if status.NoEvents != "" {
		text += "; each search checks them all: " + status.NoEvents
	}
	return text
}

func printWatchStatus(c *cli.Context, root string) error {
	status, err := resident.AskStatus(root)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		remark("nothing is watching %s; `tkg watch` starts", oneLinePath(root))
		return errNegative
	case err != nil:
		remark("searches do not use the watcher of %s: %v", oneLinePath(root), err)
		return errNegative
	case c.Bool("json"):
		return printJSON(status)
	}
	_, err = fmt.Printf("%s\nsearches answered: %d\n", describeWatch(status), status.Queries)
	return err
}
