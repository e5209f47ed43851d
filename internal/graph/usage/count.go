package usage

import (
	"bytes"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// With fewer files than this, a share of them says little.
	fewestFiles = 20
	commonShare = 0.5
)

// Counts says where terms are used. A file's number is its place in the Sources.
type Counts struct {
	// Lines has each file's length.
	Lines []int
	// Mentions maps a term's key to how many files have it, in any case.
	Mentions map[string]int
	// Users maps a term to the files that have it as it is spelled, in rising order.
	Users map[string][]int32
}

// Count finds terms, as whole words, in code, comments and strings alike.
func (s Sources) Count(terms []string) Counts {
	counts := Counts{Lines: make([]int, len(s.Paths)), Mentions: map[string]int{}, Users: map[string][]int32{}}
	wanted, tallies := newTermSet(terms), make([]tally, parallel.Workers())
	for i := range tallies {
		tallies[i] = tally{keys: make(occurrences, len(wanted.keys)), terms: make(occurrences, len(terms))}
	}
	parallel.Each(len(s.Paths), func(worker, file int) {
		t := &tallies[worker]
		data, err := s.read(t.buffer, s.Paths[file])
		if err != nil {
			return // mining reports the files that cannot be read
		}
		t.buffer = data
		data = safefile.Text(data)
		counts.Lines[file] = bytes.Count(data, []byte{'\n'})
		wanted.find(nocopy.String(data), func(key int, spelling string) {
			t.keys.add(key, int32(file))
			for _, term := range wanted.spellings[key] {
				if terms[term] == spelling {
					t.terms.add(term, int32(file))
					break
				}
			}
		})
	})
	for _, t := range tallies {
		for key, number := range wanted.keys {
			counts.Mentions[key] += len(t.keys[number])
		}
		for number, term := range terms {
			counts.Users[term] = append(counts.Users[term], t.terms[number]...)
			slices.Sort(counts.Users[term])
		}
	}
	return counts
}

// termSet numbers the keys of some terms.
type termSet struct {
	keys map[string]int
	// spellings has the numbers of each key's terms.
	spellings [][]int
	// phrases has the keys that are not one ASCII word. The rest are nearly every name of a project, which
	// occur so often that looking each word up is several times quicker than a thesaurus.
	phrases  *thesaurus.Thesaurus
	hasWords bool
}

func newTermSet(terms []string) termSet {
	s := termSet{keys: map[string]int{}}
	var phrases []thesaurus.Entry
	for i, term := range terms {
		key := thesaurus.Key(term)
		if _, isKnown := s.keys[key]; !isKnown {
			s.keys[key], s.spellings = len(s.spellings), append(s.spellings, nil)
		}
		s.spellings[s.keys[key]] = append(s.spellings[s.keys[key]], i)
		if strings.ContainsFunc(key, func(r rune) bool { return r > 0x7f || !words.IsWordByte(byte(r)) }) {
			phrases = append(phrases, thesaurus.Entry{Key: term})
		} else {
			s.hasWords = true
		}
	}
	s.phrases = thesaurus.New("", phrases)
	return s
}

func (s termSet) find(text string, found func(key int, spelling string)) {
	if s.phrases.Len() > 0 {
		for match := range s.phrases.Matches(text, thesaurus.WholeWords) {
			found(s.keys[match.Key], text[match.Start:match.End])
		}
	}
	if !s.hasWords {
		return
	}
	lower := words.LowerASCII(text)
	for end := 0; end < len(lower); end++ {
		start := end
		for end < len(lower) && words.IsWordByte(lower[end]) {
			end++
		}
		if start == end {
			continue
		}
		if key, isWanted := s.keys[lower[start:end]]; isWanted {
			found(key, text[start:end])
		}
	}
}

// tally is what one worker has found.
type tally struct {
	keys, terms occurrences
	buffer      []byte
}

// occurrences has the files of each key or term, by its number.
type occurrences [][]int32

func (o occurrences) add(number int, file int32) {
	if files := o[number]; len(files) == 0 || files[len(files)-1] != file {
		o[number] = append(files, file)
	}
}

// TooCommon reports whether a key would match so much that it cannot help a search.
func (c Counts) TooCommon(key string) bool {
	files := len(c.Lines)
	return words.IsStop(key) || len(key) == 1 ||
		files >= fewestFiles && float64(c.Mentions[key]) > commonShare*float64(files)
}
