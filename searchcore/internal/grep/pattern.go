// Package grep finds the lines that match an exact search, and the files that could hold one.
package grep

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	dfa "github.com/google/codesearch/regexp"

	"github.com/terraphim/tkg/searchcore/internal/index"
)

// Options say how patterns are read, with ripgrep's meanings.
type Options struct{ Literal, IgnoreCase, SmartCase, WholeWords bool }

// Pattern is a compiled exact search.
type Pattern struct {
	tree *syntax.Regexp
	// needle is text that every match holds byte for byte, or empty. With plain set it is the whole match.
	needle    []byte
	plain     bool
	wholeWord bool
	// Source is the expression that all the patterns make.
	Source string
	// spans finds matches in a line, and spansInWord those with no word character on either side.
	spans, spansInWord *regexp.Regexp
}

// Compile makes one Pattern that matches where any of patterns does.
func Compile(patterns []string, options Options) (*Pattern, error) {
	if len(patterns) == 0 {
		return nil, errors.New("no pattern to search for")
	}
	var alternatives []string
	for _, text := range patterns {
		switch {
		case strings.Contains(text, "\n"):
			return nil, errors.New("a pattern cannot hold a newline: matches are found a line at a time")
		case options.Literal:
			text = regexp.QuoteMeta(text)
		default:
			if _, err := syntax.Parse(text, syntax.Perl); err != nil {
				return nil, fmt.Errorf("%w; use -F to search for it as plain text", err)
			}
		}
		alternatives = append(alternatives, "(?:"+text+")")
	}
	p := &Pattern{wholeWord: options.WholeWords, Source: "(?m)" + strings.Join(alternatives, "|")}
	if only := patterns[0]; options.Literal && len(patterns) == 1 && !utf8.ValidString(only) {
		p.needle, p.plain, p.tree = []byte(only), true, &syntax.Regexp{Op: syntax.OpEmptyMatch}
		return p, nil
	}
	var err error
	if p.tree, err = syntax.Parse(p.Source, syntax.Perl); err != nil {
		return nil, err
	}
	if options.IgnoreCase || options.SmartCase && !hasCapital(p.tree) {
		p.Source = "(?i)" + p.Source
		p.tree, _ = syntax.Parse(p.Source, syntax.Perl) // it parsed without the flag
	}
	changed := anchorToLines(p.tree)
	if changed {
		p.Source = p.tree.String()
	}
	p.needle = []byte(longestNeedle(p.tree))
	p.plain = p.tree.Op == syntax.OpLiteral && len(p.needle) > 0
	if p.plain {
		return p, nil
	}
	p.spans, err = regexp.Compile(p.Source)
	if err == nil && p.wholeWord {
		const edge = `[^\pL\pN\pM_]`
		p.spansInWord, err = regexp.Compile(`(?:^|` + edge + `)(` + p.Source + `)(?:$|` + edge + `)`)
	}
	return p, err
}

// anchorToLines turns \A and \z into ^ and $, since each line is a text of its own.
func anchorToLines(tree *syntax.Regexp) (changed bool) {
	switch tree.Op {
	case syntax.OpBeginText:
		tree.Op, changed = syntax.OpBeginLine, true
	case syntax.OpEndText:
		tree.Op, changed = syntax.OpEndLine, true
	}
	for _, part := range tree.Sub {
		changed = anchorToLines(part) || changed
	}
	return changed
}

func hasCapital(tree *syntax.Regexp) bool {
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 {
		return slices.ContainsFunc(tree.Rune, unicode.IsUpper)
	}
	// A class such as [A-Z] has capitals on purpose; one such as \w has both cases.
	if tree.Op == syntax.OpCharClass {
		holds := func(from, to rune) bool {
			for pair := range slices.Chunk(tree.Rune, 2) {
				if pair[0] <= to && pair[1] >= from {
					return true
				}
			}
			return false
		}
		return holds('A', 'Z') && !holds('a', 'z')
	}
	return slices.ContainsFunc(tree.Sub, hasCapital)
}

// required calls found with each part of tree that every match must match.
func required(tree *syntax.Regexp, found func(*syntax.Regexp)) {
	repeats := tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat && tree.Min > 0
	if tree.Op != syntax.OpConcat && tree.Op != syntax.OpCapture && !repeats {
		found(tree)
		return
	}
	for _, part := range tree.Sub {
		required(part, found)
	}
}

func longestNeedle(tree *syntax.Regexp) (needle string) {
	required(tree, func(part *syntax.Regexp) {
		hasOtherCase := func(r rune) bool { return unicode.SimpleFold(r) != r }
		isExact := part.Flags&syntax.FoldCase == 0 || !slices.ContainsFunc(part.Rune, hasOtherCase)
		if part.Op == syntax.OpLiteral && isExact && len(string(part.Rune)) > len(needle) {
			needle = string(part.Rune)
		}
	})
	return needle
}

// MayMatch returns the files that the index cannot rule out.
func (p *Pattern) MayMatch(ix *index.Index) index.FileSet { return mayMatch(ix, p.tree) }

func mayMatch(ix *index.Index, tree *syntax.Regexp) index.FileSet {
	var literals []string
	var choices []index.FileSet
	required(tree, func(part *syntax.Regexp) {
		switch {
		case part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase != 0:
			literals = append(literals, index.CaselessRuns(string(part.Rune))...)
		case part.Op == syntax.OpLiteral:
			literals = append(literals, string(part.Rune))
		case part.Op == syntax.OpAlternate:
			either := index.NewFileSet(len(ix.Files))
			for _, choice := range part.Sub {
				either.Or(mayMatch(ix, choice))
			}
			choices = append(choices, either)
		}
	})
	files := ix.MayContain(literals...)
	for _, either := range choices {
		files.And(either)
	}
	return files
}

// Matcher is one worker's use of a pattern. It finds lines with a lazy DFA, which is many times as
// fast as package regexp but knows only that a line matches, not where.
type Matcher struct {
	*Pattern
	automaton *dfa.Regexp
}

// NewMatcher returns a Matcher for one goroutine.
func (p *Pattern) NewMatcher() (*Matcher, error) {
	m := &Matcher{Pattern: p}
	var err error
	if !p.plain {
		m.automaton, err = dfa.Compile(p.Source)
	}
	return m, err
}

// nextLine returns the bounds, without the newline, of the first matching line at or after from,
// which is the start of a line.
func (m *Matcher) nextLine(data []byte, from int) (start, end int, found bool) {
	for ; from < len(data); from = end + 1 {
		useNeedle := m.plain || len(m.needle) > 1
		var at int
		if useNeedle {
			at = bytes.Index(data[from:], m.needle)
		} else {
			// Without its last newline, the text does not seem to end in an empty line.
			at = m.automaton.Match(bytes.TrimSuffix(data[from:], []byte("\n")), true, true)
		}
		if at < 0 {
			break
		}
		at += from
		start, end = from+bytes.LastIndexByte(data[from:at], '\n')+1, len(data)
		if n := bytes.IndexByte(data[at:], '\n'); n >= 0 {
			end = at + n
		}
		line := data[start:end]
		matches := m.plain || !useNeedle || m.automaton.Match(line, true, true) >= 0
		if matches && (!m.wholeWord || len(m.marks(line)) > 0) {
			return start, end, true
		}
	}
	return 0, 0, false
}

// marks returns the matches in a line.
func (p *Pattern) marks(line []byte) (marks [][2]int) {
	switch {
	case p.plain:
		for from := 0; ; {
			at := bytes.Index(line[from:], p.needle)
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(p.needle)
			from = start + 1
			if !p.wholeWord || isWordEdge(line, start, end) {
				marks, from = append(marks, [2]int{start, end}), end
			}
		}
	case p.wholeWord:
		for from := 0; from <= len(line); {
			span := p.spansInWord.FindSubmatchIndex(line[from:])
			if span == nil {
				break
			}
			if isWordEdge(line, from+span[2], from+span[3]) {
				marks = append(marks, [2]int{from + span[2], from + span[3]})
			}
			from += max(1, span[3])
		}
	default:
		for _, span := range p.spans.FindAllIndex(line, -1) {
			marks = append(marks, [2]int(span))
		}
	}
	return marks
}

func isWordEdge(line []byte, start, end int) bool {
	before, _ := utf8.DecodeLastRune(line[:start])
	after, _ := utf8.DecodeRune(line[end:])
	isWord := func(r rune) bool { return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	return !isWord(before) && !isWord(after)
}
