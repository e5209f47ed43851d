package symbols

import (
	"bytes"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

type span struct{ start, end int }

// token is a word, a literal or a single mark. It is empty at the end of the source.
type token = span

// lexer splits source into tokens: just enough to match brackets. A copy can look ahead.
type lexer struct {
	source []byte
	at     int
	rules  *lang.Cut
	*firstBytes
	// last and beforeLast are the two tokens before the one just read.
	current, last, beforeLast token
	// comment, if set, is told of each comment and macro definition that is passed.
	comment func(span)
	// lost says that a literal never ended, so the tokens cannot be trusted.
	lost            bool
	unended, nested int
}

// firstBytes says what may start with each byte in a language, which spares most tokens any comparison.
type firstBytes struct {
	// opens has a bit for each of the rules' literals, and keywordLengths one for the length of each keyword.
	opens, keywordLengths [256]uint16
}

// firstBytesByRules maps each *lang.Cut that has been used to its *firstBytes.
var firstBytesByRules sync.Map

func firstBytesOf(rules *lang.Cut) *firstBytes {
	if known, ok := firstBytesByRules.Load(rules); ok {
		return known.(*firstBytes)
	}
	first := new(firstBytes)
	for i, literal := range rules.Literals {
		first.opens[literal.Open[0]] |= 1 << i
	}
	keywords := slices.Concat(rules.Declarers, rules.Exporters, rules.Containers, rules.Functions, rules.Openers)
	for _, word := range append(keywords, "end") {
		first.keywordLengths[word[0]] |= 1 << len(word)
	}
	firstBytesByRules.Store(rules, first)
	return first
}

func newLexer(rules *lang.Cut, source []byte) lexer {
	l := lexer{source: source, rules: rules, firstBytes: firstBytesOf(rules)}
	if rules.Preamble != "" {
		l.at = l.endOf(rules.Preamble[:2], 0)
		l.lost = false
	}
	return l
}

func (l *lexer) text(t token) []byte { return l.source[t.start:t.end] }

func (l *lexer) is(t token, texts ...string) bool { return isAny(l.text(t), texts...) }

func isAny(text []byte, texts ...string) bool { return slices.Contains(texts, nocopy.String(text)) }

// mark returns the token's byte if it has only one.
func (l *lexer) mark(t token) byte {
	if t.end-t.start == 1 {
		return l.source[t.start]
	}
	return 0
}

func (l *lexer) isWord(t token) bool {
	return t.end > t.start && words.IsIdentifierByte(l.source[t.start])
}

func (l *lexer) mayBeKeyword(t token) bool {
	return l.keywordLengths[l.byteAt(t.start)]&(1<<(t.end-t.start)) != 0
}

func (l *lexer) byteAt(i int) byte {
	if i >= 0 && i < len(l.source) {
		return l.source[i]
	}
	return 0
}

func (l *lexer) hasAt(i int, text string) bool {
	return len(l.source)-i >= len(text) && string(l.source[i:i+len(text)]) == text
}

// ahead returns a lexer that reads on from here without moving this one.
func (l *lexer) ahead() lexer {
	ahead := *l
	ahead.comment = nil
	return ahead
}

// within returns a new lexer for a part of the source.
func (l *lexer) within(part span) lexer {
	return lexer{source: l.source[:part.end], at: part.start, rules: l.rules, firstBytes: l.firstBytes}
}

func (l *lexer) peek() token {
	ahead := l.ahead()
	return ahead.next()
}

func (l *lexer) next() token {
	l.beforeLast, l.last = l.last, l.current
	for l.at < len(l.source) {
		start, first := l.at, l.source[l.at]
		if first <= ' ' {
			l.at++
			continue
		}
		if l.opens[first] != 0 {
			end, isCode := l.literalEnd(start)
			l.at = end
			if end > start && !isCode {
				continue
			}
		}
		if l.at == start {
			l.at = l.wordEnd(start)
		}
		l.current = token{start, max(l.at, start+1)}
		l.at = l.current.end
		return l.current
	}
	l.current = token{len(l.source), len(l.source)}
	return l.current
}

func (l *lexer) wordEnd(i int) int {
	for i < len(l.source) && words.IsIdentifierByte(l.source[i]) {
		i++
	}
	return i
}

// literalEnd returns the end of the literal at start, or start if there is none. isCode is false for a comment.
func (l *lexer) literalEnd(start int) (end int, isCode bool) {
	candidates := l.opens[l.source[start]]
	for i := 0; candidates != 0; i, candidates = i+1, candidates>>1 {
		literal := &l.rules.Literals[i]
		if candidates&1 == 0 || !l.hasAt(start, literal.Open) {
			continue
		}
		end := l.endOfForm(literal, start, start+len(literal.Open))
		if end <= start {
			continue
		}
		isComment := literal.Form == lang.Comment || literal.Form == lang.NestedComment ||
			literal.Form == lang.LongComment
		isMacro := literal.Form == lang.Directive &&
			bytes.HasPrefix(bytes.TrimLeft(l.source[start+1:end], " \t"), []byte("define"))
		if (isComment || isMacro) && l.comment != nil && l.nested == 0 {
			l.comment(span{start, end})
		}
		return end, !isComment && literal.Form != lang.Directive
	}
	return start, true
}

// skipBrackets moves past the bracket that closes the one just read, and reports whether there is one.
func (l *lexer) skipBrackets() (closed bool) {
	for depth := 1; depth > 0; {
		t := l.next()
		if t.start == t.end {
			return false
		}
		depth += bracket(l.mark(t))
	}
	return true
}

// bracket returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func bracket(mark byte) int {
	switch mark {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}
