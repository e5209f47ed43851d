package codemap

import (
	"slices"
	"strings"
)

// lineCounter gives the line numbers of offsets that never decrease.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	c.breaks += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.breaks + 1
}

// longestHeading bounds the search for a line's ends, as a file may be one long line.
const longestHeading = 120

// isHeading reports whether offset is in a line that starts with # or =, or that is underlined.
func isHeading(text string, offset int) bool {
	before := text[max(0, offset-longestHeading):offset]
	start := before[strings.LastIndexByte(before, '\n')+1:]
	if title := strings.TrimLeft(start, "#="); title != start && strings.HasPrefix(title, " ") {
		return true
	}
	_, next, _ := strings.Cut(text[offset:min(len(text), offset+longestHeading)], "\n")
	return slices.Contains([]string{"====", "----", "~~~~", "^^^^"}, next[:min(len(next), 4)])
}

// isAboutThePresent is false for the docs that mention everything and explain nothing.
func isAboutThePresent(file string) bool {
	stem := strings.ToLower(stemOf(file))
	return !slices.ContainsFunc([]string{"changelog", "changes", "history", "news", "release", "licen", "cmakelists"},
		func(prefix string) bool { return strings.HasPrefix(stem, prefix) })
}
