package outline

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
)

// group is a Go const, var or type group, or an interface, whose members start with their names.
type group struct {
	kind lang.Kind
	// indent is that of the line that opens it, and members that of its first member, once seen.
	indent, members int
}

// groups holds the open groups, innermost last.
type groups []group

// member returns the name that a line adds to an open group. It closes the groups that the line is outside of.
func (g *groups) member(line string, indent int) (name Span, kind lang.Kind, found bool) {
	for len(*g) > 0 && indent <= (*g)[len(*g)-1].indent {
		*g = (*g)[:len(*g)-1]
	}
	if len(*g) == 0 {
		return Span{}, 0, false
	}
	open := &(*g)[len(*g)-1]
	if open.members == 0 {
		open.members = indent
	}
	name = Span{0, wordEnd(line, 0)}
	isEmbedded := open.kind == lang.Function && byteAt(line, name.End) != '('
	return name, open.kind, indent == open.members && name.End > 0 && name.In(line) != "_" && !isEmbedded
}

// open notes a group that a line starts. It returns the first member, if that is on the same line.
func (g *groups) open(line string, indent int) (name Span, kind lang.Kind, found bool) {
	var bracket int
	switch {
	case strings.HasPrefix(line, "type ("):
		kind, bracket = lang.Type, len("type (")
	case indent == 0 && (strings.HasPrefix(line, "const (") || strings.HasPrefix(line, "var (")):
		kind, bracket = lang.Value, strings.IndexByte(line, '(')+1
	case strings.Contains(line, " interface {") && !strings.HasPrefix(line, "func"):
		kind, bracket = lang.Function, len(line)
	default:
		return Span{}, 0, false
	}
	*g = append(*g, group{kind: kind, indent: indent})
	start := skipSpace(line, bracket)
	name = Span{start, wordEnd(line, start)}
	return name, kind, name.End > start
}
