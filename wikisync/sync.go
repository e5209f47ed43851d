package wikisync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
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

// Sync publishes those of local that are at L2 or L3, and withdraws those known to be demoted or
// rejected, in one commit. The pages of other learnings stay, so local may be a part of a store.
// A page that needs a person is in the report and is no error.
func (w Wiki) Sync(ctx context.Context, local []*learnings.Learning, options SyncOptions) (*Report, error) {
	r, err := connect(ctx, w)
	if err != nil {
		return nil, err
	}
	if err := r.retry(ctx, r.checkWritable); err != nil {
		return nil, err
	}
	run := &syncRun{remote: r, local: local, options: options}
	if err := r.retry(ctx, func() error { return run.attempt(ctx) }); err != nil {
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
		if s, err = run.start(ctx); err != nil {
			return err
		}
	}
	report := run.newReport()
	d, err := planSync(s, run.slots(s, run.local), run.options.Vocabulary, report)
	if err != nil {
		return err
	}
	if run.report = report; run.options.DryRun || d.isEmpty() {
		return nil
	}
	message := fmt.Sprintf("Sync shared learnings: %d new, %d updated, %d withdrawn\n", report.Count(Create), report.Count(Update), report.Count(Withdraw))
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
		err = passing{errors.New("the server did not create the wiki's first page")}
	}
	return s, err
}

// An outcome is what a sync makes of one slot.
type outcome struct {
	action   Action
	page     *page  // what the wiki will show under this name, if it is tkg's
	newPage  string // its text, if that changes
	newGrave string
	err      error
}

func planSync(s *snapshot, slots []*slot, vocabulary *thesaurus.Thesaurus, report *Report) (draft, error) {
	outcomes := make([]outcome, len(slots))
	parallel.Each(len(slots), func(_, i int) { outcomes[i] = slots[i].publish(vocabulary) })
	d := draft{top: map[string]string{}, graves: map[string]string{}}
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
		if o.newGrave != "" || o.newPage != "" && at.grave != nil {
			d.graves[at.file] = o.newGrave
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
		return at.bury(next.learning)
	case !at.local.Published(): // promoted again since
		return stays(Behind)
	}
	if !behind {
		next.Concepts = at.conceptsFor(next, conceptsOf(next.learning, vocabulary))
	}
	o := outcome{action: Create, page: next}
	switch same := at.page != nil && !at.page.isEdited() && next.says(at.page); {
	case same && behind:
		return stays(Behind)
	case same:
		return stays("")
	case at.page != nil:
		o.action = Update
	}
	if o.newPage = next.marshal(); len(o.newPage) > MaxPageSize {
		return stays(TooLarge)
	}
	return o
}

func (at *slot) nextPage() (next *page, behind bool, err error) {
	l := at.local
	if at.page == nil && at.grave != nil {
		l = withStanding(l, at.grave)
	}
	local, err := newCopy(l)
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

func (at *slot) bury(l *learnings.Learning) outcome {
	next, err := newCopy(grave(l))
	if err != nil {
		return outcome{err: err}
	}
	if at.page == nil && at.grave != nil {
		switch old, _ := newCopy(grave(at.grave)); {
		case old.file == next.file && at.local.Published():
			return outcome{action: Behind}
		case old.file == next.file:
			return outcome{}
		}
	}
	return outcome{action: Withdraw, newGrave: next.file}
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
