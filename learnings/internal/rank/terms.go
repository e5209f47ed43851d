package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// Terms that are not words start with a NUL, which no word holds. These three count a learning's
// words, and the distinct ones of its command and its problem.
const lengthTerm, commandSizeTerm, problemSizeTerm = "\x00length", "\x00command", "\x00problem"

func fingerprintTerm(c failure.Case) string { return "\x00f" + failure.Fingerprint(c) }
func faultTerm(c failure.Case) string       { return "\x00k" + failure.Diagnose(c.Command, c.Error).Key }
func phraseTerm(a, b string) string         { return "\x00p" + a + " " + b }

const digits, maxCompound, maxTitle = "0123456789", 200, 120

// A word's count in the index is oneUse for each use, plus these marks of where it is used.
const (
	inCommand = 1 << iota
	inProgram
	inProblem
	oneUse
)

// stemmer remembers the term of each word that it has seen, or "" for a stop word.
type stemmer map[string]string

// each calls found with the terms of text, in order. Of a path, only the file's name counts.
func (s stemmer) each(text string, found func(term string)) {
	for line := range strings.Lines(text) {
		for t := range failure.Tokens(line) {
			if t.Path {
				t.Text = path.Base(t.Text)
			}
			for start, end := words.Next(t.Text, 0); start < end; start, end = words.Next(t.Text, end) {
				if term := s.term(t.Text[start:end]); term != "" {
					found(term)
				}
			}
		}
	}
}

func (s stemmer) term(word string) string {
	term, seen := s[word]
	if !seen {
		term = strings.Clone(termOf(words.Fold(word)))
		s[strings.Clone(word)] = term
	}
	return term
}

// compounds returns the identifiers in text that join words by changes of case.
func compounds(text string) []string {
	runs := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(runs, func(run string) bool {
		_, end := words.Next(run, 0)
		return end >= len(run) || len(run) > maxCompound
	})
}

// filler is how people tell of a failure, whichever it was.
var filler = []string{
	"ve", "ll", "re", "don", "doesn", "didn", "won", "isn", "aren", "wasn", "couldn", "wouldn", "hasn", "haven",
	"could", "will", "has", "have", "had", "my", "me", "our", "your", "here", "so", "but", "if", "because",
	"since", "while", "after", "any", "some", "only", "also", "still", "now", "just", "something", "says", "said",
	"complains",
}

// termOf stems a folded word. Every denial is "not", the t of "can't" too, and pip3 is pip.
func termOf(word string) string {
	switch {
	case words.IsStop(word) || slices.Contains(filler, word):
		return ""
	case word == "t" || word == "no" || word == "cannot" || word == "unable":
		return "not"
	}
	if name := strings.TrimRight(word, digits); len(name) >= 3 && len(word)-len(name) == 1 {
		word = name
	}
	return words.Stem(word)
}

// distinct returns the terms of text, each once.
func (s stemmer) distinct(text string) []string {
	var terms []string
	seen := map[string]bool{}
	s.each(text, func(term string) {
		if !seen[term] {
			terms, seen[term] = append(terms, term), true
		}
	})
	return terms
}

// phrases returns a term for each two words in a row, unless any failure might have both.
func (s stemmer) phrases(text string) (terms []string) {
	previous := ""
	s.each(text, func(term string) {
		if previous != "" && (!isVague(previous) || !isVague(term)) {
			terms = append(terms, phraseTerm(previous, term))
		}
		previous = term
	})
	return terms
}

// stemmers spares each learning the stemming of the words that earlier ones had.
var stemmers = sync.Pool{New: func() any { return stemmer{} }}

// Terms returns what the index must hold of a learning: its own case, and then its variants.
func Terms(cases []failure.Case, keywords []string) map[string]int {
	stems := stemmers.Get().(stemmer)
	defer stemmers.Put(stems)
	counts := map[string]int{}
	for i, c := range cases {
		own := map[string]int{}
		count := func(place int, texts ...string) {
			stems.each(strings.Join(texts, "\n"), func(term string) { own[term] = (own[term] + oneUse) | place })
		}
		count(inCommand, c.Command)
		count(inProgram, failure.Programs(c.Command)...)
		count(inProblem, c.Error, c.Content)
		count(0, c.Fix)
		if i == 0 {
			count(inProblem, keywords...)
		}
		// A title that tkg made repeats the command, which does not make that part of the problem.
		stems.each(c.Title, func(term string) {
			if own[term]&inCommand == 0 {
				own[term] |= inProblem
			}
			own[term] += oneUse
		})
		// A variant adds only its new words, so that merging never makes a learning rank lower for the old ones.
		for term, n := range own {
			counts[term] = max(counts[term], n) | (counts[term]|n)%oneUse
			if i == 0 {
				counts[lengthTerm] += n / oneUse
				counts[commandSizeTerm] += n & inCommand / inCommand
				counts[problemSizeTerm] += n & inProblem / inProblem
			}
		}
		// The thesaurus has its anchors in lower case, where ReadTool is one word.
		for _, compound := range compounds(strings.Join([]string{c.Title, c.Command, c.Error, c.Fix, c.Content}, " ")) {
			term := stems.term(compound)
			counts[term] = max(counts[term], oneUse|inProblem)
		}
		title := words.Shorten(words.OneLine(strings.TrimPrefix(c.Title, c.Command)), maxTitle)
		for _, phrase := range stems.phrases(title) {
			counts[phrase] = 1
		}
		counts[fingerprintTerm(c)], counts[faultTerm(c)] = 1, 1
	}
	return counts
}

// Nearest returns the ids of the learnings that could be like c: those with the same words or
// fault, and those that share most of its rarer ones.
func Nearest(ix *index.Index, c failure.Case) (ids []string) {
	const rarest, most = 12, 8
	for _, p := range append(ix.Postings(fingerprintTerm(c)), ix.Postings(faultTerm(c))...) {
		ids = append(ids, ix.Documents[p.Document].ID)
	}
	slices.Sort(ids)
	text := c.Command + "\n" + c.Error
	if text == "\n" {
		text = c.Title + "\n" + c.Content
	}
	var lists [][]index.Posting
	for _, term := range (stemmer{}).distinct(text) {
		if list := ix.Postings(term); len(list) > 0 {
			lists = append(lists, list)
		}
	}
	slices.SortStableFunc(lists, func(a, b []index.Posting) int { return len(a) - len(b) })
	shared := make([]int, len(ix.Documents))
	for _, p := range slices.Concat(lists[:min(len(lists), rarest)]...) {
		shared[p.Document]++
	}
	type candidate struct {
		*index.Document
		shared, length int
	}
	var best []candidate
	for number, count := range shared {
		if d := &ix.Documents[number]; count > 0 {
			best = append(best, candidate{d, count, d.Count(lengthTerm)})
		}
	}
	slices.SortFunc(best, func(a, b candidate) int {
		return cmp.Or(b.shared-a.shared, a.length-b.length, strings.Compare(a.Name, b.Name))
	})
	for _, d := range best[:min(len(best), most)] {
		ids = append(ids, d.ID)
	}
	return ids
}
