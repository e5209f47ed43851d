// Package lint finds the faults of a graph, and says where it has fallen behind the code.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/decisions"
	"github.com/terraphim/tkg/internal/graph/links"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Severity says whether a finding fails a lint that is not strict.
type Severity string

// An Error loses terms or leaves generated files wrong. A Warning is a judgement. A Note says what the
// graph merely lacks, and fails nothing.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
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
	Notes    int       `json:"notes"`
	Coverage Coverage  `json:"coverage"`
	Findings []Finding `json:"findings"`
}

// linter checks a graph as the work tree or a commit has it.
type linter struct {
	Report
	graph      kgbuild.Graph
	concepts   []*kgbuild.Concept
	malformed  []*kgbuild.Fault
	vocabulary *thesaurus.Thesaurus
	duplicates []kgbuild.Duplicate
	decided    decisions.Record

	lock      anchors.Lock
	sources   usage.Sources
	inventory *anchors.Inventory
	// seesAll is false in a sparse checkout, where what seems absent may be in the files that are left out.
	seesAll bool

	// What checkCode measures.
	counts usage.Counts
	stats  map[string]anchors.RuleStats
	files  usage.Coverage
}

func newLinter(graph kgbuild.Graph, files []kgbuild.File) *linter {
	l := &linter{graph: graph}
	l.concepts, l.malformed = kgbuild.ParseEach(files, kgbuild.ParseLoosely)
	l.vocabulary, l.duplicates = kgbuild.Compile(graph.Name, l.concepts)
	l.Report = Report{Concepts: len(l.concepts), Findings: []Finding{}}
	return l
}

// Check compares a graph with itself, its generated files and the code. It writes nothing but caches.
// A missing graph is kgbuild.ErrNoGraph.
func Check(graph kgbuild.Graph) (Report, error) {
	files, skipped, err := graph.Files()
	if err != nil {
		return Report{}, err
	}
	l := newLinter(graph, files)
	l.checkFiles(skipped)
	if err := l.readWorkTree(); err != nil {
		return Report{}, err
	}
	l.checkCode()
	if err := errors.Join(l.readDecisions(), l.checkFreshness()); err != nil {
		return Report{}, err
	}
	l.checkAreas()
	slices.SortStableFunc(l.Findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	return l.Report, nil
}

// checkFiles runs the checks that read only the concept files.
func (l *linter) checkFiles(skipped []*kgbuild.Fault) {
	for _, fault := range skipped {
		l.add("skipped-file", Error, *fault)
	}
	for _, fault := range l.malformed {
		l.add("malformed", Error, *fault)
	}
	for _, duplicate := range l.duplicates {
		l.add("duplicate-key", Error, *duplicate.Fault())
	}
	names := links.NewResolver(l.concepts, l.vocabulary)
	for _, concept := range l.concepts {
		l.checkDirectives(concept)
		l.checkReferences(concept, names)
	}
	l.checkGlobs()
}

// checkGlobs makes one note for all the concepts, since one command mends them all.
func (l *linter) checkGlobs() {
	isQuoted := func(c *kgbuild.Concept) bool { return len(c.BareGlobs()) == 0 }
	bare := slices.DeleteFunc(slices.Clone(l.concepts), isQuoted)
	if len(bare) == 0 {
		return
	}
	problem := "a markdown formatter could rewrite the globs of this rule"
	if len(bare) > 1 {
		problem += fmt.Sprintf(", and of %d more", len(bare)-1)
	}
	remedy := "run " + l.command("refresh --quote-globs")
	l.add("bare-glob", Note, at(bare[0], bare[0].BareGlobs()[0].Line, problem, remedy))
}

func (l *linter) readDecisions() (err error) {
	l.decided, err = decisions.Read(l.graph)
	if fault, isFault := errors.AsType[*kgbuild.Fault](err); isFault {
		l.add("malformed", Error, *fault)
		return nil
	}
	return err
}

func (l *linter) add(check string, severity Severity, fault kgbuild.Fault) {
	finding := Finding{check, severity, fault.Path, max(1, fault.Line), fault.Problem, fault.Remedy}
	l.Findings = append(l.Findings, finding)
	switch severity {
	case Error:
		l.Errors++
	case Warning:
		l.Warnings++
	case Note:
		l.Notes++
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

// checkFreshness finds the generated files that a refresh would change, unless they are expected to lag.
func (l *linter) checkFreshness() error {
	settings, err := l.graph.Settings()
	if err != nil || settings.RefreshInCI {
		return err
	}
	if err := l.checkThesaurus(); err != nil || len(l.malformed) > 0 {
		return err // a refresh can be planned only if the graph is well formed
	}
	plan, err := anchors.NewPlan(l.graph, anchors.Options{})
	if err != nil {
		return err
	}
	for _, change := range plan.Changes {
		l.add("stale-anchors", Warning, kgbuild.Fault{
			Path: change.Path, Line: change.Line, Remedy: "run " + l.command("refresh"),
			Problem: fmt.Sprintf("the anchors are stale: %d to add, %d to remove",
				len(change.Added), len(change.Removed)),
		})
	}
	return nil
}

func (l *linter) checkThesaurus() error {
	saved, err := l.graph.Read(l.graph.Thesaurus, thesaurus.MaxFileBytes)
	if err != nil {
		return err
	}
	fresh, _ := kgbuild.Recompile(l.graph.Name, l.concepts, kgbuild.IDsIn(saved))
	if fresh.SavedIn(saved) {
		return nil
	}
	problem := "the thesaurus is stale: it does not match the concept files"
	if saved == nil {
		problem = "the thesaurus has not been built"
	}
	remedy := "run " + l.command("build")
	l.add("stale-thesaurus", Error, kgbuild.Fault{Path: l.graph.Thesaurus, Problem: problem, Remedy: remedy})
	return nil
}

func (l *linter) checkReferences(concept *kgbuild.Concept, names links.Resolver) {
	for _, reference := range links.Of(concept) {
		if names.Resolve(reference.Text) == "" {
			l.add("dead-link", Warning, at(concept, reference.Line,
				fmt.Sprintf("no concept has the name or term %q", reference.Text),
				"correct it, remove it, or add that concept"))
		}
	}
}
