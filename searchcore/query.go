package searchcore

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// MaxQueryBytes is the length of the longest query.
const MaxQueryBytes = 4096

// maxWords is how many distinct words of a query are weighed. It lets a set of them be a uint64.
const maxWords = 64

// query is what was typed, read apart from any index.
type query struct {
	text  string
	words []queryWord
	names []queryName
	// symbol is set when the text is one identifier, perhaps qualified.
	symbol bool
	mood   mood
	// verbatim is set when the text's punctuation, or its lack of words, makes it a piece of code.
	verbatim  bool
	asksFor   lang.Purpose
	asksProse bool
}

type queryWord struct {
	text     string
	forms    []form // the first is its own term
	emphasis float32
	// The index supplies the rest: its part of the query's weight, and how many files are named for it.
	share     float32
	fileNames int
}

// form is a term that counts for a word.
type form struct {
	term   string
	weight float32
}

// queryName is something that the query may be naming an identifier by.
type queryName struct {
	text      string
	certainty float32
	words     uint64
}

// How surely a word that is not spelled as an identifier is meant as one.
const (
	capitalised = 0.8
	runTogether = 0.6
	loneWord    = 0.4
	anyWord     = 0.2
)

// How much a form counts beside the word itself.
const (
	joinedWeight       = 1   // keepalive for "keep alive"
	abbreviationWeight = 0.8 // conn for "connection"
	synonymWeight      = 0.4 // remove for "delete"
)

func parseQuery(text string) *query {
	q := &query{text: strings.TrimSpace(text)}
	identifiers := strings.FieldsFunc(q.text, func(r rune) bool { return !isIdentifierRune(r) })
	unqualified := strings.NewReplacer("::", "", ".", "", "#", "", "()", "").Replace(q.text)
	q.symbol = len(identifiers) > 0 && unqualified == strings.Join(identifiers, "")

	if len(identifiers) > 1 && words.IsStop(strings.ToLower(identifiers[0])) {
		q.mood = question
	}

	previous, offset := -1, 0
	var run []queryName // the identifiers since the last stop word
	for i, identifier := range identifiers {
		offset += strings.Index(q.text[offset:], identifier)
		name, parts := queryName{text: identifier}, 0
		for start, end := words.Next(identifier, 0); start < end; start, end = words.Next(identifier, end) {
			parts++
			word := q.addWord(identifier[start:end])
			if word >= 0 {
				name.words |= 1 << word
				q.addJoinedForm(previous, word)
			}
			previous = word
		}
		if name.certainty = q.certainty(offset, identifier, parts, i == len(identifiers)-1); name.certainty > 0 {
			q.names = append(q.names, name)
		}
		run = q.addJoinedNames(run, name)
		offset += len(identifier)
	}
	q.verbatim = len(q.words) == 0 || !q.symbol && looksLikeCode(q.text)
	return q
}

func isIdentifierRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$'
}

func looksLikeCode(text string) bool {
	return strings.ContainsAny(text, "[]{}<>=!&|*%^~\\;@\"") || strings.ContainsAny(text[:1], "/-.#") ||
		!strings.Contains(text, " ") || strings.Contains(strings.ReplaceAll(text, "()", ""), "(") && !strings.Contains(text, " (")
}

// certainty is how surely the identifier at offset is a name in the code, and not just a word.
func (q *query) certainty(offset int, identifier string, parts int, last bool) float32 {
	before, after := q.text[:offset], q.text[offset+len(identifier):]
	switch {
	case q.symbol && !last:
		return anyWord // a qualifier
	case q.text == identifier && parts == 1 && strings.ToLower(identifier) == identifier:
		return loneWord
	case q.symbol, parts > 1, strings.HasSuffix(before, "`"), strings.HasSuffix(before, "."), strings.HasSuffix(before, "::"), strings.HasPrefix(after, "("):
		return 1
	case words.IsStop(strings.ToLower(identifier)):
		return 0
	case unicode.IsUpper([]rune(identifier)[0]) && strings.ToUpper(identifier) != identifier:
		return capitalised
	}
	return anyWord
}

// addJoinedNames adds the names that neighbouring words spell, as "thread pool" does ThreadPool.
func (q *query) addJoinedNames(run []queryName, next queryName) []queryName {
	if next.words == 0 || q.symbol {
		return nil
	}
	camel, snake, joinedWords := next.text, next.text, next.words
	for _, earlier := range slices.Backward(run[max(0, len(run)-2):]) {
		camel, snake, joinedWords = earlier.text+camel, earlier.text+"_"+snake, joinedWords|earlier.words
		q.names = append(q.names, queryName{camel, runTogether, joinedWords}, queryName{snake, runTogether, joinedWords})
	}
	return append(run, next)
}

// addWord returns the word's number, or -1 if it carries no weight.
func (q *query) addWord(text string) int {
	term := index.Term(text)
	if term == "" {
		return -1
	}
	text = words.Fold(text)
	switch term {
	case "test", "spec", "fixtur", "mock":
		q.asksFor |= lang.Test
	case "exampl", "sampl", "demo":
		q.asksFor |= lang.Example
	case "bench", "benchmark":
		q.asksFor |= lang.Benchmark
	case "legaci", "deprec", "compat":
		q.asksFor |= lang.Legacy
	case "vendor":
		q.asksFor |= lang.Vendored
	case "doc", "document", "readm", "guid", "tutori", "changelog", "manual":
		q.asksProse = true
	}
	if at := slices.IndexFunc(q.words, func(w queryWord) bool { return w.forms[0].term == term }); at >= 0 || len(q.words) == maxWords {
		return at
	}
	word := queryWord{text: text, forms: []form{{term, 1}}}
	word.emphasis = 1 + 1/float32(2+len(q.words)) // people lead with their subject
	if !q.symbol {
		word.addRelatedForms()
	}
	q.words = append(q.words, word)
	return len(q.words) - 1
}

func (q *query) addJoinedForm(first, second int) {
	if first < 0 || first == second {
		return
	}
	joined := index.Term(q.words[first].text + q.words[second].text)
	q.words[first].addForm(joined, joinedWeight)
	q.words[second].addForm(joined, joinedWeight)
}

func (w *queryWord) addForm(term string, weight float32) {
	if term != "" && !slices.ContainsFunc(w.forms, func(f form) bool { return f.term == term }) {
		w.forms = append(w.forms, form{term, weight})
	}
}

// shareOf is the part of the query's weight that a set of words has.
func (q *query) shareOf(set uint64) (share float32) {
	for ; set != 0; set &= set - 1 {
		share += q.words[bits.TrailingZeros64(set)].share
	}
	return share
}
