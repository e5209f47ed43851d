package words

import (
	"testing"

	"github.com/blevesearch/snowballstem/english"
)

func TestPassingOverTheStemmerChangesNoStem(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	// With three more letters, these make a word for each ending that the stemmer knows.
	starts := []string{"", "activ", "activa", "analo", "enrol", "depende", "revolut", "sensibil"}
	for _, start := range starts {
		for _, a := range letters {
			for _, b := range letters {
				for _, c := range letters {
					word := start + string([]rune{a, b, c})
					if got, want := stemEnglish(word), snowball(english.Stem, word); got != want {
						t.Fatalf("%s has the stem %s, want %s", word, got, want)
					}
				}
			}
		}
	}
}
