package kgbuild

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/code/lang"
)

// Limits that keep a glob quick to match: each pair of braces multiplies the work.
const (
	maxGlobBytes  = 256
	maxGlobBraces = 4
)

// Rule is a concept's anchors::, anchors-in:: and anchors-of:: directives. One with no Names takes nothing.
type Rule struct {
	// Names are case-sensitive globs on an identifier. If there are any, one at least is not an exclusion.
	Names []Pattern
	// Paths are globs on a file's path from the project's root. They only narrow what Names take.
	Paths []Pattern
	// Kinds are words such as "struct" and "function". With none, the rule takes every kind of type.
	Kinds []string
	// Private takes identifiers that are not public too.
	Private bool
}

// Pattern is one valid doublestar glob of a rule.
type Pattern struct {
	Glob string
	// Impl applies Glob to what a type implements or extends, as in `impl Provider`.
	Impl bool
	// Exclude is a leading "!".
	Exclude bool
	Line    int
}

// String returns the pattern as it is written in a rule.
func (p Pattern) String() string {
	text := p.Glob
	if p.Impl {
		text = "impl " + text
	}
	if p.Exclude {
		text = "!" + text
	}
	return text
}

// IsExact reports whether the pattern takes one name, which it spells out.
func (p Pattern) IsExact() bool { return !p.Impl && !p.Exclude && !strings.ContainsAny(p.Glob, "*?[{") }

func (p *parser) readRule() {
	faultsBefore := len(p.faults)
	p.globLines = p.readGlobLines()
	if joined := slices.IndexFunc(p.Directives, Directive.isJoinedRule); joined >= 0 {
		p.fault(p.Directives[joined].Line, "several directives share this line, as when a formatter wraps prose",
			"give each its own line, and put an empty line between them and the prose")
		return
	}
	p.Rule.Names = p.patterns(DirectiveAnchors, namePattern)
	p.Rule.Paths = p.patterns(DirectiveAnchorsIn, pathPattern)
	for _, item := range p.List(DirectiveAnchorsOf) {
		for kind := range strings.FieldsSeq(strings.ToLower(item.Text)) {
			switch {
			case kind == "private":
				p.Rule.Private = true
			case slices.Contains(lang.RuleKinds(), kind):
				p.Rule.Kinds = append(p.Rule.Kinds, kind)
			default:
				remedy := "use private, " + strings.Join(lang.RuleKinds(), ", ")
				p.fault(item.Line, fmt.Sprintf("anchors-of:: has no kind %q", kind), remedy)
			}
		}
	}
	if len(p.faults) > faultsBefore || slices.ContainsFunc(p.Rule.Names, func(name Pattern) bool { return !name.Exclude }) {
		return
	}
	p.Rule = Rule{}
	for _, directive := range p.Directives {
		if directive.Value != "" && (directive.holdsGlobs() || directive.Name == DirectiveAnchorsOf) {
			p.fault(directive.Line, "the rule only narrows, so it takes nothing",
				"say which names it takes, as in `anchors:: *Provider`")
			return
		}
	}
}

// isJoinedRule reports whether a line of a rule runs on into another directive.
func (d Directive) isJoinedRule() bool {
	holds := func(name string) bool { return strings.Contains(d.Value, " "+name+"::") }
	others := []string{DirectiveAnchors, DirectiveAnchorsIn, DirectiveAnchorsOf, DirectiveSynonyms, DirectiveRelated}
	return (d.holdsGlobs() || d.Name == DirectiveAnchorsOf) && slices.ContainsFunc(others, holds)
}

// patterns reads the globs of every directive with that name. finish returns a remedy for a glob that will not do.
func (p *parser) patterns(name string, finish func(*Pattern) (remedy string)) []Pattern {
	var patterns []Pattern
	for _, directive := range p.globLines {
		if directive.Name != name {
			continue
		}
		for _, text := range directive.globs {
			pattern := Pattern{Line: directive.Line}
			pattern.Glob, pattern.Exclude = strings.CutPrefix(norm.NFC.String(text), "!")
			pattern.Glob = strings.TrimSpace(pattern.Glob)
			remedy := finish(&pattern)
			switch {
			case len(pattern.Glob) > maxGlobBytes || strings.Count(pattern.Glob, "{") > maxGlobBraces:
				remedy = fmt.Sprintf("keep it to %d bytes and %d pairs of braces", maxGlobBytes, maxGlobBraces)
			case pattern.Glob == "":
				remedy = "put a glob after the !"
			case !doublestar.ValidatePattern(pattern.Glob):
				remedy = "close each [ and {"
			}
			if remedy != "" {
				p.fault(directive.Line, fmt.Sprintf("%s:: cannot take %.80q", name, text), remedy)
				continue
			}
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func namePattern(p *Pattern) (remedy string) {
	if fields := strings.Fields(p.Glob); len(fields) == 2 && strings.EqualFold(fields[0], "impl") {
		p.Glob, p.Impl = fields[1], true
	}
	switch {
	case p.Glob == "impl":
		return "name what is implemented, as in `impl Provider`"
	case strings.ContainsFunc(p.Glob, unicode.IsSpace):
		return "separate globs with commas"
	case strings.Contains(p.Glob, "/"):
		return "put paths in anchors-in::"
	case strings.ContainsAny(p.Glob, ".:|()+<>\"'"):
		return "write a glob on the bare name, such as *Provider or {Read,Write}Tool"
	}
	return ""
}

func pathPattern(p *Pattern) (remedy string) {
	p.Glob = strings.TrimPrefix(strings.TrimPrefix(p.Glob, "./"), "/")
	if strings.HasSuffix(p.Glob, "/") {
		p.Glob += "**"
	}
	if slices.Contains(strings.Split(p.Glob, "/"), "..") {
		return "write the path from the project's root"
	}
	return ""
}
