// Package shell reads a shell command line without running any of it: its simple commands,
// their words, and the program behind wrappers such as sudo. The guard, the rewriter and the
// learnings all use it, so they agree on what is a command and what is data.
package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxSize is the longest command line that is parsed. The parser limits nesting itself.
const MaxSize = 1 << 20

// ErrTooLong marks a command line past MaxSize.
var ErrTooLong = errors.New("the command is too long")

// Command is one simple command: a program and its arguments.
type Command struct {
	// Words is never empty. It leaves out assignments and redirections.
	Words []Word
	// Start and End are byte offsets in the source. They take in leading assignments.
	Start, End int
	// Substituted is true inside $(...), `...` and <(...).
	Substituted bool
	// Piped is true when a pipe takes the command's output.
	Piped bool
	// ShellEnd is the offset at which the shell or subshell that runs the command ends.
	ShellEnd int
	// Stmt holds the command's syntax, with its redirections.
	Stmt *syntax.Stmt
}

// Texts returns the text of each word.
func (c Command) Texts() []string {
	texts := make([]string, len(c.Words))
	for i, word := range c.Words {
		texts[i] = word.Text
	}
	return texts
}

// Parse reads source as bash, or else as zsh, which agents run on macOS. With an error, it still
// returns the statements before the fault, since a shell runs those.
func Parse(source string) ([]*syntax.Stmt, error) {
	if len(source) > MaxSize {
		return nil, fmt.Errorf("%w: the limit is %d MiB", ErrTooLong, MaxSize>>20)
	}
	stmts, err := parse(source, syntax.LangBash)
	if err != nil {
		if stmts, err := parse(source, syntax.LangZsh); err == nil {
			return stmts, nil
		}
	}
	return stmts, err
}

func parse(source string, language syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(source)) {
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

// Script is what a command line holds.
type Script struct {
	// Commands are in the order in which they start: those in chains, pipelines, control flow,
	// functions and substitutions. Quoted text and here-documents are data.
	Commands []Command
	// Assigned names the variables that it sets, and Defined its functions and aliases.
	Assigned, Defined []string

	source string
}

// Read takes source apart. With an error, the script is empty.
func Read(source string) (Script, error) {
	stmts, err := Parse(source)
	if err != nil {
		return Script{}, err
	}
	script := Script{source: source}
	for _, stmt := range stmts {
		script.collect(stmt, Command{ShellEnd: len(source)})
	}
	return script, nil
}

// Split returns every simple command in source, as Read does.
func Split(source string) ([]Command, error) {
	script, err := Read(source)
	return script.Commands, err
}

// collect adds what lies under root. Its commands inherit the surroundings in context.
func (s *Script) collect(root syntax.Node, context Command) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.Subshell:
			if node == root {
				break
			}
			inner := context
			if _, plain := node.(*syntax.Subshell); !plain {
				inner = Command{Substituted: true}
			}
			_, inner.ShellEnd = span(s.source, node)
			s.collect(node, inner)
			return false
		case *syntax.BinaryCmd:
			if IsPipe(node) {
				piped := Command{Substituted: context.Substituted, Piped: true, ShellEnd: int(node.OpPos.Offset())}
				s.collect(node.X, piped)
				s.collect(node.Y, context)
				return false
			}
		case *syntax.Assign:
			if node.Name != nil {
				s.Assigned = append(s.Assigned, node.Name.Value)
			}
		case *syntax.FuncDecl:
			if node.Name != nil {
				s.Defined = append(s.Defined, node.Name.Value)
			}
		case *syntax.Stmt:
			if call, ok := node.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				s.add(node, call, context)
			}
		}
		return true
	})
}

func (s *Script) add(stmt *syntax.Stmt, call *syntax.CallExpr, command Command) {
	command.Stmt = stmt
	command.Start, command.End = span(s.source, call)
	for _, arg := range call.Args {
		word := ReadWord(s.source, arg)
		command.Words = append(command.Words, word)
		if name, _, ok := strings.Cut(word.Text, "="); ok && command.Words[0].Text == "alias" {
			s.Defined = append(s.Defined, name)
		}
	}
	s.Commands = append(s.Commands, command)
}

// IsVerbatim reports whether a here-document's closing word is quoted, so that nothing in it expands.
func IsVerbatim(source string, hereDocument *syntax.Redirect) bool {
	return strings.ContainsAny(Source(source, hereDocument.Word), `'"\`)
}

// IsPipe reports whether the two sides are joined by | or |&.
func IsPipe(pair *syntax.BinaryCmd) bool { return pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll }

// Source returns the text of a node that was parsed from source.
func Source(source string, node syntax.Node) string {
	start, end := span(source, node)
	return source[start:end]
}

func span(source string, node syntax.Node) (start, end int) {
	end = min(int(node.End().Offset()), len(source))
	return min(int(node.Pos().Offset()), end), end
}
