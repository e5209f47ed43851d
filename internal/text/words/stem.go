package words

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns the English (Porter2) stem of a folded word.
func Stem(word string) string {
	if word == "" || strings.IndexByte("cdegilmnrsty", word[len(word)-1]) < 0 {
		return word // every suffix that the stemmer knows ends in one of these
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Terms returns the stems of the words of text, in order, without stop words.
func Terms(text string) []string {
	var terms []string
	for _, word := range Split(text) {
		if !IsStop(word) {
			terms = append(terms, Stem(word))
		}
	}
	return terms
}

// IsStop reports whether a folded word only holds an English sentence together.
func IsStop(word string) bool {
	switch word {
	case "a", "an", "the", "and", "or", "of", "to", "in", "into", "on", "at", "by", "for", "from", "with", "via", "as",
		"is", "are", "was", "were", "be", "been", "do", "does", "did", "it", "its", "this", "that", "these", "those",
		"how", "what", "where", "when", "which", "who", "why", "i", "we", "you", "they", "their", "them", "s",
		"can", "should", "would", "between", "across", "through", "about", "vs", "than", "then", "there":
		return true
	}
	return false
}
