// Package outline finds definitions and comments by the look of each line, for ranking.
//
// It is a guess where package symbols is a parse. Search has to index a whole tree in a few times
// what it costs to read it, and to outline its best files within a millisecond; tree-sitter is
// about a hundred times too slow for either. A wrong guess here only moves a result up or down.
package outline

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/markdown"
)

// Span is a range of byte offsets.
type Span struct{ Start, End int }

// In returns the part of text that the span covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Definition is a named thing and where it starts.
type Definition struct {
	Name   Span
	Start  int // of the comments and attributes that lead up to it
	Line   int // the offset of the line with its name
	Indent int
	Kind   lang.Kind
}

// Outline is the shape of a file.
type Outline struct {
	Definitions []Definition // in order of position
	Comments    []Span       // whole lines only, neighbours joined
}

// maxLine is where a line stops being one that a person wrote.
const maxLine = 1000

// Scan replaces the outline with that of text, reusing its memory.
func (o *Outline) Scan(text string, language lang.Language) {
	o.Definitions, o.Comments = o.Definitions[:0], o.Comments[:0]
	switch {
	case language.Name == "markdown":
		o.scanHeadings(text)
	case language.Class == lang.Code:
		o.scanCode(text, dialect(language.Refine(text).Syntax))
	}
}

func (o *Outline) scanCode(text string, d dialect) {
	// lead is where the last line that was not a comment or attribute ended.
	lead := safefile.MarkLength(text)
	var open groups
	for start, end := lead, 0; start < len(text); start = end {
		end = LineEnd(text, start)
		if d.Flat && !d.Groups && (text[start] == '\t' || text[start] == ' ') {
			lead = end
			continue
		}
		first := indentEnd(text, start)
		isBody := d.Flat && first > start && len(open) == 0 && !strings.HasPrefix(text[first:], "type ")
		if isBody || first == end || text[first] == '\n' || text[first] == '\r' {
			lead = end
			continue
		}
		if commentEnd, isDocstring := d.comment(text, first, end); commentEnd > 0 {
			end = commentEnd
			if isDocstring {
				lead = end
			}
			o.addComment(Span{start, end})
			continue
		}
		line, indent := text[first:min(end, first+maxLine)], first-start
		skip := attributesEnd(line)
		line, first = line[skip:], first+skip
		if byteAt(line, 0) == '\n' || line[0] == '\r' {
			continue
		}
		if name, kind, found := d.definitionIn(&open, line, text[first:], indent); found {
			name = Span{first + name.Start, first + name.End}
			o.Definitions = append(o.Definitions,
				Definition{Name: name, Start: lead, Line: start, Indent: indent, Kind: kind})
		}
		if d.TripleQuotes {
			end = skipOpenString(text, first, end)
		}
		lead = end
	}
}

func (o *Outline) addComment(comment Span) {
	if last := len(o.Comments) - 1; last >= 0 && o.Comments[last].End == comment.Start {
		o.Comments[last].End = comment.End
	} else {
		o.Comments = append(o.Comments, comment)
	}
}

// definitionIn is definition for a line that may be in, or open, one of Go's groups.
func (d *dialect) definitionIn(open *groups, line, rest string, indent int) (name Span, kind lang.Kind, found bool) {
	if !d.Groups {
		return d.definition(line, rest, indent)
	}
	name, kind, found = open.member(line, indent)
	if first, firstKind, hasFirst := open.open(line, indent); hasFirst {
		return first, firstKind, true
	}
	if !found && (indent == 0 || strings.HasPrefix(line, "type ")) {
		return d.definition(line, rest, 0)
	}
	return name, kind, found
}

func (o *Outline) scanHeadings(text string) {
	var blocks markdown.Blocks
	for start, end := 0, 0; start < len(text); start = end {
		end = LineEnd(text, start)
		line := strings.TrimRight(text[start:end], " \r\n")
		fenced := blocks.Next(strings.TrimLeft(line, " "))
		title := strings.TrimLeft(line, "#")
		if level := len(line) - len(title); !fenced && level > 0 && strings.HasPrefix(title, " ") {
			name := Span{start + level + 1, start + min(len(line), maxLine)}
			o.Definitions = append(o.Definitions, Definition{name, start, start, level, lang.Scope})
		}
	}
}

// Enclosing returns the definitions that hold offset, outermost first.
func (o *Outline) Enclosing(text string, offset int) []Definition {
	var chain []Definition
	for i := len(o.Definitions) - 1; i >= 0; i-- {
		definition := o.Definitions[i]
		if definition.Start > offset || len(chain) > 0 && definition.Indent >= chain[0].Indent {
			continue
		}
		if text[definition.Line] == '#' && definition.Kind == lang.Scope || offset < definition.endBy(text, offset) {
			chain = append([]Definition{definition}, chain...)
		}
		if definition.Indent == 0 {
			break
		}
	}
	return chain
}

// endBy returns where a definition ends, or an offset past limit if that is later. It goes by indentation:
// a definition lasts until a line as far left as its own that is not part of its signature, a label or a comment.
func (d *Definition) endBy(text string, limit int) int {
	for start, end := LineEnd(text, d.Line), 0; start <= limit && start < len(text); start = end {
		end = LineEnd(text, start)
		first := indentEnd(text, start)
		if first-start > d.Indent {
			continue
		}
		switch line := strings.TrimSpace(text[first:end]); {
		case line == "" || strings.IndexByte("{)>#/*", line[0]) >= 0 || strings.HasPrefix(line, "where"):
		case line[0] == '}' || line == "end":
			if !strings.HasSuffix(line, "{") {
				return end
			}
		case line[len(line)-1] == ':' && wordEnd(line, 0) == len(line)-1:
		default:
			return start
		}
	}
	return limit + 1
}

// LineEnd returns the offset just past the line that holds offset.
func LineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// LineStart returns the offset of the line that holds offset.
func LineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }
