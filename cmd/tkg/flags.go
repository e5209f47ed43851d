package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// switchFlag is an on-or-off flag. Names after the first are aliases.
func switchFlag(usage string, names ...string) cli.Flag {
	return &cli.BoolFlag{Name: names[0], Aliases: names[1:], Usage: usage, DisableDefaultText: true}
}

func textFlag(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

func choiceFlag(name, usual, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Value: usual, Usage: usage}
}

func fileFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Aliases: aliases, Usage: usage, TakesFile: true}
}

func jsonFlag() cli.Flag      { return switchFlag("print JSON", "json") }
func graphRoleFlag() cli.Flag { return textFlag("role", "use the graph of the role `NAME`") }
func outputFlag() cli.Flag    { return fileFlag("output", "write to `FILE`, or print with -", "o") }

// atMost refuses more than n arguments.
func atMost(n int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.NArg() > n {
			return badUsage(c, "unexpected argument %q", c.Args().Get(n))
		}
		return nil
	}
}

// chosenFormat returns --format, which must be one of formats or json, the same as --json.
func chosenFormat(c *cli.Context, formats ...string) (string, error) {
	format := strings.ToLower(c.String("format"))
	switch {
	case format != "json" && !slices.Contains(formats, format):
		return "", badUsage(c, "no format %q: use %s or json", format, strings.Join(formats, ", "))
	case !c.Bool("json"):
		return format, nil
	case c.IsSet("format") && format != "json":
		return "", badUsage(c, "--json and --format %s exclude each other", format)
	}
	return "json", nil
}

// textArgument returns the arguments as one text, or else standard input, up to one byte past limit.
func textArgument(c *cli.Context, args []string, limit int64) (string, error) {
	if len(args) > 0 {
		return strings.Join(args, " "), nil
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", badUsage(c, "give the text as an argument or on standard input")
	}
	var text strings.Builder
	if info, err := os.Stdin.Stat(); err == nil {
		text.Grow(int(min(info.Size(), limit)))
	}
	_, err := io.Copy(&text, io.LimitReader(os.Stdin, limit+1))
	return text.String(), err
}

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
