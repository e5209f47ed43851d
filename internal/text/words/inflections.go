package words

import (
	"iter"
	"slices"

	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

var latinStemmers = [...]stemmer{
	danish.Stem, dutch.Stem, finnish.Stem, french.Stem, german.Stem, hungarian.Stem, irish.Stem, italian.Stem,
	norwegian.Stem, portuguese.Stem, romanian.Stem, spanish.Stem, swedish.Stem, turkish.Stem,
}

// shortestStem is the fewest letters that two words must share to be taken for forms of one.
const shortestStem = 4

// Inflections returns the known terms that are forms of a folded word in some language, other than
// English, that is written in Latin letters. One word does not tell its language, so each is tried.
// termsFrom yields the known terms that start with a prefix.
func Inflections(word string, termsFrom func(prefix string) iter.Seq[string]) []string {
	plain := Plain(word)
	if !IsASCII(plain) {
		return nil
	}
	var forms []string
	listed := map[string][]string{}
	for _, language := range latinStemmers {
		stem := Plain(snowball(language, word))
		if len(stem) < shortestStem {
			continue
		}
		// A stemmer may change the last letters that it keeps, as in "cheval" from "chevaux".
		prefix := stem[:max(shortestStem, len(stem)-1)]
		for _, prefix := range []string{prefix, withAccentsOf(word, prefix)} {
			if _, done := listed[prefix]; !done {
				listed[prefix] = slices.Collect(termsFrom(prefix))
			}
			for _, term := range listed[prefix] {
				if !slices.Contains(forms, term) && (term == stem || Plain(snowball(language, term)) == stem) {
					forms = append(forms, term)
				}
			}
		}
	}
	slices.Sort(forms)
	return forms
}

// withAccentsOf returns the start of word that is plain without its accents, or else plain.
func withAccentsOf(word, plain string) string {
	for end := range word + " " {
		if Plain(word[:end]) == plain {
			return word[:end]
		}
	}
	return plain
}

// IsForeign reports whether a term is a sign of another language than English in Latin letters: it has
// an accent, or is one of the commonest words of a language that has few.
func IsForeign(term string) bool {
	switch term {
	case "und", "nicht", "wird", "ein", "einen", "oder", "het", "een", "niet", "wordt", "voor",
		"della", "il", "che", "una", "los", "las", "pour", "och", "og":
		return true
	}
	return !IsASCII(term) && IsASCII(Plain(term))
}
