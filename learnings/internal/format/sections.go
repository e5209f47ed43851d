package format

import (
	"strings"

	"github.com/terraphim/tkg/internal/text/markdown"
)

// Quote returns text as inline code, as Terraphim writes it, or in a fence if that cannot hold it.
func Quote(text string) string {
	if strings.ContainsAny(text, "`\n") {
		return markdown.Block("", text)
	}
	return "`" + text + "`"
}

// Unquote undoes Quote.
func Unquote(section string) string {
	section = strings.TrimSpace(section)
	opening, rest, _ := strings.Cut(section, "\n")
	if fence := markdown.Fence(opening); fence != "" {
		return Trim(rest[:max(0, strings.LastIndex(rest, fence))])
	}
	if first, last := strings.IndexByte(section, '`'), strings.LastIndexByte(section, '`'); first == 0 && last > 0 {
		return section[1:last]
	}
	return section
}

// Section returns the second- or third-level section with this title. One that is missing is empty,
// and lies at the body's end.
func Section(body, title string) markdown.Section {
	for _, s := range markdown.Sections(body, 2, 3) {
		if strings.EqualFold(s.Title, title) {
			return s
		}
	}
	return markdown.Section{Start: len(body), End: len(body)}
}

// Quoted returns the text that a section quotes.
func Quoted(body, title string) string { return Unquote(Section(body, title).Text) }
