package redact

import (
	"slices"
	"strings"
)

// pairedSecrets finds a value that only stands beside its name, as programs print tuples, maps and tables:
// ('name', 'v'), name:[v], {:name "v"}, name -> v, | name | v |, and columns. The same shapes list names of
// fields, so the value must look the part.
func pairedSecrets(text string) (spans []span) {
	for at := 0; at < len(text); at++ {
		start := at
		at = skip(text, at, isNameByte)
		if at-start < 2 || at-start > maxName {
			continue
		}
		p, found := pairAt(text, span{start, at})
		if !found {
			continue
		}
		if value := p.secret(text); value.end > value.start {
			spans = append(spans, value)
			at = value.end - 1
		}
	}
	return spans
}

// A pair is a name and what follows it.
type pair struct {
	name       string
	valueStart int
	inTable    bool
}

// cellBorders part the cells of a table.
var cellBorders = []string{"|", "│", "┃", "║", "\t"}

func pairAt(text string, name span) (pair, bool) {
	near := text[:min(len(text), name.end+maxValue)]
	p := pair{name: text[name.start:name.end]}
	closed := skip(near, name.end, func(c byte) bool { return isQuote(c) || c == '\\' || c == '>' })
	next := skip(near, closed, func(c byte) bool { return c == ' ' })
	rest := near[next:]
	border := slices.IndexFunc(cellBorders, func(border string) bool { return strings.HasPrefix(rest, border) })
	switch {
	case strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "="):
		next = skip(near, next+1, func(c byte) bool { return isBlank(c) || c == '>' })
		if byteAt(near, next) != '[' || strings.HasPrefix(near[next:], Mask) {
			return p, false
		}
		next++
	case strings.HasPrefix(rest, ",") && (closed > name.end || isOneOf(byteAt(text, name.start-1), "([{")):
		next++
	case strings.HasPrefix(rest, "-> "):
		next += len("->")
	case border >= 0:
		p.inTable, next = true, next+len(cellBorders[border])
	case next-closed > 1:
		p.inTable = true
	case next == closed || !isQuote(byteAt(near, next)) || closed == name.end && byteAt(text, name.start-1) != ':':
		return p, false
	}
	p.valueStart = skip(near, next, isBlank)
	if strings.HasPrefix(near[p.valueStart:], `<<"`) { // Erlang's binaries
		p.valueStart += len("<<")
	}
	return p, true
}

func (p pair) secret(text string) span {
	of := secrecyOf(p.name)
	if of == public {
		return span{}
	}
	near := text[:min(len(text), p.valueStart+16*maxValue)]
	inside, quoted := quotedAt(near, p.valueStart, 0)
	if !quoted {
		inside = span{p.valueStart, p.bareEnd(near)}
	}
	last, _ := lastWord(p.name)
	start := inside.start
	if last == "authorization" {
		start = min(afterScheme(text, start), inside.end)
	}
	value := text[start:inside.end]
	isOneWord := all(value, isVisible)
	// A table of variables has no names of fields among its values.
	isVariable := p.inTable && of == certain && isVariableName(p.name) && !isVariableName(value)
	switch {
	case !quoted && isTypeOrField(value):
	case !of.admits(value) || isStatusWord(value) || strings.Contains(value, Mask[:len(Mask)-1]):
	case last == "cookie" && byteAt(value, skip(value, 0, isNameByte)) == '=',
		isOneWord && (start > inside.start || looksChosen(value) && !isVariableName(value)),
		isOneWord && isVariable && len(value) >= minKnownLength && !strings.Contains(value, "("):
		return span{start, inside.end}
	}
	return span{}
}

// isTypeOrField knows the *pkg.Type and the pkg.Name that follow a name in aligned code.
func isTypeOrField(value string) bool {
	name := strings.TrimLeft(value, "*&")
	qualifier, _, isQualified := strings.Cut(name, ".")
	isCode := isQualified && !some(qualifier, isUpper) || name != value && !some(name, isDigit)
	return isCode && all(name, isNameByte) && isLetter(byteAt(name, 0))
}

// bareEnd returns the end of an unquoted value: of its cell or column, or of its item.
func (p pair) bareEnd(text string) int {
	line := text[p.valueStart:skip(text, p.valueStart, isInLine)]
	ends := []string{", ", ")", "]", "}"}
	if p.inTable {
		ends = []string{"  ", " |", "\t", "│", "┃", "║"}
	}
	for _, end := range ends {
		line, _, _ = strings.Cut(line, end)
	}
	if p.inTable {
		line = strings.TrimSuffix(line, "|")
	}
	return p.valueStart + len(strings.TrimRight(line, " "))
}
