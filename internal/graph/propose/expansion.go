package propose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

const longestAcronym = 5

// spellsOut reports whether a phrase is what a clipped name stands for: "thread pool" for thrdpool, or
// "collaboration" for collab.
func spellsOut(phrase, stem string) bool {
	short, parts := strings.ReplaceAll(stem, "-", ""), strings.Fields(phrase)
	if len(keyOf(phrase)) < len(short)+2 || root(keyOf(phrase)) == root(short) || !abbreviates(short, parts) {
		return false
	}
	if !strings.HasPrefix(keyOf(phrase), short) {
		return !slices.Equal(words.Terms(phrase), words.Terms(stem))
	}
	// A longer word that starts with the name is more often a compound, as username is.
	isDerived := func(ending string) bool { return strings.HasSuffix(phrase, ending) }
	return len(parts) == 1 && slices.ContainsFunc([]string{"tion", "sion", "ment", "nous", "ity", "ence"}, isDerived)
}

// abbreviates reports whether short is a piece of each word in turn: its start, perhaps without vowels.
func abbreviates(short string, parts []string) bool {
	if len(parts) == 0 || short == "" {
		return len(parts) == 0 && short == ""
	}
	bare := parts[0][:1] + strings.Map(withoutVowel, parts[0][1:])
	for end := 2; end <= len(short); end++ {
		isPiece := strings.HasPrefix(parts[0], short[:end]) || strings.HasPrefix(bare, short[:end])
		if isPiece && abbreviates(short[end:], parts[1:]) {
			return true
		}
	}
	return false
}

func withoutVowel(r rune) rune {
	if strings.ContainsRune("aeiou", r) {
		return -1
	}
	return r
}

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
				scores[phrase] += max(1, len(acronym)-1) // the longer it is, the less likely by chance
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
	return Synonym{Term: phrase, Evidence: []string{evidence}, score: spelledOutScore}, scores[phrase] >= fewest
}

// endsClause is true of a sentence's end, and of what only code has.
func endsClause(r rune) bool { return strings.ContainsRune(".;=_`{}\"\n", r) }

func hasInitials(run []string, acronym string) bool {
	for i, word := range run {
		if word[0]|0x20 != acronym[i] {
			return false
		}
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

// expansions looks for what each acronym stands for, in its concept's files and the pages that have it.
func (c *code) expansions(concepts []*kgbuild.Concept, owners conceptsByFile) []candidate {
	found := make([][]candidate, len(concepts))
	parallel.Each(len(concepts), func(_, i int) {
		concept := concepts[i]
		acronym := concept.Stem
		if len(acronym) < 2 || len(acronym) > longestAcronym || !c.isAcronym(acronym) {
			return
		}
		var texts []text
		for _, f := range c.files {
			if owners[f] == concept {
				texts = append(texts, text{f.path, c.read(f.path)})
			}
		}
		for _, s := range c.manual.sections {
			if body := s.heading + "\n" + s.text; strings.Contains(body, strings.ToUpper(acronym)) {
				texts = append(texts, text{s.file, body})
			}
		}
		if synonym, isFound := expansionOf(acronym, texts); isFound {
			found[i] = []candidate{{synonym, concept, false}}
		}
	})
	return slices.Concat(found...)
}

// isAcronym is true of a word with no vowel, or that the manual mostly writes in capitals.
func (c *code) isAcronym(word string) bool {
	upper, lower := 0, 0
	for _, s := range c.manual.sections {
		upper += strings.Count(s.text, " "+strings.ToUpper(word)+" ")
		lower += strings.Count(s.text, " "+word+" ")
	}
	return upper > lower || slices.Contains(acronyms, word) || !strings.ContainsAny(word, "aeiouy")
}
