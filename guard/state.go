package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
)

// What only running the command would reveal is marked in text by runes of the private use area.
// They pass through the parser as letters, so they survive sh -c and eval.
const (
	unknown    = "\uE000" // any text, or none
	somewhere  = "\uE001" // any text but the empty one
	anyList    = "\uE002" // any number of names, as xargs reads them
	downloaded = "\uE003" // text from the network
	shellSetup = "\uE004" // what a tool prints for the shell to evaluate, as ssh-agent does

	unknowns = unknown + somewhere + anyList + downloaded + shellSetup

	wordBreak = "\uE005" // between the elements of an array
	pipeFile  = "\uE006" // starts the name of a <(...), which its content follows
)

func isUnknown(text string) bool { return strings.ContainsAny(text, unknowns) }

// notEmpty marks the unknown parts of text as holding something.
func notEmpty(text string) string { return strings.ReplaceAll(text, unknown, somewhere) }

// replaceUnknown puts with in the place of each mark.
func replaceUnknown(text, with string) string {
	for _, mark := range unknowns {
		text = strings.ReplaceAll(text, string(mark), with)
	}
	return text
}

// Past these limits a variable counts as unknown.
const (
	maxVariables = 256
	maxValues    = 8
)

type variable struct {
	name string
	// values are those it may have, by the branches that lead here.
	values   []string
	exported bool
}

// state is what is known of the shell at one point of a script. It is never changed in place.
// The working directory is the variable PWD, and the positional parameters are the array @.
type state struct {
	variables []variable
	errexit   bool // set -e
	nounset   bool // set -u
}

func startingState(dir, home, temp string) *state {
	st := new(state).set("PWD", dir, true)
	for name, value := range map[string]string{"HOME": home, "TMPDIR": temp} {
		if filepath.IsAbs(value) {
			st = st.set(name, value, true)
		}
	}
	return st
}

// remoteHome stands for the home directory on another machine or in a container.
const remoteHome = "/home/remote"

func (s *state) find(name string) int {
	return slices.IndexFunc(s.variables, func(v variable) bool { return v.name == name })
}

func (s *state) get(name string) variable {
	if at := s.find(name); at >= 0 {
		return s.variables[at]
	}
	return variable{name: name, values: []string{unknown}}
}

func (s *state) put(v variable) *state {
	next := *s
	if at := s.find(v.name); at >= 0 {
		next.variables = slices.Clone(s.variables)
		next.variables[at] = v
	} else if len(s.variables) < maxVariables {
		next.variables = append(slices.Clip(s.variables), v)
	}
	return &next
}

func (s *state) set(name, value string, export bool) *state {
	return s.put(variable{name, []string{value}, export || s.get(name).exported})
}

// withAssignments exports each of the words that has the form NAME=value.
func (s *state) withAssignments(words []string) *state {
	for _, word := range words {
		if name, value, ok := shell.Assignment(word); ok {
			s = s.set(name, value, true)
		}
	}
	return s
}

// exported returns the values that the line itself gives a program under the name.
func (s *state) exported(name string) []string {
	if v := s.get(name); v.exported {
		return v.values
	}
	return nil
}

// child is the state of a new shell that this one starts.
func (s *state) child() *state {
	local := func(v variable) bool { return !v.exported }
	return &state{variables: slices.DeleteFunc(slices.Clone(s.variables), local)}
}

// join is the state after either of two branches. A nil state is a branch that does not get there.
// It returns a itself when b adds nothing.
func join(a, b *state) *state {
	if a == nil {
		return b
	}
	if b == nil || a == b {
		return a
	}
	joined := state{slices.Clone(a.variables), a.errexit && b.errexit, a.nounset && b.nounset}
	changed := joined.errexit != a.errexit || joined.nounset != a.nounset
	for _, v := range b.variables {
		if a.find(v.name) < 0 && len(joined.variables) < maxVariables {
			joined.variables, changed = append(joined.variables, a.get(v.name)), true
		}
	}
	for i := range joined.variables {
		v := &joined.variables[i]
		other := b.get(v.name)
		v.exported = v.exported && other.exported
		for _, value := range other.values {
			if len(v.values) >= maxValues {
				value = unknown
			}
			if !slices.Contains(v.values, value) {
				v.values, changed = append(slices.Clip(v.values), value), true
			}
		}
	}
	if !changed {
		return a
	}
	return &joined
}

// outcome is what a command leaves behind: the state if it succeeds, the state if it fails, and
// what it prints.
type outcome struct {
	ok, failed *state
	output     string
}

// ran is the outcome of a program that cannot change the shell.
func ran(st *state, output string) outcome { return outcome{st, st, output} }

func (o outcome) either() *state { return join(o.ok, o.failed) }

// or is the outcome of one branch or the other.
func (o outcome) or(other outcome) outcome {
	output := o.output
	if output != other.output {
		output = concat(output, other.output)
	}
	return outcome{join(o.ok, other.ok), join(o.failed, other.failed), output}
}

// maxOutput is how much of a script's output is followed.
const maxOutput = 64 << 10

func concat(a, b string) string {
	switch {
	case a == "" || b == "":
		return a + b
	case len(a)+len(b) > maxOutput:
		return unknown
	}
	return a + b
}
