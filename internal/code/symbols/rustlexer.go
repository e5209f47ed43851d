package symbols

import (
	"bytes"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/words"
)

// rustLexer splits Rust into words, literals and single marks: just enough to match brackets.
type rustLexer struct {
	source []byte
	at     int
}

// token is empty at the end of the source.
type token = span

func (l *rustLexer) text(t token) []byte { return l.source[t.start:t.end] }

// mark returns the token's byte if it has only one.
func (l *rustLexer) mark(t token) byte {
	if t.end-t.start == 1 {
		return l.source[t.start]
	}
	return 0
}

func (l *rustLexer) peek() token {
	ahead := *l
	return ahead.next()
}

func (l *rustLexer) byteAt(i int) byte {
	if i < len(l.source) {
		return l.source[i]
	}
	return 0
}

func (l *rustLexer) next() token {
	l.skipSpaceAndComments()
	start := l.at
	switch c := l.byteAt(start); {
	case start == len(l.source):
	case words.IsIdentifierByte(c):
		l.skipWord()
	case c == '/' && l.byteAt(start+1) == '*': // a comment with no end
		l.at = len(l.source)
	case c == '"':
		l.skipQuoted('"')
	case c == '\'':
		_, size := utf8.DecodeRune(l.source[start+1:])
		if l.byteAt(start+1) == '\\' || l.byteAt(start+1+size) == '\'' {
			l.skipQuoted('\'')
		} else {
			l.at++ // a lifetime
		}
	default:
		l.at++
	}
	return token{start, l.at}
}

func (l *rustLexer) skipSpaceAndComments() {
	for l.at < len(l.source) {
		switch c := l.source[l.at]; {
		case c <= ' ':
			l.at++
		case c == '/' && l.byteAt(l.at+1) == '/':
			l.skipPast(newline)
		case c == '/' && l.byteAt(l.at+1) == '*':
			ended := l.skipBlockComment()
			if !ended {
				return
			}
		default:
			return
		}
	}
}

// skipBlockComment does not move if the comment never ends.
func (l *rustLexer) skipBlockComment() (ended bool) {
	for depth, i := 0, l.at; i+1 < len(l.source); i++ {
		switch string(l.source[i : i+2]) {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			depth, i = depth-1, i+1
			if depth == 0 {
				l.at = i + 1
				return true
			}
		}
	}
	return false
}

func (l *rustLexer) skipPast(end []byte) {
	if i := bytes.Index(l.source[l.at:], end); i >= 0 {
		l.at += i + len(end)
	} else {
		l.at = len(l.source)
	}
}

func (l *rustLexer) skipQuoted(quote byte) {
	for l.at++; l.at < len(l.source) && l.source[l.at] != quote; l.at++ {
		if l.source[l.at] == '\\' {
			l.at++
		}
	}
	l.at = min(l.at+1, len(l.source))
}

// skipWord also skips the raw string or raw identifier that the word begins.
func (l *rustLexer) skipWord() {
	start := l.at
	for l.at < len(l.source) && words.IsIdentifierByte(l.source[l.at]) {
		l.at++
	}
	if word := l.source[start:l.at]; string(word) != "r" && string(word) != "br" && string(word) != "cr" {
		return
	}
	hashes := 0
	for l.byteAt(l.at+hashes) == '#' {
		hashes++
	}
	if l.byteAt(l.at+hashes) == '"' {
		end := append([]byte{'"'}, l.source[l.at:l.at+hashes]...)
		l.at += hashes + 1
		l.skipPast(end)
	} else if hashes == 1 {
		for l.at++; words.IsIdentifierByte(l.byteAt(l.at)); {
			l.at++
		}
	}
}

// declaresType reports whether t, the token just read, begins a type or an impl.
func (l *rustLexer) declaresType(t token) bool {
	switch string(l.text(t)) {
	case "struct", "enum", "trait", "impl":
		return true
	case "union", "type":
		return words.IsIdentifierByte(l.byteAt(l.peek().start))
	}
	return false
}
