package propose

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

const longestPhrase = 3 // words

// part is one word of a name.
type part struct {
	word       string // folded and singular
	start, end int
}

func split(text string) []part {
	var parts []part
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		// A lone capital belongs to the next word, as in OAuth, unless it is the I of IHandler.
		if last := len(parts) - 1; last >= 0 && parts[last].end == start && start-parts[last].start == 1 {
			if start > 1 || text[0] != 'I' {
				start = parts[last].start
			}
			parts = parts[:last]
		}
		parts = append(parts, part{singular(words.Fold(text[start:end])), start, end})
	}
	return parts
}

// singular is gentler than a stemmer, which would make one word of Provider and Provide.
func singular(word string) string {
	switch {
	case len(word) <= 4 && !slices.Contains(shortPlurals, word), word == "series", word == "https":
		return word
	case strings.HasSuffix(word, "ies") && word != "cookies" && word != "movies":
		return word[:len(word)-3] + "y"
	case endsIn(word, "sses", "xes", "shes", "tches", "nches", "rches"):
		return word[:len(word)-2]
	case strings.HasSuffix(word, "s") && !strings.ContainsAny(word[len(word)-2:len(word)-1], "siua"):
		return word[:len(word)-1]
	}
	return word
}

// shortPlurals are told apart from hsts and cors by being listed.
var shortPlurals = []string{
	"args", "jobs", "keys", "logs", "maps", "refs", "tabs", "tags", "ids", "ops", "rows", "urls",
}

// root makes one word of route, router and routing.
func root(key string) string {
	const shortest = 3
	stem := words.Stem(key)
	bare := strings.TrimSuffix(stem, "er")
	if strings.HasSuffix(stem, "tor") || strings.HasSuffix(stem, "sor") {
		bare = strings.TrimSuffix(stem, "or")
	}
	if bare != stem && len(bare) > shortest {
		stem = words.Stem(bare + "ing")
	}
	return stem
}

func phraseOf(parts []part) string {
	spelled := make([]string, len(parts))
	for i, p := range parts {
		spelled[i] = p.word
	}
	return strings.Join(spelled, " ")
}

// keyOf drops a phrase's spaces, so that RwLock and rwlock/ meet.
func keyOf(phrase string) string { return strings.ReplaceAll(phrase, " ", "") }

func keyOfText(text string) string { return keyOf(phraseOf(split(text))) }

// spans returns the runs of words that could be a subject, or only those that come first.
func spans(parts []part, onlyFirst bool) [][]part {
	var runs [][]part
	for from := 0; from < len(parts) && (from == 0 || !onlyFirst); from++ {
		for to := from + 1; to <= min(len(parts), from+longestPhrase); to++ {
			runs = append(runs, parts[from:to])
		}
	}
	return runs
}

// hasPhrase reports whether text, which is words between single spaces, holds the phrase.
func hasPhrase(text, phrase string) bool { return strings.Contains(" "+text+" ", " "+phrase+" ") }

func lastWord(phrase string) string { return phrase[strings.LastIndexByte(phrase, ' ')+1:] }

func endsIn(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
