package wikisync

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/learnings"
)

// Two copies of a learning are reconciled in two parts. Their status (uses, trust, rejection)
// always merges. Their text cannot, or nothing could ever be reworded or taken out, and times do not
// settle it, since a hand edit leaves them alone. So a page lists the texts that it has had, and a
// pulled learning names the one it took in (WikiBase). Between them they tell a stale copy from a
// changed one, with no state kept anywhere else.

// An export is a learning as it would leave the machine: redacted.
type export struct {
	*learnings.Learning
	file string // marshalled
}

func newExport(l *learnings.Learning) (export, error) {
	file, err := l.Marshal()
	return export{l, string(file)}, err
}

// fingerprint names what the learning says, in fields that tkg knows or not, whatever its status and layout.
func (c export) fingerprint() string {
	front, _, _ := strings.Cut(strings.TrimPrefix(c.file, "---\n"), "\n---\n")
	var fields map[string]any
	if yaml.Unmarshal([]byte(front), &fields) != nil {
		return shortHash(c.file)
	}
	for key := range fields {
		switch strings.ToLower(key) {
		case "updated_at", "promoted_at", "decided_at", "trust_level", "rejected", "rejection_reason",
			"quality", "uses", "wiki_base":
			delete(fields, key)
		}
	}
	return shortHash(fmt.Sprintf("%q %q", fields, c.Content)) // fmt sorts maps
}

// keepBoth is learnings.Merge, but also keeps what that takes from one copy alone.
func keepBoth(a, b *learnings.Learning) *learnings.Learning {
	l := learnings.Merge(a, b)
	for _, side := range []*learnings.Learning{a, b} {
		note := learnings.Case{Content: "Verify with: " + side.VerifyPattern}
		if side.VerifyPattern != "" && side.VerifyPattern != l.VerifyPattern && !slices.Contains(l.Variants, note) {
			l.Variants = append(l.Variants, note)
		}
		for _, agent := range side.ApplicableAgents {
			if !l.AppliesTo(agent) {
				l.ApplicableAgents = append(l.ApplicableAgents, agent)
			}
		}
	}
	return l
}

// tombstone is all that the wiki keeps of a withdrawn learning: enough to stop a stale copy from
// publishing it again, and to tell other stores.
func tombstone(l *learnings.Learning) *learnings.Learning {
	return &learnings.Learning{
		ID: l.ID, Trust: l.Trust, Rejected: l.Rejected, RejectionReason: l.RejectionReason, Uses: l.Uses,
		CapturedAt: l.CapturedAt, UpdatedAt: l.UpdatedAt, PromotedAt: l.PromotedAt, DecidedAt: l.DecidedAt,
	}
}

// hasHad reports whether the page has moved on from that text.
func (h header) hasHad(text string) bool {
	return slices.Contains(h.DescendsFrom, text) || slices.Contains(h.Replaces, text)
}

// outgoing returns what the page should hold, given the local copy. If a person has edited the
// page, local must have taken that in. behind is true if the page's text stays and differs from local's.
func outgoing(p *page, local export) (next *page, behind bool, err error) {
	text := local.fingerprint()
	next = &page{header: p.header}
	descends := true
	switch {
	case !p.isEdited() && text == p.Text:
		next.learning = learnings.WithStatus(p.learning, local.Learning)
	case local.WikiBase == p.version():
		next.learning = learnings.WithStatus(local.Learning, p.learning)
	case p.hasHad(text) || local.UpdatedAt.Before(p.learning.UpdatedAt):
		next.learning, behind = learnings.WithStatus(p.learning, local.Learning), true
	case local.WikiBase == p.learning.WikiBase:
		next.learning, descends = learnings.WithStatus(local.Learning, p.learning), false
	default: // one of them took in a text that the other never saw
		next.learning = keepBoth(local.Learning, p.learning)
		next.learning.WikiBase = p.Text
	}
	written, err := newExport(next.learning)
	if err != nil {
		return nil, false, err
	}
	next.file = written.file
	if next.file != p.file {
		next.Text = written.fingerprint()
	}
	if next.Text != p.Text && descends {
		next.DescendsFrom = append(slices.Clip(next.DescendsFrom), p.Text)
	} else if next.Text != p.Text {
		next.Replaces = append(slices.Clip(next.Replaces), p.Text)
	}
	if !behind && text != next.Text && !next.hasHad(text) {
		next.DescendsFrom = append(slices.Clip(next.DescendsFrom), text)
	}
	return next, behind, nil
}

// incoming returns what the store should hold, given the page. both is true if each side had text
// that the other lacked.
func incoming(p *page, local export) (l *learnings.Learning, both bool) {
	text, theirs := local.fingerprint(), p.withEdits()
	switch {
	case local.WikiBase == p.version() || !p.isEdited() && text == p.Text:
		return learnings.WithStatus(local.Learning, p.learning), false
	case text == p.Text || slices.Contains(p.DescendsFrom, text) || text == local.WikiBase && p.hasHad(text):
		l = learnings.WithStatus(theirs, local.Learning)
	default:
		if p.hasHad(text) {
			l = keepBoth(theirs, local.Learning)
		} else {
			l = keepBoth(local.Learning, theirs)
		}
		l.WikiBase = local.WikiBase
		if !p.isEdited() && sameText(l, text) {
			return l, false // local already says all that the page does
		}
		both = !sameText(l, p.Text)
	}
	l.WikiBase = p.version()
	return l, both
}

func sameText(l *learnings.Learning, text string) bool {
	c, err := newExport(l)
	return err == nil && c.fingerprint() == text
}
