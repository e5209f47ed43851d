package guard

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

// sql judges each statement of text as the command `sql WORD...`.
func (w *walker) sql(text string, at site) {
	for _, statement := range sqlStatements(text) {
		w.step(at.scope)
		if w.exhausted(at.scope) {
			return
		}
		w.consult(append([]string{"sql"}, statement...), at)
	}
}

// sqlStatements splits text into statements and those into words. Comments and parentheses that
// hold a query are dropped from the statement around them, and a quoted string is one word.
func sqlStatements(text string) (statements [][]string) {
	open := [][]string{nil}
	end := func() {
		if last := open[len(open)-1]; len(last) > 0 {
			statements = append(statements, withoutTautology(last))
		}
		open[len(open)-1] = nil
	}
	for text != "" {
		size, word := 1, ""
		switch c := text[0]; {
		case strings.HasPrefix(text, "--"):
			size = lengthThrough(text, 2, "\n")
		case (c == '\\' || c == '.') && len(open[len(open)-1]) == 0: // a command of the client itself
			size = lengthThrough(text, 1, "\n")
		case strings.HasPrefix(text, "/*"):
			size = lengthThrough(text, 2, "*/")
		case c == '\'' || c == '"' || c == '`':
			size, word = lengthThrough(text, 1, text[:1]), "'…'"
		case c == '(':
			open = append(open, nil)
		case c == ')' && len(open) > 1:
			end()
			open = open[:len(open)-1]
		case c == ';':
			end()
		case words.IsIdentifierByte(c):
			for size < len(text) && (words.IsIdentifierByte(text[size]) || text[size] == '.') {
				size++
			}
			word = text[:size]
		}
		if word != "" {
			open[len(open)-1] = append(open[len(open)-1], word)
		}
		text = text[size:]
	}
	for ; len(open) > 0; open = open[:len(open)-1] {
		end()
	}
	return statements
}

// withoutTautology drops a condition that every row meets: WHERE true, WHERE 1 or WHERE 1=1.
func withoutTautology(statement []string) []string {
	where := slices.IndexFunc(statement, func(word string) bool { return strings.EqualFold(word, "where") })
	if where > 0 && oneOf(strings.ToLower(strings.Join(statement[where+1:], " ")), "true", "1", "1 1") {
		return statement[:where]
	}
	return statement
}

// lengthThrough is the length of text up to and including the first closer at or after from.
func lengthThrough(text string, from int, closer string) int {
	if at := strings.Index(text[from:], closer); at >= 0 {
		return from + at + len(closer)
	}
	return len(text)
}
