package outline

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// definition returns the name that line defines. Line starts at its first character, and rest is
// the same line with all that follows it.
func (d *dialect) definition(line, rest string, indent int) (name Span, kind lang.Kind, found bool) {
	switch {
	case line[0] == '#' && d.CStyle:
		return macroName(line)
	case line[0] == '}' && d.Preprocessor && indent == 0: // the end of a typedef
		start := skipSpace(line, 1)
		end := wordEnd(line, start)
		return Span{start, end}, lang.Type, end > start && strings.IndexByte(";,", byteAt(line, end)) >= 0 &&
			line[start] != '_'
	}
	if d.Signatures {
		if name, kind, found := signature(line); found {
			return name, kind, true
		}
	}
	modified := false
	for at := 0; ; modified = true {
		end := wordEnd(line, at)
		word, next := line[at:end], skipSpace(line, end)
		switch role := roleOf(word); {
		case (word == "case" || word == "package") &&
			(strings.HasPrefix(line[next:], "class ") || strings.HasPrefix(line[next:], "object ")):
			at = next
		case word == "" && strings.HasPrefix(line[at:], "@interface"):
			at++
		case word == "using" && d.Preprocessor:
			name, after := qualifiedName(line, next)
			return name, lang.Type, name.End > name.Start && byteAt(line, after) == '='
		case d.Script && (word == "get" || word == "set") && next > end && words.IsIdentifierByte(byteAt(line, next)):
			at = next
		case word == "" && modified && d.CStyle && byteAt(line, at) == '<':
			at = skipBracketed(line, at, '<', '>')
		case word == "" || role == statement && !modified:
			return Span{}, 0, false
		case role == modifier && byteAt(line, end) == '[' && !d.CStyle && !d.Script: // Scala's private[pkg]
			at = skipBracketed(line, end, '[', ']')
		case word == "pub" && byteAt(line, end) == '(':
			at = skipBracketed(line, end, '(', ')')
		case word == "extern" && byteAt(line, next) == '"':
			at = skipSpace(line, min(len(line), wordEnd(line, next+1)+1))
		case next > end && (role == modifier || role == valueKeyword && (d.CStyle || d.Script && word == "static")):
			at = next
		case next > end && stacks(word, line[next:wordEnd(line, next)]):
			at = next
		case role >= typeKeyword && (!d.CStyle || role == typeKeyword || role == scopeKeyword):
			name, kind, found = d.afterKeyword(role, word, line, rest, end, indent == 0 || modified)
			if found || !d.CStyle && !d.Script {
				return name, kind, found
			}
			fallthrough
		default:
			return d.withoutKeyword(line, rest, at, indent, modified)
		}
	}
}

// stacks reports whether a keyword only qualifies the next, as in "const fn" and "enum class".
func stacks(word, next string) bool {
	switch word {
	case "const", "static":
		return slices.Contains([]string{"fn", "function", "func", "enum", "val", "unsafe", "async"}, next)
	case "enum", "record", "fun", "class":
		return slices.Contains([]string{"class", "struct", "interface", "func"}, next)
	}
	return false
}

func (d *dialect) afterKeyword(role role, keyword, line, rest string, at int, prominent bool) (Span, lang.Kind, bool) {
	if b := byteAt(line, at); b == '!' || b == '*' {
		at++
	} else if b != ' ' && b != '\t' && b != '<' {
		return Span{}, 0, false
	}
	at = skipSpace(line, at)
	if byteAt(line, at) == '&' && role == functionKeyword { // PHP's, which returns a reference
		at++
	}
	if keyword == "func" {
		at = skipBracketed(line, at, '(', ')')
	}
	at = skipBracketed(line, at, '<', '>')
	if receiver := skipBracketed(line, at, '(', ')'); byteAt(line, receiver) == '.' { // Kotlin's fun (() -> T).name
		at = receiver + 1
	}
	name, after := qualifiedName(line, at)
	if name.End == name.Start {
		return Span{}, 0, false
	}
	switch role {
	case functionKeyword:
		return name, lang.Function, true
	case valueKeyword:
		if d.Script && isFunctionValue(line[after:]) {
			return name, lang.Function, true
		}
		if isTypeValue(line[after:]) {
			return name, lang.Type, true
		}
		return name, lang.Value, prominent && !strings.Contains(line, "require(")
	case scopeKeyword:
		if _, target, isTraitImpl := strings.Cut(line, " for "); keyword == "impl" && isTraitImpl {
			name, _ = qualifiedName(line, len(line)-len(strings.TrimLeft(target, "&")))
		}
		return name, lang.Scope, name.End > name.Start && byteAt(line, after) != ';'
	}
	if keyword == "typedef" {
		if end := strings.IndexAny(line, ";("); end > 0 {
			return typedefName(line, end)
		}
		name, after = qualifiedName(line, after)
		if name.End == name.Start {
			return Span{}, 0, false
		}
	}
	// An export macro may stand before the name: "class API Widget {".
	second, past := qualifiedName(line, after)
	isMacro := d.Preprocessor && strings.ToUpper(name.In(line)) == name.In(line)
	if isMacro && second.End > second.Start && second.In(line) != "final" {
		name, after = second, past
	}
	switch {
	case d.Preprocessor: // not "struct tm *now(void)" nor a forward declaration
		return name, lang.Type, strings.IndexByte("{:\r\n/f", byteAt(line, after)) >= 0 && hasBody(rest) &&
			!strings.Contains(line, "(")
	case d.CStyle:
		return name, lang.Type, keyword != "object" && keyword != "type" && keyword != "value"
	case keyword == "type" && !prominent: // an associated type, or a name in an import list
		return name, lang.Value, byteAt(line, after) == '=' || d.TripleQuotes && strings.Contains(line, "::")
	}
	return name, lang.Type, true
}

func (d *dialect) withoutKeyword(line, rest string, at, indent int, modified bool) (Span, lang.Kind, bool) {
	switch {
	case d.CStyle:
		name, found := d.cFunction(line, rest, at, modified || indent == 0)
		return name, lang.Function, found
	case d.Script:
		name, after := qualifiedName(line, at)
		// What follows the parameters, perhaps on a later line, tells a method from a call.
		rest = rest[:min(len(rest), maxLine)]
		isMethod := name.Start == at && byteAt(line, after) == '(' &&
			strings.IndexByte("{:", byteAt(rest, skipBracketed(rest, after, '(', ')'))) >= 0
		if d.LineComment == "--" && indent == 0 && strings.HasPrefix(line[after:], "= ") &&
			!isFunctionValue(line[after:]) {
			return name, lang.Value, name.End > name.Start && !strings.Contains(line, "require")
		}
		return name, lang.Function, name.End > name.Start && (isMethod || isFunctionValue(line[after:]))
	case d.TripleQuotes && indent == 0:
		end := wordEnd(line, at)
		isAnnotated := strings.HasPrefix(line[end:], ": ") && strings.Contains(line, " = ")
		return Span{at, end}, lang.Value, strings.HasPrefix(line[end:], " = ") || isAnnotated
	}
	return Span{}, 0, false
}

// cFunction recognises "type name(". A constructor, or a name below its type, has no type before
// it, so that is accepted only where a call could not stand.
func (d *dialect) cFunction(line, rest string, at int, typeOptional bool) (Span, bool) {
	paren := at
	for ; paren < len(line) && line[paren] != '('; paren++ {
		if !words.IsIdentifierByte(line[paren]) && !isInType(line[paren]) {
			return Span{}, false
		}
	}
	if paren == len(line) {
		return Span{}, false
	}
	head := strings.TrimRight(line[:paren], " ")
	if generics := strings.LastIndexByte(head, '<'); generics > 0 && head[len(head)-1] == '>' {
		head = head[:generics]
	}
	name := lastWord(head)
	before := strings.TrimRight(line[at:max(at, name.Start)], " \t")
	switch {
	case name.End == name.Start,
		roleOf(name.In(line)) == statement && (before == "" || d.Preprocessor),
		before == "" && !typeOptional,
		strings.HasSuffix(before, ".") && (d.Preprocessor || !strings.Contains(before, " ")), // not C#'s "void IA.M("
		strings.HasSuffix(before, ","), strings.HasSuffix(before, "&&"):
		return Span{}, false
	}
	return name, !d.Preprocessor || hasBody(rest)
}

func isInType(mark byte) bool {
	switch mark {
	case ' ', '\t', '*', '&', '<', '>', ',', '[', ']', '?', ':', '~', '.':
		return true
	}
	return false
}

// typedefName returns the name before the semicolon or parameters at end, or that in "(*name)".
func typedefName(line string, end int) (Span, lang.Kind, bool) {
	name := lastWord(strings.TrimRight(line[:end], " "))
	if strings.HasPrefix(line[end:], "(*") {
		name = Span{end + 2, wordEnd(line, end+2)}
	}
	return name, lang.Type, name.End > name.Start
}

func hasBody(rest string) bool {
	rest = rest[:min(len(rest), maxLine)]
	statement, _, _ := strings.Cut(rest, ";")
	return strings.Contains(statement, "{")
}

func isFunctionValue(assignment string) bool {
	if assignment == "" || assignment[0] != '=' && assignment[0] != ':' {
		return false
	}
	value := strings.TrimPrefix(strings.TrimLeft(assignment[1:], " "), "async ")
	return strings.HasPrefix(value, "function") ||
		assignment[0] == '=' && strings.HasPrefix(value, "(") && strings.Contains(value, "=>")
}

// isTypeValue recognises Zig's "= struct {".
func isTypeValue(assignment string) bool {
	value, isAssigned := strings.CutPrefix(assignment, "= ")
	value = strings.TrimPrefix(strings.TrimPrefix(value, "packed "), "extern ")
	word := value[:wordEnd(value, 0)]
	return isAssigned && (word == "struct" || word == "enum" || word == "union") && strings.Contains(value, "{")
}

func signature(line string) (Span, lang.Kind, bool) {
	end := wordEnd(line, 0)
	next := skipSpace(line, end)
	if keyword := line[:end]; keyword == "data" || keyword == "class" {
		if context := strings.Index(line, "=> "); context >= 0 && keyword == "class" {
			next = context + len("=> ")
		}
		name := Span{next, wordEnd(line, next)}
		return name, lang.Type, name.End > name.Start
	}
	return Span{0, end}, lang.Function, end > 0 && byteAt(line, next) == ':'
}

func macroName(line string) (Span, lang.Kind, bool) {
	at := skipSpace(line, 1)
	if !strings.HasPrefix(line[at:], "define") {
		return Span{}, 0, false
	}
	start := skipSpace(line, at+len("define"))
	end := wordEnd(line, start)
	if byteAt(line, end) == '(' {
		return Span{start, end}, lang.Function, end > start
	}
	return Span{start, end}, lang.Value, end > start
}

// qualifiedName returns the last part of a name such as self.run, A::B or List<T>.first, and the
// offset of what follows it.
func qualifiedName(line string, at int) (name Span, after int) {
	for {
		name = Span{at, wordEnd(line, min(at, len(line)))}
		if name.End <= name.Start {
			return Span{}, min(at, len(line))
		}
		at = skipBracketed(line, name.End, '<', '>')
		switch {
		case strings.HasPrefix(line[at:], "::"), strings.HasPrefix(line[at:], "?."):
			at += 2
		case byteAt(line, at) == '.', byteAt(line, at) == ':' && byteAt(line, wordEnd(line, at+1)) == '(' &&
			words.IsIdentifierByte(line[at+1]): // Lua's T:method(
			at++
		default:
			return name, skipSpace(line, at)
		}
	}
}

func lastWord(s string) Span {
	start := len(s)
	for start > 0 && words.IsIdentifierByte(s[start-1]) {
		start--
	}
	return Span{start, len(s)}
}
