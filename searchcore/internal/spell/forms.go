// Package spell fits a query's words to those that a tree has: it adds their forms in other
// languages than English, and corrects the ones that occur nowhere.
//
// Both are done to the query, since one word of a file does not tell its language, and a wrong
// guess in the index would stay there.
package spell

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// Lexicon is the words of some files.
type Lexicon struct {
	Index *index.Index
	Files index.FileSet
}

// How much a form counts beside the word itself.
const (
	spellingWeight   = 1
	inflectionWeight = 0.7
	pieceWeight      = 0.5
)

const (
	// maxTypedWords is the length of the longest query that is taken for typed, not pasted.
	maxTypedWords = 8
	// fewFiles is so few that a word's other forms are worth finding, though it may be English.
	fewFiles = 2
)

// AddForms gives each word of q its other spellings and inflections.
func (l Lexicon) AddForms(q *query.Query) {
	foreignFiles := 0
	for i := range l.Index.Docs {
		if l.Index.Docs[i].Foreign {
			foreignFiles++
		}
	}
	isTyped := len(q.Words) <= maxTypedWords
	for i := range q.Words {
		word := &q.Words[i]
		for _, variant := range index.Variants(word.Text) {
			if !words.IsKorean(word.Text) {
				addForm(word, variant, spellingWeight)
			} else if strings.Contains(word.Term(), variant) { // not a piece of its ending
				addForm(word, variant, pieceWeight)
			}
		}
		if !words.IsASCII(word.Text) || foreignFiles > 0 || isTyped {
			l.addInflections(word, foreignFiles, isTyped)
		}
	}
}

func (l Lexicon) addInflections(word *query.Word, foreignFiles int, isTyped bool) {
	if !words.IsForeign(word.Text) && l.isInMore(word.Term(), max(fewFiles, 2*foreignFiles)) {
		return // it is neither rare nor mostly in foreign files, and need not be counted to its end
	}
	own := l.usage(word.Term())
	isForeign := words.IsForeign(word.Text) || own.isForeign()
	if !isForeign && (own.files > fewFiles || !isTyped) {
		return
	}
	// A word that occurs nowhere may be a slip, and then Correct says what it was taken for.
	takes := func(term string) bool {
		other := l.usage(term)
		return other.isForeign() || other.files > 0 && (isForeign || own.files > 0 && len(term) >= distinctLetters)
	}
	for _, term := range respelledTerms(word.Text) {
		if takes(term) {
			addForm(word, term, spellingWeight)
		}
	}
	for _, term := range words.Inflections(word.Text, l.Index.TermsFrom) {
		if takes(term) {
			addForm(word, term, inflectionWeight)
		}
	}
}

// distinctLetters is the length from which two words are seldom alike by chance.
const distinctLetters = 7

func respelledTerms(word string) (terms []string) {
	if !words.IsASCII(word) {
		return nil
	}
	for _, other := range words.Respellings(word) {
		terms = append(terms, index.Term(other))
	}
	return terms
}

func addForm(word *query.Word, term string, weight float32) {
	if !slices.ContainsFunc(word.Forms, func(form query.Form) bool { return form.Term == term }) {
		word.Forms = append(word.Forms, query.Form{Term: term, Weight: weight})
	}
}

// usage is where a term occurs.
type usage struct {
	files, foreign int
	first          int32
}

func (u usage) isForeign() bool { return 2*u.foreign > u.files }

func (l Lexicon) usage(term string) (u usage) {
	for file := range l.Index.Postings(term) {
		if !l.Files.Has(file) {
			continue
		}
		if u.files == 0 || file < u.first {
			u.first = file
		}
		u.files++
		if l.Index.Docs[file].Foreign {
			u.foreign++
		}
	}
	return u
}

func (l Lexicon) has(term string) bool { return l.isInMore(term, 0) }

// isInMore reports whether more than so many files have a term.
func (l Lexicon) isInMore(term string, files int) bool {
	for file := range l.Index.Postings(term) {
		if l.Files.Has(file) {
			files--
		}
		if files < 0 {
			return true
		}
	}
	return false
}
