package spell

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrash/smetrics"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// Correction is a word of the query that no file has, and the one that was searched for in its place.
type Correction struct {
	Typed string `json:"typed"`
	Used  string `json:"used"`
}

// Correct returns the text of a short query with the nearest word in the place of each that occurs nowhere.
func (l Lexicon) Correct(q *query.Query) (text string, corrections []Correction) {
	if len(q.Words) > maxTypedWords || q.Type == query.Report {
		return q.Text, nil
	}
	var inGraph query.WordSet
	for _, concept := range q.Concepts {
		inGraph |= concept.Words
	}
	text = q.Text
	for i, word := range q.Words {
		isKnown := slices.ContainsFunc(word.Forms, func(form query.Form) bool { return l.has(form.Term) })
		if isKnown || inGraph&(1<<i) != 0 || strings.ContainsFunc(word.Text, unicode.IsDigit) {
			continue
		}
		if used := l.nearest(word.Text, len(q.Words) == 1 || q.Symbol); used != "" {
			text, corrections = replaceWord(text, word.Text, used), append(corrections, Correction{word.Text, used})
		}
	}
	return text, corrections
}

// nearest returns the word that a folded one is likeliest to be a slip for, or "".
func (l Lexicon) nearest(word string, alone bool) string {
	for _, kind := range slips {
		least := kind.leastInPhrase
		if alone {
			least = kind.leastAlone
		}
		if utf8.RuneCountInString(word)+1 < least {
			continue
		}
		if used := l.choose(word, kind.undoAll([]rune(word), alone), least); used != "" {
			return used
		}
	}
	least := distinctLetters
	if alone {
		least = 5
	}
	others := slices.Concat(words.Respellings(word), words.Inflections(word, l.Index.TermsFrom))
	return cmp.Or(l.choose(word, others, least), l.choose(word, l.twoSlipsFrom(word, alone), distinctLetters))
}

// twoSlipsFrom returns the terms that start as a long word does, and are within two changes of its own.
func (l Lexicon) twoSlipsFrom(word string, alone bool) (near []string) {
	term := index.Term(word)
	letters := []rune(term)
	if len(letters) < 8 || !alone && len(letters) < 10 {
		return nil
	}
	for other := range l.Index.TermsFrom(string(letters[:2])) {
		if max(len(other)-len(term), len(term)-len(other)) <= 2 && distance(term, other) <= 2 {
			near = append(near, other)
		}
	}
	return near
}

func distance(a, b string) int { return smetrics.WagnerFischer(a, b, 1, 1, 1) }

// choose returns the spelling of the guess that most files have, if that has at least so many letters.
// Where the files have another form of it, only its stem counts: "telling" is no slip for "well".
func (l Lexicon) choose(typed string, guesses []string, least int) string {
	var terms []string
	for _, guess := range guesses {
		terms = append(terms, index.Term(guess), guess) // some guesses are terms already
	}
	slices.Sort(terms)
	var best usage
	var bestTerm string
	for _, term := range slices.Compact(terms) {
		if u := l.usage(term); u.files > best.files {
			best, bestTerm = u, term
		}
	}
	if best.files == 0 {
		return ""
	}
	used := l.spelling(bestTerm, l.Index.Files[best.first].Path, typed)
	isLong := func(word string) bool { return utf8.RuneCountInString(word) >= least }
	if isLong(bestTerm) || isLong(used) && slices.Contains(guesses, used) {
		return used
	}
	return ""
}

// spelling finds in a file the word that has a term, since the index keeps only stems.
func (l Lexicon) spelling(term, path, typed string) string {
	file, _ := l.Index.ReadText(nil, path) // with no text, the term stands for itself
	text := nocopy.String(file.Bytes) + " " + path
	seen, best := map[string]bool{}, ""
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		word := text[start:end]
		if len(word) < len(term)-2 || seen[word] || word[0]|' ' != term[0]|' ' && words.IsASCII(word) {
			continue
		}
		seen[word] = true
		if index.Term(word) != term && !slices.Contains(index.Variants(word), term) {
			continue
		}
		word = words.Fold(word)
		if best == "" || distance(typed, word) < distance(typed, best) {
			best = word
		}
	}
	return strings.Clone(cmp.Or(best, term))
}

// replaceWord puts used in the place of each word of text that folds to typed, with its capitals.
func replaceWord(text, typed, used string) string {
	var out strings.Builder
	copied := 0
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		old := text[start:end]
		if words.Fold(old) != typed {
			continue
		}
		out.WriteString(text[copied:start])
		copied = end
		first, _ := utf8.DecodeRuneInString(old)
		_, size := utf8.DecodeRuneInString(used)
		switch {
		case !unicode.IsUpper(first):
			out.WriteString(used)
		case strings.ToUpper(old) == old:
			out.WriteString(strings.ToUpper(used))
		default:
			out.WriteString(strings.ToUpper(used[:size]) + used[size:])
		}
	}
	return out.String() + text[copied:]
}
