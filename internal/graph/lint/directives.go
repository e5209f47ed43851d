package lint

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/terraphim/tkg/kgbuild"
)

func (l *linter) checkDirectives(concept *kgbuild.Concept) {
	openEnded := map[int]string{}
	for _, directive := range concept.Directives {
		meant := nearestDirective(directive.Name)
		if meant == directive.Name && strings.HasSuffix(directive.Value, ",") {
			openEnded[directive.Line] = meant
		} else if meant != "" && meant != directive.Name {
			l.add("mistyped-directive", Error, at(concept, directive.Line,
				directive.Name+":: is not read", "write "+meant+"::"))
		}
	}
	for _, line := range concept.Prose {
		if name := openEnded[line.Line-1]; name != "" && line.Text[0] != '#' {
			l.add("mistyped-directive", Warning, at(concept, line.Line,
				"this line is prose, not the rest of the "+name+":: line above",
				"join the two lines, or start this one with "+name+"::"))
			continue
		}
		// What is left of "**Anchors in**:: x" or "1. synonyms: x" before the colon.
		head, rest, hasColon := strings.Cut(line.Text, ":")
		head = strings.ToLower(strings.Trim(head, "0123456789.)*_[ \t"))
		meant := nearestDirective(strings.ReplaceAll(head, " ", "-"))
		severity := Warning
		if strings.HasPrefix(rest, ":") {
			severity = Error
		} else if meant == kgbuild.DirectiveRelated {
			continue // "Related: ..." is good prose
		}
		if hasColon && meant != "" {
			l.add("mistyped-directive", severity, at(concept, line.Line,
				"this line is prose, though it looks like a directive", "start it with "+meant+":: and nothing else"))
		}
	}
}

// nearestDirective returns the directive that name is, or is a slip for, or "".
func nearestDirective(name string) string {
	const longest = 16
	if len(name) > longest {
		return ""
	}
	best, bestDistance := "", 3
	for _, known := range kgbuild.Directives {
		// Two edits turn the short names into other words, such as authors and created, unless they only swap letters.
		distance := smetrics.WagnerFischer(name, known, 1, 1, 1)
		if distance < bestDistance && (distance < 2 || len(known) > 7 || sortedBytes(name) == sortedBytes(known)) {
			best, bestDistance = known, distance
		}
	}
	if best == "" && strings.HasPrefix(name, "anchor") && strings.ContainsAny(name, "-_") {
		return kgbuild.DirectiveAnchorsIn + ":: or " + kgbuild.DirectiveAnchorsOf
	}
	return best
}

func sortedBytes(text string) string { return string(slices.Sorted(slices.Values([]byte(text)))) }
