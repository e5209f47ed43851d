// Package shellcmd reads a shell command line without running any of it: its simple commands,
// their words, and the program behind wrappers such as sudo. The guard, the rewriter and the
// learnings all use it, so they agree on what is a command and what is data.
package shellcmd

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

// Split returns every simple command in source, in the order in which they start: those in chains,
// pipelines, control flow, functions and substitutions. Quoted text and here-documents are data.
func Split(source string) ([]Command, error) {
	stmts, err := Parse(source)
	if err != nil {
		return nil, err
	}
	splitter := splitter{source: source}
	for _, stmt := range stmts {
		splitter.collect(stmt, Command{})
	}
	return splitter.commands, nil
}

type splitter struct {
	source   string
	commands []Command
}

// collect adds the commands under root, which inherit the flags of context.
func (s *splitter) collect(root syntax.Node, context Command) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			if node != root {
				s.collect(node, Command{Substituted: true})
				return false
			}
		case *syntax.BinaryCmd:
			if IsPipe(node) && !context.Piped {
				s.collect(node.X, Command{Substituted: context.Substituted, Piped: true})
				s.collect(node.Y, context)
				return false
			}
		case *syntax.Stmt:
			if call, ok := node.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				command := context
				command.Stmt = node
				command.Start, command.End = span(s.source, call)
				for _, arg := range call.Args {
					command.Words = append(command.Words, ReadWord(s.source, arg))
				}
				s.commands = append(s.commands, command)
			}
		}
		return true
	})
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
