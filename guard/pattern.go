package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/match"

	"github.com/terraphim/tkg/internal/text/shell"
)

// pattern describes commands, word by word. Any word may list alternatives, as in a|b.
//
//	git            the first word is the program
//	reset          the next operand; * and ? are wildcards
//	-f, --opt=v*   an option, anywhere before "--"
//	--             some operand follows "--"
//	!word          no such option, or no such operand among those left
//	... a b        each of a and b is some later operand; a last $ makes b the last one
//	$NAME=v*       a variable that the line exports to the command
//	<tree>         a path, weighed as pathChecks describes
type pattern string

const (
	gap        = "..."
	lastAnchor = "$"
	// maxBacktracking bounds the work of a wildcard match, for each byte of text.
	maxBacktracking = 100
)

func (p pattern) check() error {
	terms := strings.Fields(string(p))
	if len(terms) == 0 || strings.ContainsAny(terms[0], "*?/!") || terms[0] == gap {
		return fmt.Errorf("the pattern %q must start with the name of a program, with no path or wildcard", p)
	}
	if at := slices.Index(terms, gap); at >= 0 && slices.Contains(terms[at+1:], gap) {
		return fmt.Errorf("the pattern %q may hold only one %s", p, gap)
	}
	for _, term := range terms[1:] {
		for alternative := range strings.SplitSeq(term, "|") {
			if _, name, ok := placeholder(alternative); ok && !oneOf(name, pathChecks...) {
				return fmt.Errorf("<%s> is not one of: %s", name, strings.Join(pathChecks, " "))
			}
		}
	}
	return nil
}

// placeholder splits a term such as of=<disk>.
func placeholder(term string) (prefix, name string, ok bool) {
	prefix, rest, found := strings.Cut(term, "<")
	name, closed := strings.CutSuffix(rest, ">")
	return prefix, name, found && closed
}

// weight is how well a term matched: not at all (zero), or with a ceiling on the decision.
type weight struct {
	ceiling Decision
	detail  string
}

func weightOf(matched bool) weight {
	if matched {
		return weight{ceiling: Block}
	}
	return weight{}
}

func heavier(a, b weight) weight {
	if b.ceiling > a.ceiling {
		return b
	}
	return a
}

// matcher matches patterns against one command.
type matcher struct {
	*invocation
	weigh func(check, path string) weight
	// variable returns the values that the line may export under a name.
	variable func(name string) []string
	// For a recoverable rule, spares excuses one path and spared the whole command. spares may be nil.
	spares              func(path string) bool
	spared, recoverable bool
	// inScript leaves out the rules that do not look into a package's scripts.
	inScript bool
	// late reports that time is up, after which nothing matches.
	late func() bool
	// exact is for patterns that allow. They must account for every operand, and their wildcards
	// stand only for text that is known and does not climb out of a folder.
	exact bool
}

func (m matcher) match(p pattern) weight {
	programs, rest, _ := strings.Cut(strings.TrimSpace(string(p)), " ")
	if !anyAlternative(programs, func(name string) bool { return strings.EqualFold(name, m.program) }) {
		return weight{}
	}
	var operandTerms []string
	for term := range strings.FieldsSeq(rest) {
		switch option, negated := strings.CutPrefix(term, "!"); {
		case len(option) > 1 && option[0] == '$' && strings.Contains(option, "="):
			if m.hasVariable(option) == negated {
				return weight{}
			}
		case !strings.HasPrefix(option, "-"):
			operandTerms = append(operandTerms, term)
		case m.hasOption(option, !negated && !m.exact) == negated:
			return weight{}
		}
	}
	return m.matchOperands(operandTerms)
}

func (m matcher) matchOperands(terms []string) weight {
	result, operands, afterGap := weightOf(true), m.operands, false
	for i, term := range terms {
		var found weight
		switch negated := term[0] == '!'; {
		case term == gap:
			afterGap = true
			continue
		case term == lastAnchor && i == len(terms)-1:
			continue
		case negated:
			found = weightOf(m.weighAny(term[1:], operands).ceiling == 0)
		case term == "<"+defaultUpstream+">":
			found = m.weigh(defaultUpstream, "")
		case len(operands) == 0:
		case afterGap && i == len(terms)-2 && terms[i+1] == lastAnchor:
			found = m.weighAny(term, operands[len(operands)-1:])
		case afterGap:
			found = m.weighAny(term, operands)
		default:
			found = m.weighAny(term, operands[:1])
			for found.ceiling == 0 && !m.exact && len(operands) > 1 && operands[0].maybeValue {
				operands = operands[1:]
				found = m.weighAny(term, operands[:1])
			}
			operands = operands[1:]
		}
		if found.ceiling == 0 || m.exact && m.late() {
			return weight{}
		}
		if found.ceiling < result.ceiling || found.detail != "" {
			result = weight{min(found.ceiling, result.ceiling), found.detail}
		}
	}
	if m.exact && !afterGap && len(operands) > 0 {
		return weight{}
	}
	return result
}

// weighAny returns the heaviest match of the term with any of the operands.
func (m matcher) weighAny(term string, operands []operand) (found weight) {
	for alternative := range strings.SplitSeq(term, "|") {
		prefix, check, isPath := placeholder(alternative)
		for _, operand := range operands {
			if found.ceiling == Block || m.late() {
				return found
			}
			if !isPath {
				found = heavier(found, weightOf(m.glob(alternative, operand.text)))
			} else if path, ok := strings.CutPrefix(operand.text, prefix); ok && path != "" {
				found = heavier(found, m.weighPath(check, path))
			}
		}
	}
	return found
}

func (m matcher) weighPath(check, path string) weight {
	found := m.weigh(check, path)
	if found.ceiling > Allow && m.recoverable && m.spares != nil && m.spares(path) {
		return weight{Allow, display(path) + " is this conversation's own"}
	}
	return found
}

func (m matcher) hasVariable(term string) bool {
	return anyAlternative(term, func(alternative string) bool {
		name, glob, _ := strings.Cut(strings.TrimPrefix(alternative, "$"), "=")
		return slices.ContainsFunc(m.variable(name), func(value string) bool { return m.glob(glob, value) })
	})
}

func (m matcher) glob(pattern, text string) bool {
	if m.exact && !isPlain(text) && text != pattern {
		return false
	}
	matched, _ := match.MatchLimitNoCase(text, pattern, maxBacktracking)
	return matched
}

// isPlain reports whether text is known, and names no path above where it starts.
func isPlain(text string) bool {
	return !isUnknown(text) && !slices.Contains(strings.Split(text, "/"), "..")
}

func (m matcher) hasOption(term string, abbreviated bool) bool {
	return anyAlternative(term, func(alternative string) bool {
		if alternative == "--" {
			return m.afterDoubleDash
		}
		name, value, wantsValue := strings.Cut(alternative, "=")
		return slices.ContainsFunc(m.options, func(option shell.Option) bool {
			isPrefix := len(option.Name) > 2 && strings.HasPrefix(name, option.Name)
			named := option.Name == name || abbreviated && m.abbreviates && isPrefix
			if _, check, isPath := placeholder(value); isPath {
				before, _, _ := strings.Cut(option.Value, ":") // as a lease has its expected commit after one
				return named && before != "" && m.weigh(check, before).ceiling > Allow
			}
			if wantsValue {
				return named && !m.late() && m.glob(value, option.Value)
			}
			return named && !oneOf(option.Value, "false", "none") // --dry-run=none is no dry run
		})
	})
}

func anyAlternative(term string, matches func(string) bool) bool {
	return slices.ContainsFunc(strings.Split(term, "|"), matches)
}
