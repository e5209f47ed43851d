package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Category:  groupSetup,
		Usage:     "print a shell's completion script",
		ArgsUsage: "bash|zsh|fish",
		Description: `Examples:
  source <(tkg completion bash)
  source <(tkg completion zsh)
  tkg completion fish > ~/.config/fish/completions/tkg.fish`,
		Action: runCompletion,
	}
}

const zshPreamble = "autoload -U compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n"

func runCompletion(c *cli.Context) error {
	switch c.Args().First() {
	case "bash":
		printf("%s", bashCompletion(c.App.Commands))
	case "zsh":
		printf("%s%s", zshPreamble, bashCompletion(c.App.Commands))
	case "fish":
		script, err := c.App.ToFishCompletion()
		printf("%s", script)
		return err
	default:
		return badUsage(c, "name a shell: bash, zsh or fish")
	}
	return nil
}

// bashCompletion lists the words in the script itself. urfave/cli's own script asks the program by
// running the half-typed command, which after a "--" really runs.
func bashCompletion(commands []*cli.Command) string {
	var script strings.Builder
	script.WriteString("_tkg() {\n  local offers= typed=${COMP_WORDS[COMP_CWORD]}\n" +
		"  case \"${COMP_WORDS[*]:1:$((COMP_CWORD - 1))} \" in\n")
	var describe func(prefix string, commands []*cli.Command)
	describe = func(prefix string, commands []*cli.Command) {
		var names []string
		for _, command := range commands {
			if command.Hidden {
				continue
			}
			names = append(names, command.Name)
			if len(command.Subcommands) > 0 {
				describe(prefix+command.Name+" ", command.Subcommands)
				continue
			}
			flags := "--help"
			for _, flag := range command.VisibleFlags() {
				flags += " --" + flag.Names()[0]
			}
			fmt.Fprintf(&script, "    '%s%s '*) [[ $typed == -* ]] && offers='%s' ;;\n", prefix, command.Name, flags)
		}
		fmt.Fprintf(&script, "    '%s ') offers='%s' ;;\n", strings.TrimSpace(prefix), strings.Join(names, " "))
	}
	describe("", commands)
	script.WriteString("  esac\n  COMPREPLY=($(compgen -W \"$offers\" -- \"$typed\"))\n}\n" +
		"complete -o default -F _tkg tkg\n")
	return script.String()
}
