package symbols

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// endOfForm returns where a literal ends whose text starts at body, or 0 if it is not one after all.
func (l *lexer) endOfForm(literal *lang.Literal, start, body int) int {
	switch literal.Form {
	case lang.Comment:
		return l.commentEnd(literal, start, body)
	case lang.NestedComment:
		return l.nestedCommentEnd(body)
	case lang.Directive:
		return l.directiveEnd(body)
	case lang.Character:
		return l.characterEnd(literal, start, body)
	case lang.Regexp:
		if !l.expectsValue() {
			return 0
		}
	case lang.Hashed:
		return l.hashedEnd(start + len(strings.TrimRight(literal.Open, "#")))
	case lang.Delimited:
		delimiter, _, _ := bytes.Cut(l.source[body:min(len(l.source), body+17)], []byte{'('})
		return l.endOf(")"+string(delimiter)+`"`, body)
	case lang.Heredoc:
		return l.heredocEnd(body)
	case lang.Markup:
		if !bytes.Contains(l.source[body:], []byte(literal.Close)) {
			return len(l.source)
		}
		return l.endOf(literal.Close, body)
	case lang.Sigil:
		return l.sigilEnd(body)
	case lang.LongString, lang.LongComment:
		return l.longBracketEnd(body)
	}
	return l.quotedEnd(literal, body)
}

// endOf returns the offset past the next closer. If there is none, the lexer is lost.
func (l *lexer) endOf(closer string, from int) int {
	i := bytes.Index(l.source[from:], []byte(closer))
	if i < 0 {
		l.lost = true
		return len(l.source)
	}
	return from + i + len(closer)
}

func (l *lexer) lineEnd(from int) int {
	if i := bytes.IndexByte(l.source[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(l.source)
}

func (l *lexer) commentEnd(literal *lang.Literal, start, body int) int {
	switch {
	case literal.Close != "\n":
		return l.endOf(literal.Close, body)
	case l.hasAt(start-min(start, 1), "://"): // an address in JSX text
		return 0
	case l.rules.Preamble != "" && l.hasAt(start, "#["): // PHP's attribute
		return 0
	case l.rules.Preamble != "": // PHP's closing tag ends a comment
		text, _, _ := bytes.Cut(l.source[body:l.lineEnd(body)], []byte("?>"))
		return body + len(text)
	}
	return l.lineEnd(body)
}

func (l *lexer) nestedCommentEnd(i int) int {
	for depth := 1; i < len(l.source); i++ {
		switch {
		case l.hasAt(i, "/*"):
			depth, i = depth+1, i+1
		case l.hasAt(i, "*/") && depth == 1:
			return i + 2
		case l.hasAt(i, "*/"):
			depth, i = depth-1, i+1
		}
	}
	l.lost = true
	return len(l.source)
}

func (l *lexer) directiveEnd(i int) int {
	for i < len(l.source) && l.source[i] != '\n' {
		switch c := l.source[i]; {
		case c == '\\':
			i = l.escapeEnd(i)
		case c == '"':
			i = max(i+1, l.quotedEnd(&lang.Literal{Close: `"`}, i+1))
		case c == '/' && l.hasAt(i, "//"):
			i = l.lineEnd(i)
		case c == '/' && l.hasAt(i, "/*"):
			i = l.endOf("*/", i+2)
		default:
			i++
		}
	}
	return min(i, len(l.source))
}

// characterEnd takes 'x' and '\…', and Elixir's ?x, which has no closer and is no part of a name such as valid?.
func (l *lexer) characterEnd(literal *lang.Literal, start, body int) int {
	isEscape := l.byteAt(body) == '\\'
	_, size := utf8.DecodeRune(l.source[body:])
	switch {
	case literal.Close == "" && words.IsIdentifierByte(l.byteAt(start-1)):
		return 0
	case literal.Close == "" && isEscape:
		return min(len(l.source), body+2)
	case isEscape:
		return l.quotedEnd(&lang.Literal{Close: literal.Close}, body)
	case l.hasAt(body+size, literal.Close):
		return body + size + len(literal.Close)
	}
	return 0
}

// hashedEnd also takes Rust's raw identifier, r#type, lest it pass for a keyword.
func (l *lexer) hashedEnd(hashes int) int {
	const mostHashes = 255
	quote := hashes
	for l.byteAt(quote) == '#' && quote-hashes < mostHashes {
		quote++
	}
	switch {
	case l.byteAt(quote) == '"':
		return l.endOf(`"`+string(l.source[hashes:quote]), quote+1)
	case quote == hashes+1 && l.byteAt(hashes-1) == 'r':
		return l.wordEnd(quote)
	}
	return 0
}

func (l *lexer) heredocEnd(body int) int {
	i := l.lineEnd(body)
	name := string(bytes.Trim(l.source[body:i], " \t\r'\""))
	for name != "" && i < len(l.source) {
		end := l.lineEnd(i + 1)
		i = end - len(bytes.TrimLeft(l.source[i+1:end], " \t"))
		if l.hasAt(i, name) && l.wordEnd(i) == i+len(name) {
			return i + len(name)
		}
		i = end
	}
	l.lost = true
	return len(l.source)
}

func (l *lexer) sigilEnd(body int) int {
	const openers, closers = `([{</|"'`, `)]}>/|"'`
	opener := l.wordEnd(body)
	which := strings.IndexByte(openers, l.byteAt(opener))
	if opener == body || which < 0 {
		return 0
	}
	closer := closers[which : which+1]
	if l.hasAt(opener, strings.Repeat(closer, 3)) {
		closer = strings.Repeat(closer, 3)
	}
	return l.quotedEnd(&lang.Literal{Close: closer, Form: lang.Multiline}, opener+len(closer))
}

func (l *lexer) longBracketEnd(body int) int {
	second := body
	for l.byteAt(second) == '=' {
		second++
	}
	if l.byteAt(second) != '[' {
		return 0
	}
	return l.endOf("]"+string(l.source[body:second])+"]", second+1)
}

// expectsValue reports whether a slash here would start a regular expression and not divide.
func (l *lexer) expectsValue() bool {
	return l.is(l.last, "", "(", ",", "=", ":", "[", "!", "&", "|", "?", "{", ";", "return", "case") ||
		l.mark(l.last) == '>' && l.mark(l.beforeLast) == '='
}

func (l *lexer) quotedEnd(literal *lang.Literal, i int) int {
	oneLine, inClass := literal.Form == lang.OneLine || literal.Form == lang.Regexp, false
	for i < len(l.source) && (!oneLine || l.source[i] != '\n') {
		switch c := l.source[i]; {
		case literal.Code != "" && c == literal.Code[0] && l.hasAt(i, literal.Code):
			i = l.codeEnd(literal, i+len(literal.Code))
		case c == '\\' && literal.Form != lang.Raw:
			i = l.escapeEnd(i)
		case literal.Form == lang.Regexp && (c == '[' || c == ']'):
			inClass, i = c == '[', i+1
		case c != literal.Close[0] || inClass || !l.hasAt(i, literal.Close):
			i++
		case literal.Form == lang.Raw && literal.Close == `"` && l.hasAt(i, `""`):
			i += 2
		case literal.Form == lang.Raw && l.hasAt(i, `""""`): // the last three close it
			i++
		default:
			return i + len(literal.Close)
		}
	}
	// An apostrophe in JSX text is no literal. Giving up after a few keeps a line full of them from
	// being scanned again and again.
	const mostUnended = 100
	l.unended++
	if oneLine && l.unended <= mostUnended {
		return 0
	}
	l.lost = true
	return len(l.source)
}

// escapeEnd returns the offset past a backslash and what it escapes. Lua's \z also goes on to the next line.
func (l *lexer) escapeEnd(backslash int) int {
	end := backslash + 2
	if escaped := l.byteAt(end - 1); escaped != '\r' && escaped != 'z' {
		return end
	}
	if l.hasAt(end, "\r\n") {
		return end + 2
	}
	if l.hasAt(end, "\n") {
		return end + 1
	}
	return end
}

// codeEnd returns the offset past the bracket that closes an expression inside a literal.
func (l *lexer) codeEnd(literal *lang.Literal, body int) int {
	const mostNested = 50
	if literal.Code == "{" && l.byteAt(body) == '{' { // C# doubles a brace to mean itself
		return body + 1
	}
	inner := *l
	inner.at, inner.current, inner.nested = body, token{}, l.nested+1
	closed := inner.nested < mostNested && inner.skipBrackets()
	l.unended = inner.unended
	if !closed || inner.lost {
		l.lost = true
		return len(l.source)
	}
	return inner.at
}
