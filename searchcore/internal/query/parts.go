package query

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// Parts is all that a query holds, however long it is.
type Parts struct {
	// Terms and Mentions have the heaviest first.
	Terms    []Term
	Mentions []Mention
	Places   []Place
	Quotes   []Quote
}

// Term is an index term, and how often each part of the query has it. Later lines count for less.
type Term struct {
	Term               string
	Title, Prose, Code float32
}

// Mention is a word that is written as an identifier.
type Mention struct {
	Name    string
	InTitle bool
	// Count is less than 1 for one use that may be a plain word.
	Count float32
}

// Quote is text that may have been copied from the project: a line of its code, or a message that it printed.
type Quote struct {
	// Pieces overlap, and some of a message's hold arguments that its source lacks.
	Pieces    []string
	IsMessage bool
}

// These bound the work on a pasted log.
const (
	maxTerms     = 300
	maxMentions  = 150
	maxQuotes    = 80
	maxPieces    = 24
	maxLineBytes = 8 << 10
	// fadeBytes is how far into a query words count half as much.
	fadeBytes = 3000
)

// reportWords are the words with which people report any problem.
//
//go:embed report.txt
var reportWords string

var isReportWord = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(reportWords) {
		set[word] = true
	}
	return set
})

type reportPatterns struct{ comment, link, form, listing, failure, quoted *regexp.Regexp }

var report = sync.OnceValue(func() reportPatterns {
	return reportPatterns{
		comment: regexp.MustCompile(`(?s)<!--.*?-->`),
		link:    regexp.MustCompile(`!\[[^\]]*\]|\bhttps?://[^\s)>\]"']+`),
		// The headings and check boxes of an issue's form, and the first line of a trace.
		form: regexp.MustCompile(`^(#+ .{0,60}|\*\*[^*]+\*\*:?|[-*] \[[ xX]\].*|Traceback \(.*|stack backtrace:)$`),
		// The numbered source lines under a frame.
		listing: regexp.MustCompile(`^(-*> ?)?\d+( |$)`),
		failure: regexp.MustCompile(`(?i)(error|exception|warning|panic|fatal)\w*(\[\w+\])?:`),
		quoted:  regexp.MustCompile("\"[^\"]{9,}\"|`[^`]{9,}`|\\B'[^']{9,}'\\B"),
	}
})

// partsReader reads a query a line at a time.
type partsReader struct {
	Parts
	title    string
	isReport bool
	terms    map[string]*Term
	mentions map[string]*Mention
	seen     map[string]bool // lines
	termOf   map[string]string
	trace    []frame
	// frameIndent is that of the last frame while its source lines may follow, and else -1.
	frameIndent int
	worth       float32
}

// readParts returns a query's parts, and its first line that has words.
func readParts(text string, isReport bool) (parts Parts, title string) {
	r := &partsReader{
		isReport: isReport, frameIndent: -1, worth: 1,
		terms: map[string]*Term{}, mentions: map[string]*Mention{},
		seen: map[string]bool{}, termOf: map[string]string{},
	}
	if !isReport {
		r.readShort(text)
		return r.finish(), text
	}
	var blocks markdown.Blocks
	previous, read := "", 0
	for line := range strings.Lines(report().comment.ReplaceAllString(text, "")) {
		wasCode := blocks.Open()
		blocks.Next(strings.TrimSpace(line))
		line = strings.TrimRightFunc(line[:min(len(line), maxLineBytes)], unicode.IsSpace)
		if line != "" && wasCode == blocks.Open() && r.readLine(line, previous, wasCode) {
			read += len(line)
			r.worth = fadeBytes / float32(fadeBytes+read)
		}
		previous = line
	}
	r.endTrace()
	return r.finish(), r.title
}

func (r *partsReader) readShort(text string) {
	for _, place := range placesOn(text) {
		r.Places = append(r.Places, place.Place)
	}
	r.addWords(text, func(t *Term) { t.Title++ })
	r.addMentions(text, true, false)
	if len(strings.Fields(text)) > 2 {
		r.addMessage(text)
	}
}

// readLine reports whether the line's words counted.
func (r *partsReader) readLine(line, previous string, isCode bool) bool {
	text := strings.TrimSpace(line)
	indent, places := len(line)-len(text), placesOn(text)
	isFailure := report().failure.MatchString(text)
	if f, isFrame := frameOn(text, previous, places); isFrame {
		r.trace, r.frameIndent = append(r.trace, f), indent
		text, isCode, isFailure, places = strings.TrimSpace(f.message), true, true, nil
	} else if r.isUnderFrame(text, indent) {
		return false // a library's source would drown the report, and the project's is found by its frame
	} else if isFailure || !isCode {
		r.endTrace()
	}
	if text == "" || r.seen[text] || !isCode && r.title != "" && report().form.MatchString(text) {
		return false
	}
	if strings.HasPrefix(text, "Traceback (") {
		return false
	}
	r.seen[text] = true
	for _, place := range places {
		r.Places = append(r.Places, place.Place)
	}
	text = report().link.ReplaceAllString(text, " ")
	isCode = isCode || looksLikeCodeLine(text)
	isTitle := r.title == "" && strings.ContainsFunc(text, unicode.IsLetter)
	switch {
	case isTitle:
		r.title = text
		r.addWords(text, func(t *Term) { t.Title++ })
	case isCode && !isFailure:
		r.addWords(text, func(t *Term) { t.Code += r.worth })
	default:
		r.addWords(text, func(t *Term) { t.Prose += r.worth })
	}
	r.addMentions(text, isTitle, isCode)
	r.addQuotes(text, isCode, isFailure || isTitle)
	return true
}

func (r *partsReader) isUnderFrame(text string, indent int) bool {
	if r.frameIndent < 0 || !r.trace[len(r.trace)-1].outermostFirst {
		return false
	}
	return indent > r.frameIndent && !report().failure.MatchString(text) || report().listing.MatchString(text)
}

func (r *partsReader) endTrace() {
	if len(r.trace) > 0 && r.trace[0].outermostFirst {
		slices.Reverse(r.trace)
	}
	for depth, f := range r.trace {
		f.Depth = depth
		r.Places = append(r.Places, f.Place)
	}
	r.trace, r.frameIndent = nil, -1
}

// looksLikeCodeLine tells code from prose where no fence does.
func looksLikeCodeLine(text string) bool {
	marks := 0
	for _, b := range []byte(text) {
		if strings.IndexByte("(){}[]=<>;_|", b) >= 0 {
			marks++
		}
	}
	return 2*marks > strings.Count(text, " ")
}

func (r *partsReader) addWords(text string, count func(*Term)) {
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		term, known := r.termOf[text[start:end]]
		if !known && (!r.isReport || !isReportWord()[words.Fold(text[start:end])]) {
			term = index.Term(text[start:end])
			r.termOf[text[start:end]] = term
		}
		if term == "" {
			continue
		}
		if r.terms[term] == nil {
			r.terms[term] = &Term{Term: term}
		}
		count(r.terms[term])
	}
}

func (r *partsReader) addMentions(text string, inTitle, isCode bool) {
	offset := 0
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isIdentifierRune(r) }) {
		offset += strings.Index(text[offset:], name) + len(name)
		certainty := certaintyIn(text[:offset-len(name)], name, text[offset:])
		if isCode {
			certainty = max(certainty, LoneWord)
		}
		if len(name) < 2 || unicode.IsDigit(rune(name[0])) || certainty <= AnyWord && !inTitle || certainty == 0 {
			continue
		}
		if r.mentions[name] == nil {
			r.mentions[name] = &Mention{Name: name, InTitle: inTitle}
		}
		r.mentions[name].Count += certainty * r.worth
	}
}

func (r *partsReader) addQuotes(text string, isCode, mayBeMessage bool) {
	if len(r.Quotes) >= maxQuotes {
		return
	}
	code := strings.TrimLeft(text, "+->. \t") // a diff's marks, or a prompt
	if isCode && len(code) >= 16 && len(code) <= 200 {
		r.Quotes = append(r.Quotes, Quote{Pieces: []string{code}})
	}
	if mayBeMessage || isCode && !looksLikeCodeLine(text) {
		r.addMessage(text)
		return
	}
	for _, quoted := range report().quoted.FindAllString(text, 4) {
		r.addMessage(quoted)
	}
}

// addMessage cuts a message into pairs of words, since any word may be an argument of its format.
func (r *partsReader) addMessage(text string) {
	quote, fields := Quote{IsMessage: true}, strings.Fields(text)
	for i := 1; i < len(fields) && len(quote.Pieces) < maxPieces; i++ {
		piece := strings.TrimFunc(fields[i-1]+" "+fields[i], func(r rune) bool { return !unicode.IsLetter(r) })
		if len(piece) >= 7 && strings.Contains(piece, " ") && !slices.Contains(quote.Pieces, piece) {
			quote.Pieces = append(quote.Pieces, piece)
		}
	}
	if len(quote.Pieces) > 0 {
		r.Quotes = append(r.Quotes, quote)
	}
}

func (r *partsReader) finish() Parts {
	for _, term := range r.terms {
		r.Terms = append(r.Terms, *term)
	}
	slices.SortFunc(r.Terms, func(a, b Term) int {
		byCount := cmp.Compare(b.Prose+b.Code, a.Prose+a.Code)
		return cmp.Or(cmp.Compare(b.Title, a.Title), byCount, cmp.Compare(a.Term, b.Term))
	})
	for _, mention := range r.mentions {
		r.Mentions = append(r.Mentions, *mention)
	}
	slices.SortFunc(r.Mentions, func(a, b Mention) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
	})
	r.Terms = r.Terms[:min(len(r.Terms), maxTerms)]
	r.Mentions = r.Mentions[:min(len(r.Mentions), maxMentions)]
	return r.Parts
}
