package rewrite

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/thesaurus"
)

// token is a run of text between blanks or punctuation.
type token struct {
	start, end int
	// name is true for a URL, address, path or file name, which only means anything whole.
	name bool
	// target is true for where a link leads, which is never prose.
	target bool
}

// cutBy reports whether replacing the match would change a part of a name.
func (t token) cutBy(match thesaurus.Match) bool {
	return t.target || t.name && (match.Start > t.start || match.End < t.end)
}

// tokenizer finds the tokens around matches, reading each byte of the text a fixed number of times.
type tokenizer struct {
	text string
	last token
	next int
}

// at returns the token that holds the byte at offset, or an empty one. Offsets must not go back.
func (t *tokenizer) at(offset int) token {
	if offset >= t.next {
		t.next += strings.LastIndexAny(t.text[t.next:offset], " \t\n") + 1
	}
	for t.next <= offset {
		t.scan()
	}
	if offset < t.last.start || offset >= t.last.end {
		return token{start: offset, end: offset + 1}
	}
	return t.last
}

func (t *tokenizer) scan() {
	start, end, isURL := t.next, t.next, false
	for end < len(t.text) {
		r, size := utf8.DecodeRuneInString(t.text[end:])
		if endsToken(r, isURL) {
			if end == start {
				t.last, t.next = token{}, end+size
				return
			}
			break
		}
		if r == '/' && !isURL {
			isURL = strings.HasSuffix(t.text[start:end], ":") || strings.Contains(t.text[max(start, end-8):end], ".")
		}
		end += size
	}
	t.next = end
	// What ends a sentence is no part of a name.
	word := strings.TrimRight(t.text[start:end], ".:!?")
	if isURL {
		word = strings.TrimRight(word, ".,;:!?)'")
	}
	before := t.text[:start]
	t.last = token{start: start, end: start + len(word)}
	t.last.name = strings.ContainsAny(strings.ReplaceAll(word, "...", ""), `/\@.`) || strings.HasPrefix(word, "mailto:")
	t.last.target = strings.HasSuffix(before, "](") || strings.HasSuffix(before, `href="`) ||
		strings.HasSuffix(before, `src="`)
}

func endsToken(r rune, inURL bool) bool {
	switch {
	case r <= ' ' || strings.ContainsRune("<>\"`]", r):
		return true
	case r >= utf8.RuneSelf:
		return unicode.IsSpace(r) || unicode.IsPunct(r)
	}
	return !inURL && strings.ContainsRune(",;()[{}'|=", r)
}
