package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/serve/hook"
	"github.com/terraphim/tkg/internal/setup/githooks"
	"github.com/terraphim/tkg/internal/sys/project"
)

func installGitHooks(c *cli.Context) error {
	if c.Bool("mcp") {
		return usageError(c, errors.New("--mcp is for coding agents, not git"), false)
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	setup, err := githooks.Open(dir)
	if err != nil {
		return err
	}
	install, run := !c.Bool("uninstall"), setup.Apply
	if c.Bool("dry-run") {
		run = setup.Plan
	}
	edits, err := run(install, hook.Program())
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(setup.Root, project.DirName)); err != nil && install {
		defer remark("%s has no graph yet; `tkg init` there makes one", setup.Root)
	} else if !install && !slices.ContainsFunc(edits, githooks.Edit.Changes) {
		defer remark("git holds nothing of tkg's for this project")
	}
	if c.Bool("json") {
		return printJSON(edits)
	}
	for _, edit := range edits {
		if path := fromWorkingDir(edit.Path); c.Bool("dry-run") && edit.Changes() {
			fmt.Print(udiff.Unified(path, path, string(edit.Before), string(edit.After)))
		} else {
			fmt.Println(edit.Action, path)
		}
	}
	return nil
}

func mergeDriverCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge-driver",
		Hidden:    true,
		Usage:     "merge three versions of a graph's file into the second, for git",
		ArgsUsage: "BASE OURS THEIRS NAME",
		Description: `Exits 1 if conflicts are left. ` + "`tkg install-hook --agent git`" + ` makes git call it.

Example:
  tkg merge-driver base.md ours.md theirs.md .terraphim/kg/cart.md`,
		Action: func(c *cli.Context) error {
			if c.NArg() != 4 {
				return usageError(c, errors.New("want three files and the name of what they are versions of"), false)
			}
			args := c.Args()
			clean, err := githooks.Merge(args.Get(0), args.Get(1), args.Get(2), args.Get(3))
			if err == nil && !clean {
				return errNegative
			}
			return err
		},
	}
}
