package shell

import (
	"slices"
	"strings"
)

// Option is one flag of a command, such as -f or --force, with its value if it has one.
type Option struct {
	Name, Value string
	// At is the index of the word that holds the value, or else the flag.
	At int
}

// Options are a command's flags, in order.
type Options []Option

// Named returns the options that have one of the names.
func (o Options) Named(names ...string) Options {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool { return !slices.Contains(names, option.Name) })
}

// Has reports whether an option has one of the names.
func (o Options) Has(names ...string) bool { return len(o.Named(names...)) > 0 }

// Args are a command's arguments, told apart as getopt does it.
type Args struct {
	// Options has joined letters spelled out: -rf is -r and -f.
	Options Options
	// Operands are the indexes of the other words.
	Operands []int
	// DoubleDash is the index of the "--" that ended the options, or -1.
	DoubleDash int
}

// Grammar says how a program reads its arguments.
type Grammar struct {
	// Valued lists the flags that take a value. One written as -S? takes only a value that is joined to it.
	Valued []string
	// InOrder ends the options at the first operand, as programs that run another do.
	InOrder bool
	// OneDash makes -force one flag and not five, as in Go programs.
	OneDash bool
}

// Read sorts words, which leave out the program's name, into options and operands.
func (g Grammar) Read(words []string) Args {
	args := Args{DoubleDash: -1}
	ended := false
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case !ended && word == "--":
			args.DoubleDash, ended = i, true
		case ended || len(word) < 2 || word[0] != '-':
			args.Operands = append(args.Operands, i)
			ended = ended || g.InOrder
		default:
			var wantsValue bool
			args.Options, wantsValue = g.appendOptions(args.Options, word, i)
			if wantsValue && i+1 < len(words) {
				i++
				last := &args.Options[len(args.Options)-1]
				last.Value, last.At = words[i], i
			}
		}
	}
	return args
}

func (g Grammar) appendOptions(options []Option, word string, at int) (_ []Option, wantsValue bool) {
	if word[1] == '-' || g.OneDash {
		name, value, joined := strings.Cut(word, "=")
		return append(options, Option{name, value, at}), !joined && slices.Contains(g.Valued, name)
	}
	for i := 1; i < len(word); i++ {
		name := "-" + word[i:i+1]
		if required := slices.Contains(g.Valued, name); required || slices.Contains(g.Valued, name+"?") {
			return append(options, Option{name, word[i+1:], at}), required && i+1 == len(word)
		}
		options = append(options, Option{Name: name, At: at})
	}
	return options, false
}
