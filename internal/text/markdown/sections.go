package markdown

import (
	"errors"
	"slices"
	"strings"
)

// IsRule reports whether line is one of the two that enclose front matter.
func IsRule(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }

// FrontMatter cuts a text at the line that closes its front matter. body is a suffix of text.
func FrontMatter(text string) (front, body string, err error) {
	first, rest, _ := strings.Cut(text, "\n")
	if !IsRule(first) {
		return "", text, errors.New("line 1: no front matter; the file must start with ---")
	}
	end := 0
	for line := range strings.Lines(rest) {
		if IsRule(line) {
			return rest[:end], rest[end+len(line):], nil
		}
		end += len(line)
	}
	return "", text, errors.New("the front matter never ends; close it with a line of ---")
}

// Section is a heading and the text up to the next one.
type Section struct {
	Title, Text string
	// Start is the offset of the heading, and End that of the next.
	Start, End int
}

// Sections cuts text at its headings of the given levels, outside code blocks. The first section is
// what comes before any heading, and has no title.
func Sections(text string, levels ...int) []Section {
	sections := []Section{{}}
	var blocks Blocks
	at, textStart := 0, 0
	for line := range strings.Lines(text) {
		inBlock := blocks.Next(strings.TrimSpace(line))
		title := strings.TrimLeft(line, "#")
		if !inBlock && strings.HasPrefix(title, " ") && slices.Contains(levels, len(line)-len(title)) {
			sections = append(sections, Section{Title: strings.TrimSpace(title), Start: at})
			textStart = at + len(line)
		}
		at += len(line)
		last := &sections[len(sections)-1]
		last.Text, last.End = text[textStart:at], at
	}
	return sections
}

// FirstBlock returns what the first code block of text holds, and the text around that block.
func FirstBlock(text string) (code, around string, found bool) {
	var blocks Blocks
	at, start, codeStart := 0, 0, 0
	for line := range strings.Lines(text) {
		blocks.Next(strings.TrimSpace(line))
		switch {
		case blocks.Open() && !found:
			start, codeStart, found = at, at+len(line), true
		case !blocks.Open() && found:
			return strings.TrimSuffix(text[codeStart:at], "\n"), text[:start] + text[at+len(line):], true
		}
		at += len(line)
	}
	if !found {
		return "", text, false
	}
	return strings.TrimSuffix(text[codeStart:], "\n"), text[:start], true
}
