package grep

import (
	"regexp/syntax"
	"slices"

	"github.com/terraphim/tkg/searchcore/internal/index"
)

// sequence is some neighbouring bytes of a match.
type sequence []*place

// choice is some sequences, of which every match holds at least one.
type choice []sequence

// These bound the work on a large pattern. What passes them is split, and so requires less.
const (
	maxSequences = 16
	maxPlaces    = 48 // which probes can reach across
)

// summary is what is known of the matches of part of a pattern.
type summary struct {
	// isWhole says that starts and ends are the same, and are the matches in full.
	isWhole      bool
	starts, ends choice
	inner        []choice
}

func wholly(matches ...sequence) summary {
	return summary{isWhole: true, starts: matches, ends: matches}
}

func unknown() summary { return summary{starts: choice{nil}, ends: choice{nil}} }

func (s summary) choices() []choice {
	if s.isWhole {
		return []choice{s.starts}
	}
	return append([]choice{s.starts, s.ends}, s.inner...)
}

// requiredBy returns what every match of a simplified tree holds. The first choice is how it starts.
func requiredBy(tree *syntax.Regexp) []choice {
	return summariser{}.summarise(tree, true, true).choices()
}

// summariser remembers the places of each class, which a repetition shares among its copies.
type summariser map[*syntax.Regexp]sequence

// summarise counts an anchor as a newline only where it is first or last, so that "^^" is not two.
func (known summariser) summarise(tree *syntax.Regexp, isFirst, isLast bool) summary {
	switch tree.Op {
	case syntax.OpLiteral:
		s := wholly(nil)
		for runes := range slices.Chunk(tree.Rune, maxPlaces/4) {
			s = join(s, wholly(literalPlaces(runes, tree.Flags&syntax.FoldCase != 0)))
		}
		return s
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		if known[tree] == nil {
			known[tree] = classPlaces(rangesOf(tree))
		}
		return wholly(known[tree])
	case syntax.OpBeginLine, syntax.OpBeginText:
		return anchor(isFirst, true)
	case syntax.OpEndLine, syntax.OpEndText:
		return anchor(isLast, false)
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return wholly(nil)
	case syntax.OpCapture:
		return known.summarise(tree.Sub[0], isFirst, isLast)
	case syntax.OpPlus:
		s := known.summarise(tree.Sub[0], false, false)
		s.isWhole = false
		return s
	case syntax.OpQuest:
		return either([]summary{known.summarise(tree.Sub[0], false, false), wholly(nil)})
	case syntax.OpConcat:
		s := wholly(nil)
		for i, part := range tree.Sub {
			s = join(s, known.summarise(part, isFirst && i == 0, isLast && i == len(tree.Sub)-1))
		}
		return s
	case syntax.OpAlternate:
		branches := make([]summary, len(tree.Sub))
		for i, branch := range tree.Sub {
			branches[i] = known.summarise(branch, isFirst, isLast)
		}
		return either(branches)
	}
	return unknown()
}

func anchor(counts, isBeforeLine bool) summary {
	if !counts {
		return wholly(nil)
	}
	newline := bytePlace('\n')
	newline.isLiteral, newline.isBeforeLine, newline.isAfterLine = false, isBeforeLine, !isBeforeLine
	return wholly(sequence{newline})
}

func join(a, b summary) summary {
	joint, fits := product(a.ends, b.starts)
	s := summary{starts: a.starts, ends: b.ends, inner: append(a.inner, b.inner...)}
	switch {
	case !fits:
		s.inner = append(s.inner, a.ends, b.starts)
	case a.isWhole && b.isWhole:
		return wholly(joint...)
	case a.isWhole:
		s.starts = joint
	case b.isWhole:
		s.ends = joint
	default:
		s.inner = append(s.inner, joint)
	}
	return s
}

func product(firsts, seconds choice) (joint choice, fits bool) {
	if len(firsts)*len(seconds) > max(maxSequences, len(firsts), len(seconds)) {
		return nil, false
	}
	for _, first := range firsts {
		for _, second := range seconds {
			if len(first)+len(second) > maxPlaces {
				return nil, false
			}
			joint = append(joint, slices.Concat(first, second))
		}
	}
	return joint, true
}

func either(branches []summary) summary {
	s := summary{isWhole: true}
	var cheapestOfEach choice
	for _, branch := range branches {
		s.isWhole = s.isWhole && branch.isWhole
		s.starts, s.ends = append(s.starts, branch.starts...), append(s.ends, branch.ends...)
		choices := branch.choices()
		best, _ := cheapest(choices)
		cheapestOfEach = append(cheapestOfEach, choices[best]...)
	}
	if !s.isWhole {
		s.inner = []choice{cheapestOfEach}
	}
	return s
}

// RulesOutFiles reports whether MayMatch can leave any out.
func (p *Pattern) RulesOutFiles() bool { return slices.ContainsFunc(p.required, choice.rulesOutFiles) }

func (c choice) rulesOutFiles() bool {
	return !slices.ContainsFunc(c, func(s sequence) bool { return len(s.literals()) == 0 })
}

// MayMatch returns the files that the index cannot rule out.
func (p *Pattern) MayMatch(ix *index.Index) index.FileSet {
	var literals []string
	var alternatives []choice
	for _, c := range p.required {
		switch {
		case !c.rulesOutFiles():
		case len(c) == 1:
			literals = append(literals, c[0].literals()...)
		default:
			alternatives = append(alternatives, c)
		}
	}
	var files index.FileSet
	if len(literals) > 0 || len(alternatives) == 0 {
		files = ix.MayContain(literals...)
	}
	for _, c := range alternatives {
		withAny := index.NewFileSet(len(ix.Files))
		for _, s := range c {
			withAny.Or(ix.MayContain(s.literals()...))
		}
		if files == nil {
			files = withAny
		}
		files.And(withAny)
	}
	return files
}

// literals returns the runs of known bytes, ASCII case aside, that are long enough for the index.
func (s sequence) literals() (runs []string) {
	var run []byte
	for i := 0; i <= len(s); i++ {
		if i < len(s) && s[i].isLiteral {
			run = append(run, s[i].literal)
			continue
		}
		if len(run) >= index.GramSize {
			runs = append(runs, string(run))
		}
		run = run[:0]
	}
	return runs
}
