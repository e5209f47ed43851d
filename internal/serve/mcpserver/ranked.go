package mcpserver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// leastLineBytes is about the fewest bytes that a line of a body takes.
const leastLineBytes = 10

func showRanked(ctx context.Context, scope *app.Scope, in searchInput, out *page) (searchcore.Stats, error) {
	request := searchcore.Request{Query: in.Query, Limit: in.Limit, Context: in.Context}
	request.Definitions = in.Mode == "definitions"
	if in.Context == 0 {
		request.BodyLines = out.room() / leastLineBytes
	}
	result, err := scope.Search(ctx, request)
	if err != nil {
		return searchcore.Stats{}, err
	}
	out.heading(app.Corrected(result.Corrections))
	if len(result.Concepts) > 0 {
		var names []string
		for _, concept := range result.Concepts {
			names = append(names, words.QuoteIfNeeded(concept.Name))
		}
		out.heading("concepts: " + strings.Join(names, ", "))
	}
	if result.Confidence == 0 {
		out.heading("weak match: " + result.SufficiencyExplanation)
		out.heading(app.PassedOver(result.Stats, false))
	} else if result.Sufficiency == searchcore.Insufficient {
		out.heading("unsure: " + result.SufficiencyExplanation)
	}
	entries := make([]string, len(result.Chunks))
	for i, chunk := range result.Chunks {
		entries[i] = entryFor(chunk, chunk.Lines(false))
	}
	if in.Context == 0 {
		fillWithBodies(entries, result.Chunks, out.room())
	}
	for _, entry := range entries {
		out.add(entry)
	}
	return result.Stats, nil
}

// fillWithBodies shares some room between results, so that an agent seldom has to open a file. Each
// has its best line. Then, best first, each gets its whole definition if that fits, or else its passage.
func fillWithBodies(entries []string, chunks []searchcore.Chunk, room int) {
	passages := append([]string{}, entries...)
	for i, chunk := range chunks {
		best := strings.Split(chunk.Content, "\n")[chunk.Line-chunk.LineStart]
		entries[i] = entryFor(chunk, []searchcore.ShownLine{{Number: chunk.Line, Text: best}})
		room -= len(entries[i])
	}
	var shownWhole []searchcore.Chunk
	for i, chunk := range chunks {
		if liesIn(shownWhole, chunk) {
			continue
		}
		room += len(entries[i])
		if body, fits := bodyOf(chunk, room); fits {
			entries[i], shownWhole = body, append(shownWhole, chunk)
		} else if len(passages[i]) <= room {
			entries[i] = passages[i]
		}
		room -= len(entries[i])
	}
}

// bodyOf returns the entry for a chunk's whole definition.
func bodyOf(c searchcore.Chunk, room int) (entry string, fits bool) {
	if c.Extent == nil || (c.Extent.LineEnd-c.Extent.LineStart)*leastLineBytes > room {
		return "", false
	}
	lines := c.Whole()
	entry = entryFor(c, lines)
	return entry, len(lines) > 0 && len(entry) <= room
}

func liesIn(shownWhole []searchcore.Chunk, chunk searchcore.Chunk) bool {
	return slices.ContainsFunc(shownWhole, func(whole searchcore.Chunk) bool {
		first, last := min(whole.LineStart, whole.Extent.LineStart), whole.Extent.LineEnd
		return whole.Source == chunk.Source && first <= chunk.Line && chunk.Line <= last
	})
}

// entryFor says where a chunk lies, and where the rest of its definition does, above some of its lines.
func entryFor(chunk searchcore.Chunk, lines []searchcore.ShownLine) string {
	entry := fmt.Sprintf("%s:%d", words.QuoteIfNeeded(chunk.Source), chunk.Line)
	if chunk.Cell != nil {
		entry += " (" + chunk.Cell.String() + ")"
	}
	if chunk.Definition != "" {
		entry += " in " + chunk.Definition
	}
	if extent := chunk.Extent; extent != nil && len(lines) <= extent.LineEnd-extent.LineStart {
		entry += fmt.Sprintf(" (part of lines %d-%d)", extent.LineStart, extent.LineEnd)
	}
	return entry + "\n" + numbered(lines)
}

// numbered returns lines after their numbers, without blank ones and their common indent.
func numbered(lines []searchcore.ShownLine) string {
	indent := searchcore.MaxLineBytes
	for _, line := range lines {
		if rest := strings.TrimLeft(line.Text, " \t"); rest != "" {
			indent = min(indent, len(line.Text)-len(rest))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		if line.Number == 0 {
			text.WriteString(" …\n")
		} else if strings.TrimLeft(line.Text, " \t") != "" || len(lines) == 1 {
			fmt.Fprintf(&text, " %d: %s\n", line.Number, line.Text[min(indent, len(line.Text)):])
		}
	}
	return text.String()
}
