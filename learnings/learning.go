// Package learnings remembers failed commands and their fixes, so that every agent avoids them.
//
// A [Capture] is one failure, private to its machine. Sharing it makes a [Learning], which is ranked,
// suggested, and promoted as agents use it. A [Correction] is a person's "use X instead of Y". Each
// is a markdown file in Terraphim's layout, and a [Store] is the folders that hold them. All text is
// redacted on its way to disk, and none is ever run.
package learnings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// Trust is how far a learning has been proven.
type Trust int

// The levels. L0 comes only from Terraphim, and behaves as a slightly weaker L1.
const (
	L0 Trust = iota // extracted
	L1              // unverified
	L2              // peer-validated
	L3              // human-approved
)

// ParseTrust reads a level's code ("L2") or name ("Peer-Validated"), in any case.
func ParseTrust(text string) (Trust, error) {
	for level := L0; level <= L3; level++ {
		if spelling([]string{level.String(), level.Name()}, text) != "" {
			return level, nil
		}
	}
	return L0, fmt.Errorf("%q is not a trust level; use L0, L1, L2 or L3", text)
}

// String returns the level's code, such as "L2".
func (t Trust) String() string { return fmt.Sprintf("L%d", int(t)) }

// Name returns the level's name, such as "Peer-Validated".
func (t Trust) Name() string {
	return [...]string{"Extracted", "Unverified", "Peer-Validated", "Human-Approved"}[min(max(t, L0), L3)]
}

// MarshalText writes the level's code.
func (t Trust) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText is ParseTrust.
func (t *Trust) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTrust(string(text))
	return err
}

// Case is one account of a failure and its fix. Any field may be empty.
type Case struct {
	Title   string `json:"title"`
	Command string `json:"original_command"`
	Error   string `json:"error_context"`
	Fix     string `json:"correction"`
	// Content is free markdown: in a learning's own case, the body of its file.
	Content string `json:"content"`
}

func (c Case) printable() failure.Case {
	return failure.Case{
		Title: Printable(c.Title), Command: Printable(c.Command), Error: Printable(c.Error),
		Fix: Printable(c.Fix), Content: Printable(c.Content),
	}
}

func (c *Case) mask(m format.Masker) { m.Texts(c.texts()...) }

// Learning is a failure and its fix, shared between agents. One that was parsed also carries the
// fields, values and comments that tkg does not know, which Marshal writes back.
type Learning struct {
	ID string `json:"id"`
	Case
	// Variants are the other cases that were merged into this learning.
	Variants []Case `json:"variants,omitempty"`
	// ReplacedFixes are the digests of the fixes that were put aside. See Replaced.
	ReplacedFixes []string `json:"replaced_corrections,omitempty"`
	// Agent made the learning.
	Agent string `json:"agent_id"`
	// Source is one of Terraphim's names in snake case, such as "bash_hook", or a value it does not know.
	Source string `json:"source"`
	// ApplicableAgents limits Store.Suggest to these agents. Empty means all.
	ApplicableAgents []string `json:"applicable_agents"`
	Keywords         []string `json:"keywords"`
	VerifyPattern    string   `json:"verify_pattern,omitempty"`
	WikiPageName     string   `json:"wiki_page_name,omitempty"`
	// WikiBase names the text on a wiki that this copy last took in. Package wikisync keeps it.
	WikiBase string `json:"-"`

	Trust           Trust  `json:"trust_level"`
	Rejected        bool   `json:"rejected"`
	RejectionReason string `json:"rejection_reason,omitempty"`
	// Uses are in order of time. See Quality for their totals.
	Uses []Use `json:"-"`

	CapturedAt time.Time `json:"captured_at,omitzero"`
	// UpdatedAt is the last change of text or decision. Uses leave it alone.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// PromotedAt is when the learning reached L2 or L3. A demotion keeps it.
	PromotedAt time.Time `json:"promoted_at,omitzero"`
	// DecidedAt is when a person last promoted or rejected it.
	DecidedAt time.Time `json:"decided_at,omitzero"`

	// Path is the file that a Store read or wrote.
	Path string `json:"path,omitempty"`

	unlisted          Quality // uses that were counted but not listed, as Terraphim leaves them
	front             string  // the front matter as it was read
	heldReplacedFixes bool
	forgotten         bool

	// These let Public work. store has read the learning, and file is what its shared/ holds.
	publication publication
	store       *root
	file        *Learning
}

// Published reports whether the learning belongs in git and on a wiki: L2 or L3, and not rejected.
func (l *Learning) Published() bool { return l.Trust >= L2 && !l.Rejected }

// Withdrawn reports whether the learning is known to have been rejected, or demoted from L2 or L3.
// One that was merely never promoted is not withdrawn.
func (l *Learning) Withdrawn() bool { return l.Rejected || l.Trust < L2 && !l.PromotedAt.IsZero() }

// AppliesTo reports whether the learning is meant for agent.
func (l *Learning) AppliesTo(agent string) bool {
	return len(l.ApplicableAgents) == 0 ||
		slices.ContainsFunc(l.ApplicableAgents, func(name string) bool { return strings.EqualFold(name, agent) })
}

// Cases returns the learning's own case and then its variants.
func (l *Learning) Cases() []Case { return append([]Case{l.Case}, l.Variants...) }

// Fixes returns each distinct fix, the learning's own first.
func (l *Learning) Fixes() []string {
	var fixes []string
	for _, c := range l.Cases() {
		if c.Fix != "" {
			fixes = unite(fixes, c.Fix)
		}
	}
	return fixes
}

// ModifiedAt is the later of the last change and the last use.
func (l *Learning) ModifiedAt() time.Time {
	modified := later(l.CapturedAt, l.UpdatedAt)
	if len(l.Uses) > 0 {
		return later(modified, l.Uses[len(l.Uses)-1].At)
	}
	return modified
}

// Clone returns a copy that shares no memory that can be changed.
func (l *Learning) Clone() *Learning {
	clone := *l
	clone.Variants = slices.Clone(l.Variants)
	clone.ReplacedFixes = slices.Clone(l.ReplacedFixes)
	clone.ApplicableAgents = slices.Clone(l.ApplicableAgents)
	clone.Keywords = slices.Clone(l.Keywords)
	clone.Uses = slices.Clone(l.Uses)
	return &clone
}

// Redacted returns a copy that is masked as a stored learning is, and in which secrets are masked too.
func (l *Learning) Redacted(secrets ...string) *Learning {
	m, clone := format.NewMasker(), l.Clone()
	m.Secrets = append(m.Secrets, secrets...)
	clone.mask(m)
	return clone
}

// unite appends the items that list lacks.
func unite[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
