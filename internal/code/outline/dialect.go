package outline

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// dialect gives a language's syntax the scanner's methods.
type dialect lang.Syntax

// comment returns the end of the last line of a comment that starts at first, or 0.
func (d *dialect) comment(text string, first, lineEnd int) (end int, isDocstring bool) {
	line := text[first:lineEnd]
	switch opening := d.BlockComment[0]; {
	case opening != "" && strings.HasPrefix(line, opening):
		return closingLineEnd(text, first+len(opening), d.BlockComment[1]), false
	case line[0] == '/' && strings.HasPrefix(line, "//"), d.LineComment != "" && strings.HasPrefix(line, d.LineComment):
		return lineEnd, false
	case line[0] == '/' && d.LineComment == "" && strings.HasPrefix(line, "/*"):
		return closingLineEnd(text, first+2, "*/"), false
	case d.TripleQuotes && line[0] == '@': // Elixir's, of which only a module's follows what it describes
		name, rest, _ := strings.Cut(line, " ")
		if strings.HasSuffix(name, "doc") && strings.HasPrefix(strings.TrimLeft(rest, "~Ss"), `"""`) {
			return closingLineEnd(text, lineEnd, `"""`), name == "@moduledoc"
		}
	case d.TripleQuotes:
		quoted := strings.TrimPrefix(line, "r")
		if strings.HasPrefix(quoted, `"""`) || strings.HasPrefix(quoted, `'''`) {
			return closingLineEnd(text, lineEnd-len(quoted)+3, quoted[:3]), true
		}
	}
	return 0, false
}

// skipOpenString returns the end of the line that closes a triple-quoted string opened on this one.
func skipOpenString(text string, first, lineEnd int) int {
	if strings.Count(text[first:lineEnd], `"""`)%2 == 1 {
		return closingLineEnd(text, lineEnd, `"""`)
	}
	return lineEnd
}

func closingLineEnd(text string, from int, closer string) int {
	if i := strings.Index(text[from:], closer); i >= 0 {
		return LineEnd(text, from+i)
	}
	return len(text)
}

// attributeKeywords look like attributes, and start a definition in Java or Elixir.
var attributeKeywords = []string{"interface", "type", "typep", "callback", "macrocallback"}

// attributesEnd returns the length of the annotations and template parameters that open a line.
func attributesEnd(line string) (at int) {
	for {
		switch b := byteAt(line, at); {
		case b == '@' && slices.Contains(attributeKeywords, line[at+1:wordEnd(line, at+1)]):
			return at + 1
		case b == '@':
			_, after := qualifiedName(line, at+1)
			at = skipBracketed(line, after, '(', ')')
		case b == '#' && byteAt(line, at+1) == '[':
			at = skipBracketed(line, at+1, '[', ']')
		case b == '[' && byteAt(line, at+1)-'A' < 26:
			at = skipBracketed(line, at, '[', ']')
		case b == 't' && strings.HasPrefix(line[at:], "template") &&
			byteAt(line, skipSpace(line, at+len("template"))) == '<':
			at = skipBracketed(line, skipSpace(line, at+len("template")), '<', '>')
		default:
			return at
		}
	}
}

type role uint8

const (
	plainWord role = iota
	modifier
	statement
	typeKeyword
	functionKeyword
	valueKeyword
	scopeKeyword
)

func roleOf(word string) role {
	switch word {
	case "pub", "export", "default", "async", "public", "private", "protected", "internal", "abstract", "final",
		"sealed", "open", "data", "inline", "suspend", "override", "unsafe", "extern", "declare", "partial",
		"readonly", "virtual", "expect", "actual", "operator", "infix", "annotation", "value", "inner", "local",
		"synchronized", "auto", "ref", "implicit", "fileprivate", "mutating", "indirect", "nonisolated", "lazy",
		"opaque", "companion", "constexpr", "tailrec", "external":
		return modifier
	case "return", "new", "else", "if", "for", "foreach", "while", "switch", "catch", "throw", "await", "case",
		"do", "yield", "using", "import", "assert", "goto", "delete", "lock", "try", "super", "this", "when", "in",
		"typeof", "sizeof":
		return statement
	case "class", "struct", "enum", "trait", "interface", "union", "type", "typealias", "typedef", "record",
		"object", "module", "protocol", "defmodule", "message", "service", "contract", "newtype", "typep", "actor",
		"defprotocol":
		return typeKeyword
	case "fn", "func", "function", "def", "fun", "defp", "defmacro", "sub", "proc", "rpc", "defmacrop", "defguard",
		"defdelegate", "callback", "macrocallback", "defguardp", "macro_rules", "macro":
		return functionKeyword
	case "const", "let", "var", "val", "static":
		return valueKeyword
	case "impl", "namespace", "mod", "extension":
		return scopeKeyword
	}
	return plainWord
}

func wordEnd(s string, i int) int {
	for i < len(s) && words.IsIdentifierByte(s[i]) {
		i++
	}
	return i
}

func skipSpace(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\t') {
		i++
	}
	return i
}

func byteAt(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return '\n'
}

// indentEnd is skipSpace for the start of a line, where eight spaces at a time pay.
func indentEnd(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if others := binary.LittleEndian.Uint64([]byte(s[i:i+8])) ^ 0x2020202020202020; others != 0 {
			i += bits.TrailingZeros64(others) / 8
			break
		}
	}
	return skipSpace(s, i)
}

// skipBracketed skips a balanced group, and the space after it, if one opens at i.
func skipBracketed(s string, i int, opener, closer byte) int {
	if byteAt(s, i) != opener {
		return i
	}
	for depth := 0; i < len(s); i++ {
		if s[i] == opener {
			depth++
		} else if s[i] == closer && s[i-1] != '-' {
			depth--
			if depth == 0 {
				return skipSpace(s, i+1)
			}
		}
	}
	return i
}
