// Package failure analyses failed shell commands: which part failed and why, whether that is a fault
// worth remembering, and which later commands got past it. It runs nothing and reads no file.
package failure

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/shell"
)

// Case is a failure and its fix, free of terminal codes.
type Case struct{ Title, Command, Error, Fix, Content string }

// step is one simple command of a line.
type step struct {
	// text is as it was written, and words are without quotes. Neither has the redirections at its end.
	text  string
	words []string
	// inner are the words from the program that does the work, behind any sudo or env.
	inner []string
	// brief is text with each long message, such as a commit's, left out.
	brief string
	// assignments precede the words.
	assignments []string
	// input is the pipeline that feeds the step, with its last |.
	input string
	// written are the files that it redirects into, and inline is set by a here-document.
	written []string
	inline  bool
	start   int
}

func newStep(text string, words []string, start int) step {
	return step{text: text, brief: text, words: words, inner: shell.Unwrap(words), start: start}
}

// maxSteps bounds the comparison of every step with every other. A longer script counts by its end.
const maxSteps = 64

// steps splits a line into its commands. One that is not valid shell is a single step.
func steps(line string) (all []step) {
	commands, err := shell.Split(line)
	input := ""
	for _, c := range commands {
		if c.Substituted {
			continue
		}
		s := newStep(line[c.Start:c.End], c.Texts(), c.Start)
		s.input = input
		s.assignments = strings.Fields(line[c.Start:c.Words[0].Start])
		s.brief = brief(line, c)
		for _, r := range c.Stmt.Redirs {
			target := shell.ReadWord(line, r.Word).Text
			s.inline = s.inline || r.Hdoc != nil
			if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && !strings.HasPrefix(target, "/dev/") {
				s.written = append(s.written, target)
			}
		}
		all, input = append(all, s), ""
		if c.Piped {
			input = s.input + s.text + " | "
		}
	}
	if err == nil && strings.Contains(line, "export ") {
		all = append(all, exports(line)...)
		slices.SortStableFunc(all, func(a, b step) int { return a.start - b.start })
	}
	if fields := strings.Fields(line); len(all) == 0 && len(fields) > 0 {
		return []step{newStep(line, fields, 0)}
	}
	return all[max(0, len(all)-maxSteps):]
}

func brief(line string, c shell.Command) string {
	const longest = 100
	text := line[c.Start:c.End]
	for _, word := range c.Words {
		if source := line[word.Start:word.End]; len(source) > longest && strings.Contains(source, " ") {
			name := source[:max(0, strings.IndexAny(source, `"'`))] // as in body="…"
			text = strings.Replace(text, source, name+`"…"`, 1)
		}
	}
	return text
}

// exports returns the line's export commands, which the parser holds apart from simple commands.
func exports(line string) (all []step) {
	statements, _ := shell.Parse(line)
	for _, statement := range statements {
		for node := range syntax.Preorder(statement) {
			if clause, ok := node.(*syntax.DeclClause); ok && clause.Variant.Value == "export" {
				text, start := shell.Source(line, clause), int(clause.Pos().Offset())
				all = append(all, newStep(text, strings.Fields(text), start))
			}
		}
	}
	return all
}

// mainSteps leaves out the builtins and filters, unless there are no others.
func mainSteps(all []step) []step { return narrow(all, func(s step) bool { return !s.minor() }) }

// Programs returns the programs that do a line's work.
func Programs(line string) (programs []string) {
	for _, s := range mainSteps(steps(line)) {
		programs = append(programs, s.program())
	}
	return programs
}

// IsEveryday reports whether a program is a builtin, or only reads.
func IsEveryday(program string) bool {
	s := newStep(program, []string{program}, 0)
	return s.minor() || s.is(readers)
}

// Written returns the files that a line writes text into, by redirection. A program's log is not one.
func Written(line string) (files []string) {
	if strings.Contains(line, ">") {
		for _, s := range steps(line) {
			if s.edits() {
				files = append(files, s.written...)
			}
		}
	}
	return files
}

// Script returns the file that the last step of a command runs, or else its program.
func Script(command string) string { return lastOf(mainSteps(steps(command))).script() }

// Matches reports whether the last main step of a command matches one of the patterns.
func Matches(patterns []string, command string) bool {
	last := lastOf(mainSteps(steps(command)))
	plain := strings.Join(append([]string{last.program()}, last.arguments()...), " ")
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
