package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
)

// Stem returns the stem of a folded word, without its accents. The word's script picks the language.
// That is English (Porter2) for Latin letters: the others that use them are left to Inflections.
func Stem(word string) string {
	if IsASCII(word) {
		return stemEnglish(word)
	}
	word = Plain(word)
	switch first, _ := utf8.DecodeRuneInString(word); {
	case unicode.Is(unicode.Cyrillic, first):
		return snowball(russian.Stem, word)
	case unicode.Is(unicode.Arabic, first):
		return snowball(arabic.Stem, word)
	case unicode.Is(unicode.Tamil, first):
		return snowball(tamil.Stem, word)
	case IsKorean(word):
		return stemKorean(word)
	}
	return stemEnglish(word)
}

func stemEnglish(word string) string {
	if len(word) <= 2 || !mayHaveSuffix(word) {
		return word
	}
	return snowball(english.Stem, word)
}

// mayHaveSuffix goes by how the suffixes end that the English stemmer knows, and spares it most of
// the names and codes in a tree.
func mayHaveSuffix(word string) bool {
	switch word[len(word)-2:] {
	case "ic", "ed", "ng", "ci", "gi", "li", "ti", "al", "ll", "ul", "sm", "on", "er", "or", "nt":
		return true
	}
	return strings.IndexByte("esy", word[len(word)-1]) >= 0
}

type stemmer = func(*snowballstem.Env) bool

func snowball(stem stemmer, word string) string {
	env := snowballstem.NewEnv(word)
	stem(env)
	if env.Current() == "" {
		return word
	}
	return env.Current()
}

// Variants returns the terms besides its stem under which a folded word should be found: its own
// spelling and its transliteration if it has accents, and its pieces if it is Korean.
func Variants(word string) []string {
	switch {
	case IsASCII(word):
		return nil
	case IsKorean(word):
		return koreanPieces(word)
	case !IsASCII(Plain(word)):
		return nil
	}
	if spelledOut := Stem(transliterate(word)); spelledOut != Stem(word) {
		return []string{word, spelledOut}
	}
	return []string{word}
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
