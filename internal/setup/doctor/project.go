package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/lint"
	"github.com/terraphim/tkg/internal/setup/githooks"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/searchcore"
)

// maxListed is how many of a graph's findings, or of the files that ended a trust, are named.
const maxListed = 5

func (r *Report) checkGraphs() {
	const create = "`tkg init` proposes one from the code"
	if r.Project == "" {
		r.add("graph", Note, create, "no graph in this folder or above")
		return
	}
	graphs, err := kgbuild.Graphs(r.Project)
	if err != nil {
		r.add("graph", Fault, "correct the file", "%v", err)
	}
	for _, graph := range graphs {
		report, err := lint.Check(graph)
		switch {
		case errors.Is(err, kgbuild.ErrNoGraph):
			r.add("graph", Note, create, "no concepts in %s", graph.Dir)
		case err != nil:
			r.add("graph", Fault, "correct the file", "%v", err)
		default:
			r.addLint(graph, report)
		}
	}
}

func (r *Report) addLint(graph kgbuild.Graph, report lint.Report) {
	findings := slices.DeleteFunc(report.Findings, func(f lint.Finding) bool { return f.Severity == lint.Note })
	// Errors sort first.
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	for _, finding := range findings[:min(len(findings), maxListed)] {
		status := Note
		if finding.Severity == lint.Error {
			status = Fault
		}
		r.add("graph", status, finding.Remedy, "%s:%d: %s", finding.File, finding.Line, finding.Message)
	}
	status, remedy := OK, ""
	if len(findings) > 0 {
		status, remedy = Note, "`tkg lint` lists them"
		if graph.Role != "" {
			remedy = fmt.Sprintf("`tkg lint --role %q` lists them", graph.Role)
		}
	}
	r.add("graph", status, remedy, "%s: concepts %d, errors %d, warnings %d",
		graph.Dir, report.Concepts, report.Errors, report.Warnings)
}

func (r *Report) checkIndex(w *app.Workspace) {
	if w.Repository == "" && w.Project == "" {
		return // this may be a home directory, which nobody asked to have indexed
	}
	trees, err := searchcore.Locate(w.Dir)
	var engine *searchcore.Engine
	if err == nil {
		engine, err = searchcore.Open(trees[0], nil)
	}
	if err != nil {
		r.add("index", Fault, "mend that, and the next search builds the index", "%v", err)
		return
	}
	defer engine.Close()
	health := engine.Health()
	if health.Files == 0 {
		r.add("index", Note, "check .gitignore: tkg searches what `git ls-files -co --exclude-standard` lists",
			"no file to search")
		return
	}
	r.add("index", OK, "", "files %d, skipped %d, %d KiB for %d KiB of text",
		health.Files, health.Skipped, health.IndexBytes>>10, health.TextBytes>>10)
}

func (r *Report) checkStore(w *app.Workspace) {
	store, err := w.Store(func(*learnings.Options) {})
	if err != nil {
		r.add("learnings", Fault, "mend that: until then nothing is learned", "%v", err)
		return
	}
	entries, faults := store.Browse(learnings.Filter{})
	var shared, published, captures, waiting int
	for _, entry := range entries {
		switch {
		case entry.Capture != nil:
			captures++
		case entry.Learning != nil:
			r.checkReplacedFixes(entry.Learning)
			shared++
			if entry.Learning.Published() {
				published++
			}
		case !entry.Correction.Promoted() && !entry.Correction.Rejected:
			waiting++
		}
	}
	r.add("learnings", OK, "", "%s: learnings %d (%d at L2 or L3), captures %d",
		store.Dir(), shared, published, captures)
	if waiting > 0 {
		r.add("learnings",
			Note, "see `tkg learn correction list`, then `tkg learn promote ID` or `tkg learn reject ID`",
			"corrections that wait for a decision: %d", waiting)
	}
	for _, fault := range faults {
		r.add("learnings", Fault, "correct or delete the file; tkg skips it", "%v", fault)
	}
}

func (r *Report) checkTrust(w *app.Workspace) {
	if r.Project == "" {
		return
	}
	const grant = "read them, then run `tkg trust`"
	switch status, err := w.Trust(); {
	case err != nil:
		r.add("trust", Fault, "mend that, then run `tkg trust`", "%v", err)
	case status.State == trust.Changed:
		r.add("trust", Fault, grant+", or `tkg trust --revoke`", "ended by a change to %s",
			strings.Join(status.Changes[:min(len(status.Changes), maxListed)], ", "))
	case status.State == trust.Trusted:
		r.add("trust", OK, "", "trusted")
	case status.State == trust.Untrusted && trust.HasRules(r.Project):
		r.add("trust", Note, grant,
			"not trusted: agents get no command concepts, guard exceptions or learnings that came with the project")
	case hidesLearnings(w):
		r.add("trust", Note, grant, "not trusted: agents hear of no learnings that came with the project")
	}
}

// hidesLearnings reports whether an agent sees fewer of the project's records than the user does.
func hidesLearnings(w *app.Workspace) bool {
	count := func(forAgent bool) int {
		store, err := w.Store(func(o *learnings.Options) { o.Scope, o.ForAgent = learnings.ProjectOnly, forAgent })
		if err != nil {
			return 0 // checkStore reports it
		}
		entries, _ := store.Browse(learnings.Filter{})
		return len(entries)
	}
	return count(true) < count(false)
}

func (r *Report) checkGit(dir string) {
	const install = "run `tkg install-hook --agent git`"
	switch health, err := githooks.Check(dir); {
	case errors.Is(err, worktree.ErrNotInGit):
	case err != nil:
		r.add("git", Fault, "mend that, then "+install, "%v", err)
	case !health.Installed && health.Manager != "":
		r.add("git", OK, "", "%s refreshes the graph on each commit; there is no merge driver", health.Manager)
	case !health.Installed && r.refreshesInCI():
		r.add("git", OK, "", "no hooks, and none needed: this project refreshes its graph in CI")
	case !health.Installed:
		r.add("git", Note, install, "no hooks, so a commit does not refresh the graph")
	case len(health.Problems) > 0:
		r.add("git", Fault, install, "%s", strings.Join(health.Problems, "; "))
	default:
		var runs []string
		for hook, when := range githooks.LastRuns(r.Project) {
			runs = append(runs, hook+" "+ago(when))
		}
		slices.Sort(runs)
		through := ""
		if health.Manager != "" {
			through = ", through " + health.Manager
		}
		r.add("git", OK, "", "hooks and merge driver installed%s; last ran: %s",
			through, cmp.Or(strings.Join(runs, ", "), "never"))
	}
}

func (r *Report) refreshesInCI() bool {
	settings, _ := kgbuild.DefaultGraph(r.Project).Settings() // the graph's check reports a fault
	return r.Project != "" && settings.RefreshInCI
}

func (r *Report) checkReplacedFixes(l *learnings.Learning) {
	if !l.HeldReplacedFixes() || l.PromotedAt.IsZero() && !l.Published() {
		return
	}
	rewrite := fmt.Sprintf("promote %s --to %s", l.ID, strings.ToLower(l.Trust.String()))
	if !l.Published() {
		rewrite = "reject " + l.ID
	}
	remedy := "`tkg learn " + rewrite + "` cleans the file, and `tkg wiki sync` the page; history keeps both"
	r.add("learnings", Note, remedy,
		"%s spells out replaced fixes, which may hold a secret; so does any wiki page of %s", l.Path, l.ID)
}
