package searchcore

import (
	"slices"
	"strings"
)

// briefMatches is how many matching lines a brief view shows besides the best.
const briefMatches = 2

// ShownLine is a line to print. One with no Number stands for a gap.
type ShownLine struct {
	Number int
	Text   string
	Marks  [][2]int
}

// Lines returns a chunk as people read it: under its definition's signature, with the gaps marked.
// A brief view has only the best line, those beside it, and a few others that match.
func (c *Chunk) Lines(brief bool) []ShownLine {
	var lines []ShownLine
	add := func(line ShownLine) {
		if len(lines) > 0 && lines[len(lines)-1].Number < line.Number-1 {
			lines = append(lines, ShownLine{})
		}
		lines = append(lines, line)
	}
	var signatureStart, signatureEnd int
	if c.Extent != nil {
		signature := strings.Split(c.Extent.Signature, "\n")
		signatureStart, signatureEnd = c.Extent.LineStart, c.Extent.LineStart+len(signature)
		for i, text := range signature[:max(0, min(len(signature), c.LineStart-signatureStart))] {
			add(ShownLine{Number: signatureStart + i, Text: text})
		}
	}
	content, matches := c.contentLines(), 0
	wanted := make([]bool, len(content))
	for i, line := range content {
		inSignature := signatureStart <= line.Number && line.Number < signatureEnd
		followsSignature := c.Line == signatureStart && line.Number == signatureEnd
		wanted[i] = !brief || inSignature || followsSignature || c.Line-1 <= line.Number && line.Number <= c.Line+1
		if !wanted[i] && len(line.Marks) > 0 && matches < briefMatches {
			wanted[i], matches = true, matches+1
		}
	}
	for i, line := range content {
		fillsGap := i > 0 && wanted[i-1] && slices.Index(wanted[i:], true) == 1 // no longer than its mark
		if wanted[i] || fillsGap {
			add(line)
		}
	}
	return lines
}

func (c *Chunk) contentLines() (lines []ShownLine) {
	marks, offset := c.Highlights, 0
	for i, text := range strings.Split(c.Content, "\n") {
		line := ShownLine{Number: c.LineStart + i, Text: text}
		for ; len(marks) > 0 && marks[0][0] <= offset+len(text); marks = marks[1:] {
			line.Marks = append(line.Marks, [2]int{marks[0][0] - offset, min(len(text), marks[0][1]-offset)})
		}
		lines, offset = append(lines, line), offset+len(text)+1
	}
	return lines
}

// Whole returns the lines of a chunk's whole definition, if Request.BodyLines let it keep them.
func (c *Chunk) Whole() (lines []ShownLine) {
	for line := range strings.Lines(c.body) {
		number := min(c.LineStart, c.Extent.LineStart) + len(lines)
		text, _ := cutLine(line, nil)
		lines = append(lines, ShownLine{Number: number, Text: strings.ToValidUTF8(text, "\uFFFD")})
	}
	return lines
}
