package shape

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// wordsText holds, sorted, the lower-case words that occur in at least three of about forty open-source
// projects, with errno's codes and the names of common tools. Four letters needed four projects, and three six.
//
//go:embed words.txt
var wordsText string

var wordList = sync.OnceValue(func() []string { return strings.Fields(wordsText) })

// longestWord bounds the search for two listed words in one.
const longestWord = 20

var (
	prefixes = []string{"", "re", "un", "py", "go"}
	suffixes = []string{"", "s", "es", "d", "ed", "er", "ing", "ly"}
)

func inList(word string) bool {
	_, found := slices.BinarySearch(wordList(), word)
	return found
}

// isListed reports whether word is a listed one, perhaps with a common prefix or suffix.
func isListed(word string) bool {
	for _, prefix := range prefixes {
		for _, suffix := range suffixes {
			stem := strings.TrimSuffix(strings.TrimPrefix(word, prefix), suffix)
			if inList(stem) && (stem == word || len(stem) > 3) {
				return true
			}
		}
	}
	return false
}

// isListedOrJoined also takes two words in one, as flags, variables and file names have them.
func isListedOrJoined(word string) bool {
	for at := 1; at < len(word) && len(word) <= longestWord; at++ {
		if inList(word[:at]) && isListed(word[at:]) {
			return true
		}
	}
	return isListed(word)
}
