package learnings

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// ToolPreference is the type of correction that can become a command concept.
const ToolPreference = "tool-preference"

// Correction is a person's "use Corrected instead of Original".
type Correction struct {
	ID string `json:"id"`
	// Type is one of Terraphim's, such as ToolPreference, or "other:" and any text.
	Type      string `json:"correction_type"`
	Original  string `json:"original"`
	Corrected string `json:"corrected"`
	Context   string `json:"context_description,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	// PromotedAt is when a person promoted it, and is zero again once they reject it.
	PromotedAt time.Time `json:"promoted_at,omitzero"`
	Rejected   bool      `json:"rejected"`
	Promotion  Promotion `json:"-"`
	Sighting

	body string
}

// Promotion is what promoting a correction did, so that rejecting it can undo just that.
type Promotion struct {
	// Scope is PromotedGlobally or PromotedHere. tkg's first release left it empty.
	Scope string
	// KeptSynonym says that a person's own file already made the replacement.
	KeptSynonym bool
}

// The scopes of a Promotion.
const (
	PromotedGlobally = "global"
	PromotedHere     = "repository"
)

// Promoted reports whether a person has approved the correction.
func (c *Correction) Promoted() bool { return !c.PromotedAt.IsZero() && !c.Rejected }

func (c *Correction) fields() []format.Field {
	return append([]format.Field{
		format.Text("id", &c.ID),
		format.Int("count", &c.Count),
		format.Text("type", new("correction")),
		format.Text("correction_type", &c.Type),
		format.Text("session_id", &c.SessionID),
		format.Time("promoted_at", &c.PromotedAt),
		format.Text("promoted_to", &c.Promotion.Scope),
		format.Bool("kept_synonym", &c.Promotion.KeptSynonym),
		format.Bool("rejected", &c.Rejected),
	}, c.Sighting.fields()...)
}

func parseCorrection(data []byte) (*Correction, error) {
	front, body, pasted, err := format.Split(data, "correction_type", "working_dir", "hostname", "session_id")
	if err != nil {
		return nil, err
	}
	c := &Correction{Sighting: Sighting{front: front, byTerraphim: pasted}, body: format.Trim(body)}
	if err := format.Read(front, c.fields(), "id"); err != nil {
		return nil, err
	}
	c.Count = max(c.Count, 1)
	c.Original, c.Corrected = format.Quoted(body, "Original"), format.Quoted(body, "Corrected")
	context := format.Section(body, "Context")
	c.Context = format.Trim(context.Text + body[context.End:])
	if c.Original == "" || c.Corrected == "" {
		return nil, errors.New("a correction needs text under `## Original` and `## Corrected`")
	}
	return c, checkID(c.ID)
}

func (c *Correction) marshal(mask format.Masker) ([]byte, error) {
	mask.Texts(&c.Type, &c.Original, &c.Corrected, &c.Context, &c.SessionID, &c.WorkingDir, &c.body)
	mask.Lists(c.Tags)
	mask.Unknown(&c.front, c.fields())
	body := "## Original\n\n" + format.Quote(c.Original) + "\n\n## Corrected\n\n" + format.Quote(c.Corrected)
	if c.Context != "" {
		body += "\n\n## Context\n\n" + c.Context
	}
	return format.Write(c.front, new(Correction).fields(), c.fields(), cmp.Or(c.body, body))
}

func correctionType(name string) string {
	known := []string{ToolPreference, "code-pattern", "naming", "workflow-step", "fact-correction", "style-preference"}
	name = cmp.Or(words.ShortLine(admit(name), maxTitle), ToolPreference)
	return cmp.Or(spelling(known, name), "other:"+strings.TrimPrefix(name, "other:"))
}

// AddCorrection stores the Original, Corrected, Type, Context and SessionID of c. The type defaults
// to ToolPreference. A repeat raises the count of the first.
func (s *Store) AddCorrection(c Correction) (*Correction, error) {
	if err := checkSizes(c.Original, c.Corrected, c.Type, c.Context, c.SessionID); err != nil {
		return nil, err
	}
	fresh := &Correction{
		Type:      correctionType(c.Type),
		Original:  strings.TrimSpace(admit(c.Original)),
		Corrected: strings.TrimSpace(admit(c.Corrected)),
		Context:   admit(c.Context),
		SessionID: words.ShortLine(admit(c.SessionID), maxID),
	}
	if fresh.Original == "" || fresh.Corrected == "" {
		return nil, errors.New("a correction needs both the original and the corrected text")
	}
	stem := idStem(fresh.Type, fresh.Original, fresh.Corrected)
	fresh.Sighting = s.newSighting("correction", "type:"+fresh.Type)
	fresh.ID = newID(stem, fresh.CapturedAt)
	return corrections().add(s, stem, fresh)
}

// PromoteCorrection records that a person approves a correction.
func (s *Store) PromoteCorrection(prefix string, did Promotion) (*Correction, error) {
	return corrections().update(s, prefix, func(c *Correction) {
		c.PromotedAt, c.Rejected, c.Promotion = now(), false, did
	})
}

// RejectCorrection records that a person refuses a correction. Repeats do not undo that.
func (s *Store) RejectCorrection(prefix string) (*Correction, error) {
	return corrections().update(s, prefix, func(c *Correction) {
		c.PromotedAt, c.Rejected, c.Promotion = time.Time{}, true, Promotion{}
	})
}

func corrections() flatKind[*Correction] {
	return flatKind[*Correction]{noun: "correction", filePrefix: correctionPrefix, parse: parseCorrection}
}

func (c *Correction) identity() (string, *Sighting) { return c.ID, &c.Sighting }

func (c *Correction) advice() []string {
	return []string{c.ID, c.Type, c.Original, c.Corrected, c.Context}
}

// String returns the correction as a person would say it.
func (c *Correction) String() string {
	return fmt.Sprintf("use %s instead of %s", c.Corrected, c.Original)
}
