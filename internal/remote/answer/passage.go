package answer

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/searchcore"
)

const (
	// A passage is a hit and the lines around it: more after, where a definition's body is.
	linesBefore, linesAfter = 6, 24
	// redactionMargin is how many lines on each side are read to tell whether a passage starts inside
	// a secret, such as a private key.
	redactionMargin = 1000
)

// passage is redacted lines of a file, as the model sees them.
type passage struct {
	// source is the result's, and shown the same, redacted.
	source, shown string
	first         int
	lines         []string
}

func (p passage) holds(line int) bool { return line >= p.first && line < p.first+len(p.lines) }

// passagesOf widens the best chunks, as far as room allows, which is in tokens. Where two overlap,
// the later is trimmed.
func passagesOf(chunks []searchcore.Chunk, read Reader, redactor redact.Redactor, room int) (passages []passage) {
	for _, chunk := range chunks {
		data, err := read(chunk.Source)
		if err != nil {
			continue // it went away after the search
		}
		text := strings.ReplaceAll(string(safefile.Text(data)), "\r\n", "\n")
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		from, to := unsentPart(chunk, len(lines), passages)
		if from >= to {
			continue
		}
		p := passage{source: chunk.Source, shown: redactor.Text(chunk.Source), first: from + 1}
		room -= estimateTokens(p.heading(len(passages)))
		for i, line := range redactLines(lines, from, to, redactor) {
			if len(line) > searchcore.MaxLineBytes {
				line = line[:searchcore.MaxLineBytes] + "…"
			}
			line = strings.ToValidUTF8(line, "\uFFFD")
			room -= estimateTokens(numbered(p.first+i, line))
			if room < 0 {
				break
			}
			p.lines = append(p.lines, line)
		}
		if room >= 0 || p.holds(chunk.LineStart) { // one that is cut before its hit says nothing
			passages = append(passages, p)
		}
		if room < 0 {
			break
		}
	}
	return passages
}

// unsentPart returns the indexes of the lines around a chunk, less those at either end that a passage holds.
func unsentPart(chunk searchcore.Chunk, lines int, passages []passage) (from, to int) {
	isSent := func(line int) bool {
		return slices.ContainsFunc(passages, func(p passage) bool { return p.source == chunk.Source && p.holds(line) })
	}
	from, to = max(0, chunk.LineStart-1-linesBefore), min(lines, chunk.LineEnd+linesAfter)
	for from < to && isSent(from+1) {
		from++
	}
	for from < to && isSent(to) {
		to--
	}
	return from, to
}

// redactLines masks lines[from:to] and keeps their number. A secret of several lines becomes one
// mask, so a line is kept only if it stands in the redacted text around it too.
func redactLines(lines []string, from, to int, redactor redact.Redactor) []string {
	around := lines[max(0, from-redactionMargin):min(len(lines), to+redactionMargin)]
	survives := map[string]bool{}
	for line := range strings.SplitSeq(redactor.Text(strings.Join(around, "\n")), "\n") {
		survives[line] = true
	}
	clean := make([]string, 0, to-from)
	for _, line := range lines[from:to] {
		if !survives[line] {
			line = redactor.Text(line)
		}
		if !survives[line] {
			line = redact.Mask
		}
		clean = append(clean, line)
	}
	return clean
}
