package main

import (
	"errors"

	"github.com/urfave/cli/v2"
)

func installHookCommand() *cli.Command {
	return &cli.Command{
		Name:      "install-hook",
		Category:  groupSetup,
		Usage:     "make git or a coding agent run tkg",
		UsageText: "tkg install-hook --agent git|claude|codex|opencode [options]",
		Description: `Adds tkg to the agent's settings and keeps all else in them. Running it again changes nothing,
and --uninstall takes out only what tkg put in. A file that does not parse is refused.

For git it installs hooks that refresh the graph on each commit, merge and rebase, and a merge driver.

Examples:
  tkg install-hook --agent git
  tkg install-hook --agent claude --mcp
  tkg install-hook --agent codex --project --dry-run
  tkg install-hook --agent opencode --uninstall`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "agent", Usage: "`NAME`: git, claude, codex or opencode"},
			switchFlag("remove tkg's hooks", "uninstall"),
			jsonFlag(),
		}, agentInstallFlags()...),
		Action: func(c *cli.Context) error {
			agent := c.String("agent")
			if agent == "" && c.NArg() == 1 {
				agent = c.Args().First() // as in Terraphim
			} else if agent == "" || c.Args().Present() {
				return usageError(c, errors.New("name one agent, with --agent"), false)
			}
			if agent == "git" {
				return installGitHooks(c)
			}
			return installAgentHooks(c, agent)
		},
	}
}
