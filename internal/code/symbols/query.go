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
	conditions [][]condition // by pattern
}

// condition is (#any-of? @capture "word"...) or its #not-any-of?, the only predicates that queries here use.
// The binding's own evaluation reads a pattern's predicates anew for every match.
type condition struct {
	capture uint32
	words   []string
	negated bool
}

func (c condition) holds(found *sitter.QueryMatch, source []byte) bool {
	return c.negated != slices.ContainsFunc(found.Captures, func(capture sitter.QueryCapture) bool {
		return capture.Index == c.capture && isAny(source[capture.Node.StartByte():capture.Node.EndByte()], c.words...)
	})
}

// match is one pattern found. Its role is the name of its main capture, and its span is that capture's.
type match struct {
	span
	role                                        string
	name, subject, receiver, parameters, result span
}

func compileQuery(text []byte, grammar *sitter.Language) (*query, error) {
	compiled, err := sitter.NewQuery(text, grammar)
	if err != nil {
		return nil, err
	}
	q := &query{grammar: grammar, compiled: compiled, conditions: make([][]condition, compiled.PatternCount())}
	for id := range compiled.CaptureCount() {
		q.captures = append(q.captures, compiled.CaptureNameForId(id))
	}
	for pattern := range compiled.PatternCount() {
		for _, steps := range compiled.PredicatesForPattern(pattern) {
			c := condition{
				capture: steps[1].ValueId, negated: compiled.StringValueForId(steps[0].ValueId) == "not-any-of?",
			}
			for _, word := range steps[2 : len(steps)-1] {
				c.words = append(c.words, compiled.StringValueForId(word.ValueId))
			}
			q.conditions[pattern] = append(q.conditions[pattern], c)
		}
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
		if slices.ContainsFunc(q.conditions[found.PatternIndex], func(c condition) bool {
			return !c.holds(found, source)
		}) {
			continue
		}
		if m := q.read(found, source); m.role != "" {
			matches = append(matches, m)
		}
	}
	// Of patterns for one node, a constant is the last resort, and a use is read after all that surrounds it.
	lateness := map[string]int{"constant": 1, "use": 2}
	slices.SortStableFunc(matches, func(a, b match) int {
		if order := cmp.Or(a.start-b.start, b.end-a.end); order != 0 {
			return order
		}
		return lateness[a.role] - lateness[b.role]
	})
	return matches
}

func (q *query) read(found *sitter.QueryMatch, source []byte) (m match) {
	for _, capture := range found.Captures {
		role := q.captures[capture.Index]
		if role[0] == '_' { // only for a predicate
			continue
		}
		node := span{int(capture.Node.StartByte()), int(capture.Node.EndByte())}
		switch role {
		case "name":
			m.name = bareName(source, node)
		case "subject":
			m.subject = bareName(source, node)
		case "receiver":
			m.receiver = bareName(source, node)
		case "parameters":
			m.parameters = node
		case "result":
			m.result = node
		default:
			m.role, m.span = role, node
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
	var lines []lineRange
	walk(root, func(node *sitter.Node, _ int) (descend bool) {
		if !node.HasError() {
			return false
		}
		isFault := node.IsError() || node.ChildCount() == 0
		if isFault {
			lines = append(lines, lineRange{int(node.StartPoint().Row) + 1, int(node.EndPoint().Row) + 1})
		}
		return !isFault
	})
	if lines == nil { // the missing token is one that the grammar hides
		return []lineRange{{}}
	}
	return lines
}

// walk visits the nodes in order, and their children where visit asks for them.
func walk(root *sitter.Node, visit func(node *sitter.Node, depth int) (descend bool)) {
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	for depth := 0; ; {
		descend := visit(cursor.CurrentNode(), depth)
		if descend && cursor.GoToFirstChild() {
			depth++
			continue
		}
		for ; !cursor.GoToNextSibling(); depth-- {
			if !cursor.GoToParent() {
				return
			}
		}
	}
}
