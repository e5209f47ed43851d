package redact

import (
	"slices"
	"strings"
)

// bracedAt returns the inside of a value in ODBC's braces, where }} stands for }. The span is empty
// for a template's {password}.
func (a assignment) bracedAt(text string, start int) (inside span, braced bool) {
	if byteAt(text, start) != '{' || a.colon || a.secrecy < likely {
		return span{}, false
	}
	end, limit := start+1, min(len(text), start+maxValue)
	for end < limit && isInLine(text[end]) && (text[end] != '}' || byteAt(text, end+1) == '}') {
		if text[end] == '}' {
			end++
		}
		end++
	}
	value := text[start+1 : end]
	isConnection := a.afterSemicolon || a.tight && byteAt(text, end+1) == ';'
	isTemplate := strings.HasPrefix(value, "{") && strings.Contains(value, "}}")
	switch {
	case !a.tight && !isConnection, isTemplate:
		return span{}, false
	case isPlaceholder(value), all(value, isNameByte) && !some(value, isDigit) && secrecyOf(value) != public:
		return span{}, true
	case !isConnection && !looksChosen(value):
		return span{}, true
	}
	return span{start + 1, end}, true
}

// passphraseAt returns the words after "password:" to the end of their clause, unless they read as a complaint.
func (a assignment) passphraseAt(text string, start int) span {
	last, _ := lastWord(a.name)
	if !a.colon || a.startsLine || a.secrecy != certain || !strings.Contains(last, "pass") {
		return span{}
	}
	near := text[:min(len(text), start+maxValue)]
	end := skip(near, start, func(c byte) bool { return isInLine(c) && !isQuote(c) && !isOneOf(c, ",;()") })
	phrase := strings.TrimRight(text[start:end], " \t.")
	fields := strings.Fields(phrase)
	isProse := func(word string) bool {
		return isStatusWord(word) || slices.Contains(lists().Prose, strings.ToLower(word)) || isPlaceholder(word)
	}
	if len(fields) < 2 || strings.ContainsAny(phrase, ":={}[]<>|") || slices.ContainsFunc(fields, isProse) {
		return span{}
	}
	return span{start, start + len(phrase)}
}

// looksChosen reports whether a value mixes letters with digits or signs as passwords do, and as
// words, names of fields, types and paths do not.
func looksChosen(value string) bool {
	isSign := func(c byte) bool { return isOneOf(c, "!@#$%^&*+=?~") }
	isMixed := some(value, isLetter) && (some(strings.TrimRight(value, "0123456789"), isDigit) || some(value, isSign))
	endsInNumber := len(value) > 6 && isDigit(value[len(value)-1]) && isLetter(value[0]) && secrecyOf(value) == public
	isOther := isPlaceholder(value) || isPath(value) || strings.HasSuffix(value, ")") || isStatusWord(value)
	return len(value) >= 6 && (isMixed || endsInNumber) && !isOther
}
