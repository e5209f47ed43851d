package mcpserver

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

const (
	defaultTokens = 2000
	leastTokens   = 100
	mostTokens    = 100_000
	// bytesPerToken is on the safe side for source code.
	bytesPerToken = 3
	// noteBytes is kept back for the note on what was cut.
	noteBytes = 140
)

// page is a tool's result, which holds whole entries for as long as its budget lasts.
type page struct {
	text    strings.Builder
	tokens  int
	entries int
	full    bool
}

func newPage(maxTokens int) *page {
	return &page{tokens: min(max(cmp.Or(maxTokens, defaultTokens), leastTokens), mostTokens)}
}

// room is how many more bytes fit.
func (p *page) room() int { return p.tokens*bytesPerToken - noteBytes - p.text.Len() }

// add appends an entry of whole lines if it fits. Only a first entry is ever split.
func (p *page) add(entry string) {
	room := p.room()
	entry = words.Printable(entry)
	if p.full || len(entry) > room {
		if !p.full && p.entries == 0 {
			p.text.WriteString(strings.ToValidUTF8(entry[:max(0, room-len("…\n"))], "") + "…\n")
			p.entries++
		}
		p.full = true
		return
	}
	p.text.WriteString(entry)
	p.entries++
}

// heading adds a line that counts as no entry, unless it is empty or would take half of the page.
func (p *page) heading(line string) {
	if line != "" && len(line) < (p.tokens*bytesPerToken-noteBytes)/2 {
		p.text.WriteString(words.Printable(line) + "\n")
	}
}

// finish returns the text, with a last line that says what was left out: by the budget, or else, if
// more is set, by the limit.
func (p *page) finish(more bool) string {
	switch {
	case p.full:
		fmt.Fprintf(&p.text, "[cut at %d tokens; raise max_tokens or narrow the request]\n", p.tokens)
	case more:
		fmt.Fprintf(&p.text, "[cut at %d results; raise limit or narrow the request]\n", p.entries)
	}
	return strings.TrimSuffix(p.text.String(), "\n")
}

func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }
