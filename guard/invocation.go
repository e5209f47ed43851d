package guard

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
)

// program says how a program, or one of its subcommands, reads its arguments.
type program struct {
	// Names are programs, or programs with subcommands: "git", "git commit".
	Names []string `toml:"names"`
	// As is the command that it is judged as: docker-compose as "docker compose". With Runs, it is
	// put before the operands: `yarn workspace api run x` is judged as `yarn run x`.
	As string `toml:"as"`

	Valued      flags `toml:"valued"`
	OneDash     bool  `toml:"one-dash"`
	Abbreviates bool  `toml:"abbreviates"`
	Chdir       flags `toml:"chdir"`

	// Runs says what the operands are, after Skip of them. It is one of the constants below.
	Runs   string `toml:"runs"`
	Skip   int    `toml:"skip"`
	Remote bool   `toml:"remote"`
	// After lists the words, such as --, behind which everything is a command.
	After flags `toml:"after"`
	// Script, SQL and Code list the options whose value is a shell script, SQL, or an interpreter's code.
	Script flags `toml:"script"`
	SQL    flags `toml:"sql"`
	Code   flags `toml:"code"`
}

// flags are options' names, which a rule file separates by spaces.
type flags []string

func (f *flags) UnmarshalText(text []byte) error {
	*f = strings.Fields(string(text))
	return nil
}

// The values of program.Runs.
const (
	runsCommand = "command"
	// runsPackage is a command, but a lone word is the name of one of the package's scripts.
	runsPackage = "package"
	// runsRecipes is the names of a task runner's recipes.
	runsRecipes = "recipes"
	// runsScript is the words of one shell script, and runsScripts one script each.
	runsScript  = "script"
	runsScripts = "scripts"
	// runsShell and runsInterpreter are a script's file and its arguments.
	runsShell       = "shell"
	runsInterpreter = "interpreter"
	runsSQL         = "sql"
)

type operand struct {
	text string
	// maybeValue marks a word that may be the value of the option before it, since nothing says
	// which of the program's options take one.
	maybeValue bool
}

// invocation is a command with its arguments sorted out.
type invocation struct {
	program         string
	options         shell.Options
	operands        []operand
	afterDoubleDash bool
	abbreviates     bool
	// dirs are the folders that the program changes to, in turn.
	dirs []string
	// grammar is that of the deepest subcommand, which depth operands name.
	grammar program
	depth   int
	// rest holds the operands after the subcommand and those that its grammar skips.
	rest []string
}

func findProgram(files []*ruleFile, name string) (grammar program, described, hasSubcommands bool) {
	for _, file := range files {
		for _, p := range file.Programs {
			for _, listed := range p.Names {
				if rest, ok := strings.CutPrefix(listed, name); ok && rest == "" {
					grammar, described = p, true
				} else if ok && rest[0] == ' ' {
					hasSubcommands = true
				}
			}
		}
	}
	return grammar, described, hasSubcommands
}

// readInvocation sorts out the arguments of the named program, one subcommand at a time.
func readInvocation(files []*ruleFile, name string, words []string) *invocation {
	grammar, described, hasSubcommands := findProgram(files, name)
	in := &invocation{program: name, abbreviates: grammar.Abbreviates}
	reader := shell.Grammar{Valued: grammar.Valued, OneDash: grammar.OneDash, InOrder: true}
	for hasSubcommands {
		args := reader.Read(words)
		if len(args.Operands) == 0 {
			break
		}
		at := args.Operands[0]
		sub, subDescribed, deeper := findProgram(files, name+" "+words[at])
		in.addOptions(args, grammar)
		if !subDescribed && !deeper {
			words, grammar.Chdir = words[at:], nil
			break
		}
		in.operands = append(in.operands, operand{text: words[at]})
		name, words = name+" "+words[at], words[at+1:]
		grammar, hasSubcommands = sub, deeper
		reader.Valued = slices.Concat(reader.Valued, sub.Valued)
		in.depth++
	}
	in.grammar = grammar

	// The options of a command that is to be run are not the program's own.
	reader.InOrder = grammar.Runs != "" && grammar.Runs != runsSQL
	for skip := grammar.Skip; ; skip-- {
		args := reader.Read(words)
		in.addOptions(args, grammar)
		if skip > 0 && len(args.Operands) > 0 {
			at := args.Operands[0]
			in.operands, words = append(in.operands, operand{text: words[at]}), words[at+1:]
			continue
		}
		for _, at := range args.Operands {
			afterOption := at > 0 && strings.HasPrefix(words[at-1], "-") && !strings.Contains(words[at-1], "=")
			in.operands = append(in.operands, operand{words[at], afterOption && !described && in.depth == 0})
			in.rest = append(in.rest, words[at])
		}
		in.afterDoubleDash = args.DoubleDash >= 0 && args.DoubleDash < len(words)-1
		return in
	}
}

func (in *invocation) addOptions(args shell.Args, grammar program) {
	in.options = append(in.options, args.Options...)
	for _, option := range args.Options.Named(grammar.Chdir...) {
		in.dirs = append(in.dirs, option.Value)
	}
}

// values returns the value of each option that has one of the names.
func (in *invocation) values(names ...string) (values []string) {
	for _, option := range in.options.Named(names...) {
		values = append(values, option.Value)
	}
	return values
}

// asksForHelp reports whether the program would only describe itself.
func (in *invocation) asksForHelp() bool {
	return len(in.options) > 0 && !slices.ContainsFunc(in.options, func(option shell.Option) bool {
		return option.Name != "--help" && option.Name != "-help" && (option.Name != "--version" || len(in.operands) > 0)
	})
}
