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

// Pull brings the wiki's learnings, people's edits and withdrawals into the store. Where both sides
// have changed, both are kept. Nothing leaves the store, and a file that it cannot read is left alone.
func (w Wiki) Pull(ctx context.Context, store *learnings.Store) (*Report, error) {
	r, s, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	local, faults := store.Outgoing() // after the fetch, which may be slow
	report := r.newReport()
	report.Unreadable = faults
	changed, err := planPull(r.slots(s, local), report)
	if err != nil {
		return nil, err
	}
	return report, store.Save(changed...)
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
	r, s, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	status, slots := &Status{Sync: r.newReport(), Pull: r.newReport()}, r.slots(s, local)
	if _, err := planSync(s, slots, vocabulary, status.Sync); err != nil {
		return nil, err
	}
	if _, err := planPull(slots, status.Pull); err != nil {
		return nil, err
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
			report.add(TooLarge, slots[i].local)
		case errs[i] != nil:
			return nil, fmt.Errorf("page %s: %w", slots[i].file, errs[i])
		case l != nil:
			report.add(actions[i], l.Redacted())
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
