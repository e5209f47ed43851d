package redact

import (
	"slices"
	"strconv"
	"strings"
)

const keywordBuckets = 1 << 10

// A ruleSet finds its rules by their keywords, in one pass over a text. Unlike an automaton, it takes
// no time to build.
type ruleSet struct {
	rules []*rule
	// byStart files each keyword under its first two bytes. None is shorter.
	byStart [keywordBuckets][]keyword
}

type keyword struct {
	text string
	rule *rule
}

func bucketAt(text string, at int) int { return (int(text[at])*33 + int(text[at+1])) % keywordBuckets }

func newRuleSet(rules []*rule) *ruleSet {
	set := &ruleSet{rules: rules}
	for _, r := range rules {
		for _, text := range r.Keywords {
			bucket := bucketAt(text, 0)
			set.byStart[bucket] = append(set.byStart[bucket], keyword{text, r})
		}
	}
	return set
}

// namedIn returns the rules that have a keyword in a text in lower case.
func (set *ruleSet) namedIn(lower string) (found []*rule) {
	for at := range len(lower) - 1 {
		for _, k := range set.byStart[bucketAt(lower, at)] {
			if strings.HasPrefix(lower[at:], k.text) && !slices.Contains(found, k.rule) {
				found = append(found, k.rule)
			}
		}
	}
	return found
}

// skimRules reads only the keywords of a file's rules, since parsing them all would take up to a millisecond
// of each hook.
func skimRules(file, parts string) (rules []*rule) {
	for _, source := range strings.Split(file, ruleHeader)[1:] {
		rules = append(rules, &rule{source: source, parts: parts, Keywords: keywordsIn(source)})
	}
	return rules
}

func keywordsIn(source string) (keywords []string) {
	_, list, _ := strings.Cut(source, "keywords = [")
	for {
		list = strings.TrimLeft(list, ", \n")
		quoted, err := strconv.QuotedPrefix(list)
		if err != nil { // the closing bracket
			return keywords
		}
		keyword, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		keywords, list = append(keywords, keyword), list[len(quoted):]
	}
}
