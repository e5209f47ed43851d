package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its arguments, where urfave/cli looks for them.
func flagsFirst(commands []*cli.Command, args []string) []string {
	if len(args) == 0 {
		return args
	}
	at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(args[0]) })
	if at < 0 {
		return args
	}
	command, ordered := commands[at], args[:1:1]
	if len(command.Subcommands) > 0 {
		return append(ordered, flagsFirst(command.Subcommands, args[1:])...)
	}
	var positional []string
	for rest := args[1:]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		if arg == "--" {
			positional = append(positional, rest...)
			break
		}
		if name, _, _ := strings.Cut(arg, "="); len(arg) < 2 || arg[0] != '-' || strings.ContainsAny(name, " \n") {
			positional = append(positional, arg)
			continue
		}
		flags, wantsValue := splitFlag(command, arg)
		ordered = append(ordered, flags...)
		if wantsValue {
			if len(rest) == 0 {
				return ordered // urfave/cli reports the missing value
			}
			ordered, rest = append(ordered, rest[0]), rest[1:]
		}
	}
	return slices.Concat(ordered, []string{"--"}, positional)
}

// splitFlag spells out joined short flags such as -iw and -C2, and reports whether the next
// argument is a value.
func splitFlag(command *cli.Command, arg string) (flags []string, wantsValue bool) {
	if known, takesValue := lookUpFlag(command, strings.TrimLeft(arg, "-")); known || arg[1] == '-' {
		return []string{arg}, takesValue
	}
	for i := 1; i < len(arg); i++ {
		known, takesValue := lookUpFlag(command, arg[i:i+1])
		if !known {
			return []string{arg}, false
		}
		flags = append(flags, "-"+arg[i:i+1])
		if takesValue && i+1 < len(arg) {
			return append(flags, strings.TrimPrefix(arg[i+1:], "=")), false
		}
		wantsValue = takesValue
	}
	return flags, wantsValue
}

func lookUpFlag(command *cli.Command, name string) (known, takesValue bool) {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			_, isSwitch := flag.(*cli.BoolFlag)
			return true, !isSwitch
		}
	}
	return false, false
}
