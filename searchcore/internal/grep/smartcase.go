package grep

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// tokenSyntax cuts a pattern up. Its group has the tokens that spell no character: classes, anchors, counts and operators.
const tokenSyntax = `(\\[pP](?:\{[^}]*\}|.)|\\[dDsSwWbBAz]|\[:\^?\w+:\]|\(\?P?<\w+>|\(\?[imsU-]*:?|\{\d+,?\d*\}|[\^$.|()[\]*+?])|` +
	`\\Q.*?(?:\\E|$)|\\x\{\w+\}|\\x..|\\.|.`

// isInLowerCase reports whether valid patterns spell out some character, and no capital. It goes by what was
// typed, as ripgrep does, since the parser makes one class of A|b, and a capital of [^a-z].
func isInLowerCase(patterns []string, areLiteral bool) bool {
	typed := []rune(strings.Join(patterns, ""))
	if !areLiteral {
		typed = spelledIn(patterns)
	}
	return len(typed) > 0 && !slices.ContainsFunc(typed, unicode.IsUpper)
}

func spelledIn(patterns []string) (characters []rune) {
	tokens := regexp.MustCompile(tokenSyntax)
	for _, pattern := range patterns {
		for _, token := range tokens.FindAllStringSubmatch(pattern, -1) {
			if tree, err := syntax.Parse(token[0], syntax.Perl); err == nil && token[1] == "" {
				characters = append(characters, tree.Rune...)
			}
		}
	}
	return characters
}
