// Package lint finds the faults of a graph, and says where it has fallen behind the code.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/terraphim/tkg/internal/graph/links"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Severity says whether a finding fails a lint that is not strict.
type Severity string

// An Error loses terms or leaves generated files wrong. A Warning is a judgement.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one fault in a graph. File is relative to the project, and Line is 1 for a whole file.
type Finding struct {
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy"`
}

// Report is the outcome of Check. Findings are sorted by file and line.
type Report struct {
	Concepts int       `json:"concepts"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

type linter struct {
	Report
	graph      kgbuild.Graph
	concepts   []*kgbuild.Concept
	vocabulary *thesaurus.Thesaurus
}

// Check compares a graph with itself, its generated files and the code. It writes nothing but caches.
// A missing graph is kgbuild.ErrNoGraph.
func Check(graph kgbuild.Graph) (Report, error) {
	files, skipped, err := graph.Files()
	if err != nil {
		return Report{}, err
	}
	concepts, malformed := kgbuild.ParseEach(files, kgbuild.ParseLoosely)
	vocabulary, duplicates := kgbuild.Compile(graph.Name, concepts)
	l := linter{Report{Concepts: len(concepts), Findings: []Finding{}}, graph, concepts, vocabulary}
	for _, fault := range skipped {
		l.add("skipped-file", Error, *fault)
	}
	for _, fault := range malformed {
		l.add("malformed", Error, *fault)
	}
	for _, duplicate := range duplicates {
		l.add("duplicate-key", Error, *duplicate.Fault())
	}
	names := links.NewResolver(concepts, vocabulary)
	for _, concept := range concepts {
		l.checkDirectives(concept)
		l.checkReferences(concept, names)
	}
	if err := errors.Join(l.checkThesaurus(), l.checkAgainstCode(len(malformed) == 0)); err != nil {
		return Report{}, err
	}
	slices.SortStableFunc(l.Findings, func(a, b Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return l.Report, nil
}

func (l *linter) add(check string, severity Severity, fault kgbuild.Fault) {
	l.Findings = append(l.Findings, Finding{check, severity, fault.Path, max(1, fault.Line), fault.Problem, fault.Remedy})
	if severity == Error {
		l.Errors++
	} else {
		l.Warnings++
	}
}

func at(concept *kgbuild.Concept, line int, problem, remedy string) kgbuild.Fault {
	return kgbuild.Fault{Path: concept.Path, Line: line, Problem: problem, Remedy: remedy}
}

// command is a tkg command line for the graph's role.
func (l *linter) command(name string) string {
	if l.graph.Role == "" {
		return "`tkg " + name + "`"
	}
	return "`tkg " + name + " --role " + shellWord(l.graph.Role) + "`"
}

func (l *linter) checkThesaurus() error {
	saved, err := l.graph.Read(l.graph.Thesaurus, thesaurus.MaxFileBytes)
	if err != nil || l.vocabulary.SavedIn(saved) {
		return err
	}
	problem := "the thesaurus is stale: it does not match the concept files"
	if saved == nil {
		problem = "the thesaurus has not been built"
	}
	l.add("stale-thesaurus", Error, kgbuild.Fault{Path: l.graph.Thesaurus, Problem: problem, Remedy: "run " + l.command("build")})
	return nil
}

func (l *linter) checkReferences(concept *kgbuild.Concept, names links.Resolver) {
	for _, reference := range links.Of(concept) {
		if names.Resolve(reference.Text) == "" {
			l.add("dead-link", Warning, at(concept, reference.Line,
				fmt.Sprintf("no concept has the name or term %q", reference.Text), "correct it, remove it, or add that concept"))
		}
	}
}

func (l *linter) checkDirectives(concept *kgbuild.Concept) {
	openEnded := map[int]string{}
	for _, directive := range concept.Directives {
		meant := nearestDirective(directive.Name)
		if meant == directive.Name && strings.HasSuffix(directive.Value, ",") {
			openEnded[directive.Line] = meant
		} else if meant != "" && meant != directive.Name {
			l.add("mistyped-directive", Error, at(concept, directive.Line, directive.Name+":: is not read", "write "+meant+"::"))
		}
	}
	for _, line := range concept.Prose {
		if name := openEnded[line.Line-1]; name != "" && line.Text[0] != '#' {
			l.add("mistyped-directive", Warning, at(concept, line.Line,
				"this line is prose, not the rest of the "+name+":: line above", "join the two lines, or start this one with "+name+"::"))
			continue
		}
		// What is left of "**Anchors in**:: x" or "1. synonyms: x" before the colon.
		head, rest, hasColon := strings.Cut(line.Text, ":")
		meant := nearestDirective(strings.ReplaceAll(strings.ToLower(strings.Trim(head, "0123456789.)*_[ \t")), " ", "-"))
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
