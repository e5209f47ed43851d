package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Word is one word of a command.
type Word struct {
	// Text has its quotes and escapes removed. Expansions such as $HOME stay as they were written.
	Text string
	// Expands is true when the word holds a variable or substitution, so Text is not its value.
	Expands bool
	// Start and End are byte offsets in the source.
	Start, End int
	// Node is the word's syntax.
	Node *syntax.Word
}

// ReadWord describes a word that was parsed from source.
func ReadWord(source string, node *syntax.Word) Word {
	word := Word{Node: node}
	word.Start, word.End = span(source, node)
	var text strings.Builder
	Pieces(node.Parts, Bare, func(literal string, expansion syntax.WordPart, _ bool) {
		if expansion != nil {
			literal, word.Expands = Source(source, expansion), true
		}
		text.WriteString(literal)
	})
	word.Text = text.String()
	return word
}

// Quoting is the context of a word's parts. It decides what a backslash escapes.
type Quoting int

// The contexts.
const (
	Bare Quoting = iota
	DoubleQuoted
	HereDocument
)

// Pieces calls visit for each piece of a word in turn: either literal text, without its quotes and
// escapes, or an expansion. The last argument marks a quoted piece, which is not split or globbed.
func Pieces(parts []syntax.WordPart, quoting Quoting, visit func(string, syntax.WordPart, bool)) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			unescape(part.Value, quoting, func(text string, quoted bool) { visit(text, nil, quoted) })
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text, _ = expand.Literal(nil, &syntax.Word{Parts: []syntax.WordPart{part}}) // it holds no expansion
			}
			visit(text, nil, true)
		case *syntax.DblQuoted:
			visit("", nil, true) // "" is a word too
			Pieces(part.Parts, DoubleQuoted, visit)
		default:
			visit("", part, quoting != Bare)
		}
	}
}

func unescape(text string, quoting Quoting, visit func(text string, quoted bool)) {
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			visit(text, quoting != Bare)
			return
		}
		visit(text[:at], quoting != Bare)
		switch next := text[at+1 : at+2]; {
		case next == "\n":
		case quoting == Bare, strings.ContainsAny(next, "$`\\"), quoting == DoubleQuoted && next == `"`:
			visit(next, true)
		default:
			visit(text[at:at+2], true)
		}
		text = text[at+2:]
	}
}
