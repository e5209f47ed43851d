package redact

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/tomlfile"
)

// The rule file is embedded because gitleaks' Go packages would add to every start of tkg.
//
//go:generate sh gitleaks/update.sh
//go:embed gitleaks/gitleaks.toml
var gitleaksRules string

//go:embed shapes.toml
var ownRules string

const ruleHeader = "\n[[rules]]\n"

type ruleFile struct {
	Rules []*rule
	Parts map[string]string
}

// A rule is a pattern in gitleaks' format. It is compiled when one of its keywords first occurs.
type rule struct {
	ID          string
	Regex       string
	Keywords    []string
	SecretGroup int
	Entropy     float64
	Allowlists  []struct{ Regexes []string }

	// source is the rule's TOML, of which only the keywords are read until it is compiled. parts is that of
	// the pieces that its regex may name.
	source, parts string

	once    sync.Once
	pattern *regexp.Regexp
	allowed []*regexp.Regexp
}

func (r *rule) compile() {
	file := tomlfile.Embedded[ruleFile](r.parts + ruleHeader + r.source)
	parsed := file.Rules[0]
	r.ID, r.Regex, r.SecretGroup = parsed.ID, parsed.Regex, parsed.SecretGroup
	r.Entropy, r.Allowlists = parsed.Entropy, parsed.Allowlists
	for name, part := range file.Parts {
		r.Regex = strings.ReplaceAll(r.Regex, "{"+name+"}", part)
	}
	// gitleaks' optional prefix only widens its report, at most of the matching time. Its ending
	// suits source files, but output also ends a token with a comma, a bracket or a full stop.
	source := strings.ReplaceAll(r.Regex, `[\w.-]{0,50}?`, "")
	source = strings.ReplaceAll(source, `(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[^\w-]|$)`)
	r.pattern = regexp.MustCompile(source)
	for _, list := range r.Allowlists {
		for _, allowed := range list.Regexes {
			r.allowed = append(r.allowed, regexp.MustCompile(allowed))
		}
	}
}

// find returns each match's secret within the window: its first group that took part, or all of it.
func (r *rule) find(text string, window span) []span {
	r.once.Do(r.compile)
	var spans []span
	for _, match := range r.pattern.FindAllStringSubmatchIndex(text[window.start:window.end], -1) {
		group := 2 * max(r.SecretGroup, 1)
		for group < len(match) && match[group] == match[group+1] {
			group += 2
		}
		groupsAreFragments := r.ID == "jwt-base64" || r.ID == "microsoft-teams-webhook"
		if group == len(match) || groupsAreFragments {
			group = 0
		}
		spans = append(spans, span{window.start + match[group], window.start + match[group+1]})
	}
	return spans
}

// accepts applies the rule's exceptions. gitleaks sets its entropy floors to spare reviewers false
// alarms, and real tokens fall below the higher ones, so they are capped.
func (r *rule) accepts(secret string) bool {
	const maxEntropyFloor = 3
	if r.ID == "sourcegraph-access-token" && all(secret, isHex) {
		return false // a commit hash
	}
	return entropy(secret) >= min(r.Entropy, maxEntropyFloor) &&
		!slices.ContainsFunc(r.allowed, func(allowed *regexp.Regexp) bool { return allowed.MatchString(secret) })
}

func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if share := float64(count) / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// shapeRules leaves out the rules that need a file's name, and those whose job position does.
var shapeRules = sync.OnceValue(func() *ruleSet {
	leftOut := []string{`id = "generic-api-key"`, `id = "private-key"`, `id = "curl-`}
	rules := slices.Concat(skimRules(gitleaksRules, ""), skimRules(ownRules, ""))
	return newRuleSet(slices.DeleteFunc(rules, func(r *rule) bool {
		isLeftOut := slices.ContainsFunc(leftOut, func(id string) bool { return strings.HasPrefix(r.source, id) })
		return isLeftOut || strings.Contains(r.source, "\npath = ")
	}))
})

// shapedSecrets tries each rule only around words that could be tokens, and only near its keywords.
func shapedSecrets(text, lower string) []span {
	var spans []span
	for _, window := range tokenWindows(text) {
		for _, r := range shapeRules().namedIn(lower[window.start:window.end]) {
			done := 0
			for _, found := range r.find(text, window) {
				if found.end > done && r.accepts(text[found.start:found.end]) {
					done = skip(text, found.end, isSlugByte) // vendors lengthen their tokens
					spans = append(spans, span{found.start, done})
				}
			}
		}
	}
	return spans
}

func isTokenByte(c byte) bool { return isNameByte(c) || isOneOf(c, "+/=~:") }

// tokenWindows returns each word that could be a token, with enough before it to hold its name.
func tokenWindows(text string) []span {
	const shortestToken, nameRoom, longestJoin = 14, 64, 1024
	var windows []span
	for at := 0; at < len(text); at++ {
		start := at
		at = skip(text, at, isTokenByte)
		if at-start < shortestToken || !couldBeToken(text[start:at]) {
			continue
		}
		window := around(text, span{start, at}, nameRoom, 1)
		if last := len(windows) - 1; last >= 0 && window.end-windows[last].start > longestJoin {
			windows = append(windows, window) // or one keyword would send its rule over a whole log
		} else {
			windows = appendJoined(windows, window)
		}
	}
	return windows
}

// couldBeToken is false for most paths and identifiers: short words, with few digits and capitals.
func couldBeToken(word string) bool {
	run, marks := 0, 0
	for i := range len(word) {
		run++
		if !isAlnum(word[i]) {
			run = 0
		}
		if isDigit(word[i]) || isUpper(word[i]) {
			marks++
		}
		if run >= 16 || marks >= 4 && run >= 4 {
			return true
		}
	}
	return false
}

// around widens s by about so many bytes, cutting no word of a sane length in two.
func around(text string, s span, before, after int) span {
	start, end := max(0, s.start-before), min(len(text), s.end+after)
	floor := max(0, start-maxName)
	ceiling := min(len(text), end+maxValue)
	return span{floor + skipBack(text[floor:], start-floor, isVisible), skip(text[:ceiling], end, isVisible)}
}
