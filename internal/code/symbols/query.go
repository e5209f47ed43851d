package symbols

import (
	"cmp"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

type query struct {
	grammar    *sitter.Language
	compiled   *sitter.Query
	captures   []string
	conditions []condition // by pattern
}

// condition is a pattern's (#any-of? @capture "word"...), the one predicate that queries here use.
// The binding's own evaluation reads a pattern's predicates anew for every match.
type condition struct {
	capture uint32
	words   []string
}

func (c condition) holds(found *sitter.QueryMatch, source []byte) bool {
	return c.words == nil || slices.ContainsFunc(found.Captures, func(capture sitter.QueryCapture) bool {
		return capture.Index == c.capture && slices.Contains(c.words, capture.Node.Content(source))
	})
}

// match is one pattern found. Its role is the name of its main capture, and start and end are that
// capture's bytes.
type match struct {
	role       string
	start, end int
	line       int // of the name if there is one
	nameStart  int
	name       string
	subject    string
	receiver   string
	parameters int
}

func compileQuery(text []byte, grammar *sitter.Language) (*query, error) {
	compiled, err := sitter.NewQuery(text, grammar)
	if err != nil {
		return nil, err
	}
	q := &query{grammar: grammar, compiled: compiled}
	for id := range compiled.CaptureCount() {
		q.captures = append(q.captures, compiled.CaptureNameForId(id))
	}
	for pattern := range compiled.PatternCount() {
		var c condition
		for _, steps := range compiled.PredicatesForPattern(pattern) {
			c.capture = steps[1].ValueId
			for _, word := range steps[2 : len(steps)-1] {
				c.words = append(c.words, compiled.StringValueForId(word.ValueId))
			}
		}
		q.conditions = append(q.conditions, c)
	}
	return q, nil
}

// run returns the matches in source order, each before those inside it.
func (q *query) run(root *sitter.Node, source []byte) []match {
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.Exec(q.compiled, root)
	var matches []match
	for found, more := cursor.NextMatch(); more; found, more = cursor.NextMatch() {
		if !q.conditions[found.PatternIndex].holds(found, source) {
			continue
		}
		if m := q.read(found, source); m.role != "" {
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return matches
}

func (q *query) read(found *sitter.QueryMatch, source []byte) match {
	m := match{parameters: -1}
	for _, capture := range found.Captures {
		node := capture.Node
		switch role := q.captures[capture.Index]; {
		case role[0] == '_': // only for a predicate
		case role == "name":
			m.nameStart, m.line = int(node.StartByte()), int(node.StartPoint().Row)+1
			m.name = bareName(source[m.nameStart:node.EndByte()])
		case role == "subject":
			m.subject = bareName(source[node.StartByte():node.EndByte()])
		case role == "receiver":
			m.receiver = bareName(source[node.StartByte():node.EndByte()])
		case role == "parameters":
			m.parameters = countItems(source[node.StartByte():node.EndByte()])
		default:
			m.role, m.start, m.end = role, int(node.StartByte()), int(node.EndByte())
			if role == "macro" || role == "implements" {
				m.line = int(node.StartPoint().Row) + 1
			}
		}
	}
	return m
}

// lineRange includes both ends.
type lineRange struct{ first, last int }

// errorLines returns the lines of every syntax error.
func errorLines(root *sitter.Node) []lineRange {
	if !root.HasError() {
		return nil
	}
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	var lines []lineRange
	for {
		if node := cursor.CurrentNode(); node.HasError() {
			if !node.IsError() && cursor.GoToFirstChild() {
				continue
			}
			lines = append(lines, lineRange{int(node.StartPoint().Row) + 1, int(node.EndPoint().Row) + 1})
		}
		for !cursor.GoToNextSibling() {
			if !cursor.GoToParent() {
				if lines == nil { // the missing token is one that the grammar hides
					lines = []lineRange{{}}
				}
				return lines
			}
		}
	}
}
