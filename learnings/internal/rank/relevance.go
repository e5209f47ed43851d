package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// BM25 always has a best document, so whether a learning is relevant at all is judged apart, from
// which words it shares with the query. Their rarity is counted in units of a word that only one
// learning has, so the same limits serve a store of any size. TestRelevance has a pair for each.
const (
	// vagueWeight discounts words that any failure might have, even while the store is too small to show it.
	vagueWeight = 0.5
	// A complaint must share this much: less if it names the learning's program.
	minSharedWithTool = 1.0
	minShared         = 1.15
	// minSharedCommand lets a rare command stand in for the words of its error.
	minSharedCommand = 1.7
	// minCodeRarity is that of a word in about three of a thousand learnings.
	minCodeRarity = 0.85
	// minOfComplaint is the share of a complaint that the learning must hold.
	minOfComplaint = 0.15
	// phraseWeight is what two shared words add by standing in a row in both: "open files".
	phraseWeight = 0.25
	// Two outputs of one fault are much alike: this much of one must be in the other.
	minOfOutput = 0.4
	// Keywords that do not all match must share this much, and half of it with the problem.
	minSharedKeywords = 2.0
	// otherToolWeight ranks a learning about a program that the query names ahead of its equal.
	otherToolWeight = 0.85
	argumentWeight  = 0.6
)

// form is the kind of text that a query is.
type form int

const (
	keywords    form = iota // dubious ownership
	commandLine             // git push -f
	complaint               // my push was rejected
	transcript              // several lines: output, perhaps after its command
)

var quotedArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ =](?:"[^"]*"|'[^']*')`) })

func formOf(text string) form {
	// What a command quotes is its data: `rg 'permission denied'` tells of no failure.
	if strings.ContainsAny(text, `"'`) &&
		formOfWords(quotedArgument().ReplaceAllLiteralString(text, " ")) == commandLine {
		return commandLine
	}
	return formOfWords(text)
}

func formOfWords(text string) form {
	prose, flags := 0, 0
	for word := range strings.FieldsSeq(words.Fold(text)) {
		if len(word) > 1 && word[0] == '-' {
			flags++
		} else if words.IsStop(word) || slices.Contains(filler, word) || strings.HasSuffix(word, "n't") {
			prose++
		}
	}
	first, _, _ := strings.Cut(text, " ")
	switch {
	case strings.Contains(text, "\n"):
		return transcript
	case prose > 1 || failure.IsErrorLine(text):
		return complaint
	case flags > 0 || failure.IsEveryday(first):
		return commandLine
	}
	return keywords
}

// placeWeight discounts a match in a command's arguments when the query tells of a failure: the same
// fault recurs with other arguments.
func (f form) placeWeight(places int) float64 {
	if f >= complaint && places&(inProgram|inProblem) == 0 {
		return argumentWeight
	}
	return 1
}

var vague = []string{
	"error", "err", "fail", "failur", "fatal", "not", "found", "find", "file", "run", "use", "work", "get",
	"need",
}

func isVague(term string) bool { return len(term) == 1 || slices.Contains(vague, term) }

// isCode tells an error's code or an identifier from a word.
func isCode(text string) bool {
	return len(text) > 3 && strings.ContainsFunc(text, unicode.IsLetter) &&
		(strings.ContainsAny(text, digits+"_") || len(text) > 4 && text == strings.ToUpper(text))
}

// evidence is what one learning shares with a query.
type evidence struct {
	bm25 float64
	// shared is the rarity of all the shared terms, and ofProblem of those in the error that are not vague.
	shared, ofProblem float64
	// ofPhrase is the rarity of the rarest two words in a row that a complaint shares with the title.
	ofPhrase float64
	// These count the shared terms.
	terms, inCommand, inProblem, onlyInProblem int32
	// lastTerm keeps a query's term from counting both as itself and as a synonym.
	lastTerm  int32
	namesTool bool
	// beyondTool is set by a word of the error other than the program's name, which signs them all.
	beyondTool bool
	// sharesCode is set by a rare code or identifier from the error, such as EMFILE or __dirname.
	sharesCode bool
}

func (e *evidence) note(term queryTerm, rarity float64, places int) {
	e.terms++
	e.shared += rarity
	e.namesTool = e.namesTool || places&inProgram != 0
	if places&inCommand != 0 {
		e.inCommand++
	}
	if places&inProblem == 0 {
		return
	}
	e.inProblem++
	if places&inCommand == 0 {
		e.onlyInProblem++
	}
	if !term.vague {
		e.ofProblem += rarity
		e.beyondTool = e.beyondTool || places&inProgram == 0
		e.sharesCode = e.sharesCode || term.code && rarity >= minCodeRarity && places&inCommand == 0
	}
}

func (e *evidence) toolWeight() float64 {
	if e.namesTool {
		return 1
	}
	return otherToolWeight
}

// relevant judges a learning. mass is the rarity of all the query's terms.
func (e *evidence) relevant(q Query, mass float64, learning *index.Document) bool {
	holdsQuery := e.terms > 0 && int(e.terms) == len(q.terms)
	runsCommand := e.inCommand > 0 && int(e.inCommand) >= learning.Count(commandSizeTerm) &&
		(e.inCommand > 1 || holdsQuery)
	switch q.form {
	case commandLine:
		return runsCommand || holdsQuery && e.terms > 1 && e.onlyInProblem == 0
	case keywords:
		return runsCommand || holdsQuery ||
			e.shared >= minSharedKeywords && e.ofProblem >= minSharedKeywords/2 && e.beyondTool
	}
	problemTerms := learning.Count(problemSizeTerm)
	shared := e.shared + phraseWeight*e.ofPhrase
	enough := e.terms > 1 && (shared >= minShared || e.namesTool && shared >= minSharedWithTool) &&
		(e.ofProblem > 0 || e.inCommand > 1 && e.shared >= minSharedCommand && e.inProblem > 0)
	switch {
	case holdsQuery || runsCommand && problemTerms == 0 || e.sharesCode && q.form == complaint:
		return true
	case e.inProblem > 2 && float64(e.inProblem) >= minOfOutput*float64(problemTerms):
		return enough
	case q.form == transcript:
		return enough && e.shared >= minOfOutput*mass
	}
	return enough && shared >= minOfComplaint*mass
}
