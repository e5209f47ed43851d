package learnings

import (
	"cmp"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/markdown"
)

// Capture is a failed command as it was recorded on one machine.
type Capture struct {
	ID string `json:"id"`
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

	front string
}

// LastSeen is the time of the last repeat, or else of the first sighting.
func (s *Sighting) LastSeen() time.Time { return later(s.CapturedAt, s.RepeatedAt) }

func (s *Sighting) fields() []field {
	return []field{
		textField("source", &s.Source),
		timeField("captured_at", &s.CapturedAt),
		timeField("last_seen_at", &s.RepeatedAt),
		textField("working_dir", &s.WorkingDir),
		textsField("tags", &s.Tags),
	}
}

// fields has count ahead of command, which tells tkg's files from Terraphim's.
func (c *Capture) fields() []field {
	return append(append([]field{
		textField("id", &c.ID),
		intField("count", &c.Count),
		textField("command", &c.Command).orEmptyText(),
		intField("exit_code", &c.ExitCode),
		textField("correction", &c.Fix),
		textField("agent_id", &c.Agent),
	}, c.Sighting.fields()...), textsField("entities", &c.Entities))
}

// The headings of a capture's body.
const (
	headingChain = "Full Chain"
	headingError = "Error Output"
	headingFix   = "Suggested Correction"
)

func parseCapture(data []byte) (*Capture, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	text, pasted := quotePasted(text, "command", "failing_subcommand", "correction", "working_dir", "hostname")
	front, body, err := splitFront(text)
	if err != nil {
		return nil, err
	}
	c := &Capture{Sighting: Sighting{front: front}, body: trimBlankLines(body)}
	if err := readFront(front, c.fields(), "id", "command"); err != nil {
		return nil, err
	}
	c.Count = max(c.Count, 1)
	c.Chain, c.Error = unquoted(sectionText(body, headingChain)), unquoted(sectionText(body, headingError))
	if pasted {
		c.readPastedBody(body)
		if c.Chain != "" {
			c.Command = blame(c.Chain, Printable(c.Error)) // Terraphim splits a chain as plain text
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
		c.Error = trimBlankLines(output[:end])
	}
	if _, chain, found := strings.Cut(before, "\n### "+headingChain+"\n"); found {
		c.Chain = unquoted(chain)
	}
	// Once rewritten, the file is read as plain markdown.
	_, notes, _ := strings.Cut(output[max(0, strings.LastIndex(output, "\n```")):], "```\n")
	if rebuilt := c.newBody(); unquoted(sectionText(body, headingError)) != c.Error || unquoted(sectionText(body, headingChain)) != c.Chain {
		c.body = trimBlankLines(rebuilt + "\n" + notes)
	}
}

func (c *Capture) newBody() string {
	body := "## Command\n\n" + quoted(c.Command)
	if c.Chain != "" {
		body += "\n\n### " + headingChain + "\n\n" + quoted(c.Chain)
	}
	return body + "\n\n## " + headingError + "\n\n" + markdown.Block("", c.Error)
}

// marshal redacts the capture and returns its file. The body is kept as it was read, but for the fix.
func (c *Capture) marshal(mask masker) ([]byte, error) {
	mask.text(&c.Command, &c.Chain, &c.Error, &c.Fix, &c.WorkingDir, &c.body)
	mask.list(c.Tags, c.Entities)
	mask.unknown(&c.front, c.fields())
	body := cmp.Or(c.body, c.newBody())
	if c.Fix != "" {
		old, found := findSection(body, headingFix)
		if !found {
			old = section{start: len(body), stop: len(body)}
		}
		body = trimBlankLines(body[:old.start]) + "\n\n## " + headingFix + "\n\n" + quoted(c.Fix) + "\n\n" + body[old.stop:]
	}
	return writeFile(c.front, new(Capture).fields(), c.fields(), trimBlankLines(body))
}

// Case returns the capture as a learning would tell it.
func (c *Capture) Case() Case {
	told := Case{Title: oneLine(c.Command, maxTitle/2), Command: c.Command, Error: Printable(c.Error), Fix: c.Fix}
	if lines := tellingLines(told.Error); len(lines) > 0 {
		told.Title = oneLine(told.Title+": "+lines[0], maxTitle)
	}
	if c.Chain != "" {
		told.Content = "It failed as part of:\n\n" + markdown.Block("", c.Chain)
	}
	return told
}
