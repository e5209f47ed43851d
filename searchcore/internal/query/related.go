package query

import (
	_ "embed"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// abbreviations holds, a line each, the ways that programmers write one word.
//
//go:embed abbreviations.txt
var abbreviations string

// synonyms holds, a line each, words that programmers use for one another.
//
//go:embed synonyms.txt
var synonyms string

// addFormsFrom adds each line of a table that has the word. Stemming the whole table would cost
// more than the rest of a small search, so only entries that start like the word are stemmed.
func (w *Word) addFormsFrom(table string, weight float32) {
	own := w.Term()
	start := own[:len(own)-1] // the stemmer may have changed the last letter
	for line := range strings.Lines(table) {
		if !strings.Contains(line, start) {
			continue
		}
		for entry := range strings.FieldsSeq(line) {
			if strings.HasPrefix(entry, start) && words.Stem(entry) == own {
				for _, term := range index.Terms(line) {
					w.addForm(term, weight)
				}
			}
		}
	}
}
