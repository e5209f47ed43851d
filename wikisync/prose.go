package wikisync

import (
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/learnings"
)

// prose is inline for a sentence that was written as markdown. Its code spans stay so, and the punctuation
// of ordinary writing does not make a word code.
func prose(text string) string {
	var out strings.Builder
	plain := strings.Join(strings.Fields(learnings.Printable(text)), " ")
	for part, isCode := range markdown.Spans(plain) {
		if isCode {
			appendSpan(&out, strings.TrimSpace(strings.Trim(part, "`")))
			continue
		}
		for i, word := range strings.Split(part, " ") {
			if i > 0 {
				out.WriteByte(' ')
			}
			// At the start of a line, "1." would open a list.
			if isProseWord(word) && (out.Len() > 0 || word == "" || !unicode.IsDigit(rune(word[0]))) {
				out.WriteString(word)
			} else {
				appendSpan(&out, word)
			}
		}
	}
	return out.String()
}

// appendSpan keeps a span's backticks apart from those of one just before it.
func appendSpan(out *strings.Builder, code string) {
	if code == "" {
		return
	}
	if strings.HasSuffix(out.String(), "`") {
		out.WriteByte(' ')
	}
	out.WriteString(markdown.Span(code))
}

func proseCell(text string) string { return strings.ReplaceAll(prose(text), "|", `\|`) }

func isProseWord(word string) bool {
	word = strings.TrimRight(strings.TrimLeft(word, `("'“‘`), `)"'”’.,;:!?。…`)
	if word == "" || word == "—" || word == "–" {
		return true
	}
	joined := strings.Map(func(r rune) rune {
		if strings.ContainsRune("'’./，、。", r) {
			return '-'
		}
		return r
	}, word)
	return !strings.Contains(strings.ToLower(word), "www.") && isPlainWord(joined)
}
