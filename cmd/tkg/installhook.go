package main

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/setup/agents"
	"github.com/terraphim/tkg/internal/setup/githooks"
)

func installHookCommand() *cli.Command {
	return &cli.Command{
		Name:      "install-hook",
		Category:  groupSetup,
		Usage:     "make git or a coding agent run tkg",
		UsageText: "tkg install-hook --agent git|" + host.Names("|") + " [options]",
		Description: `Adds tkg to the agent's settings and keeps all else in them. Running it again changes nothing,
and --uninstall takes out only what tkg put in. A file that does not parse is refused.

For git it installs hooks that refresh the graph on each commit, merge and rebase, and a merge driver.

Examples:
  tkg install-hook --agent git
  tkg install-hook --agent claude --mcp
  tkg install-hook --agent codex --project --dry-run
  tkg install-hook --agent opencode --uninstall`,
		Flags: []cli.Flag{
			textFlag("agent", "`NAME`: git, "+host.Names(", ")),
			switchFlag("remove tkg's hooks", "uninstall"),
			jsonFlag(),
			switchFlag("register tkg's MCP server with the agent too", "mcp"),
			switchFlag("edit the agent's settings in this repository, not your own", "project"),
			switchFlag("show the change to the agent's settings, and make none", "dry-run"),
		},
		Action: inWorkspace(runInstallHook),
	}
}

func runInstallHook(c *cli.Context, w *app.Workspace) error {
	name := c.String("agent")
	if name == "" && c.NArg() == 1 {
		name = c.Args().First() // as in Terraphim
	} else if name == "" || c.Args().Present() {
		return badUsage(c, "name one agent, with --agent")
	}
	if name == "git" {
		return installGitHooks(c, w)
	}
	agent, err := host.Named(name)
	if err != nil {
		return badUsage(c, "%w", err)
	}
	settings := agents.Setup{Agent: agent, Program: setup.Program(), MCP: c.Bool("mcp")}
	if c.Bool("project") {
		settings.Project = w.SettingsDir()
	}
	install := !c.Bool("uninstall")
	edits, err := settings.Apply(install, c.Bool("dry-run"))
	if err != nil {
		return err
	}
	printEdits(c, edits, func(path string) string { return path })
	switch changed := slices.ContainsFunc(edits, setup.Edit.Changes); {
	case !changed && !install:
		remark("these settings hold nothing of tkg's; `tkg doctor` says where it is installed")
	case changed && install && !c.Bool("dry-run"):
		remark("%s", agent.NextSteps)
	}
	return nil
}

func installGitHooks(c *cli.Context, w *app.Workspace) error {
	if c.Bool("mcp") {
		return badUsage(c, "--mcp is for coding agents, not git")
	}
	clone, err := githooks.Open(w.Dir)
	if err != nil {
		return err
	}
	install := !c.Bool("uninstall")
	edits, err := clone.Apply(install, c.Bool("dry-run"), setup.Program())
	if err != nil {
		return err
	}
	printEdits(c, edits, fromWorkingDir)
	if step := clone.LeftToDo(); step != "" && install && !c.Bool("dry-run") {
		remark("%s", step)
	}
	switch {
	case install && w.Root() != w.Project:
		remark("%s has no graph yet; `tkg init` there makes one", clone.Root)
	case !install && !slices.ContainsFunc(edits, setup.Edit.Changes):
		remark("git holds nothing of tkg's for this project")
	}
	return nil
}

func printEdits(c *cli.Context, edits []setup.Edit, shown func(path string) string) {
	if c.Bool("json") {
		printJSON(edits)
		return
	}
	for _, edit := range edits {
		if path := shown(edit.Path); c.Bool("dry-run") && edit.Changes() {
			printf("%s", udiff.Unified(path, path, string(edit.Before), string(edit.After)))
		} else {
			printf("%s %s\n", edit.Action, path)
		}
	}
}
