package learnings

import (
	"cmp"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// Capture is a failed command as it was recorded on one machine.
type Capture struct {
	ID string `json:"id"`
	// Title is set by a person. Case gives one in any event.
	Title string `json:"-"`
	// Command is the part that failed, and Chain the whole line if it had other parts.
	Command  string `json:"command"`
	Chain    string `json:"full_chain,omitempty"`
	Error    string `json:"error_output"`
	ExitCode int    `json:"exit_code"`
	Fix      string `json:"correction"`
	// Agent ran the command, if one was named.
	Agent string `json:"agent_id,omitempty"`
	// Entities are the concepts that the command and its output named.
	Entities []string `json:"entities,omitempty"`
	Sighting

	body string
}

// Sighting is what captures and corrections both record: where and how often they were seen.
type Sighting struct {
	Count int `json:"count"`
	// Source is "Project" or "Global", after the folder that holds the file.
	Source     string    `json:"source"`
	CapturedAt time.Time `json:"captured_at,omitzero"`
	// RepeatedAt is the last repeat.
	RepeatedAt time.Time `json:"last_seen_at,omitzero"`
	WorkingDir string    `json:"working_dir"`
	Tags       []string  `json:"tags"`
	// Path is the file that a Store read or wrote.
	Path string `json:"path,omitempty"`

	front       string
	byTerraphim bool
}

// LastSeen is the time of the last repeat, or else of the first sighting.
func (s *Sighting) LastSeen() time.Time { return later(s.CapturedAt, s.RepeatedAt) }

func (s *Sighting) fields() []format.Field {
	return []format.Field{
		format.Text("source", &s.Source),
		format.Time("captured_at", &s.CapturedAt),
		format.Time("last_seen_at", &s.RepeatedAt),
		format.Text("working_dir", &s.WorkingDir),
		format.Texts("tags", &s.Tags),
	}
}

// fields has count ahead of command, which tells tkg's files from Terraphim's.
func (c *Capture) fields() []format.Field {
	return append(append([]format.Field{
		format.Text("id", &c.ID),
		format.Int("count", &c.Count),
		format.Text("command", &c.Command).Or(""),
		format.Int("exit_code", &c.ExitCode),
		format.Text("title", &c.Title),
		format.Text("correction", &c.Fix),
		format.Text("agent_id", &c.Agent),
	}, c.Sighting.fields()...), format.Texts("entities", &c.Entities))
}

// The headings of a capture's body.
const (
	headingChain = "Full Chain"
	headingError = "Error Output"
	headingFix   = format.FixHeading
)

func parseCapture(data []byte) (*Capture, error) {
	front, body, pasted, err := format.Split(data,
		"command", "failing_subcommand", "correction", "working_dir", "hostname")
	if err != nil {
		return nil, err
	}
	c := &Capture{Sighting: Sighting{front: front, byTerraphim: pasted}, body: format.Trim(body)}
	if err := format.Read(front, c.fields(), "id", "command"); err != nil {
		return nil, err
	}
	c.Count = max(c.Count, 1)
	c.Chain, c.Error = format.Quoted(body, headingChain), format.Quoted(body, headingError)
	if pasted {
		c.readPastedBody(body)
		if c.Chain != "" {
			c.Command = failure.Diagnose(c.Chain, Printable(c.Error)).Command // Terraphim splits a chain as plain text
		}
	}
	return c, checkID(c.ID)
}

// readPastedBody reads a body whose command and output may hold headings and fences of their own.
func (c *Capture) readPastedBody(body string) {
	before, output, found := strings.Cut(body, "\n## "+headingError+"\n\n```\n")
	if !found {
		return
	}
	if end := strings.LastIndex(output, "\n## "+headingFix+"\n"); end >= 0 && c.Fix != "" {
		output = output[:end]
	}
	if end := strings.LastIndex(output, "\n```"); end >= 0 {
		c.Error = format.Trim(output[:end])
	}
	if _, chain, found := strings.Cut(before, "\n### "+headingChain+"\n"); found {
		c.Chain = format.Unquote(chain)
	}
	// Once rewritten, the file is read as plain markdown.
	_, notes, _ := strings.Cut(output[max(0, strings.LastIndex(output, "\n```")):], "```\n")
	if format.Quoted(body, headingError) != c.Error || format.Quoted(body, headingChain) != c.Chain {
		c.body = format.Trim(c.newBody() + "\n" + notes)
	}
}

func (c *Capture) newBody() string {
	body := "## Command\n\n" + format.Quote(c.Command)
	if c.Chain != "" {
		body += "\n\n### " + headingChain + "\n\n" + format.Quote(c.Chain)
	}
	return body + "\n\n## " + headingError + "\n\n" + markdown.Block("", c.Error)
}

// marshal redacts the capture and returns its file. The body is kept as it was read, but for the fix.
func (c *Capture) marshal(mask format.Masker) ([]byte, error) {
	mask.Texts(&c.Title, &c.Command, &c.Chain, &c.Error, &c.Fix, &c.WorkingDir, &c.body)
	mask.Lists(c.Tags, c.Entities)
	mask.Unknown(&c.front, c.fields())
	body := cmp.Or(c.body, c.newBody())
	if c.Fix != "" {
		old := format.Section(body, headingFix)
		fix := "\n\n## " + headingFix + "\n\n" + format.Quote(c.Fix) + "\n\n"
		body = format.Trim(body[:old.Start]) + fix + body[old.End:]
	}
	return format.Write(c.front, new(Capture).fields(), c.fields(), format.Trim(body))
}

const chainNote = "It failed as part of:\n\n"

// Case returns the capture as a learning holds it.
func (c *Capture) Case() Case {
	shared := Case{Command: c.Command, Error: Printable(c.Error), Fix: c.Fix}
	shared.Title = cmp.Or(c.Title, shared.fault().Title)
	if c.Chain != "" {
		shared.Content = chainNote + markdown.Block("", c.Chain)
	}
	return shared
}
