package app

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/learnings"
)

const (
	maxCorrections = 8
	maxPromptLine  = 4 << 10
	maxPromptLines = 64
	maxTermWords   = 5
)

// clauseWords end a term: "use uv instead of pip for installs" is about pip.
var clauseWords = []string{
	"-", "–", "—", "a", "after", "all", "an", "and", "any", "anymore", "as", "at", "because", "before", "but", "by",
	"everywhere", "for", "from", "going", "here", "if", "in", "it", "next", "now", "on", "or", "please", "since", "so",
	"thanks", "that", "the", "then", "this", "to", "today", "unless", "until", "when", "whenever", "where", "which",
	"while", "with",
}

// A preference opens a clause, perhaps after polite words. So "don't use a instead of b",
// "should I use a instead of b" and "it will use a, not b" are none.
var preferencePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		opening = `(?:^[\s"'*>\-\d.)]*|[.!?;:,]\s+|\s(?:and|but|-|–|—)\s+)`
		polite  = `(?:(?:please|pls|always|just|no|ok|okay|actually|also|now|and|so|we|i|i['’]d|let['’]?s|` +
			`you should|we should|(?:can|could) you|remember to|make sure (?:to|you)|from now on)\s+)*`
		term = "(`[^`]+`|\"[^\"]+\"|'[^']+'|[^\\s,;].{0,80}?)"
	)
	return regexp.MustCompile(`(?i)` + opening + polite +
		`(?:use\s+` + term + `,?\s+(?:instead\s+of|rather\s+than|not)|` +
		`prefer\s+` + term + `\s+(?:over|instead\s+of|rather\s+than))\s+`)
})

// RecordCorrections stores the preferences that a person's prompt states. They change nothing
// until a person promotes them.
func (c Conversation) RecordCorrections(ctx context.Context, prompt string) error {
	for _, correction := range findPreferences(prompt) {
		store, err := c.AgentStore(ctx, learnings.Everywhere)
		if err != nil {
			return err
		}
		correction.SessionID = c.ID
		if _, err := store.AddCorrection(correction); err != nil {
			return err
		}
	}
	return nil
}

// findPreferences reads "use X instead of Y" and "prefer X over Y" outside code and quotations.
func findPreferences(prompt string) (found []learnings.Correction) {
	var blocks markdown.Blocks
	examined := 0
	for line := range strings.Lines(prompt) {
		line = strings.TrimSpace(line)
		inCode := blocks.Next(line)
		if inCode || len(line) > maxPromptLine || strings.HasPrefix(line, ">") || !mayStatePreference(line) {
			continue
		}
		examined++
		if examined > maxPromptLines {
			break
		}
		line = redact.Text(line) // whole, while each secret still has its label
		for _, at := range preferencePattern().FindAllStringSubmatchIndex(line, -1) {
			better := line[max(at[2], at[4]):max(at[3], at[5])]
			corrected, whole := leadingTerm(strings.TrimPrefix(better, "using "))
			original, _ := leadingTerm(strings.TrimPrefix(line[at[1]:], "using "))
			if whole && corrected != "" && original != "" && corrected != original && len(found) < maxCorrections {
				from := "From a prompt: " + line
				found = append(found, learnings.Correction{Original: original, Corrected: corrected, Context: from})
			}
		}
	}
	return found
}

func mayStatePreference(line string) bool {
	line = strings.ToLower(line)
	has := func(word string) bool { return strings.Contains(line, word) }
	return (has("use") || has("prefer")) && slices.ContainsFunc([]string{"instead", "rather", " not ", " over "}, has)
}

// leadingTerm returns the quoted text or the few words with which text starts, and whether they are all of it.
func leadingTerm(text string) (term string, whole bool) {
	for _, quote := range []string{"`", `"`, "'", "**"} {
		if rest, opens := strings.CutPrefix(text, quote); opens {
			if term, after, closes := strings.Cut(rest, quote); closes {
				return strings.TrimSpace(term), after == ""
			}
		}
	}
	words := strings.Fields(text)
	if len(words) > 1 && slices.Contains([]string{"a", "an", "the"}, strings.ToLower(words[0])) {
		words = words[1:]
	}
	var kept []string
	for _, word := range words {
		bare := strings.TrimRight(word, `.,;:!?)"'`)
		if bare == "" || strings.HasPrefix(bare, "(") || slices.Contains(clauseWords, strings.ToLower(bare)) {
			break
		}
		kept = append(kept, bare)
		if bare != word {
			break
		}
	}
	if len(kept) > maxTermWords {
		return "", false
	}
	return strings.Join(kept, " "), len(kept) == len(words)
}
