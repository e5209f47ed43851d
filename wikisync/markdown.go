package wikisync

import (
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/learnings"
)

// Gitea finds mentions, issue numbers, commits, addresses and emoji in a page after rendering it,
// so backslashes do not stop them. Code is the one place it leaves alone. A learning's text
// therefore goes in a fence, or through inline, which puts all but plain words in code spans.

// inline returns text as one line of markdown that shows as itself.
func inline(text string) string {
	fields := strings.Fields(learnings.Printable(text))
	var parts []string
	for start, end := 0, 0; start < len(fields); start = end {
		plain := isPlainWord(fields[start])
		for end < len(fields) && isPlainWord(fields[end]) == plain {
			end++
		}
		run := strings.Join(fields[start:end], " ")
		if !plain {
			run = markdown.Span(run)
		}
		parts = append(parts, run)
	}
	return strings.Join(parts, " ")
}

// cell is inline for a table.
func cell(text string) string { return strings.ReplaceAll(inline(text), "|", `\|`) }

// isPlainWord admits letters with inner hyphens and a closing stop, or a short number. Digits among
// letters could be a commit or an issue in an outside tracker.
func isPlainWord(word string) bool {
	if last := len(word) - 1; strings.ContainsRune(".,:;?", rune(word[last])) {
		word = word[:last]
	}
	const shortestCommit = 7
	if strings.Trim(word, "0123456789abcdef") == "" {
		return word != "" && len(word) < shortestCommit
	}
	for part := range strings.SplitSeq(word, "-") {
		if part == "" || len(part) >= shortestCommit && strings.Trim(part, "abcdef") == "" ||
			strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
			return false
		}
	}
	return true
}

// uninline undoes inline, for a title that a person has edited.
func uninline(line string) string {
	var text strings.Builder
	for stretch, isCode := range markdown.Spans(line) {
		if isCode {
			stretch = strings.TrimSpace(strings.Trim(stretch, "`"))
		}
		text.WriteString(stretch)
	}
	return text.String()
}
