package thesaurus

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
)

// InflectedMatches returns the keys whose words are a run of the text's, in any inflection and with or without
// accents. The matches may overlap. It is for a short text such as a query.
func (t *Thesaurus) InflectedMatches(text string) (matches []Match) {
	var typed []forms
	var starts, ends []int
	var roots []string
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		word := words.Fold(text[start:end])
		spellings := formsOf(word)
		typed = append(typed, spellings)
		starts, ends = append(starts, start), append(ends, end)
		roots = append(roots, rootOf(words.Plain(word)))
		for _, spelling := range spellings {
			roots = append(roots, rootOf(spelling))
		}
	}
	isJoined := func(at int) bool {
		return at > 0 && at < len(text) && words.IsWordByte(text[at-1]) && words.IsWordByte(text[at])
	}
	for _, i := range t.rowsFrom(roots) {
		key := t.textAt(t.keys, i*keyRow)
		if strings.ContainsFunc(key, isSymbol) {
			continue
		}
		wanted := formsAmong(key, typed)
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

// formsAmong returns the forms of a key's words, or nothing once it meets one that was not typed.
func formsAmong(key string, typed []forms) (all []forms) {
	for start, end := words.Next(key, 0); start < end; start, end = words.Next(key, end) {
		word := formsOf(words.Fold(key[start:end]))
		if !slices.ContainsFunc(typed, word.meet) {
			return nil
		}
		all = append(all, word)
	}
	return all
}

// rootOf is the start that a stem shares with all of its words. Stemming may change its last two
// letters, but not the first two.
func rootOf(stem string) string { return stem[:max(min(len(stem), 2), len(stem)-2)] }

func (f forms) meet(other forms) bool {
	return slices.ContainsFunc(f, func(form string) bool { return slices.Contains(other, form) })
}

// sortKey is how a key's first word starts. It is empty beyond ASCII, where a word has several spellings.
func sortKey(key string) string {
	if !words.IsASCII(key) {
		return ""
	}
	return strings.TrimLeft(key, "_$")
}

// rowsFrom returns, in order, the rows of the keys that could open with a form of one of roots.
// It spares stemming most of a large graph.
func (t *Thesaurus) rowsFrom(roots []string) (rows []int) {
	keyAt := func(i int) string { return sortKey(t.textAt(t.keys, t.byKey.at(i*cell)*keyRow)) }
	for i := 0; i < t.Len() && keyAt(i) == ""; i++ {
		rows = append(rows, t.byKey.at(i*cell))
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		first := sort.Search(t.Len(), func(i int) bool { return keyAt(i) >= root })
		for i := first; i < t.Len() && strings.HasPrefix(keyAt(i), root); i++ {
			rows = append(rows, t.byKey.at(i*cell))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// isSymbol reports whether a character would be lost by splitting a key, as those of "c++" would.
func isSymbol(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_$ -", r)
}
