package propose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
)

// chunk is a run of content words in a sentence. With no tagger at hand, a run that follows an article
// and ends at a joining word or a stop is the best sign of a noun phrase.
type chunk struct {
	words        []string // in lower case
	afterArticle bool
}

// proseTokens matches code spans, addresses and tags, which are passed over, then words, then stops.
var proseTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`+[^`]*`+" + `|\w+://\S+|<[^>]*>|[\pL\d_]+(?:[-'’./:]+[\pL\d_]+)*\(?|\S`)
})

func chunksOf(text string) []chunk {
	chunks := []chunk{{}}
	for _, token := range proseTokens().FindAllString(text, -1) {
		word, last := strings.ToLower(token), &chunks[len(chunks)-1]
		if isPlainWord(token) && !isJoiner(word) {
			last.words = append(last.words, word)
			continue
		}
		next := chunk{afterArticle: slices.Contains(articles, word)}
		if len(last.words) == 0 {
			*last = next
		} else {
			chunks = append(chunks, next)
		}
	}
	return slices.DeleteFunc(chunks, func(c chunk) bool { return len(c.words) == 0 })
}

// isPlainWord is true of "cache", "LLM" and "end-to-end", and false of a name from the code.
func isPlainWord(token string) bool {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }
	return len(token) > 1 && unicode.IsLetter([]rune(token)[0]) && !strings.ContainsFunc(token, isOdd) &&
		len(words.Split(token)) == 1+strings.Count(token, "-")
}

var articles = []string{"a", "an", "the", "each", "every", "its", "their", "our", "your"}

// joiners are the words that are no part of a subject's name: grammar, and what commits and comments
// say of any code.
var joiners = []string{
	"not", "no", "if", "but", "so", "will", "may", "might", "must", "could", "has", "have", "had", "being",
	"also", "only", "all", "any", "some", "more", "most", "less", "other", "another", "such", "same", "both",
	"either", "each", "every", "our", "your", "while", "after", "before", "until", "during", "without",
	"within", "over", "under", "up", "out", "off", "down", "per", "instead", "like", "whether", "because",
	"since", "once", "now", "just", "even", "still", "already", "again", "here", "very", "too", "etc", "one",
	"two", "first", "last", "next", "new", "old", "given", "specified", "provided", "current", "existing",
	"underlying", "following", "corresponding", "associated", "various", "multiple", "several", "many", "own",
	"better", "proper", "correct", "wrong", "missing", "unused", "unnecessary", "redundant", "broken", "minor",
	"initial", "simple", "basic", "actual", "possible", "available", "add", "fix", "remove", "use", "make",
	"update", "allow", "support", "improve", "implement", "refactor", "rename", "avoid", "ensure", "prevent",
	"introduce", "enable", "disable", "return", "get", "create", "provide", "represent", "contain", "call",
	"set", "handle", "take", "need", "see", "let", "keep", "work", "mean", "define", "specify", "simplify",
	"clarify", "revert", "bump", "feat", "chore", "doc", "test", "typo", "bug", "issue", "comment", "example",
	"note", "todo", "cleanup", "lint", "warning", "code", "class", "method", "function", "instance", "struct",
	"interface", "implementation", "logic", "way", "thing", "case", "usage", "overview", "true", "false",
	"null", "nil", "param", "default", "internal", "public", "private", "optional", "deprecated",
	"documentation", "single", "entire", "whole", "central", "main", "special", "specialized", "general",
	"convenient", "final", "itself", "responsible", "custom", "common", "specific", "different", "important",
	"useful", "full", "small", "large", "based", "object", "type", "wrapper", "helper", "utility", "part",
	"number", "kind", "piece", "structure", "information", "original", "relevant", "invalid", "valid", "safe",
	"outer", "inner", "alternative", "whenever", "suitable", "appropriate", "similar", "except",
	"behind", "inside", "against", "around",
}

// joinerForms inflects them. A stemmer would also take customer for custom, and provider for provide.
var joinerForms = sync.OnceValue(func() map[string]bool {
	forms := map[string]bool{}
	for _, word := range joiners {
		bare := strings.TrimSuffix(word, "e")
		for _, form := range []string{word, word + "s", bare + "es", bare + "ed", bare + "ing"} {
			forms[form] = true
		}
	}
	return forms
})

func isJoiner(word string) bool {
	isNoun := slices.Contains([]string{"assembly", "family", "supply"}, word)
	isAdverb := len(word) > 5 && strings.HasSuffix(word, "ly") && !isNoun
	return words.IsStop(word) || isAdverb || joinerForms()[word]
}
