// Package failure analyses failed shell commands: which part failed, how alike two failures are,
// and whether a later command is the fix.
package failure

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
)

// Case is a failure and its fix, free of terminal codes.
type Case struct{ Title, Command, Error, Fix, Content string }

var (
	// TestRunners fail as a matter of course while code is being written, which teaches nothing.
	TestRunners = []string{
		"cargo test*", "cargo nextest*", "go test*", "npm test*", "npm run test*", "yarn test*", "pnpm test*",
		"bun test*", "pytest*", "python -m pytest*", "python3 -m pytest*", "uv run pytest*", "jest*", "npx jest*",
		"vitest*", "npx vitest*",
	}
	// builtins prepare for a command, or report on it.
	builtins = []string{
		"cd", "pushd", "popd", "echo", "printf", "export", "set", "unset", "true", ":", "sleep", "pwd", "clear",
		"exit",
	}
	// filters only reshape what is piped into them.
	filters = []string{
		"head", "tail", "grep", "egrep", "rg", "tee", "cat", "sed", "awk", "sort", "uniq", "wc", "cut", "tr", "less",
		"more", "column",
	}
)

// step is one simple command of a line.
type step struct {
	// text is as it was written, and words are without quotes. Neither has the redirections at its end.
	text  string
	words []string
	// assignments precede the words.
	assignments []string
	// minor marks builtins and filters.
	minor bool
}

// program is the one that does the work, behind any sudo or env.
func (s step) program() string { return shell.Program(s.unwrapped()[0]) }

func (s step) unwrapped() []string {
	if inner := shell.Unwrap(s.words); len(inner) > 0 {
		return inner
	}
	return s.words
}

// steps splits a line into its commands. One that is not valid shell is a single step.
func steps(line string) []step {
	commands, err := shell.Split(line)
	if fields := strings.Fields(line); (err != nil || len(commands) == 0) && len(fields) > 0 {
		return []step{{text: line, words: fields}}
	}
	var all []step
	afterPipe := false
	for _, c := range commands {
		if c.Substituted {
			continue
		}
		s := step{text: line[c.Start:c.End], words: c.Texts()}
		s.assignments = strings.Fields(line[c.Start:c.Words[0].Start])
		s.minor = slices.Contains(builtins, s.program()) || afterPipe && slices.Contains(filters, s.program())
		all, afterPipe = append(all, s), c.Piped
	}
	return all
}

// mainSteps leaves out the minor steps, unless there are no others.
func mainSteps(all []step) []step { return narrow(all, func(s step) bool { return !s.minor }) }

// Blame returns the part of a line that failed with output, or all of it when the output does not tell.
func Blame(line, output string) string {
	all := steps(line)
	if len(all) < 2 {
		return line
	}
	signers, mentioned := map[string]bool{}, map[string]bool{}
	for _, line := range ErrorLines(output) {
		// Programs sign their complaints ("make: ***"), and so does the shell for them ("sh: 1: cd: can't").
		if parts := strings.SplitN(line, ":", 5); len(parts) > 1 {
			for _, part := range parts {
				name, _, _ := strings.Cut(strings.TrimSpace(part), "[")
				signers[path.Base(name)] = true
			}
		}
		for word := range strings.FieldsFuncSeq(line, endsWord) {
			mentioned[word] = true
		}
	}
	mentions := func(word string) bool { return mentioned[word] }
	signed := func(s step) bool { return signers[s.program()] }
	suspects, main := narrow(all, signed), mainSteps(all)
	if len(suspects) == len(all) {
		suspects = narrow(main, func(s step) bool { return mentions(s.program()) })
	}
	suspects = narrow(suspects, func(s step) bool { return slices.ContainsFunc(s.unwrapped()[1:], mentions) })
	if len(suspects) == 1 {
		return suspects[0].text
	}
	return line
}

func endsWord(r rune) bool { return r == ':' || endsToken(r) }

// narrow keeps the steps that fit, unless none does.
func narrow(all []step, fits func(step) bool) []step {
	if kept := slices.DeleteFunc(slices.Clone(all), func(s step) bool { return !fits(s) }); len(kept) > 0 {
		return kept
	}
	return all
}

// Matches reports whether the last main step of a command matches one of the patterns.
func Matches(patterns []string, command string) bool {
	main := mainSteps(steps(command))
	if len(main) == 0 {
		return false
	}
	last := main[len(main)-1]
	plain := strings.Join(append([]string{last.program()}, last.unwrapped()[1:]...), " ")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSpace(pattern)
		return glob(pattern, plain) || glob(pattern, last.text) || glob(pattern, command)
	})
}

// glob is path.Match with a * that also crosses slashes.
func glob(pattern, text string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

// wordsOf returns the words of the steps, one step after another.
func wordsOf(steps []step) (all []string) {
	for _, s := range steps {
		all = append(all, s.words...)
	}
	return all
}

// Signature is what a line does, with its folder and variables but not its filters and reports. Each
// word is enclosed in NULs, so that one signature can be looked for in another.
func Signature(line string) string {
	var parts []string
	for _, s := range steps(line) {
		if !s.minor || s.program() == "cd" {
			parts = slices.Concat(parts, s.assignments, s.words)
		}
	}
	if len(parts) == 0 {
		parts = strings.Fields(line)
	}
	return "\x00" + strings.Join(parts, "\x00") + "\x00"
}

// Programs returns the programs that do a line's work.
func Programs(line string) (programs []string) {
	for _, s := range mainSteps(steps(line)) {
		programs = append(programs, s.program())
	}
	return programs
}

// IsEveryday reports whether a program is a builtin, or only reads.
func IsEveryday(program string) bool {
	return slices.Contains(readOnly, program) || slices.Contains(builtins, program)
}
