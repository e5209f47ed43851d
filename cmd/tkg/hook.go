package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/serve/hook"
	"github.com/terraphim/tkg/internal/sys/process"
)

func hookCommand() *cli.Command {
	return neverFailing(&cli.Command{
		Name:      "hook",
		Category:  groupAgents,
		Usage:     "answer one event of a coding agent",
		UsageText: "tkg hook --agent " + host.Names("|") + " < EVENT.json",
		Description: `Agents run this, once ` + "`tkg install-hook`" + ` has told them to. Before a command it guards,
rewrites and warns; after one it learns; on a prompt it records "use X instead of Y". It always exits 0.

  TERRAPHIM_REWRITE_MODE  suggest (the default), apply or off
  TERRAPHIM_REWRITE_ROLE  the role whose vocabulary rewrites commands
  TKG_REWRITE_COMMITS     1 to rewrite commit messages too
  TERRAPHIM_AGENT         the name under which uses of a fix count

Example:
  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git reset --hard"}}' | tkg hook --agent claude`,
		Flags: []cli.Flag{textFlag("agent", "`NAME`: "+host.Names(", "))},
		Action: func(c *cli.Context) error {
			agent, err := host.Named(c.String("agent"))
			if err != nil {
				return badUsage(c, "%w", err)
			}
			return serveHook(c, hook.Request{Agent: agent})
		},
	})
}

func learnHookCommand() *cli.Command {
	return neverFailing(&cli.Command{
		Name:  "hook",
		Usage: "learn from one agent event, with terraphim-agent's flags",
		Description: `This is ` + "`tkg hook`" + ` without the guard and rewriting. Warnings go to standard error,
and a payload of Terraphim's shape is passed on to standard output, redacted. It always exits 0.

Example:
  echo '{"tool_name":"Bash","tool_input":{"command":"git push -f"},"tool_result":{"exit_code":1,"stderr":"rejected"}}' | tkg learn hook`,
		Flags: []cli.Flag{
			choiceFlag("format", "auto", "the `AGENT`: "+host.Names(", ")+" or auto"),
			choiceFlag("learn-hook-type", string(host.AfterCommand),
				"the `EVENT`, if the payload names none: post-tool-use, pre-tool-use or user-prompt-submit"),
		},
		Action: func(c *cli.Context) (err error) {
			request := hook.Request{LearnOnly: true, Moment: host.Moment(c.String("learn-hook-type"))}
			if !slices.Contains([]host.Moment{host.BeforeCommand, host.AfterCommand, host.OnPrompt}, request.Moment) {
				err = fmt.Errorf("no hook type %q", request.Moment)
			} else if c.String("format") != "auto" {
				request.Agent, err = host.Named(c.String("format"))
			}
			if err != nil {
				return badUsage(c, "%w", err)
			}
			return serveHook(c, request)
		},
	})
}

func serveHook(c *cli.Context, request hook.Request) error {
	request.Payload = os.Stdin
	response := hook.Serve(c.Context, request)
	process.IgnoreBrokenPipe() // an agent may have stopped listening
	if len(response.Stdout) > 0 {
		_, _ = os.Stdout.Write(response.Stdout)
	}
	if request.LearnOnly {
		for _, note := range response.Notes {
			fmt.Fprintln(os.Stderr, note)
		}
	}
	return response.Fault
}

// neverFailing makes a command report its errors and exit 0: to an agent, status 2 means "block".
func neverFailing(command *cli.Command) *cli.Command {
	forgive := func(err error) error {
		if err != nil {
			remark("%v", err)
		}
		return nil
	}
	action := command.Action
	command.Action = func(c *cli.Context) error { return forgive(action(c)) }
	command.OnUsageError = func(c *cli.Context, err error, _ bool) error { return forgive(badUsage(c, "%w", err)) }
	return command
}
