package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/thesaurus"
)

func guardCommand() *cli.Command {
	return &cli.Command{
		Name:      "guard",
		Category:  groupAgents,
		Usage:     "judge a shell command as allow, ask or block, without running it",
		ArgsUsage: "[COMMAND]",
		Description: `Reads the command from standard input when none is given. Says nothing if it is allowed.
Exits 1 on a block, and 0 otherwise or under --json or --fail-open.

   tkg guard 'git reset --hard'
   tkg guard --explain 'cd build && rm -rf ./*'`,
		Flags: []cli.Flag{
			jsonFlag(),
			switchFlag("show each command that the line would run, and the rule that matched it", "explain"),
			switchFlag("exit 0 even on a block", "fail-open"),
			switchFlag("list the rules in force", "rules"),
			&cli.StringFlag{Name: "guard-thesaurus", Usage: "block what starts with a key of the thesaurus `FILE`, in place of the built-in patterns", TakesFile: true},
			&cli.StringFlag{Name: "guard-allowlist", Usage: "allow what starts with a key of the thesaurus `FILE`", TakesFile: true},
		},
		Action: runGuard,
	}
}

func runGuard(c *cli.Context) error {
	options, err := guardOptions(c)
	if err != nil {
		return err
	}
	g := guard.New(options)
	for _, problem := range g.Problems() {
		remark("%s", words.Printable(problem.Error()))
	}
	if c.Bool("rules") {
		return printRules(g.Rules(), c.Bool("json"))
	}
	command, err := textArgument(c, c.Args().Slice(), shell.MaxSize)
	if err != nil {
		return err
	}
	judge := g.Judge
	if c.Bool("explain") {
		judge = g.Explain
	}
	if len(command) <= shell.MaxSize { // trimming must not bring a command that was cut under the limit
		command = strings.TrimSpace(strings.TrimPrefix(command, "\uFEFF"))
	}
	verdict := judge(command)
	if c.Bool("json") {
		return printJSONLine(verdict)
	}
	fmt.Fprint(os.Stderr, words.Printable(describeVerdict(verdict)))
	if verdict.Decision == guard.Block && !c.Bool("fail-open") {
		return errNegative
	}
	return nil
}

func guardOptions(c *cli.Context) (options guard.Options, err error) {
	if options.Dir, err = os.Getwd(); err != nil {
		return options, err
	}
	if root, found := project.Find(options.Dir); found {
		options.Trusted = trust.Is(root)
	}
	if path := c.String("guard-thesaurus"); path != "" {
		if options.Blocklist, err = thesaurus.Read(path); err != nil {
			return options, err
		}
	}
	if path := c.String("guard-allowlist"); path != "" {
		options.Allowlist, err = thesaurus.Read(path)
	}
	return options, err
}

func describeVerdict(verdict guard.Verdict) string {
	var text strings.Builder
	for _, stage := range verdict.Stages {
		fmt.Fprintf(&text, "%-5s  %s\n", stage.Outcome, stage.Stage)
		if stage.Matched {
			fmt.Fprintf(&text, "       rule %s\n", strings.TrimSuffix(stage.Rule+": "+stage.MatchedTerm, ": "))
		}
		if stage.Detail != "" {
			fmt.Fprintf(&text, "       %s\n", stage.Detail)
		}
	}
	switch verdict.Decision {
	case guard.Block:
		fmt.Fprintf(&text, "BLOCKED: %s\n", verdict.Reason)
	case guard.Ask:
		fmt.Fprintf(&text, "ASK: %s\n", verdict.Reason)
	}
	if verdict.Alternative != "" {
		fmt.Fprintf(&text, "Instead: %s\n", verdict.Alternative)
	}
	return text.String()
}

func printRules(rules []guard.Rule, asJSON bool) error {
	if asJSON {
		return printJSON(rules)
	}
	var text strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&text, "%-5s  %s (%s): %s\n", rule.Decision, rule.ID, rule.Source, rule.Reason)
		for _, pattern := range rule.Match {
			fmt.Fprintf(&text, "         %s\n", pattern)
		}
	}
	_, err := fmt.Print(words.Printable(text.String()))
	return err
}
