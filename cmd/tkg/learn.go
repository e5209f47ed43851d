package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

func learnCommand() *cli.Command {
	return &cli.Command{
		Name:     "learn",
		Category: groupLearnings,
		Usage:    "capture a failure once, so that every agent avoids it",
		Description: `A capture is a failed command. Sharing it makes a learning, which is suggested to
agents and rises from L1 to L2 as they use it. An id prefix is enough wherever ID is asked for.

Example:
  tkg learn capture 'git push -f' --error 'remote: rejected' --correction 'git push --force-with-lease'
  tkg learn share --all
  tkg learn suggest 'git push rejected' --agent reviewer`,
		Subcommands: []*cli.Command{
			learnCaptureCommand(),
			learnCorrectCommand(),
			learnCorrectionCommand(),
			learnShareCommand(),
			learnSuggestCommand(),
			learnSimilarCommand(),
			learnApplyCommand(),
			learnPromoteCommand(),
			learnRejectCommand(),
			learnForgetCommand(),
			learnListCommand(""),
			learnShowCommand(),
			learnQueryCommand(),
			learnStatsCommand(),
			learnHookCommand(),
			learnSharedCommand(),
		},
	}
}

// learnFlags adds the flags that every `tkg learn` command has.
func learnFlags(own ...cli.Flag) []cli.Flag {
	return append(own, switchFlag("use the user's global store, not the project's", "global"), jsonFlag())
}

func learnAgentFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "agent", Usage: usage, EnvVars: []string{"TERRAPHIM_AGENT"}}
}

func learnGraphFlags() []cli.Flag {
	return []cli.Flag{
		graphRoleFlag(),
		textFlag("thesaurus", "use the thesaurus in `FILE`"),
	}
}

// storeAction is a `tkg learn` command, given its argument.
type storeAction func(c *cli.Context, w *app.Workspace, store *learnings.Store, arg string) error

// withStore makes an action that opens the store, after checking that there is one argument for
// each name. A name that ends in "..." takes all the arguments, joined.
func withStore(action storeAction, name string) cli.ActionFunc {
	return inWorkspace(func(c *cli.Context, w *app.Workspace) error {
		arg := strings.Join(c.Args().Slice(), " ")
		switch {
		case name == "" && c.Args().Present():
			return badUsage(c, "unexpected argument %q", c.Args().First())
		case name != "" && strings.TrimSpace(arg) == "" && !c.Bool("all"):
			return badUsage(c, "missing %s", strings.TrimSuffix(name, "..."))
		case c.NArg() > 1 && !strings.HasSuffix(name, "..."):
			return badUsage(c, "want one %s, got %d arguments", name, c.NArg())
		case c.IsSet("threshold") && c.Float64("threshold") == 0:
			return badUsage(c, "--threshold must be above 0")
		}
		store, err := w.Store(func(options *learnings.Options) {
			options.Scope = storeScope(c, learnings.Everywhere)
			options.Threshold = cmp.Or(c.Float64("threshold"), options.Threshold)
			if c.IsSet("ignore") {
				options.Ignore = append([]string{}, c.StringSlice("ignore")...)
			}
		})
		if err != nil {
			return err
		}
		return action(c, w, store, arg)
	})
}

func storeScope(c *cli.Context, usual learnings.Scope) learnings.Scope {
	if c.Bool("global") {
		return learnings.GlobalOnly
	}
	return usual
}

// learnVocabulary returns nil when there is no graph. A broken one that nobody asked for is only remarked on.
func learnVocabulary(c *cli.Context) (*thesaurus.Thesaurus, error) {
	selection := kgbuild.Selection{Role: c.String("role"), Thesaurus: c.String("thesaurus")}
	vocabulary, err := kgbuild.Vocabulary(selection)
	if err != nil && selection == (kgbuild.Selection{}) {
		if !errors.Is(err, kgbuild.ErrNoGraph) {
			remark("going on without the graph: %v", err)
		}
		return nil, nil
	}
	return vocabulary, err
}

// learnSharedCommand keeps the spellings of terraphim-agent working.
func learnSharedCommand() *cli.Command {
	list, all := learnListCommand(learnings.KindLearning), learnShareCommand()
	all.Name, all.Before = "import", func(c *cli.Context) error { return c.Set("all", "true") }
	return &cli.Command{
		Name:        "shared",
		Hidden:      true,
		Usage:       "terraphim-agent's names for `list --kind learning`, `promote` and `share --all`",
		Description: "Example:\n  tkg learn shared list",
		Subcommands: []*cli.Command{list, learnPromoteCommand(), all},
	}
}

func remarkFaults(faults []learnings.Fault) {
	remarkOnFirst("skipped ", faults, "; `tkg doctor` names them")
}
