package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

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
			learnListCommand(),
			learnShowCommand(),
			learnQueryCommand(),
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
		&cli.StringFlag{Name: "role", Usage: "use the graph of role `NAME`"},
		&cli.StringFlag{Name: "thesaurus", Usage: "use the thesaurus in `FILE`"},
	}
}

// withStore makes an action that opens the store, after checking that there is one argument for
// each name. A name that ends in "..." takes all the arguments, joined.
func withStore(action func(c *cli.Context, store *learnings.Store, arg string) error, name string) cli.ActionFunc {
	return func(c *cli.Context) error {
		arg := strings.Join(c.Args().Slice(), " ")
		switch {
		case name == "" && c.Args().Present():
			return usageError(c, fmt.Errorf("unexpected argument %q", c.Args().First()), false)
		case name != "" && strings.TrimSpace(arg) == "" && !c.Bool("all"):
			return usageError(c, fmt.Errorf("missing %s", strings.TrimSuffix(name, "...")), false)
		case c.NArg() > 1 && !strings.HasSuffix(name, "..."):
			return usageError(c, fmt.Errorf("want one %s, got %d arguments", name, c.NArg()), false)
		case c.IsSet("threshold") && c.Float64("threshold") == 0:
			return usageError(c, errors.New("--threshold must be above 0"), false)
		}
		options, err := learnings.OptionsFrom(os.LookupEnv)
		if err != nil {
			return err
		}
		if c.IsSet("threshold") {
			options.Threshold = c.Float64("threshold")
		}
		if c.Bool("global") {
			options.Scope = learnings.GlobalOnly
		}
		if c.IsSet("ignore") {
			options.Ignore = append([]string{}, c.StringSlice("ignore")...)
		}
		store, err := learnings.Open(".", options)
		if err != nil {
			return err
		}
		return action(c, store, arg)
	}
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
	list, all := learnListCommand(), learnShareCommand()
	list.Flags[slices.IndexFunc(list.Flags, func(f cli.Flag) bool { return f.Names()[0] == "kind" })].(*cli.StringFlag).Value = string(learnings.KindLearning)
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
	const shown = 10
	for _, fault := range faults[:min(len(faults), shown)] {
		remark("skipped %v", fault)
	}
	if len(faults) > shown {
		remark("skipped %d more files; `tkg doctor` names them", len(faults)-shown)
	}
}

// printStored prints text from the store, which may hold anything.
func printStored(format string, args ...any) error {
	_, err := os.Stdout.WriteString(learnings.Printable(fmt.Sprintf(format, args...)))
	return err
}
