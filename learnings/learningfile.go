package learnings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Parse reads a shared learning's file: YAML front matter, and then its content.
func Parse(data []byte) (*Learning, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	front, body, err := splitFront(text)
	if err != nil {
		return nil, err
	}
	l := &Learning{front: strings.TrimPrefix(front, usesNote)} // the note is about that file, not the learning
	var totals Quality
	if err := readFront(front, l.fields(&totals), "id", "trust_level"); err != nil {
		return nil, err
	}
	l.Content = trimBlankLines(body)
	l.Uses = uniteUses(l.Uses, nil)
	l.unlisted = totals.without(l.Uses)
	return l, l.check()
}

func (l *Learning) check() error {
	if max(len(l.Variants), len(l.ReplacedFixes), len(l.Keywords), len(l.ApplicableAgents)) > maxItems {
		return fmt.Errorf("a learning holds at most %d each of variants, replaced corrections, keywords and applicable agents", maxItems)
	}
	return checkID(l.ID)
}

// Marshal returns the learning's file, with all its uses. Parse reads it back with nothing lost.
func (l *Learning) Marshal() ([]byte, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	return writeFile(l.front, new(Learning).fields(new(Quality)), l.fields(new(l.Quality())), trimBlankLines(l.Content))
}

// fields lists the front matter in Terraphim's order. totals stands for the learning's Quality.
func (l *Learning) fields(totals *Quality) []field {
	return []field{
		textField("id", &l.ID),
		textField("title", &l.Title).orEmptyText(),
		textField("agent_id", &l.Agent).orEmptyText(),
		timeField("captured_at", &l.CapturedAt),
		timeField("updated_at", &l.UpdatedAt),
		timeField("promoted_at", &l.PromotedAt).orPlain("null"),
		timeField("decided_at", &l.DecidedAt),
		scalarField("trust_level", &l.Trust, func(t Trust) *yaml.Node { return plainNode(t.String()) }, ParseTrust).orPlain(L0.String()),
		boolField("rejected", &l.Rejected),
		textField("rejection_reason", &l.RejectionReason),
		scalarField("source", &l.Source, textNode, readSource).orEmptyText(),
		textsField("applicable_agents", &l.ApplicableAgents).orEmptyList(),
		textsField("keywords", &l.Keywords).orEmptyList(),
		textField("verify_pattern", &l.VerifyPattern),
		mappingField("quality", totals.fields()),
		textField("original_command", &l.Command),
		textField("error_context", &l.Error),
		textField("correction", &l.Fix),
		textField("wiki_page_name", &l.WikiPageName),
		textField("wiki_base", &l.WikiBase),
		textsField("replaced_corrections", &l.ReplacedFixes),
		listField("variants", &l.Variants, func(c *Case) field { return mappingField("", c.fields()) }),
		listField("uses", &l.Uses, func(use *Use) field {
			return scalarField("", use, func(use Use) *yaml.Node { return plainNode(use.String()) }, parseUse)
		}),
	}
}

func (c *Case) fields() []field {
	return []field{
		textField("title", &c.Title),
		textField("original_command", &c.Command),
		textField("error_context", &c.Error),
		textField("correction", &c.Fix),
		textField("content", &c.Content),
	}
}

func (q *Quality) fields() []field {
	var last time.Time
	if q.LastApplied != nil {
		last = *q.LastApplied
	}
	lastField := timeField("last_applied_at", &last).orPlain("null")
	setLast := lastField.set
	lastField.set = func(node *yaml.Node) error {
		err := setLast(node)
		if !last.IsZero() {
			q.LastApplied = &last
		}
		return err
	}
	rateField := field{
		key: "success_rate",
		get: func() *yaml.Node {
			if q.Applied <= 0 {
				return plainNode("null")
			}
			return plainNode(strconv.FormatFloat(float64(q.Effective)/float64(q.Applied), 'f', 4, 64))
		},
		set: func(*yaml.Node) error { return nil }, // it follows from the counts
	}
	return []field{
		intField("applied_count", &q.Applied),
		intField("effective_count", &q.Effective),
		intField("agent_count", &q.AgentCount),
		textsField("agent_names", &q.Agents).orEmptyList(),
		lastField,
		rateField,
	}
}

// The values of Learning.Source that tkg writes.
const (
	SourceHook   = "bash_hook"
	SourceManual = "manual"
)

// readSource turns the PascalCase of older files into snake case, and passes an unknown source on.
func readSource(text string) (string, error) {
	known := []string{SourceHook, SourceManual, "auto_extract", "tool_health", "gitea_comment", "cje_verdict"}
	if at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(squeeze(name), squeeze(text)) }); at >= 0 {
		return known[at], nil
	}
	return text, nil
}

// squeeze drops what separates the words of a name.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, name)
}

// trimBlankLines drops the blank lines around text, and keeps the indent of its first line.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	indent := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:indent], '\n')+1:]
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
