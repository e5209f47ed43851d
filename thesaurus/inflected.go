package thesaurus

import (
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
)

// InflectedMatches returns the keys whose words are a run of the text's, in any inflection and with or without
// accents. The matches may overlap. It reads every key, so it is for a short text such as a query.
func (t *Thesaurus) InflectedMatches(text string) (matches []Match) {
	var typed []forms
	var starts, ends []int
	var roots []string
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		word := words.Fold(text[start:end])
		typed, starts, ends = append(typed, formsOf(word)), append(starts, start), append(ends, end)
		for _, spelling := range append(formsOf(word), words.Plain(word)) {
			roots = append(roots, spelling[:max(1, len(spelling)-2)]) // stemming changes at most a stem's last two letters
		}
	}
	isJoined := func(at int) bool {
		return at > 0 && at < len(text) && words.IsWordByte(text[at-1]) && words.IsWordByte(text[at])
	}
	for i := range t.Len() {
		key := t.textAt(t.keys, i*keyRow)
		if !mayStartWith(key, roots) || strings.ContainsFunc(key, isSymbol) {
			continue
		}
		var wanted []forms
		for _, word := range words.Split(key) {
			wanted = append(wanted, formsOf(word))
		}
		for first, last := 0, len(wanted)-1; last >= first && last < len(typed); first, last = first+1, last+1 {
			isSame := slices.EqualFunc(typed[first:last+1], wanted, forms.meet)
			if isSame && !isJoined(starts[first]) && !isJoined(ends[last]) {
				matches = append(matches, Match{Entry: t.entry(i), Start: starts[first], End: ends[last]})
			}
		}
	}
	return matches
}

// forms are a word's stem and, if it has accents, its other spellings, such as "ueber" for "über".
type forms []string

func formsOf(word string) forms {
	if words.IsKorean(word) { // whose variants are only pieces of it
		return forms{words.Stem(word)}
	}
	return append(forms{words.Stem(word)}, words.Variants(word)...)
}

func (f forms) meet(other forms) bool {
	return slices.ContainsFunc(f, func(form string) bool { return slices.Contains(other, form) })
}

// mayStartWith reports whether a key could open with a form of one of roots. It spares stemming most of a large graph.
func mayStartWith(key string, roots []string) bool {
	key = strings.TrimLeft(key, "_$")
	hasRoot := func(root string) bool { return strings.HasPrefix(key, root) }
	return slices.ContainsFunc(roots, hasRoot) || !words.IsASCII(key)
}

// isSymbol reports whether a character would be lost by splitting a key, as those of "c++" would.
func isSymbol(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_$ -", r)
}
