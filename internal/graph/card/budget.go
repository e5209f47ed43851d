package card

import (
	"fmt"
	"sort"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

// The bounds of a budget, in tokens.
const (
	DefaultTokens = 2000
	LeastTokens   = 100
	// bytesPerToken is on the safe side for source code.
	bytesPerToken = 3
)

// Budget bounds a text. The zero value is a screenful of a card, and DefaultTokens of an overview.
type Budget struct {
	Tokens int
	// Option is the interface's own name for Tokens, which a text that was cut points to.
	Option string
}

func (b Budget) bytes() int {
	if b.Tokens == 0 {
		return DefaultTokens * bytesPerToken
	}
	return max(b.Tokens, LeastTokens) * bytesPerToken
}

// largest returns the greatest n up to most whose text is within the budget, or 0.
func (b Budget) largest(most int, text func(n int) string) int {
	if len(text(most)) <= b.bytes() {
		return most
	}
	return sort.Search(most, func(n int) bool { return len(text(n+1)) > b.bytes() })
}

// clip is for a text that is too long even at its shortest.
func (b Budget) clip(text string) string {
	if len(text) <= b.bytes() {
		return text
	}
	note := "…\n" + b.note()
	return strings.ToValidUTF8(text[:b.bytes()-len(note)], "") + note
}

func (b Budget) note() string { return "[raise " + b.Option + " for more]\n" }

// writer builds a text of lines, and knows whether it has left anything out.
type writer struct {
	strings.Builder
	cut bool
}

// line keeps the format's indent. Its arguments come from a repository, and cannot add a line or move a cursor.
func (w *writer) line(format string, args ...string) {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = words.OneLine(arg)
	}
	w.WriteString(strings.TrimRight(fmt.Sprintf(format, shown...), " ") + "\n")
}

// list joins at most n items, and counts the rest.
func (w *writer) list(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	w.cut = true
	return strings.Join(append(items[:n:n], fmt.Sprintf("%d more", len(items)-n)), ", ")
}

// field writes a list on a line of its own, unless it is empty.
func (w *writer) field(label string, items []string, n int) {
	if len(items) > 0 {
		w.line(label+": %s", w.list(items, n))
	}
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

func each[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

func place(file string, line int) string {
	return fmt.Sprintf("%s:%d", words.QuoteIfNeeded(file), line)
}
