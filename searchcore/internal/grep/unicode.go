package grep

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/words"
)

// These are \d, \s and \w as Unicode Technical Standard 18 has them, which is what ripgrep follows.
const (
	digitClass = `\p{Nd}`
	spaceClass = `\t-\r\x85\pZ`
	wordClass  = `\x{200C}\x{200D}\x{24B6}-\x{24E9}\x{1F130}-\x{1F149}\x{1F150}-\x{1F169}\x{1F170}-\x{1F189}` +
		`\p{Nd}\p{Nl}\p{Pc}\pM\pL`
)

// withUnicodeClasses spells out the classes that Go's syntax keeps to ASCII, in a valid pattern.
// Without keepBoundaries it also drops \b and \B, which only this package's matchers read as Unicode.
func withUnicodeClasses(pattern string, keepBoundaries bool) string {
	var out strings.Builder
	inBrackets := false
	for pattern != "" {
		token := nextToken(pattern, inBrackets)
		pattern = pattern[len(token):]
		switch members, isNegated := classOf(token); {
		case members != "" && inBrackets && isNegated:
			token = rangesText(parseClass("[^" + members + "]"))
		case members != "" && inBrackets:
			token = members
		case members != "" && isNegated:
			token = "(?-i:[^" + members + "])"
		case members != "":
			token = "(?-i:[" + members + "])"
		case inBrackets:
			inBrackets = token != "]"
		case token[0] == '[':
			inBrackets = true
		case strings.HasPrefix(token, `\Q`):
			token = regexp.QuoteMeta(strings.TrimSuffix(token[2:], `\E`))
		case token == `\A`:
			token = "^" // each line is a text of its own
		case token == `\z`:
			token = "$"
		case (token == `\b` || token == `\B`) && !keepBoundaries:
			token = "(?:)"
		}
		out.WriteString(token)
	}
	return out.String()
}

// nextToken returns an escape, a quotation, a class's opening or a POSIX class whole, and otherwise one byte.
func nextToken(pattern string, inBrackets bool) string {
	switch {
	case strings.HasPrefix(pattern, `\Q`):
		quoted, _, _ := strings.Cut(pattern, `\E`)
		return pattern[:min(len(pattern), len(quoted)+2)]
	case pattern[0] == '\\':
		return pattern[:2]
	case inBrackets && strings.HasPrefix(pattern, "[:") && strings.Contains(pattern[2:], ":]"):
		return pattern[:strings.Index(pattern[2:], ":]")+4]
	case !inBrackets && pattern[0] == '[':
		rest := strings.TrimPrefix(strings.TrimPrefix(pattern[1:], "^"), "]")
		return pattern[:len(pattern)-len(rest)]
	}
	return pattern[:1]
}

func classOf(token string) (members string, isNegated bool) {
	switch token {
	case `\d`, `\D`:
		members = digitClass
	case `\s`, `\S`:
		members = spaceClass
	case `\w`, `\W`:
		members = wordClass
	}
	return members, members != "" && token[1] < 'a'
}

// parseClass returns the first and last rune of each range of one of our own classes.
func parseClass(class string) []rune {
	tree, _ := syntax.Parse(class, syntax.Perl)
	return tree.Rune
}

func rangesText(ranges []rune) string {
	var text strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		fmt.Fprintf(&text, `\x{%x}-\x{%x}`, pair[0], pair[1])
	}
	return text.String()
}

var wordRanges = sync.OnceValue(func() *syntax.Inst { return &syntax.Inst{Rune: parseClass("[" + wordClass + "]")} })

func isWord(r rune) bool {
	if r <= unicode.MaxASCII {
		return r >= 0 && words.IsWordByte(byte(r))
	}
	return wordRanges().MatchRune(r)
}

// decode gives a byte that is not UTF-8 as its negative, so that only that very byte in a literal matches it.
func decode(data []byte) (r rune, size int) {
	r, size = utf8.DecodeRune(data)
	if r == utf8.RuneError && size == 1 {
		return -rune(data[0]), 1
	}
	return r, size
}

// encode undoes decode.
func encode(runes []rune) (data []byte) {
	for _, r := range runes {
		if r < 0 {
			data = append(data, byte(-r))
		} else {
			data = utf8.AppendRune(data, r)
		}
	}
	return data
}
