package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/serve/mcpserver"
	"github.com/terraphim/tkg/internal/serve/watch"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:      "mcp",
		Category:  groupAgents,
		Usage:     "serve search, the graph and learnings to an agent, over MCP on stdio",
		ArgsUsage: "[DIR]",
		Description: `An agent starts this itself. DIR is a folder in the project. Without it, the server follows
the client's roots, $CLAUDE_PROJECT_DIR or the working directory.
The tools are search, refs, concept, suggest_learnings, record_learning and apply_learning.

Examples:
  tkg install-hook --agent claude --mcp
  tkg mcp ~/src/shop --agent reviewer`,
		Flags:  []cli.Flag{graphRoleFlag(), learnAgentFlag("record learnings under `NAME`, not the client's name")},
		Before: atMost(1),
		Action: func(c *cli.Context) error {
			options := mcpserver.Options{
				Dir: c.Args().First(), ProjectDir: os.Getenv("CLAUDE_PROJECT_DIR"),
				Role: c.String("role"), Agent: c.String("agent"), Version: c.App.Version,
				Share: watch.NewSharer().Share,
			}
			return mcpserver.Serve(c.Context, options, os.Stdin, os.Stdout)
		},
	}
}
