// Package query reads what was typed, apart from any index: its words and their other forms, the
// identifiers that it may name, and the graph's concepts in it.
package query

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/thesaurus"
)

// Query is a parsed query. Nothing changes it after Parse.
type Query struct {
	// Text is all of a short query, and the title of a report. The fields before Parts describe it.
	Text     string
	Type     Type
	Words    []Word
	Names    []Name
	Concepts []Concept
	// Symbol is set when the text is one identifier, perhaps qualified.
	Symbol bool
	// Verbatim is set when the text's punctuation, or its lack of words, makes it a piece of code.
	Verbatim bool
	// AsksFor and AsksProse say which of the files that are usually demoted the query is about.
	AsksFor   lang.Purpose
	AsksProse bool
	Parts
}

// Type chooses a set of weights. A topic ("session storage") is most often a small file's name, and a
// question ("how are sessions saved") is more often answered inside a large, central one. A report is
// an issue, a log or a stack trace: anything of several lines, or very long.
type Type string

// The types.
const (
	Topic    Type = "topic"
	Question Type = "question"
	Report   Type = "report"
)

const (
	// MaxWords is how many distinct words of Text are weighed.
	MaxWords = 64
	// maxTitleBytes is the length from which one line is a report.
	maxTitleBytes = 300
)

// WordSet has a bit for each of a query's Words.
type WordSet uint64

// All yields the numbers of the words.
func (s WordSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
			s &= s - 1
		}
	}
}

// AllWords returns the set of all the query's words.
func (q *Query) AllWords() WordSet { return 1<<len(q.Words) - 1 }

// IsInWords reports whether the query says something as people do, and is not a name or a piece of code.
func (q *Query) IsInWords() bool {
	isPlainWord := len(q.Names) == 1 && q.Names[0].Certainty == LoneWord
	return isPlainWord || !q.Symbol && (!q.Verbatim || len(q.Words) > 3)
}

// Word is one distinct word of a query.
type Word struct {
	Text     string
	Forms    []Form // the first is its own term
	Emphasis float32
}

// Term returns the word's own index term.
func (w *Word) Term() string { return w.Forms[0].Term }

// Form is a term that counts for a word.
type Form struct {
	Term   string
	Weight float32
}

// How much a form counts beside the word itself.
const (
	joinedWeight       = 1   // keepalive for "keep alive"
	abbreviationWeight = 0.8 // conn for "connection"
	SynonymWeight      = 0.4 // remove for "delete"
)

// Name is something that the query may be naming an identifier by.
type Name struct {
	Text      string
	Certainty float32
	Words     WordSet
}

// How surely a word that is not spelled as an identifier is meant as one.
const (
	Capitalised = 0.8
	RunTogether = 0.6
	LoneWord    = 0.4
	AnyWord     = 0.2
)

// Parse reads a query that is not blank. vocabulary may be nil.
func Parse(text string, vocabulary *thesaurus.Thesaurus) *Query {
	text = strings.TrimSpace(text)
	isReport := len(text) > maxTitleBytes || strings.Contains(text, "\n")
	q := &Query{Type: Topic}
	q.Parts, q.Text = readParts(text, isReport)
	if isReport {
		q.Text = strings.ToValidUTF8(q.Text[:min(len(q.Text), maxTitleBytes)], "")
	}
	identifiers := strings.FieldsFunc(q.Text, func(r rune) bool { return !isIdentifierRune(r) })
	unqualified := strings.NewReplacer("::", "", ".", "", "#", "", "()", "").Replace(q.Text)
	q.Symbol = !isReport && len(identifiers) > 0 && unqualified == strings.Join(identifiers, "")
	if isReport {
		q.Type = Report
	} else if len(identifiers) > 1 && words.IsStop(strings.ToLower(identifiers[0])) {
		q.Type = Question
	}

	previous, offset := -1, 0
	var run []Name // the identifiers since the last stop word
	for i, identifier := range identifiers {
		offset += strings.Index(q.Text[offset:], identifier)
		name, parts := Name{Text: identifier}, words.Split(identifier)
		for _, part := range parts {
			word := q.addWord(part)
			if word >= 0 {
				name.Words |= 1 << word
				q.addJoinedForm(previous, word)
			}
			previous = word
		}
		name.Certainty = q.certainty(offset, identifier, len(parts), i == len(identifiers)-1)
		if name.Certainty > 0 {
			q.Names = append(q.Names, name)
		}
		run = q.addJoinedNames(run, name)
		offset += len(identifier)
	}
	q.Verbatim = !isReport && (len(q.Words) == 0 || !q.Symbol && looksLikeCode(q.Text))
	if isReport && !isAboutTests(q) {
		q.AsksFor &^= lang.Test
	}
	q.Concepts = matchConcepts(q, vocabulary)
	return q
}

// isAboutTests tells a report on the tests themselves from one on a fault that a test shows, which
// most are.
func isAboutTests(q *Query) bool {
	for _, name := range q.Names {
		if strings.HasPrefix(name.Text, "test_") {
			return true
		}
	}
	for i, word := range q.Words {
		switch word.Term() {
		case "flaki", "flake", "intermitt", "coverag", "refactor", "typo":
			return true
		case "test":
			if i > 0 && slices.Contains([]string{"add", "write", "miss"}, q.Words[i-1].Term()) {
				return true
			}
		}
	}
	return false
}

func isIdentifierRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$'
}

func looksLikeCode(text string) bool {
	hasArguments := strings.Contains(strings.ReplaceAll(text, "()", ""), "(") && !strings.Contains(text, " (")
	hasOperator := strings.ContainsAny(text, "[]{}<>=!&|*%^~\\;@\"") || strings.ContainsAny(text[:1], "/-.#")
	return hasArguments || hasOperator || !strings.Contains(text, " ")
}

// certainty is how surely the identifier at offset is a name in the code, and not just a word.
func (q *Query) certainty(offset int, identifier string, parts int, last bool) float32 {
	switch {
	case q.Symbol && !last:
		return AnyWord // a qualifier
	case q.Text == identifier && parts == 1 && strings.ToLower(identifier) == identifier:
		return LoneWord
	case q.Symbol:
		return 1
	}
	return certaintyIn(q.Text[:offset], identifier, q.Text[offset+len(identifier):])
}

// certaintyIn is certainty by an identifier's spelling and what stands around it.
func certaintyIn(before, identifier, after string) float32 {
	_, firstEnd := words.Next(identifier, 0)
	second, secondEnd := words.Next(identifier, firstEnd)
	isMember := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "::")
	switch {
	case second < secondEnd, isMember, strings.HasSuffix(before, "`"), strings.HasPrefix(after, "("):
		return 1
	case words.IsStop(strings.ToLower(identifier)):
		return 0
	case unicode.IsUpper([]rune(identifier)[0]) && strings.ToUpper(identifier) != identifier:
		return Capitalised
	}
	return AnyWord
}

// addJoinedNames adds the names that neighbouring words spell, as "thread pool" does ThreadPool.
func (q *Query) addJoinedNames(run []Name, next Name) []Name {
	if next.Words == 0 || q.Symbol {
		return nil
	}
	camel, snake, joined := next.Text, next.Text, next.Words
	for _, earlier := range slices.Backward(run[max(0, len(run)-2):]) {
		camel, snake, joined = earlier.Text+camel, earlier.Text+"_"+snake, joined|earlier.Words
		q.Names = append(q.Names, Name{camel, RunTogether, joined}, Name{snake, RunTogether, joined})
	}
	return append(run, next)
}

// addWord returns a folded word's number, or -1 if it carries no weight.
func (q *Query) addWord(text string) int {
	term := index.Term(text)
	if term == "" || q.Type == Report && isReportWord()[text] {
		return -1
	}
	q.noteKindAskedFor(term)
	at := slices.IndexFunc(q.Words, func(w Word) bool { return w.Term() == term })
	if at >= 0 || len(q.Words) == MaxWords {
		return at
	}
	word := Word{Text: text, Forms: []Form{{term, 1}}}
	word.Emphasis = 1 + 1/float32(2+len(q.Words)) // people lead with their subject
	if !q.Symbol {
		word.addFormsFrom(abbreviations, abbreviationWeight)
		word.addFormsFrom(synonyms, SynonymWeight)
	}
	q.Words = append(q.Words, word)
	return len(q.Words) - 1
}

func (q *Query) noteKindAskedFor(term string) {
	switch term {
	case "test", "spec", "fixtur", "mock":
		q.AsksFor |= lang.Test
	case "exampl", "sampl", "demo":
		q.AsksFor |= lang.Example
	case "bench", "benchmark":
		q.AsksFor |= lang.Benchmark
	case "legaci", "deprec", "compat":
		q.AsksFor |= lang.Legacy
	case "vendor":
		q.AsksFor |= lang.Vendored
	case "doc", "document", "readm", "guid", "tutori", "changelog", "manual":
		q.AsksProse = true
	}
}

func (q *Query) addJoinedForm(first, second int) {
	if first < 0 || first == second {
		return
	}
	joined := index.Term(q.Words[first].Text + q.Words[second].Text)
	q.Words[first].addForm(joined, joinedWeight)
	q.Words[second].addForm(joined, joinedWeight)
}

func (w *Word) addForm(term string, weight float32) {
	if term != "" && !slices.ContainsFunc(w.Forms, func(f Form) bool { return f.Term == term }) {
		w.Forms = append(w.Forms, Form{term, weight})
	}
}
