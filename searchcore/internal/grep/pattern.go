// Package grep finds the lines that match an exact search, and the files that could hold one.
//
// Package regexp parses and compiles a pattern, but does not run it: its \b is ASCII, it has no DFA, and
// it skips ahead only to a literal prefix. Here a search has these parts:
//
//	required.go  what every match holds, which rules out files through the index
//	filter.go    picks the rarest of that, and scan.go skips to it by probes.go or shiftor.go
//	dfa.go       decides whether a line matches
//	matcher.go   chooses between filtering and running the DFA over all the text
//	nfa.go       finds where in a line the matches are
package grep

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Options say how patterns are read, with ripgrep's meanings.
type Options struct{ Literal, IgnoreCase, SmartCase, WholeWords bool }

// Pattern is a compiled exact search. It is safe for concurrent use.
type Pattern struct {
	// Source is an expression for package regexp that matches every line which the pattern does.
	Source string

	program  *syntax.Prog
	required []choice
	filter   *filter // nil if nothing is worth skipping to
	// plain is the pattern if that is only some bytes, so that finding them is finding a match.
	plain []byte
}

// Compile makes one Pattern that matches where any of patterns does.
func Compile(patterns []string, options Options) (*Pattern, error) {
	ignoreCase, err := check(patterns, options)
	if err != nil {
		return nil, err
	}
	flags, prefix := syntax.Perl, "(?m)"
	if ignoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?i)(?m)"
	}
	tree := &syntax.Regexp{Op: syntax.OpAlternate}
	var sources []string
	for _, text := range patterns {
		branch, source := literalTree(text, flags), regexp.QuoteMeta(string([]rune(text)))
		if !options.Literal {
			branch, err = syntax.Parse(withUnicodeClasses(text, true), flags)
			source = withUnicodeClasses(text, false)
		}
		if err != nil {
			return nil, err
		}
		tree.Sub, sources = append(tree.Sub, branch.Simplify()), append(sources, "(?:"+source+")")
	}
	if len(tree.Sub) == 1 {
		tree = tree.Sub[0]
	}

	p := &Pattern{Source: prefix + strings.Join(sources, "|"), required: requiredBy(tree)}
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 && !options.WholeWords {
		p.plain = encode(tree.Rune)
	}
	if best, f := cheapest(p.required); f.cost < 1 || p.plain != nil {
		p.filter, f.findsStarts = f, best == 0 && !f.needsNewlineBefore && !f.needsNewlineAfter
	}
	p.program, err = syntax.Compile(tree)
	if err == nil && options.WholeWords {
		requireWordEdges(p.program)
	}
	return p, err
}

// check reports a mistake in the patterns as they were typed, and whether their case is to be ignored.
func check(patterns []string, options Options) (ignoreCase bool, err error) {
	if len(patterns) == 0 {
		return false, errors.New("no pattern to search for")
	}
	for _, text := range patterns {
		tree := literalTree(text, 0)
		if !options.Literal {
			tree, err = syntax.Parse(text, syntax.Perl)
		}
		if err != nil {
			return false, fmt.Errorf("%w; use -F to search for it as plain text", err)
		}
		if strings.Contains(text, "\n") || needsNewline(tree.Simplify()) {
			return false, errors.New("a pattern cannot hold a newline: matches are found a line at a time")
		}
	}
	return options.IgnoreCase || options.SmartCase && isInLowerCase(patterns, options.Literal), nil
}

// literalTree, unlike the parser, takes bytes that are not UTF-8.
func literalTree(text string, flags syntax.Flags) *syntax.Regexp {
	tree := &syntax.Regexp{Op: syntax.OpEmptyMatch, Flags: flags}
	for data := []byte(text); len(data) > 0; {
		r, size := decode(data)
		tree.Op, tree.Rune, data = syntax.OpLiteral, append(tree.Rune, r), data[size:]
	}
	return tree
}

// needsNewline reports whether every match would hold one.
func needsNewline(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral:
		return slices.Contains(tree.Rune, '\n')
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(tree.Sub, needsNewline)
	}
	return false
}

// requireWordEdges allows no word character on either side of a match.
func requireWordEdges(program *syntax.Prog) {
	match := slices.IndexFunc(program.Inst, func(inst syntax.Inst) bool { return inst.Op == syntax.InstMatch })
	added := len(program.Inst)
	program.Inst = append(program.Inst,
		program.Inst[match],
		syntax.Inst{Op: syntax.InstEmptyWidth, Arg: uint32(noWordBefore), Out: uint32(program.Start)})
	program.Inst[match] = syntax.Inst{Op: syntax.InstEmptyWidth, Arg: uint32(noWordAfter), Out: uint32(added)}
	program.Start = added + 1
}
