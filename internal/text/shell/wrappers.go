package shell

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/tomlfile"
)

// Program returns the name by which a command's first word is known: /bin/rm is rm.
func Program(word string) string { return word[strings.LastIndexByte(word, '/')+1:] }

//go:embed wrappers.toml
var wrappersText string

// wrapper is a row of wrappers.toml.
type wrapper struct {
	Names, Valued, Inert, Chdir []string
	Operands                    int
}

var wrappers = sync.OnceValue(func() []wrapper {
	return tomlfile.Embedded[struct{ Wrapper []wrapper }](wrappersText).Wrapper
})

// Wrapped looks behind one wrapper, such as sudo, env or timeout, whose later arguments are a
// command. It returns the index in words of that command, or 0 if there is none, and the option
// with which the wrapper changes folder, if any.
func Wrapped(words []string) (inner int, chdir Option) {
	program := Program(words[0])
	if !strings.Contains(wrappersText, `"`+program+`"`) { // most commands are spared the parsing
		return 0, Option{}
	}
	row := slices.IndexFunc(wrappers(), func(w wrapper) bool { return slices.Contains(w.Names, program) })
	if row < 0 {
		return 0, Option{}
	}
	wrapper := wrappers()[row]
	args := Grammar{Valued: wrapper.Valued, InOrder: true}.Read(words[1:])
	if args.Options.Has(wrapper.Inert...) || len(args.Operands) <= wrapper.Operands {
		return 0, Option{}
	}
	for _, option := range args.Options.Named(wrapper.Chdir...) {
		chdir = Option{option.Name, option.Value, option.At + 1}
	}
	for _, at := range args.Operands[wrapper.Operands:] {
		if _, _, assigns := Assignment(words[at+1]); !assigns && words[at+1] != "-" {
			return at + 1, chdir
		}
	}
	return 0, Option{}
}

// Assignment splits a word such as NAME=value.
func Assignment(word string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(word, "=")
	return name, value, ok && syntax.ValidName(name)
}

// MaxWrappers is how many wrappers Unwrap looks behind.
const MaxWrappers = 32

// Unwrap returns words from the program that does the work: `sudo -u app env CI=1 make x` is `make x`.
func Unwrap(words []string) []string {
	for i := 0; i < MaxWrappers && len(words) > 0; i++ {
		inner, _ := Wrapped(words)
		if inner == 0 {
			break
		}
		words = words[inner:]
	}
	return words
}
