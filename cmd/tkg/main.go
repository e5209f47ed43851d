// Command tkg keeps a project's knowledge graph in git and puts it to work.
// This package holds flags and printing only, a file a command.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"
)

// version is set by the linker in release builds.
var version string

// errNegative ends a command with status 1 once it has said why: no match, stale, faults or blocked.
var errNegative = errors.New("negative result")

func main() { os.Exit(run(os.Args)) }

func run(args []string) int {
	app := &cli.App{
		Name:                      "tkg",
		Usage:                     "keep a project's knowledge graph in git and put it to work",
		Version:                   buildVersion(),
		Commands:                  commands(),
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Action:                    unknownCommand,
	}
	prepare(app.Commands)
	err := app.Run(append(args[:1:1], flagsFirst(app.Commands, args[1:])...))
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNegative):
		return 1
	}
	remark("%v", err)
	if os.Getenv("HOME") == "" && strings.Contains(err.Error(), os.DevNull) { // where internal/sys/project then puts the home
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

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see `%s --help`", err, c.Command.HelpName)
}

func unknownCommand(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, fmt.Errorf("no command %q", c.Args().First()), false)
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
