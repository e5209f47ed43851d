package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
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
			fileFlag("guard-thesaurus",
				"block what starts with a key of the thesaurus `FILE`, in place of the built-in patterns"),
			fileFlag("guard-allowlist", "allow what starts with a key of the thesaurus `FILE`"),
		},
		Action: inWorkspace(runGuard),
	}
}

func runGuard(c *cli.Context, w *app.Workspace) error {
	blocklist, blockErr := readIfNamed(c.String("guard-thesaurus"))
	allowlist, allowErr := readIfNamed(c.String("guard-allowlist"))
	if err := cmp.Or(blockErr, allowErr); err != nil {
		return err
	}
	g := w.GuardWith(guard.Options{Blocklist: blocklist, Allowlist: allowlist})
	for _, problem := range g.Problems() {
		remark("%s", words.Printable(problem.Error()))
	}
	if c.Bool("rules") {
		return printResult(c, g.Rules(), describeRules(g.Rules()))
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
		command = strings.TrimSpace(safefile.TrimMark(command))
	}
	verdict := judge(command)
	if c.Bool("json") {
		printJSONLine(verdict)
		return nil
	}
	fmt.Fprint(os.Stderr, words.Printable(describeVerdict(verdict)))
	return negativeIf(verdict.Decision == guard.Block && !c.Bool("fail-open"))
}

func readIfNamed(path string) (*thesaurus.Thesaurus, error) {
	if path == "" {
		return nil, nil
	}
	return thesaurus.Read(path)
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

func describeRules(rules []guard.Rule) string {
	var text strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&text, "%-5s  %s (%s): %s\n", rule.Decision, rule.ID, rule.Source, rule.Reason)
		for _, pattern := range rule.Match {
			fmt.Fprintf(&text, "         %s\n", pattern)
		}
	}
	return text.String()
}
