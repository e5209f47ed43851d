package learnings

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/learnings/internal/format"
)

// Merge joins two copies of one learning, and changes neither. The text that was changed last
// leads, and a's does when the times tie; what only the other says becomes a variant. Uses, keywords
// and unknown fields are united. The later decision by a person stands, and the uses since then set
// the level. Merging in a copy that adds nothing returns a learning that marshals as the newer does.
func Merge(a, b *Learning) *Learning {
	if b.UpdatedAt.After(a.UpdatedAt) {
		a, b = b, a
	}
	merged := a.Clone()
	merged.ReplacedFixes = unite(merged.ReplacedFixes, b.ReplacedFixes...)
	for _, other := range b.Cases() {
		if a.Replaced(other.Fix) {
			other.Fix = ""
		}
		merged.absorb(other)
	}
	merged.Keywords = unite(merged.Keywords, b.Keywords...)
	merged.VerifyPattern = cmp.Or(a.VerifyPattern, b.VerifyPattern)
	merged.WikiPageName = cmp.Or(a.WikiPageName, b.WikiPageName)
	merged.front = format.WithUnknown(a.front, b.front, a.fields(new(Quality)))

	switch order := b.DecidedAt.Compare(a.DecidedAt); {
	case order > 0:
		merged.Trust, merged.DecidedAt, merged.PromotedAt = b.Trust, b.DecidedAt, b.PromotedAt
		merged.Rejected, merged.RejectionReason = b.Rejected, b.RejectionReason
	case order < 0:
	case b.Rejected && !a.Rejected: // only a later decision undoes a rejection
		merged.Rejected, merged.RejectionReason = true, b.RejectionReason
	case a.Trust < b.Trust && (!a.Withdrawn() || b.Trust == L3 && a.UpdatedAt.Equal(b.UpdatedAt)):
		merged.Trust, merged.PromotedAt = b.Trust, b.PromotedAt
	case b.Withdrawn() && a.Trust == L2 && a.UpdatedAt.Equal(b.UpdatedAt):
		merged.Trust, merged.PromotedAt = b.Trust, b.PromotedAt
	}
	merged.mergeUses(b)
	return merged
}

func (l *Learning) mergeUses(other *Learning) {
	uses := uniteUses(l.Uses, other.Uses)
	differed := len(uses) > min(len(l.Uses), len(other.Uses))
	l.unlisted, l.Uses = mergeTotals(l, other).without(uses), uses
	if differed {
		l.updateTrust()
	}
}

// mergeTotals counts once the uses that both copies count without listing them.
func mergeTotals(a, b *Learning) Quality {
	qa, qb := a.Quality(), b.Quality()
	totals := addUses(Quality{
		Applied:     min(a.unlisted.Applied, b.unlisted.Applied),
		Effective:   min(a.unlisted.Effective, b.unlisted.Effective),
		Agents:      slices.Concat(qa.Agents, qb.Agents),
		lastApplied: later(qa.lastApplied, qb.lastApplied),
	}, uniteUses(a.Uses, b.Uses))
	totals.Applied = max(totals.Applied, qa.Applied, qb.Applied)
	totals.Effective = max(totals.Effective, qa.Effective, qb.Effective)
	return totals
}

// absorb keeps whatever other says that the learning does not, and reports whether there was any.
func (l *Learning) absorb(other Case) bool {
	if slices.ContainsFunc(l.Cases(), other.within) {
		return false
	}
	if l.within(other) {
		l.Case = other
		return true
	}
	if l.Fix == "" {
		l.Fix = other.Fix
	}
	if !other.within(l.Case) {
		l.Variants = append(slices.DeleteFunc(l.Variants, func(c Case) bool { return c.within(other) }), other)
	}
	return true
}

// within reports whether whole says all that c does.
func (c Case) within(whole Case) bool {
	same := func(part, whole string) bool { return part == "" || part == whole }
	return same(c.Title, whole.Title) && same(c.Command, whole.Command) && same(c.Error, whole.Error) &&
		same(c.Fix, whole.Fix) && same(c.Content, whole.Content)
}

// WithStatus returns what text says, with the status of both copies.
func WithStatus(text, other *Learning) *Learning {
	status := Merge(text, other)
	lead, bare := text.Clone(), other.Clone()
	lead.UpdatedAt = status.UpdatedAt
	bare.Case, bare.VerifyPattern = Case{}, ""
	bare.Variants, bare.ReplacedFixes, bare.Keywords = nil, nil, nil
	l := Merge(lead, bare)
	l.Trust, l.PromotedAt, l.DecidedAt = status.Trust, status.PromotedAt, status.DecidedAt
	l.Rejected, l.RejectionReason = status.Rejected, status.RejectionReason
	return l
}
