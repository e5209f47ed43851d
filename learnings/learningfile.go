package learnings

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/learnings/internal/format"
)

// Parse reads a shared learning's file: YAML front matter, and then its content.
func Parse(data []byte) (*Learning, error) {
	front, body, _, err := format.Split(data)
	if err != nil {
		return nil, err
	}
	l := &Learning{front: strings.TrimPrefix(front, usesNote)} // the note is about that file, not the learning
	var totals Quality
	if err := format.Read(front, l.fields(&totals), "id", "trust_level"); err != nil {
		return nil, err
	}
	for i, fix := range l.ReplacedFixes {
		if !isDigest(fix) {
			l.ReplacedFixes[i], l.heldReplacedFixes = digest(fix), true
		}
	}
	l.Content = format.Trim(body)
	l.Uses = uniteUses(l.Uses, nil)
	l.unlisted = totals.without(l.Uses)
	return l, l.check()
}

func (l *Learning) check() error {
	if max(len(l.Variants), len(l.ReplacedFixes), len(l.Keywords), len(l.ApplicableAgents)) > format.MaxItems {
		return fmt.Errorf("a learning holds at most %d each of variants, replaced corrections, keywords and agents",
			format.MaxItems)
	}
	return checkID(l.ID)
}

// Marshal returns the learning's file, with all its uses. Parse reads it back with nothing lost.
func (l *Learning) Marshal() ([]byte, error) { return l.marshal(publication{}) }

// marshal writes the publication too, which only the file of the full text holds.
func (l *Learning) marshal(published publication) ([]byte, error) {
	l = new(*l)
	l.publication = published
	if err := l.check(); err != nil {
		return nil, err
	}
	blank := new(Learning).fields(new(Quality))
	return format.Write(l.front, blank, l.fields(new(l.Quality())), format.Trim(l.Content))
}

// fields lists the front matter in Terraphim's order. totals stands for the learning's Quality.
func (l *Learning) fields(totals *Quality) []format.Field {
	return []format.Field{
		format.Text("id", &l.ID),
		format.Text("title", &l.Title).Or(""),
		format.Text("agent_id", &l.Agent).Or(""),
		format.Time("captured_at", &l.CapturedAt),
		format.Time("updated_at", &l.UpdatedAt),
		format.Time("promoted_at", &l.PromotedAt).Or("null"),
		format.Time("decided_at", &l.DecidedAt),
		format.Plain("trust_level", &l.Trust, ParseTrust).Or(L0.String()),
		format.Bool("rejected", &l.Rejected),
		format.Text("rejection_reason", &l.RejectionReason),
		format.Name("source", &l.Source, func(s string) string { return cmp.Or(spelling(sources, s), s) }).Or(""),
		format.Texts("applicable_agents", &l.ApplicableAgents).Or("[]"),
		format.Texts("keywords", &l.Keywords).Or("[]"),
		format.Text("verify_pattern", &l.VerifyPattern),
		format.Mapping("quality", totals.fields()),
		format.Text("original_command", &l.Command),
		format.Text("error_context", &l.Error),
		format.Text("correction", &l.Fix),
		format.Text("wiki_page_name", &l.WikiPageName),
		format.Text("wiki_base", &l.WikiBase),
		format.Texts("replaced_corrections", &l.ReplacedFixes),
		format.Texts("published_texts", &l.publication.texts),
		format.Texts("published_fields", &l.publication.fields),
		format.List("variants", &l.Variants, func(c *Case) format.Field { return format.Mapping("", c.fields()) }),
		format.List("uses", &l.Uses, func(use *Use) format.Field { return format.Plain("", use, parseUse) }),
	}
}

func (c *Case) fields() []format.Field {
	return []format.Field{
		format.Text("title", &c.Title),
		format.Text("original_command", &c.Command),
		format.Text("error_context", &c.Error),
		format.Text("correction", &c.Fix),
		format.Text("content", &c.Content),
	}
}

func (q *Quality) fields() []format.Field {
	rate := func() string {
		if q.Applied <= 0 {
			return "null"
		}
		return strconv.FormatFloat(float64(q.Effective)/float64(q.Applied), 'f', 4, 64)
	}
	return []format.Field{
		format.Int("applied_count", &q.Applied),
		format.Int("effective_count", &q.Effective),
		format.Int("agent_count", &q.AgentCount),
		format.Texts("agent_names", &q.Agents).Or("[]"),
		format.Time("last_applied_at", &q.lastApplied).Or("null"),
		format.Derived("success_rate", rate),
	}
}

// The values of Learning.Source that tkg writes.
const (
	SourceHook   = "bash_hook"
	SourceManual = "manual"
)

var sources = []string{SourceHook, SourceManual, "auto_extract", "tool_health", "gitea_comment", "cje_verdict"}

// spelling returns the known name that text is in any case and with any separators, or "".
func spelling(known []string, text string) string {
	joined := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == ' ' }), "")
	}
	for _, name := range known {
		if strings.EqualFold(joined(name), joined(text)) {
			return name
		}
	}
	return ""
}

// JSON is a learning as tkg prints it, under Terraphim's names.
type JSON struct {
	*Learning
	Quality Quality `json:"quality"`
}

// JSON returns the learning with its totals, and with empty lists in place of nil ones.
func (l *Learning) JSON() JSON {
	clone := *l
	clone.ApplicableAgents = append([]string{}, l.ApplicableAgents...)
	clone.Keywords = append([]string{}, l.Keywords...)
	return JSON{Learning: &clone, Quality: l.Quality()}
}

// OtherFields returns, as YAML, the front matter that tkg does not know and writes back.
func (l *Learning) OtherFields() string { return format.Unknown(l.front, l.fields(new(Quality))) }
