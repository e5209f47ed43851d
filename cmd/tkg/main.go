// Command tkg keeps a project's knowledge graph in git and puts it to work.
// This package holds flags and printing only, a file a command.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/sys/project"
)

// version is set by the linker in release builds.
var version string

// errNegative ends a command with status 1 once it has said why: no match, stale, faults or blocked.
var errNegative = errors.New("negative result")

func negativeIf(negative bool) error {
	if negative {
		return errNegative
	}
	return nil
}

func main() { os.Exit(run(os.Args)) }

func run(args []string) int {
	tkg := &cli.App{
		Name:                      "tkg",
		Usage:                     "keep a project's knowledge graph in git and put it to work",
		Version:                   buildVersion(),
		Commands:                  commands(),
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Writer:                    &stdout,
		Action:                    unknownCommand,
	}
	prepare(tkg.Commands)
	err := tkg.Run(append(args[:1:1], flagsFirst(tkg.Commands, args[1:])...))
	if stdout.err != nil && (err == nil || errors.Is(err, errNegative)) {
		err = stdout.err
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNegative):
		return 1
	}
	remark("%v", err)
	if project.NeedsHome(err) {
		remark("this needs a home folder; set HOME")
	}
	return 2
}

// prepare makes every command report bad usage alike, and take "help" as an ordinary argument.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.HideHelpCommand = true
		if command.OnUsageError == nil {
			command.OnUsageError = usageError
		}
		if command.Action == nil {
			command.Action = unknownCommand
		}
		prepare(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error { return badUsage(c, "%w", err) }

func badUsage(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%w; see `%s --help`", fmt.Errorf(format, args...), c.Command.HelpName)
}

// inWorkspace makes an action that runs in the workspace at the working directory.
func inWorkspace(action func(*cli.Context, *app.Workspace) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		w, err := app.Open("", c.String("role"))
		if err != nil {
			return err
		}
		return action(c, w)
	}
}

func unknownCommand(c *cli.Context) error {
	if c.Args().Present() {
		return badUsage(c, "no command %q", c.Args().First())
	}
	if c.Command.Name == c.App.Name {
		return cli.ShowAppHelp(c)
	}
	return cli.ShowSubcommandHelp(c)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
