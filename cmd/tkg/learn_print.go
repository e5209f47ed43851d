package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

// entryJSON is a record, with what the command that prints it found out.
type entryJSON struct {
	learnings.Entry
	score, similarity float64
	result            string
}

func learningEntry(l *learnings.Learning) entryJSON {
	return entryJSON{Entry: learnings.Entry{Learning: l}}
}

func (e entryJSON) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	var err error
	switch {
	case e.Capture != nil:
		err = encoder.Encode(struct {
			Kind learnings.Kind `json:"kind"`
			*learnings.Capture
			Title string `json:"title"`
		}{learnings.KindCapture, e.Capture, e.Capture.Case().Title})
	case e.Correction != nil:
		err = encoder.Encode(struct {
			Kind learnings.Kind `json:"kind"`
			*learnings.Correction
			Title string `json:"title"`
		}{learnings.KindCorrection, e.Correction, e.Correction.String()})
	default:
		err = encoder.Encode(struct {
			Kind       learnings.Kind `json:"kind"`
			Result     string         `json:"result,omitempty"`
			Similarity float64        `json:"similarity,omitempty"`
			Score      float64        `json:"score,omitempty"`
			learnings.JSON
		}{learnings.KindLearning, e.result, e.similarity, e.score, e.Learning.JSON()})
	}
	// JSON escapes the ASCII controls, and leaves raw the others that a terminal obeys.
	return bytes.Map(func(r rune) rune {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, out.Bytes()), err
}

// trustLabel is a learning's level, or that it was rejected.
func trustLabel(l *learnings.Learning) string {
	if l.Rejected {
		return l.Trust.String() + ", rejected"
	}
	return l.Trust.String()
}

func usesSummary(l *learnings.Learning) string {
	q := l.Quality()
	if q.Applied == 0 {
		return "no uses"
	}
	return fmt.Sprintf("%d of %s effective, by %s",
		q.Effective, words.Counted(q.Applied, "use"), words.Counted(q.AgentCount, "agent"))
}

// entrySummary returns an entry's id, what it is, its headline and its fixes.
func entrySummary(e learnings.Entry) (id, label, title string, fixes []string) {
	switch {
	case e.Capture != nil:
		if e.Capture.Fix != "" {
			fixes = []string{e.Capture.Fix}
		}
		return e.Capture.ID, "capture, seen " + words.Counted(e.Capture.Count, "time"), e.Capture.Case().Title, fixes
	case e.Correction != nil:
		label = "correction"
		if e.Correction.Promoted() {
			label += ", promoted"
		} else if e.Correction.Rejected {
			label += ", rejected"
		}
		return e.Correction.ID, label, e.Correction.String(), nil
	}
	return e.Learning.ID, trustLabel(e.Learning) + ", " + usesSummary(e.Learning), e.Learning.Title, e.Learning.Fixes()
}

// hanging indents the later lines of text, so that stored text cannot pass for tkg's own output.
func hanging(text string, indent int) string {
	return strings.ReplaceAll(learnings.Printable(text), "\n", "\n"+strings.Repeat(" ", indent))
}

func printEntries(c *cli.Context, entries []entryJSON) error {
	var out strings.Builder
	for _, e := range entries {
		id, label, title, fixes := entrySummary(e.Entry)
		if e.score > 0 {
			fmt.Fprintf(&out, "%.3f  ", e.score)
		}
		fmt.Fprintf(&out, "%s  [%s]\n  %s\n", id, label, hanging(title, 2))
		for _, fix := range fixes {
			fmt.Fprintf(&out, "  fix: %s\n", hanging(fix, 7))
		}
	}
	return printResult(c, entries, out.String())
}

func printChanged(c *cli.Context, verb string, entries ...entryJSON) error {
	var out strings.Builder
	for _, e := range entries {
		id, label, _, _ := entrySummary(e.Entry)
		fmt.Fprintf(&out, "%s %s  [%s]\n", verb, id, label)
	}
	return printResult(c, entries, out.String())
}

func entryDetails(e learnings.Entry) string {
	var out strings.Builder
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%-11s %s\n", name+":", hanging(value, 12))
		}
	}
	moment := func(name string, at time.Time) {
		if !at.IsZero() {
			row(name, at.Format(time.RFC3339))
		}
	}
	sighting := func(seen learnings.Sighting) {
		moment("captured", seen.CapturedAt)
		moment("last seen", seen.RepeatedAt)
		row("folder", seen.WorkingDir)
		row("file", seen.Path)
	}
	id, label, title, _ := entrySummary(e)
	fmt.Fprintf(&out, "%s  [%s]\n", id, label)
	switch c, l := e.Capture, e.Learning; {
	case c != nil:
		row("command", c.Command)
		row("chain", c.Chain)
		row("exit code", strconv.Itoa(c.ExitCode))
		row("error", c.Error)
		row("fix", c.Fix)
		row("agent", c.Agent)
		row("concepts", strings.Join(c.Entities, ", "))
		sighting(c.Sighting)
	case l != nil:
		for i, variant := range l.Cases() {
			if i == 0 {
				row("title", variant.Title)
			} else {
				row("variant", cmp.Or(variant.Title, strconv.Itoa(i)))
			}
			row("command", variant.Command)
			row("error", variant.Error)
			row("fix", variant.Fix)
			row("content", variant.Content)
		}
		row("trust", l.Trust.String()+" "+l.Trust.Name())
		row("reason", l.RejectionReason)
		row("verify", l.VerifyPattern)
		row("agent", l.Agent)
		row("for", strings.Join(l.ApplicableAgents, ", "))
		row("used by", strings.Join(l.Quality().Agents, ", "))
		row("keywords", strings.Join(l.Keywords, ", "))
		row("replaced", strings.Join(l.ReplacedFixes, ", "))
		row("wiki page", l.WikiPageName)
		row("also", l.OtherFields())
		moment("captured", l.CapturedAt)
		moment("promoted", l.PromotedAt)
		row("file", l.Path)
	default:
		row("correction", title)
		row("type", e.Correction.Type)
		row("context", e.Correction.Context)
		sighting(e.Correction.Sighting)
	}
	return out.String()
}
