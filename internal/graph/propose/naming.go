package propose

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

// definitions takes what a concept is said to be, in its description and the comment on its own type.
func (f *finder) definitions(concept *kgbuild.Concept) []Synonym {
	sentences := []string{concept.Description}
	for _, p := range f.prose.byConcept[concept] {
		if p.defines && concept.Description != "" {
			sentences = append(sentences, p.text)
		}
	}
	const muchProse = 100 // passages
	own := phraseOf(split(concept.Stem))
	var found []Synonym
	for _, sentence := range sentences {
		for _, term := range []string{genusOf(sentence, own), qualified(sentence, own)} {
			// Where there is much prose, people will have used a wholly different name more than once.
			need := evidence{uses: 1, share: 0.6}
			if f.prose.size >= muchProse && !hasPhrase(phraseOf(split(term)), own) {
				need.uses = 2
			}
			if f.isName(term, concept) {
				found = append(found, f.keptFor(concept, term, need)...)
			}
		}
	}
	return found
}

// qualified returns the name with the word that a sentence puts before it, as in "a child process", or "".
func qualified(sentence, own string) string {
	length := 2 + strings.Count(own, " ")
	for _, run := range chunksOf(sentence) {
		term := strings.Join(run.words[max(0, len(run.words)-length):], " ")
		if run.afterArticle && strings.HasSuffix(phraseOf(split(term)), " "+own) {
			return term
		}
	}
	return ""
}

// copula matches the start of a sentence up to what it says its subject is.
var copula = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:\S+ ){0,3}?(?:is|are|represents|implements|provides) )?` +
		`(?:(?:an?|the) )?(?:(?:representation|implementation|abstraction|base class) (?:of|for) (?:(?:an?|the) )?)?`)
})

// genusOf returns the last two words of the noun phrase with which a sentence defines something, as "llm
// backend" of "An abstract LLM backend", or "".
func genusOf(sentence, own string) string {
	lead := copula().FindString(sentence)
	phrase := nounPhrase(proseTokens().FindAllString(sentence[len(lead):], -1))
	if len(phrase) < 2 {
		return ""
	}
	first, last := phrase[len(phrase)-2], phrase[len(phrase)-1]
	isInS := func(word string) bool { return endsIn(word, "s") && !endsIn(word, "ss", "us", "is") }
	// A word in s may be a verb, and with no article before them so may any.
	mayHoldVerb := isInS(last) && singular(last) != lastWord(own) ||
		lead == "" && (isInS(first) || !hasPhrase(first+" "+singular(last), lastWord(own)))
	if mayHoldVerb {
		return ""
	}
	return first + " " + last
}

// nounPhrase returns the last run of content words before the first preposition, participle or stop. It
// returns none of "a list of x", which is no list, nor of "x and y".
func nounPhrase(tokens []string) []string {
	var phrase []string
	for i, token := range tokens {
		word := strings.ToLower(token)
		hasObject := i+1 < len(tokens) && tokens[i+1] != "." && tokens[i+1] != "for"
		isParticiple := len(phrase) > 0 && (isPastParticiple(word) || strings.HasSuffix(word, "ing") && hasObject)
		switch {
		case word == "of", word == "and", word == "or":
			return nil
		case words.IsStop(word), isParticiple, len(word) == 1 && word != ",":
			return phrase
		case slices.Contains(codeNouns, word):
		case isPlainWord(token) && !isJoiner(word):
			phrase = append(phrase, word)
		default:
			phrase = nil
		}
	}
	return phrase
}

var (
	// codeNouns may follow what a thing is, as in "the connection pool class".
	codeNouns = []string{
		"class", "object", "type", "implementation", "interface", "trait", "functionality", "abstraction", "contract",
		"definition",
	}
	// irregulars are the past participles that comments use and that do not end in ed.
	irregulars = []string{"built", "found", "held", "kept", "known", "made", "sent", "shown", "written"}
)

func isPastParticiple(word string) bool {
	return strings.HasSuffix(word, "ed") || slices.Contains(irregulars, word)
}

// wholes are the words that follow a name to speak of all that it stands for.
var wholes = []string{"engine", "system", "subsystem", "framework", "protocol", "middleware"}

// titles takes the name with the word that says what sort of whole it is, as in "template engine".
func (f *finder) titles(concept *kgbuild.Concept) []Synonym {
	own := strings.ReplaceAll(concept.Stem, "-", " ")
	for _, whole := range wholes {
		term := own + " " + whole
		// "The `EventMonitor` protocol" speaks of a type.
		isWritten := func(p *passage) bool { return strings.Contains(strings.ToLower(p.text), term) }
		if slices.ContainsFunc(f.prose.byConcept[concept], isWritten) {
			return f.keptFor(concept, term, evidence{uses: 1, share: 0.4})
		}
	}
	return nil
}

// habits takes the phrase for a concept's work, such as "request throttling", if much of all that is said of
// the concept has it. A detail comes up less often.
func (f *finder) habits(concept *kgbuild.Concept) []Synonym {
	const fewest, oneIn = 3, 6
	passages, times := f.prose.byConcept[concept], map[string]int{}
	for _, p := range passages {
		for _, run := range chunksOf(p.text) {
			if len(run.words) >= 2 && endsIn(run.words[len(run.words)-1], "ing", "tion", "ment") {
				times[strings.Join(run.words[len(run.words)-2:], " ")]++
			}
		}
	}
	var found []Synonym
	for _, term := range slices.Sorted(maps.Keys(times)) {
		if times[term] >= fewest && oneIn*times[term] >= len(passages) && f.isName(term, concept) {
			found = append(found, f.keptFor(concept, term, evidence{uses: fewest, share: 0.7})...)
		}
	}
	return found
}

// isName reports whether two words could name a thing. "skip logs" is an order, "template passed" a clause,
// and "immutable buffer" only says what it is like.
func (f *finder) isName(term string, concept *kgbuild.Concept) bool {
	parts := split(term)
	if len(parts) < 2 {
		return false
	}
	first, _, _ := strings.Cut(term, " ")
	own := phraseOf(split(concept.Stem))
	isAdjective := isPastParticiple(first) || isFiller(first) ||
		endsIn(first, "ous", "ive", "ble", "cal", "ial", "ful", "less", "que")
	isBranded := slices.ContainsFunc(parts, func(p part) bool { return f.brands[p.word] })
	return !slices.Contains(verbs, first) && (!isAdjective || hasPhrase(own, first)) && !isBranded &&
		!isPlumbing(phraseOf(parts)) && !isPastParticiple(lastWord(term)) && !hasPhrase(own, phraseOf(parts))
}
