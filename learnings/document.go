package learnings

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
)

// Terms that are not words start with a NUL, which no word holds.

func idTerm(id string) string           { return "\x00i" + id }
func fingerprintTerm(p profile) string  { return "\x00f" + p.fingerprint() }
func commandTerm(words []string) string { return "\x00c" + idStem(words...) }
func startTerm(words []string) string   { return "\x00s" + idStem(words...) }
func phraseTerm(a, b string) string     { return "\x00p" + a + " " + b }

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
		for t := range tokens(line) {
			if t.path {
				t.text = path.Base(t.text)
			}
			for start, end := words.Next(t.text, 0); start < end; start, end = words.Next(t.text, end) {
				if term := s.term(t.text[start:end]); term != "" {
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

// compounds yields the identifiers in text that join words by changes of case.
func compounds(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) }) {
			if _, end := words.Next(run, 0); end < len(run) && len(run) <= maxID && !yield(run) {
				return
			}
		}
	}
}

// filler is how people tell of a failure, whichever it was.
const filler = "ve ll re don doesn didn won isn aren wasn couldn wouldn hasn haven could will has have had " +
	"my me our your here so but if because since while after any some only also still now just something says said complains"

// termOf stems a folded word. Every denial is "not", the t of "can't" too, and pip3 is pip.
func termOf(word string) string {
	switch {
	case words.IsStop(word) || shell.Listed(filler, word):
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
			terms = unite(terms, phraseTerm(previous, term))
		}
		previous = term
	})
	return terms
}

func newDocument(name string, seen stamp.Stamp, l *Learning, stems stemmer) *document {
	d := &document{row: row{name: name, stamp: seen, trust: l.Trust}, id: l.ID, agents: l.ApplicableAgents}
	counts := map[string]int{}
	for i, c := range l.Cases() {
		own := map[string]int{}
		count := func(place int, texts ...string) {
			stems.each(Printable(strings.Join(texts, "\n")), func(term string) { own[term] = (own[term] + oneUse) | place })
		}
		count(inCommand, c.Command)
		for _, s := range mainSteps(steps(c.Command)) {
			count(inProgram, s.program())
		}
		count(inProblem, c.Error, c.Content)
		count(0, c.Fix)
		if i == 0 {
			count(inProblem, l.Keywords...)
		}
		// A title that tkg made repeats the command, which does not make that part of the problem.
		stems.each(Printable(c.Title), func(term string) {
			if own[term]&inCommand == 0 {
				own[term] |= inProblem
			}
			own[term] += oneUse
		})
		// A variant adds only its new words, so that merging never makes a learning rank lower for the old ones.
		for term, n := range own {
			counts[term] = max(counts[term], n) | (counts[term]|n)%oneUse
			if i == 0 {
				d.length += n / oneUse
				d.commandTerms += n & inCommand / inCommand
				d.problemTerms += n & inProblem / inProblem
			}
		}
		// The thesaurus has its anchors in lower case, where ReadTool is one word.
		for _, text := range []string{c.Title, c.Command, c.Error, c.Fix, c.Content} {
			for compound := range compounds(Printable(text)) {
				term := stems.term(compound)
				counts[term] = max(counts[term], oneUse|inProblem)
			}
		}
		for _, phrase := range stems.phrases(oneLine(Printable(strings.TrimPrefix(c.Title, c.Command)), maxTitle)) {
			counts[phrase] = 1
		}
		counts[fingerprintTerm(newProfile(c))] = 1
		if !l.Rejected {
			for _, key := range caseKeys(c, l.Fix) {
				counts[key] = int(l.Trust)
			}
		}
	}
	if l.Rejected {
		d.state = rejected
	}
	counts[idTerm(l.ID)] = 1
	d.terms = slices.Sorted(maps.Keys(counts))
	for _, term := range d.terms {
		d.counts = append(d.counts, counts[term])
	}
	return d
}

// mergeCandidates returns the ids of the learnings that could be like c: those with the same words,
// and those that share most of its rarer ones.
func (ix *index) mergeCandidates(c Case, target profile) []string {
	const rarest = 12
	var ids []string
	for _, p := range ix.postings(fingerprintTerm(target)) {
		ids = append(ids, ix.document(p.document).id)
	}
	slices.Sort(ids)
	text := c.Command + "\n" + c.Error
	if text == "\n" {
		text = c.Title + "\n" + c.Content
	}
	var lists [][]posting
	for _, term := range (stemmer{}).distinct(text) {
		if list := ix.postings(term); len(list) > 0 {
			lists = append(lists, list)
		}
	}
	slices.SortStableFunc(lists, func(a, b []posting) int { return len(a) - len(b) })
	shared := map[int]int{}
	for _, list := range lists[:min(len(lists), rarest)] {
		for _, p := range list {
			shared[p.document]++
		}
	}
	rows := ix.table()
	best := slices.SortedFunc(maps.Keys(shared), func(a, b int) int {
		return cmp.Or(shared[b]-shared[a], rows[a].length-rows[b].length, cmp.Compare(rows[a].name, rows[b].name))
	})
	for _, number := range best[:min(len(best), mergeCandidates)] {
		ids = unite(ids, ix.document(number).id)
	}
	return ids
}
