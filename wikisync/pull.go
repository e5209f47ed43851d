package wikisync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

// Pull brings the wiki's learnings, people's edits and withdrawals into the store. Where both sides
// have changed, both are kept. Nothing leaves the store, and a file that it cannot read is left alone.
func (w Wiki) Pull(ctx context.Context, store *learnings.Store) (*Report, error) {
	return w.PullWith(ctx, store, PullOptions{})
}

// PullOptions adjust a pull.
type PullOptions struct {
	// EditsOnly takes only the pages that people have edited, of learnings that the store already has.
	EditsOnly bool
	// Graph, if set, takes in people's edits to the pages of its concepts. Its thesaurus is left to the caller.
	Graph *kgbuild.Graph
}

// PullWith is Pull with options.
func (w Wiki) PullWith(ctx context.Context, store *learnings.Store, options PullOptions) (*Report, error) {
	r, s, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	local, faults := store.Outgoing() // after the fetch, which may be slow
	report := r.newReport(nil)
	report.Unreadable = faults
	slots := r.slots(s, local)
	if options.EditsOnly {
		slots = slices.DeleteFunc(slots, func(at *slot) bool {
			return at.local == nil || !at.isForeign() && (at.page == nil || !at.page.isEdited())
		})
	}
	changed, err := planPull(slots, report)
	if err != nil {
		return nil, err
	}
	if err := store.Save(changed...); err != nil || options.Graph == nil {
		return report, err
	}
	return report, pullConcepts(s, *options.Graph, report)
}

// Status is what a sync and a pull would each do now.
type Status struct {
	Sync *Report `json:"sync"`
	Pull *Report `json:"pull"`
}

// Status plans a sync and a pull, and needs only the right to read. For vocabulary, see SyncOptions.
func (w Wiki) Status(
	ctx context.Context, local []*learnings.Learning, vocabulary *thesaurus.Thesaurus,
) (*Status, error) {
	return w.StatusWith(ctx, local, SyncOptions{Vocabulary: vocabulary})
}

// StatusWith is Status for a sync with options.
func (w Wiki) StatusWith(ctx context.Context, local []*learnings.Learning, options SyncOptions) (*Status, error) {
	r, s, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	status, slots := &Status{Sync: r.newReport(options.Glossary), Pull: r.newReport(nil)}, r.slots(s, local)
	if _, err := r.planSync(s, slots, options, status.Sync); err != nil {
		return nil, err
	}
	if _, err := planPull(slots, status.Pull); err != nil {
		return nil, err
	}
	for _, change := range status.Sync.Changes {
		if change.Concept != "" && change.Action == Edited {
			change.Action = Update
			status.Pull.Changes = append(status.Pull.Changes, change)
		}
	}
	return status, nil
}

func (w Wiki) read(ctx context.Context) (r *remote, s *snapshot, err error) {
	r, err = connect(ctx, w)
	if err != nil {
		return nil, nil, err
	}
	err = r.retry.Do(ctx, func() (err error) {
		s, err = r.fetch(ctx)
		return err
	})
	return r, s, err
}

// planPull returns the learnings to save.
func planPull(slots []*slot, report *Report) ([]*learnings.Learning, error) {
	taken := make([]*learnings.Learning, len(slots))
	actions, errs := make([]Action, len(slots)), make([]error, len(slots))
	parallel.Each(len(slots), func(_, i int) { taken[i], actions[i], errs[i] = slots[i].take() })
	for i, l := range taken {
		switch {
		case errors.Is(errs[i], safefile.ErrTooLarge):
			report.add(TooLarge, slots[i].local, slots[i].name)
		case errs[i] != nil:
			return nil, fmt.Errorf("page %s: %w", slots[i].name, errs[i])
		case l != nil:
			shown := learnings.Learning{ID: l.ID, Case: learnings.Case{Title: l.Title}}
			report.add(actions[i], shown.Redacted(), slots[i].name)
		case slots[i].page != nil:
			report.Unchanged++
		}
	}
	return slices.DeleteFunc(taken, func(l *learnings.Learning) bool { return l == nil }), nil
}

// take returns what the store should hold for this slot, or nil if that is what it does hold.
func (at *slot) take() (l *learnings.Learning, action Action, err error) {
	if at.local != nil && at.local.Forgotten() {
		return nil, "", nil
	}
	if at.local == nil {
		if at.page == nil {
			return nil, "", nil
		}
		l = at.page.withEdits().Clone()
		l.WikiBase = at.page.version()
		return l, Create, nil
	}
	local, err := newExport(at.local)
	both := false
	switch {
	case err != nil:
		return nil, "", err
	case at.page != nil:
		l, both = incoming(at.page, local)
	case tidy(at.other) != "": // a person has replaced the whole page
		theirs := at.local.Clone()
		theirs.Case = learnings.Case{Content: tidy(at.other)}
		l, both = learnings.Merge(at.local, theirs.Redacted()), true
	case at.tombstone != nil:
		l = learnings.WithStatus(at.local, at.tombstone)
	default:
		return nil, "", nil
	}
	switch next, err := newExport(l); {
	case err != nil || next.file == local.file:
		return nil, "", err
	case l.Withdrawn() && !at.local.Withdrawn():
		return l, Withdraw, nil
	case both:
		return l, Merge, nil
	}
	return l, Update, nil
}
