package redact

import (
	_ "embed"
	"strings"
	"sync"
)

// positionedSecrets finds secrets that a program's own syntax gives away.
func positionedSecrets(text, lower string) []span {
	var spans []span
	for _, r := range positionRules().namedIn(lower) {
		var windows []span
		for _, keyword := range r.Keywords {
			end := 0
			for at := range occurrences(lower, keyword) {
				if at >= end {
					end = commandEnd(text, at)
					windows = append(windows, around(text, span{at, end}, maxValue, maxValue))
				}
			}
		}
		for _, window := range merged(windows) {
			for _, found := range r.find(text, window) {
				if inside, quoted := quotedAt(text[:found.end], found.start, 0); quoted {
					found = inside
				}
				if value := text[found.start:found.end]; !isPlaceholder(value) && !isPath(value) {
					spans = append(spans, found)
				}
			}
		}
	}
	return spans
}

// commandEnd returns the end of the line, or of the last one that backslashes join to it.
func commandEnd(text string, at int) int {
	for {
		at = skip(text, at, isInLine)
		if at == len(text) || byteAt(text, at-1) != '\\' {
			return at
		}
		at = skip(text, at, func(c byte) bool { return !isInLine(c) })
	}
}

//go:embed positions.toml
var positionsText string

var positionRules = sync.OnceValue(func() *ruleSet {
	parts, _, _ := strings.Cut(positionsText, ruleHeader)
	return newRuleSet(skimRules(positionsText, parts))
})
