package symbols

import "bytes"

// statement is one of Python's logical lines, without its indent or final newline.
type statement struct {
	span
	indent int
}

// cutPython empties the functions that declare no class. It returns the source itself if a string
// or a bracket is left open.
func cutPython(source []byte) []byte {
	statements, closed := pythonStatements(source)
	if !closed {
		return source
	}
	text := func(i int) []byte { return source[statements[i].start:statements[i].end] }
	out, done := make([]byte, 0, len(source)/4), 0
	for i := 0; i < len(statements); i++ {
		name := bytes.IndexAny(text(i), "([\n#")
		if name < 0 || !bytes.HasPrefix(bytes.TrimPrefix(text(i), []byte("async ")), []byte("def ")) {
			continue
		}
		head, declares := statements[i], false
		for ; i+1 < len(statements) && statements[i+1].indent > head.indent; i++ {
			declares = declares || bytes.HasPrefix(text(i+1), []byte("class "))
		}
		if !declares {
			out = append(append(out, source[done:head.start+name]...), "():0"...)
			out, done = appendNewlines(out, source[head.start+name:statements[i].end]), statements[i].end
		}
	}
	return append(out, source[done:]...)
}

func pythonStatements(source []byte) (statements []statement, closed bool) {
	lineStart, depth, inStatement := 0, 0, false
	for at := 0; at < len(source); at++ {
		c := source[at]
		if !inStatement && c > ' ' && c != '#' {
			statements, inStatement = append(statements, statement{span{at, len(source)}, at - lineStart}), true
		}
		switch c {
		case '#':
			for at+1 < len(source) && source[at+1] != '\n' {
				at++
			}
		case '\\':
			at++
			if bytes.HasPrefix(source[at:], []byte("\r\n")) {
				at++
			}
		case '"', '\'':
			at = pythonStringEnd(source, at)
			if at < 0 {
				return nil, false
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			lineStart = at + 1
			if inStatement && depth == 0 {
				statements[len(statements)-1].end, inStatement = at, false
			}
		}
	}
	return statements, depth == 0
}

// pythonStringEnd returns the offset of the last quote of the string that starts at the offset, or -1.
func pythonStringEnd(source []byte, start int) int {
	quote := source[start : start+1]
	if start+2 < len(source) && source[start+1] == quote[0] && source[start+2] == quote[0] {
		quote = source[start : start+3]
	}
	for at := start + len(quote); at < len(source); at++ {
		switch c := source[at]; {
		case c == '\\':
			at++
		case c == quote[0] && bytes.HasPrefix(source[at:], quote):
			return at + len(quote) - 1
		case c == '\n' && len(quote) == 1:
			return -1
		}
	}
	return -1
}
