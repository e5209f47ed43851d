package propose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

const longestAcronym = 5

// text is prose, and the file that holds it.
type text struct{ where, body string }

// expansionOf returns the words that an acronym stands for, if the texts have them next to it or again
// and again: "HTTP Strict Transport Security (HSTS)".
func expansionOf(acronym string, texts []text) (Synonym, bool) {
	const fewest = 4
	scores, places := map[string]int{}, map[string]string{}
	for _, t := range texts {
		for clause := range strings.FieldsFuncSeq(t.body, endsClause) {
			tokens := strings.FieldsFunc(clause, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
			for at := range len(tokens) - len(acronym) + 1 {
				run := tokens[at : at+len(acronym)]
				if !hasInitials(run, acronym) {
					continue
				}
				phrase, lower := strings.ToLower(strings.Join(run, " ")), strings.ToLower(clause)
				scores[phrase] += 2*len(acronym) - 4 // the longer it is, the less likely by chance
				if strings.Contains(lower, "("+acronym+")") || strings.Contains(lower, acronym+" ("+phrase[:3]) {
					scores[phrase] += fewest
				}
				places[phrase] = cmp.Or(places[phrase], t.where)
			}
		}
	}
	if len(scores) == 0 {
		return Synonym{}, false
	}
	phrase := slices.MaxFunc(slices.Sorted(maps.Keys(scores)), func(a, b string) int { return scores[a] - scores[b] })
	evidence := fmt.Sprintf("%s, which spells out %s", places[phrase], strings.ToUpper(acronym))
	return Synonym{Term: phrase, Evidence: []string{evidence}}, scores[phrase] >= fewest
}

// endsClause is true of a sentence's end, and of what only code has.
func endsClause(r rune) bool { return strings.ContainsRune(".;=_`{}\"\n", r) }

func hasInitials(run []string, acronym string) bool {
	for i, word := range run {
		if word[0]|0x20 != acronym[i] {
			return false
		}
	}
	if count(run, words.IsStop) > 1 {
		return false
	}
	for i, word := range run {
		lower, isInner := strings.ToLower(word), i > 0 && i < len(run)-1
		if !isPlainWord(word) || strings.HasPrefix(lower, acronym) || words.IsStop(lower) && !isInner ||
			len(run) == 2 && (isJoiner(lower) || len(lower) < 4) {
			return false
		}
	}
	return true
}

// expansions looks for what an acronym stands for, in its concept's files and the pages that have it.
func (f *finder) expansions(concept *kgbuild.Concept) []Synonym {
	acronym := concept.Stem
	if len(acronym) < 2 || len(acronym) > longestAcronym || !f.isAcronym(acronym) {
		return nil
	}
	var texts []text
	for _, file := range f.filesOf[concept] {
		texts = append(texts, text{file.path, f.read(file.path)})
	}
	for _, s := range f.manual.sections {
		if upper := strings.ToUpper(acronym); strings.Contains(s.heading, upper) || strings.Contains(s.text, upper) {
			texts = append(texts, text{s.file, s.heading + "\n" + s.text})
		}
	}
	if synonym, isFound := expansionOf(acronym, texts); isFound {
		return []Synonym{synonym}
	}
	return nil
}

// isAcronym is true of a word with no vowel, or that the prose mostly writes in capitals.
func (f *finder) isAcronym(word string) bool {
	uses := f.prose.byWord[word]
	upper := count(uses, func(p *passage) bool { return strings.Contains(p.text, strings.ToUpper(word)) })
	return 4*upper > len(uses) || slices.Contains(acronyms, word) || !strings.ContainsAny(word, "aeiouy")
}
