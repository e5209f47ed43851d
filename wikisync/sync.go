package wikisync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/retry"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

// SyncOptions adjust a sync.
type SyncOptions struct {
	// DryRun plans and checks the token's rights, and writes nothing.
	DryRun bool
	// Vocabulary finds each learning's concepts. Without it, or without a match, keywords stand in.
	Vocabulary *thesaurus.Thesaurus
}

// Sync publishes those of local that are at L2 or L3, and withdraws those known to be demoted,
// rejected or forgotten (see Store.Outgoing), in one commit. The pages of other learnings stay, so local may be a part of a store.
// A page that needs a person is in the report and is no error.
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
	if s.head.IsZero() && !run.options.DryRun && slices.ContainsFunc(run.local, (*learnings.Learning).Published) {
		s, err = run.start(ctx)
		if err != nil {
			return err
		}
	}
	report := run.newReport()
	d, err := planSync(s, run.slots(s, run.local), run.options.Vocabulary, report)
	if err != nil {
		return err
	}
	run.report = report
	if run.options.DryRun || d.isEmpty() {
		return nil
	}
	message := fmt.Sprintf("Sync shared learnings: %d new, %d updated, %d withdrawn\n",
		report.Count(Create), report.Count(Update), report.Count(Withdraw))
	child, pack, err := s.commit(d, message)
	if err != nil {
		return err
	}
	report.Commit = child.String()
	return run.push(ctx, s, child, pack)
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
	page         *page  // what the wiki will show under this name, if it is tkg's
	newPage      string // its text, if that changes
	newTombstone string
	err          error
}

func planSync(s *snapshot, slots []*slot, vocabulary *thesaurus.Thesaurus, report *Report) (draft, error) {
	outcomes := make([]outcome, len(slots))
	parallel.Each(len(slots), func(_, i int) { outcomes[i] = slots[i].publish(vocabulary) })
	d := draft{top: map[string]string{}, tombstones: map[string]string{}}
	var shown []*page
	for i, o := range outcomes {
		at := slots[i]
		if o.err != nil {
			return d, fmt.Errorf("learning %s: %w", at.local.ID, o.err)
		}
		if o.page != nil {
			shown = append(shown, o.page)
		}
		if o.newPage != "" || o.action == Withdraw && at.taken {
			d.top[at.file] = o.newPage
		}
		if o.newTombstone != "" || o.newPage != "" && at.tombstone != nil {
			d.tombstones[at.file] = o.newTombstone
		}
		if o.action != "" || at.local != nil && at.local.Published() {
			report.add(o.action, at.local)
		}
	}
	planIndex(s, shown, d, report)
	return d, nil
}

func (at *slot) publish(vocabulary *thesaurus.Thesaurus) outcome {
	stays := func(action Action) outcome { return outcome{action: action, page: at.page} }
	switch {
	case at.local == nil || !at.local.Published() && !at.local.Withdrawn():
		return stays("")
	case at.taken && at.page == nil:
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
	o := outcome{action: Create, page: next}
	switch same := at.page != nil && !at.page.isEdited() && next.equal(at.page); {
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

// planIndex brings each page of the index up to date, unless a person has written or edited it.
func planIndex(s *snapshot, shown []*page, d draft, report *Report) {
	texts := renderIndex(shown)
	for number := 1; ; number++ {
		name := indexName(number)
		entry, taken := s.top[name+pageExtension]
		want := ""
		if number <= len(texts) {
			want = texts[number-1]
		}
		if !taken && (want == "" || len(shown) == 0) {
			return
		}
		old := s.read(entry)
		_, _, intact := unseal(old, indexMark)
		action := Create
		switch {
		case taken && !intact && (want == "" || len(shown) == 0), taken && tidy(old) == tidy(want):
			continue
		case taken && !intact:
			report.Changes = append(report.Changes, Change{Action: Foreign, Page: name})
			continue
		case taken && want == "":
			action = Withdraw
		case taken:
			action = Update
		}
		d.top[name+pageExtension] = want
		report.Changes = append(report.Changes, Change{Action: action, Page: name})
	}
}
