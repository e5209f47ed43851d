package propose

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

//go:embed equivalents.txt
var equivalentsTable string

// equivalentsOf has the other terms for each phrase of the table.
var equivalentsOf = sync.OnceValue(func() map[string][]string {
	others := map[string][]string{}
	for line := range strings.Lines(equivalentsTable) {
		if line[0] == '#' {
			continue
		}
		terms := strings.Split(strings.TrimSpace(line), ", ")
		for i, term := range terms {
			phrase := phraseOf(split(term))
			others[phrase] = slices.Concat(others[phrase], terms[:i], terms[i+1:])
		}
	}
	return others
})

// equivalentWords returns the table's terms of one word, which may be too common to offer.
func equivalentWords() []string {
	terms := slices.Concat(slices.Collect(maps.Values(equivalentsOf()))...)
	slices.Sort(terms)
	return slices.DeleteFunc(slices.Compact(terms), func(term string) bool { return strings.ContainsAny(term, " -") })
}

// equivalents puts the field's other words in the place of the name's: transaction for tx, and argument
// group for arg-group.
func (f *finder) equivalents(concept *kgbuild.Concept) []Synonym {
	own := phraseOf(split(concept.Stem))
	var found []Synonym
	for _, span := range spans(split(own), false) {
		phrase := phraseOf(span)
		for _, other := range equivalentsOf()[phrase] {
			// What an abbreviation stands for is seldom in doubt. A clipped word may be one writer's, and
			// another word may mean something else here.
			need := evidence{uses: 2, share: 0.4}
			switch {
			case other[0] != phrase[0]:
			case len(other) > len(phrase):
				need = evidence{uses: 1, share: 0.1}
			default:
				need.share = 0.15
			}
			term := own[:span[0].start] + other + own[span[len(span)-1].end:]
			found = append(found, f.keptFor(concept, term, need)...)
		}
	}
	return found
}

// respellings finds the name in the prose in another form: with its words apart, spelled out, or as
// its initials.
func (f *finder) respellings(concept *kgbuild.Concept) []Synonym {
	own := phraseOf(split(concept.Stem))
	var found []Synonym
	seen := set[string]{}
	try := func(term string, share float64) {
		if !seen[term] {
			seen[term] = true
			found = append(found, f.keptFor(concept, term, evidence{uses: 1, share: share})...)
		}
	}
	initials := initialsOf(own)
	for _, p := range f.prose.byConcept[concept] {
		if len(initials) > 2 && slices.Contains(strings.FieldsFunc(p.text, isSeparator), strings.ToUpper(initials)) {
			try(initials, 0.5)
		}
		for _, run := range chunksOf(p.text) {
			for from := range run.words {
				for to := from + 1; to <= min(len(run.words), from+longestPhrase); to++ {
					if term := strings.Join(run.words[from:to], " "); spellsOut(term, own) {
						try(term, 0.25)
					}
				}
			}
		}
	}
	return found
}

// longForms finds the name written out anywhere in the concept's own files: "proxy server" for proxyserver,
// or "database" for db. Neither occurs by chance, so any comment will do.
func (f *finder) longForms(concept *kgbuild.Concept) []Synonym {
	const shortestWord = 3
	own := phraseOf(split(concept.Stem))
	terms := slices.DeleteFunc(slices.Clone(equivalentsOf()[own]), func(other string) bool {
		return other[0] != own[0] || len(other) < 2*len(own)
	})
	stem := words.Fold(concept.Stem)
	for at := shortestWord; at <= len(stem)-shortestWord && own == keyOf(own); at++ {
		terms = append(terms, stem[:at]+" "+stem[at:])
	}
	files := f.filesOf[concept]
	for _, file := range files[:min(len(files), docsTried)] {
		text := words.LowerASCII(f.read(file.path))
		for _, term := range terms {
			if strings.Contains(text, " "+term+" ") || strings.Contains(text, " "+term+".") {
				return []Synonym{{Term: term, Evidence: []string{file.path + ", which writes " + stem + " out"}}}
			}
		}
	}
	return nil
}

func isSeparator(r rune) bool { return r < 0x80 && !words.IsWordByte(byte(r)) }

func initialsOf(phrase string) (initials string) {
	for word := range strings.FieldsSeq(phrase) {
		initials += word[:1]
	}
	return initials
}

// spellsOut reports whether a term has the words that a name runs together or clips: "thread pool" for thrdpool.
func spellsOut(term, name string) bool {
	if term[0] != name[0] {
		return false
	}
	parts := strings.Fields(phraseOf(split(term)))
	isOwn := func(word string) bool { return strings.HasPrefix(word, name) }
	hasMoreWords := len(parts) > len(strings.Fields(name))
	return hasMoreWords && !slices.ContainsFunc(parts, isOwn) && abbreviates(keyOf(name), parts)
}

// abbreviates reports whether short is a piece of each word in turn: its start, perhaps without vowels.
func abbreviates(short string, parts []string) bool {
	if len(parts) == 0 || short == "" {
		return len(parts) == 0 && short == ""
	}
	bare := parts[0][:1] + strings.Map(withoutVowel, parts[0][1:])
	// Two letters of a longer word would often match by chance.
	for end := min(3, len(parts[0])); end <= len(short); end++ {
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
