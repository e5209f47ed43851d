package redact

import (
	"slices"
	"strings"
)

// maxName and maxValue bound how far the scanner looks around one operator, which keeps it linear.
// A value that is judged secret is masked to its end.
const (
	maxName  = 128
	maxValue = 256
)

// assignedSecrets finds the values of secret names: NAME=v, name: v, "name": "v", ?name=v, --name v.
func assignedSecrets(text string) []span {
	var spans []span
	for at := 0; at < len(text); at++ {
		var a assignment
		switch {
		case text[at] == '=' || text[at] == ':':
			a = assignmentAt(text, at)
		case text[at] == '-' && !isVisible(byteAt(text, at-1)):
			a = flagAt(text, at)
		}
		if a.secrecy == public {
			continue
		}
		if value := a.secret(text); value.end > value.start {
			spans = append(spans, value)
			at = value.end - 1
		}
	}
	return spans
}

// An assignment gives a name a value, which may be a secret or a piece of code.
type assignment struct {
	secrecy        secrecy
	name           string
	valueStart     int
	tight          bool // NAME=v or --name v, where a bare word is a literal
	colon          bool
	inQuery        bool
	startsLine     bool
	afterSemicolon bool // as in a connection string
	openQuote      byte // the quote just before the name, as in -H 'Name: v'
}

func assignmentAt(text string, operator int) assignment {
	after := operator + 1
	if text[operator] == ':' && byteAt(text, after) == '=' || text[operator] == '=' && byteAt(text, after) == '>' {
		after++
	} else if byteAt(text, after) == text[operator] {
		return assignment{} // == or ::
	}
	before := text[max(0, operator-maxName):operator]
	end := skipBack(before, len(before), isBlank)
	end = skipBack(before, end, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' })
	start := skipBack(before, end, isNameByte)
	name := before[start:end]
	a := assignment{name: name, secrecy: secrecyOf(name), valueStart: skip(text, after, isBlank)}
	lead := byteAt(before, start-1)
	if a.secrecy == public && text[operator] == '=' && isQuote(byteAt(text, a.valueStart)) {
		a.secrecy = secrecyOfTyped(before[:start])
	}
	isReference := strings.HasSuffix(before[:start], "${") || strings.HasSuffix(before[:start], "::")
	if a.secrecy == public || lead == '/' && text[operator] == ':' || isReference {
		return assignment{}
	}
	a.tight = text[operator] == '=' && a.valueStart == operator+1 && end == len(before)
	if text[operator] == '=' && end == len(before) && a.valueStart > after && after == operator+1 {
		return assignment{} // NAME= command
	}
	a.afterSemicolon = byteAt(before, skipBack(before, start, isBlank)-1) == ';'
	a.colon = text[after-1] == ':'
	a.inQuery = a.tight && (lead == '?' || lead == '&')
	indent := skipBack(before, start, func(c byte) bool { return isOneOf(c, " \t-<>") })
	a.startsLine = !isInLine(byteAt(before, indent-1))
	if isQuote(lead) && !strings.ContainsRune(before[end:], rune(lead)) {
		a.openQuote = lead
	}
	previous, _ := lastWord(before[:start])
	if a.secrecy == likely && strings.HasSuffix(previous, "expected") ||
		previous == "missing" && a.colon && isVariableName(text[a.valueStart:]) {
		a.secrecy = ambiguous // a parser's "unexpected token: x", or "missing secret: DB_URL"
	}
	return a
}

// isVariableName reports whether text starts with a word in upper snake case.
func isVariableName(text string) bool {
	end := skip(text, 0, func(c byte) bool { return isUpper(c) || c == '_' })
	return strings.Contains(text[:end], "_") && !isVisible(byteAt(text, end))
}

// secrecyOfTyped judges the name in `password: &str = "…"`, given what precedes the type's last word.
func secrecyOfTyped(before string) secrecy {
	name, typed := strings.CutSuffix(strings.TrimRight(strings.TrimSuffix(before, "'static "), " &"), ":")
	if !typed {
		return public
	}
	return secrecyOf(name[skipBack(name, len(name), isNameByte):])
}

func flagAt(text string, dash int) assignment {
	end := skip(text, dash, isSlugByte)
	name, start := text[dash:end], skip(text, end, isBlank)
	isSwitch := strings.Contains(name, "-no-") || strings.Contains(name, "-ask-") || strings.Contains(name, "-with-")
	if start == end || isOneOf(byteAt(text, start), "-<>|&;") || isSwitch {
		return assignment{}
	}
	word := text[start:skip(text, start, isVisible)]
	isProse := isStatusWord(word) && word != "secret" && word != "password" || slices.Contains(lists().FlagProse, word)
	if isProse || name == "--secret" && strings.HasPrefix(word, "id=") {
		return assignment{}
	}
	return assignment{name: name, secrecy: secrecyOf(name), valueStart: start, tight: true}
}

// secret returns the value's span, which is empty if the value is no secret.
func (a assignment) secret(text string) span {
	start := a.valueStart
	last, _ := lastWord(a.name)
	switch {
	case last == "authorization":
		start = afterScheme(text, start)
	case last == "cookie" && !a.tight:
		return a.cookies(text)
	}
	if value, quoted := quotedAt(text, start, a.openQuote); quoted {
		if last == "authorization" {
			value.start = min(afterScheme(text, value.start), value.end)
		}
		if a.secrecy.admits(text[value.start:value.end]) {
			return value
		}
		return span{}
	}
	if value, braced := a.bracedAt(text, start); braced {
		return value
	}
	if block := blockAt(text, start); a.secrecy == certain && a.startsLine && block.end > 0 {
		return block
	}
	if phrase := a.passphraseAt(text, start); phrase.end > 0 {
		return phrase
	}
	near := text[:min(len(text), start+maxValue)]
	value := text[start:a.bareEnd(near, start)]
	if !a.isSecret(value, near[start+len(value):], start > a.valueStart) {
		return span{}
	}
	isQuotedVariable := a.openQuote != 0 && a.tight && !a.inQuery && !some(a.name, isLower)
	if a.secrecy == certain && (isQuotedVariable || a.startsLine && !a.tight) {
		return span{start, a.phraseEnd(text, start)}
	}
	return span{start, a.bareEnd(text, start)}
}

func (a assignment) isSecret(value, following string, hasScheme bool) bool {
	secrecy := a.secrecy
	if a.inQuery || a.tight && !some(a.name, isLower) {
		secrecy = secrecy.given(value)
	}
	if !secrecy.admits(value) || isOneOf(value[0], "{[(<") && !strings.HasPrefix(value, Mask) {
		return false
	}
	if a.inQuery || hasScheme && !isStatusWord(value) {
		return true
	}
	identifier := strings.TrimLeft(value, "&*!")
	head := skip(identifier, 0, func(c byte) bool { return isNameByte(c) || c == ':' })
	next := byteAt(following, 0)
	switch {
	case head > 0 && isOneOf(byteAt(identifier, head), "([<!") &&
		isCall(identifier[:head], identifier[head:]+following):
		return false
	case head < len(identifier) || looksRandom(value):
		return true
	case secrecy == likely && len(value) < 4 && all(value, isDigit): // pass=12 fail=3
		return false
	case some(value, isDigit):
		return a.tight || len(value) > 5 || secrecy == certain && all(value, isDigit)
	case a.tight: // password=password, in a call
		return next != ')' && (next != ',' || isVisible(byteAt(following, 1))) && !strings.HasPrefix(value, "self.")
	case isStatusWord(identifier) || strings.ContainsAny(value, ":&*") || isOneOf(next, ",;)"):
		return false
	case !a.colon && (strings.Contains(value, ".") || secrecyOf(value) != public): // password = args.new_password
		return false
	}
	endsLine := !isInLine(next) || next == a.openQuote
	if secrecy == likely {
		return strings.Contains(value, "-") || endsLine && len(value) >= 16 && !strings.ContainsAny(value, "._")
	}
	return endsLine || a.startsLine && !strings.ContainsAny(following[:skip(following, 0, isInLine)], "=({;|")
}

// isCall tells getenv("X") and Option<T> from a password with a bracket in it.
func isCall(name, rest string) bool {
	rest = strings.TrimPrefix(rest, "!")
	line := rest[:skip(rest, 0, isInLine)]
	if closing := strings.IndexAny(line, ")]>"); closing >= 0 && isAlnum(byteAt(line, closing+1)) {
		return false
	}
	goesOn := len(line) == 1 || strings.Contains(name, ".") && strings.Contains(line, " ")
	return line != "" && isOneOf(line[0], "([<") && !isDigit(name[0]) && (goesOn || strings.ContainsAny(line, ")]>"))
}

// bareEnd returns where an unquoted value ends. Punctuation ends it only where a word would end.
func (a assignment) bareEnd(text string, start int) int {
	for at := start; at < len(text); at++ {
		c, next := text[at], byteAt(text, at+1)
		switch {
		case c == '\\' && next == ' ':
			at++
		case !isVisible(c), c == a.openQuote, c == '\\' && (isQuote(next) || next == 'n'),
			c == '&' && (a.inQuery || next == '&'):
			return at
		case isOneOf(c, "\"'`,;)}") && (!isVisible(next) || isOneOf(next, "\"'`,;)}]>")):
			return at
		case isOneOf(c, ";&,") && startsPair(text[at+1:]):
			return at
		}
	}
	return len(text)
}

func startsPair(text string) bool {
	end := skip(text, 0, isSlugByte)
	return end > 1 && byteAt(text, end) == '=' && isVisible(byteAt(text, end+1)) && text[end+1] != '='
}

// phraseEnd returns the end of a value that may hold spaces: the line's or the enclosing quote's.
func (a assignment) phraseEnd(text string, start int) int {
	end := skip(text, start, func(c byte) bool { return isInLine(c) && (c != a.openQuote || c == 0) })
	return skipBack(text, end, func(c byte) bool { return isBlank(c) || c == '\\' })
}

func (a assignment) cookies(text string) span {
	start := skip(text, a.valueStart, func(c byte) bool { return isQuote(c) || c == '\\' })
	if start > a.valueStart {
		a.openQuote = text[start-1]
	}
	if name := skip(text, start, isNameByte); name == start || byteAt(text, name) != '=' {
		return span{}
	}
	return span{start, a.phraseEnd(text, start)}
}

// afterScheme steps over the "Bearer " of an authorization header.
func afterScheme(text string, start int) int {
	end := skip(text, start, isSlugByte)
	if slices.Contains(lists().Schemes, strings.ToLower(text[start:end])) {
		return skip(text, end, isBlank)
	}
	return start
}

// quotedAt returns the inside of the string that opens at start, as "…", \"…\", """…""" or b"…".
// A string that is never closed, as in cut-off output, ends with its line.
func quotedAt(text string, start int, enclosing byte) (inside span, quoted bool) {
	if isOneOf(byteAt(text, start), "brfu$@") && isQuote(byteAt(text, start+1)) {
		start++
	}
	open := skip(text, start, func(c byte) bool { return c == '\\' })
	quote := byteAt(text, open)
	if !isQuote(quote) {
		return span{}, false
	}
	standsAlone := isBlank(byteAt(text, start-1)) && isOneOf(byteAt(text, open+1), "),;\r\n")
	if quote == enclosing || standsAlone && closesString(text, start) {
		return span{}, true // a prompt: "Password: "
	}
	mark := text[start : open+1]
	if triple := strings.Repeat(mark, 3); strings.HasPrefix(text[start:], triple) {
		if length := strings.Index(text[start+len(triple):], triple); length >= 0 {
			return span{start + len(triple), start + len(triple) + length}, true
		}
	}
	at := open + 1
	for ; isInLine(byteAt(text, at)) && !strings.HasPrefix(text[at:], mark); at++ {
		if text[at] == '\\' && isInLine(byteAt(text, at+1)) {
			at++
		}
	}
	return span{open + 1, at}, true
}

// closesString reports whether an odd number of such quotes precede this one on its line.
func closesString(text string, quote int) bool {
	before := text[max(0, quote-maxValue):quote]
	return strings.Count(before[skipBack(before, len(before), isInLine):], text[quote:quote+1])%2 == 1
}

// blockAt returns the lines of the YAML block scalar that opens at start, if one does.
func blockAt(text string, start int) span {
	end := skip(text, start+1, func(c byte) bool { return isOneOf(c, "+-\r") })
	if !isOneOf(byteAt(text, start), "|>") || end >= len(text) || text[end] != '\n' {
		return span{}
	}
	first := skip(text, end+1, isBlank)
	indent := text[end:first]
	if len(indent) == 1 {
		return span{}
	}
	for strings.HasPrefix(text[end:], indent) {
		end = skip(text, end+1, func(c byte) bool { return c != '\n' })
	}
	return span{first, max(first, skipBack(text, end, func(c byte) bool { return c == '\r' }))}
}
