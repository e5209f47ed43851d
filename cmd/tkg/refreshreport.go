package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

type refreshReport struct {
	Role       string              `json:"role"`
	Stale      bool                `json:"stale"`
	Files      []string            `json:"files"`
	Changes    []anchors.Change    `json:"changes"`
	Kept       []anchors.Kept      `json:"kept"`
	Unread     []string            `json:"unread"`
	Duplicates []kgbuild.Duplicate `json:"duplicates"`
	Concepts   int                 `json:"concepts"`
	Anchors    int                 `json:"anchors"`
	Keys       int                 `json:"keys"`
}

func newRefreshReport(graph kgbuild.Graph, plan *anchors.Plan) refreshReport {
	report := refreshReport{
		Role: graph.Role, Stale: plan.Stale(), Files: []string{}, Unread: []string{},
		Changes: append([]anchors.Change{}, plan.Changes...), Kept: append([]anchors.Kept{}, plan.Kept...),
		Duplicates: append([]kgbuild.Duplicate{}, plan.Duplicates...),
		Concepts:   plan.Concepts, Anchors: plan.Anchors, Keys: plan.Keys,
	}
	for _, file := range plan.Files {
		report.Files = append(report.Files, file.Path)
	}
	for _, fault := range plan.Unread {
		report.Unread = append(report.Unread, fault.Path)
	}
	return report
}

func printPlan(c *cli.Context, graph kgbuild.Graph, plan *anchors.Plan) {
	remarkOnFaults(plan.Unread)
	if c.Bool("quiet") && !plan.Stale() {
		return
	}
	remarkOnBuild(kgbuild.Built{Skipped: plan.Skipped, Duplicates: plan.Duplicates})
	remarkOnAbsent(plan.Absent)
	if plan.Absent == 0 {
		for _, kept := range plan.Kept[:min(mostShown, len(plan.Kept))] {
			remark("kept %s, which %s may still define: it could not be read or parsed cleanly",
				words.Printable(kept.Term), words.QuoteIfNeeded(kept.Because))
		}
	}
	if plan.Rules == 0 && !c.Bool("quiet") {
		remark("no concept has an anchors:: rule, so nothing is mined; `tkg init` proposes some")
	} else if plan.Rules > 0 && plan.SourceFiles == 0 {
		remark("%s", noSourceFiles)
	}
	totals := fmt.Sprintf("%s, %s, %s",
		words.Counted(plan.Concepts, "concept"), words.Counted(plan.Anchors, "anchor"), words.Counted(plan.Keys, "key"))
	if c.Bool("all-roles") && graph.Role != "" {
		totals += " in role " + words.QuoteIfNeeded(graph.Role)
	}
	switch {
	case c.Bool("json"):
	case c.Bool("dry-run") && !plan.Stale():
		remark("up to date: %s", totals)
	case c.Bool("dry-run") && term.IsTerminal(int(os.Stdout.Fd())):
		printf("%s", words.Printable(plan.Diff()))
	case c.Bool("dry-run"):
		printf("%s", plan.Diff())
	case !plan.Stale():
		printf("up to date: %s\n", totals)
	case c.Bool("check"):
		printStale(c, graph, plan)
	default:
		for _, change := range plan.Changes {
			printf("%s: %s\n", words.QuoteIfNeeded(change.Concept), describeChange(change))
		}
		printf("refreshed %s: %s\n", words.Counted(len(plan.Files), "file"), totals)
		remarkOnNextStep(c, plan)
	}
}

func remarkOnNextStep(c *cli.Context, plan *anchors.Plan) {
	hadConflict := func(file anchors.File) bool { return bytes.Contains(file.Old, []byte("\n<<<<<<<")) }
	switch {
	case c.Bool("no-stage"):
		remark("the staged graph was stale; `git add` the refreshed files and commit again")
	case c.String("after") != "":
		remark("the %s left the graph stale, so the refreshed graph is staged; commit it", c.String("after"))
	case slices.ContainsFunc(plan.Files, hadConflict):
		remark("repaired merge conflicts; `git add` the refreshed files to mark them resolved")
	}
}

func printStale(c *cli.Context, graph kgbuild.Graph, plan *anchors.Plan) {
	fix := fixCommand(c, graph)
	changes := map[string]anchors.Change{}
	for _, change := range plan.Changes {
		changes[change.Path] = change
	}
	for _, file := range plan.Files {
		line, what := 1, "stale"
		if change, isConcept := changes[file.Path]; isConcept {
			line, what = change.Line, "stale: "+describeChange(change)
		} else if file.Old == nil {
			what = "missing"
		}
		printf("%s:%d: %s\n", shownPath(graph.Abs(file.Path)), line, what)
		annotate(graph, file.Path, line, fmt.Sprintf("%s. Run `%s` and commit the result.", what, fix))
	}
	printf("the graph is stale; run `%s` and commit the result\n", fix)
}

// fixCommand returns the command that was run, without --check.
func fixCommand(c *cli.Context, graph kgbuild.Graph) string {
	command := []string{"tkg", "refresh"}
	for _, name := range []string{"staged", "adopt", "quote-globs"} {
		if c.Bool(name) {
			command = append(command, "--"+name)
		}
	}
	if graph.Role != "" && (c.Bool("all-roles") || c.IsSet("role")) {
		command = append(command, "--role", graph.Role)
	}
	if dir := c.Args().First(); dir != "" && dir != "." {
		command = append(command, dir)
	}
	for i, word := range command {
		command[i], _ = syntax.Quote(word, syntax.LangBash)
	}
	return strings.Join(command, " ")
}

func describeChange(change anchors.Change) string {
	var parts []string
	for i, terms := range [][]string{change.Added, change.Removed} {
		for _, term := range terms[:min(mostShown, len(terms))] {
			parts = append(parts, "+-"[i:i+1]+term)
		}
		if len(terms) > mostShown {
			parts = append(parts, fmt.Sprintf("(%c%d more)", "+-"[i], len(terms)-mostShown))
		}
	}
	if len(change.Adopted) > 0 {
		parts = append(parts, "adopted "+strings.Join(change.Adopted, ", "))
	}
	if change.Repaired {
		parts = append(parts, "(merge conflict over synonyms)")
	}
	if change.Quoted {
		parts = append(parts, "(globs put in backticks)")
	}
	if len(parts) == 0 {
		return "(anchors moved to a line of their own)"
	}
	return words.Printable(strings.Join(parts, " "))
}

// annotateFaults marks the lines at fault in a CI run's view of the change.
func annotateFaults(c *cli.Context, graph kgbuild.Graph, err error) {
	if fault, ok := errors.AsType[*kgbuild.Fault](err); ok && c.Bool("check") && !c.Bool("json") {
		annotate(graph, fault.Path, max(1, fault.Line), fault.Problem+"; "+fault.Remedy)
	}
}

// annotate prints a workflow command under GitHub or Gitea Actions, which want paths from the repository's top.
func annotate(graph kgbuild.Graph, file string, line int, message string) {
	if os.Getenv("GITHUB_ACTIONS") != "true" && os.Getenv("GITEA_ACTIONS") != "true" {
		return
	}
	_, prefix, _ := worktree.Prefix(graph.Root)
	data := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	property := strings.NewReplacer(append(data, ":", "%3A", ",", "%2C")...)
	printf("::error file=%s,line=%d,title=tkg::%s\n",
		property.Replace(prefix+file), line, strings.NewReplacer(data...).Replace(message))
}

func remarkOnAbsent(files int) {
	if files > 0 {
		remark("not mined: %s that this partial clone has not fetched; anchors that they could define are kept",
			words.Counted(files, "file"))
	}
}

func remarkOnFaults(faults []*kgbuild.Fault) { remarkOnFirst("", faults, "") }
