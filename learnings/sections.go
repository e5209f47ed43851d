package learnings

import (
	"strings"

	"github.com/terraphim/tkg/internal/text/markdown"
)

// quoted returns text as inline code, as Terraphim writes it, or in a fence if that cannot hold it.
func quoted(text string) string {
	if strings.ContainsAny(text, "`\n") {
		return markdown.Block("", text)
	}
	return "`" + text + "`"
}

// unquoted undoes quoted.
func unquoted(section string) string {
	section = strings.TrimSpace(section)
	opening, rest, _ := strings.Cut(section, "\n")
	if fence := markdown.Fence(opening); fence != "" {
		return trimBlankLines(rest[:max(0, strings.LastIndex(rest, fence))])
	}
	if first, last := strings.IndexByte(section, '`'), strings.LastIndexByte(section, '`'); first == 0 && last > 0 {
		return section[1:last]
	}
	return section
}

// section is a heading of a markdown body, with the bounds of it and its text.
type section struct {
	title             string
	start, text, stop int
}

// sections cuts a body at its second- and third-level headings, outside code fences.
func sections(body string) []section {
	var found []section
	var blocks markdown.Blocks
	at := 0
	for line := range strings.Lines(body) {
		if !blocks.Next(line) && (strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "### ")) {
			if len(found) > 0 {
				found[len(found)-1].stop = at
			}
			found = append(found, section{strings.TrimSpace(strings.TrimLeft(line, "#")), at, at + len(line), len(body)})
		}
		at += len(line)
	}
	return found
}

func findSection(body, title string) (section, bool) {
	for _, s := range sections(body) {
		if strings.EqualFold(s.title, title) {
			return s, true
		}
	}
	return section{}, false
}

func sectionText(body, title string) string {
	s, _ := findSection(body, title)
	return body[s.text:s.stop]
}
