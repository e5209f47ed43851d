package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/serve/hook"
)

func agentInstallFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("register tkg's MCP server with the agent too", "mcp"),
		switchFlag("edit the agent's settings in this repository, not your own", "project"),
		switchFlag("show the change to the agent's settings, and make none", "dry-run"),
	}
}

func installAgentHooks(c *cli.Context, name string) error {
	agent, err := hook.ParseAgent(name)
	if err != nil {
		return usageError(c, err, false)
	}
	setup := hook.Setup{Agent: agent, Program: hook.Program(), MCP: c.Bool("mcp")}
	if c.Bool("project") {
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		setup.Project = hook.SettingsRoot(dir)
	}
	install, run := !c.Bool("uninstall"), setup.Apply
	if c.Bool("dry-run") {
		run = setup.Plan
	}
	edits, err := run(install)
	if err != nil {
		return err
	}
	changed := slices.ContainsFunc(edits, func(e hook.Edit) bool { return e.Action != hook.Unchanged })
	switch {
	case !changed && !install:
		remark("these settings hold nothing of tkg's; `tkg doctor` says where it is installed")
	case changed && install && !c.Bool("dry-run"):
		defer remark("%s", agent.NextSteps())
	}
	if c.Bool("json") {
		return printJSON(edits)
	}
	for _, edit := range edits {
		if c.Bool("dry-run") && edit.Action != hook.Unchanged {
			fmt.Print(udiff.Unified(edit.Path, edit.Path, string(edit.Before), string(edit.After)))
		} else {
			fmt.Println(edit.Action, edit.Path)
		}
	}
	return nil
}
