package main

import "github.com/urfave/cli/v2"

// The groups of `tkg --help`.
const (
	groupGraph     = "Graph"
	groupSearch    = "Search"
	groupLearnings = "Learnings"
	groupAgents    = "Agents"
	groupSetup     = "Set-up"
)

func commands() []*cli.Command {
	return []*cli.Command{
		// The graph and its reports.
		initCommand(),
		buildCommand(),
		lintCommand(),
		diffCommand(),
		graphCommand(),

		// Anchors and git.
		anchorsCommand(),
		refreshCommand(),
		mergeDriverCommand(),

		// Search.
		searchCommand(),
		evalCommand(),

		// The resident engine.
		watchCommand(),
		mcpCommand(),

		// Learnings.
		learnCommand(),

		// The wiki.
		wikiCommand(),

		// Rewriting and the guard.
		replaceCommand(),
		guardCommand(),

		// Agent hooks and set-up.
		hookCommand(),
		installHookCommand(),
		trustCommand(),
		doctorCommand(),
	}
}
