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

// Args are a command's arguments, told apart as getopt does it.
type Args struct {
	// Options has joined letters spelled out: -rf is -r and -f.
	Options []Option
	// Operands are the indexes of the other words.
	Operands []int
	// DoubleDash is the index of the "--" that ended the options, or -1.
	DoubleDash int
}

// Grammar says how a program reads its arguments.
type Grammar struct {
	// Valued lists the flags that take a value, separated by spaces. One written as -S? takes
	// only a value that is joined to it.
	Valued string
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
			if args.Options, wantsValue = g.appendOptions(args.Options, word, i); wantsValue && i+1 < len(words) {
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
		return append(options, Option{name, value, at}), !joined && Listed(g.Valued, name)
	}
	for i := 1; i < len(word); i++ {
		name := "-" + word[i:i+1]
		if required := Listed(g.Valued, name); required || Listed(g.Valued, name+"?") {
			return append(options, Option{name, word[i+1:], at}), required && i+1 == len(word)
		}
		options = append(options, Option{Name: name, At: at})
	}
	return options, false
}

// Find returns the first option that has one of the names, which spaces separate.
func (a Args) Find(names string) (Option, bool) {
	if at := slices.IndexFunc(a.Options, func(o Option) bool { return Listed(names, o.Name) }); at >= 0 {
		return a.Options[at], true
	}
	return Option{}, false
}

// Has reports whether an option has one of the names, which spaces separate.
func (a Args) Has(names string) bool {
	_, found := a.Find(names)
	return found
}

// Listed reports whether word is in a list that spaces separate.
func Listed(list, word string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return word != ""
		}
	}
	return false
}
