package wikisync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/retry"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

// SyncOptions adjust a sync.
type SyncOptions struct {
	// DryRun plans and checks the token's rights, and writes nothing.
	DryRun bool
	// Vocabulary finds each learning's concepts. Without it, or without a match, keywords stand in.
	Vocabulary *thesaurus.Thesaurus
	// Glossary, if set, is published too. Without it the pages of concepts stay.
	Glossary *Glossary
}

// Sync publishes those of local that are at L2 or L3, and withdraws those known to be demoted,
// rejected or forgotten (see Store.Outgoing), in one commit. The pages of other learnings stay, so local
// may be a part of a store. A page that needs a person is in the report and is no error.
func (w Wiki) Sync(ctx context.Context, local []*learnings.Learning, options SyncOptions) (*Report, error) {
	r, err := connect(ctx, w)
	if err != nil {
		return nil, err
	}
	if err := r.retry.Do(ctx, r.checkWritable); err != nil {
		return nil, err
	}
	run := &syncRun{remote: r, local: local, options: options}
	rejections := retry.Policy{Attempts: maxRejections, FirstPause: r.retry.FirstPause, MaxPause: r.retry.FirstPause}
	err = rejections.Do(ctx, func() error {
		err := r.retry.Do(ctx, func() error { return run.attempt(ctx) })
		if errors.Is(err, ErrRejected) {
			return retry.Temporary{Err: err}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return run.report, nil
}

type syncRun struct {
	*remote
	local   []*learnings.Learning
	options SyncOptions
	report  *Report // of the latest attempt
}

func (run *syncRun) attempt(ctx context.Context) error {
	s, err := run.fetch(ctx)
	if err != nil {
		return err
	}
	if run.report != nil && run.report.Commit == s.head.String() {
		return nil // the last push arrived, though its answer did not
	}
	hasPages := slices.ContainsFunc(run.local, (*learnings.Learning).Published) || !run.options.Glossary.isEmpty()
	if s.head.IsZero() && !run.options.DryRun && hasPages {
		s, err = run.start(ctx)
		if err != nil {
			return err
		}
	}
	report := run.newReport(run.options.Glossary)
	d, err := run.planSync(s, run.slots(s, run.local), run.options, report)
	if err != nil {
		return err
	}
	run.report = report
	if run.options.DryRun || d.isEmpty() {
		return nil
	}
	child, pack, err := s.commit(d, commitMessage(report))
	if err != nil {
		return err
	}
	report.Commit = child.String()
	return run.push(ctx, s, child, pack)
}

func commitMessage(report *Report) string {
	message := fmt.Sprintf("Sync shared learnings: %d new, %d updated, %d withdrawn",
		report.Count(Create), report.Count(Update), report.Count(Withdraw))
	if n := report.CountConcepts(Create) + report.CountConcepts(Update) + report.CountConcepts(Withdraw); n > 0 {
		message += "; " + words.Counted(n, "concept")
	}
	return message + "\n"
}

func (run *syncRun) start(ctx context.Context) (*snapshot, error) {
	if err := run.createWiki(); err != nil {
		return nil, err
	}
	s, err := run.fetch(ctx)
	if err == nil && s.head.IsZero() {
		err = retry.Temporary{Err: errors.New("the server did not create the wiki's first page")}
	}
	return s, err
}

// An outcome is what a sync makes of one slot.
type outcome struct {
	action       Action
	page         *page  // what the wiki will show for the learning, if it is tkg's
	newPage      string // its text, if that changes
	newTombstone string
	err          error
}

func (r *remote) planSync(s *snapshot, slots []*slot, options SyncOptions, report *Report) (draft, error) {
	outcomes := make([]outcome, len(slots))
	parallel.Each(len(slots), func(_, i int) { outcomes[i] = slots[i].publish(options.Vocabulary) })
	d := draft{top: map[string]string{}, tombstones: map[string]string{}}
	var shown []*page
	for i, o := range outcomes {
		at := slots[i]
		if o.err != nil {
			return d, fmt.Errorf("learning %s: %w", at.local.ID, o.err)
		}
		name := at.name
		if o.page != nil {
			shown, name = append(shown, o.page), o.page.name
		}
		at.write(o, d)
		if o.action != "" || at.local != nil && at.local.Published() {
			report.add(o.action, at.local, name)
		}
	}
	lists := listPlan{snapshot: s, draft: d, report: report}
	concepts := lists.planConcepts(r.forWiki(options.Glossary), shown)
	lists.planLists(shown, concepts)
	return d, nil
}

func (at *slot) publish(vocabulary *thesaurus.Thesaurus) outcome {
	stays := func(action Action) outcome { return outcome{action: action, page: at.page} }
	switch {
	case at.local == nil || !at.local.Published() && !at.local.Withdrawn():
		return stays("")
	case at.isForeign():
		return stays(Foreign)
	case at.local.Forgotten() && at.page != nil: // even if a person has edited it
		buried := learnings.WithStatus(at.local, at.page.learning)
		buried.Trust, buried.Rejected, buried.RejectionReason = learnings.L1, true, ""
		return at.withdraw(buried)
	case at.local.Forgotten():
		return stays("")
	case at.page != nil && at.page.isEdited() && at.local.WikiBase != at.page.version():
		return stays(Edited)
	}
	next, behind, err := at.nextPage()
	switch {
	case errors.Is(err, safefile.ErrTooLarge):
		return stays(TooLarge)
	case err != nil:
		return outcome{err: err}
	case !next.learning.Published():
		return at.withdraw(next.learning)
	case !at.local.Published(): // promoted again since
		return stays(Behind)
	}
	if !behind {
		next.Concepts = at.conceptsFor(next, conceptsOf(next.learning, vocabulary))
	}
	next.name = at.nameFor(next.learning)
	o := outcome{action: Create, page: next}
	switch same := at.page != nil && !at.page.isEdited() && next.equal(at.page) && next.name == at.name; {
	case same && behind:
		return stays(Behind)
	case same:
		return stays("")
	case at.page != nil:
		o.action = Update
	}
	o.newPage = next.marshal()
	if len(o.newPage) > MaxPageSize {
		return stays(TooLarge)
	}
	return o
}

func (at *slot) nextPage() (next *page, behind bool, err error) {
	l := at.local
	if at.page == nil && at.tombstone != nil {
		l = learnings.WithStatus(l, at.tombstone)
	}
	local, err := newExport(l)
	switch {
	case err != nil:
		return nil, false, err
	case at.page == nil:
		return &page{header: header{Text: local.fingerprint()}, learning: l, file: local.file}, false, nil
	case local.file == at.page.file && !at.page.isEdited():
		return new(*at.page), false, nil
	}
	return outgoing(at.page, local)
}

// conceptsFor keeps the page's concepts until its text changes, since its publishers may have
// different graphs, or none, and would otherwise undo each other on every run.
func (at *slot) conceptsFor(next *page, found []string) []string {
	if at.page != nil && next.Text == at.page.Text {
		found = slices.Concat(found, at.page.Concepts)
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (at *slot) withdraw(l *learnings.Learning) outcome {
	next, err := newExport(tombstone(l))
	if err != nil {
		return outcome{err: err}
	}
	if at.page == nil && at.tombstone != nil {
		switch old, _ := newExport(tombstone(at.tombstone)); {
		case old.file == next.file && at.local.Published():
			return outcome{action: Behind}
		case old.file == next.file:
			return outcome{}
		}
	}
	return outcome{action: Withdraw, newTombstone: next.file}
}
