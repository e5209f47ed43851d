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
		initCommand(),
		proposeCommand(),
		buildCommand(),
		lintCommand(),
		conceptCommand(),
		diffCommand(),
		graphCommand(),
		anchorsCommand(),
		refreshCommand(),
		mergeDriverCommand(),
		searchCommand(),
		refsCommand(),
		evalCommand(),
		watchCommand(),
		mcpCommand(),
		learnCommand(),
		wikiCommand(),
		replaceCommand(),
		guardCommand(),
		restoreCommand(),
		hookCommand(),
		installHookCommand(),
		trustCommand(),
		doctorCommand(),
		completionCommand(),
	}
}
