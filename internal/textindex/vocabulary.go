package textindex

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/words"
)

type term struct {
	text     string
	postings []byte
	lastDoc  int32
}

// vocabulary numbers a segment's terms. Finding them in text is most of the cost of indexing, so
// each run of letters is split and stemmed once, and remembered in tables that are cheaper to probe
// than a Go map.
type vocabulary struct {
	terms []term
	inDoc []Frequencies    // by term, for the current document
	ids   map[string]int32 // by term
	stems map[string]int32 // by word, or -1: stemming is slow
	// lists holds the terms of every run seen, end to end.
	lists     []int32
	spellings []spelling // open addressing; the length is a power of two
	used      int
	// recent is small enough to stay in the CPU's cache, where spellings is not.
	recent *[1 << recentBits]spelling
}

const recentBits = 14

func newVocabulary() vocabulary {
	return vocabulary{ids: map[string]int32{}, stems: map[string]int32{}, recent: new([1 << recentBits]spelling)}
}

// spelling is a run and its terms.
type spelling struct {
	key   uint64 // up to 8 bytes of text, or a hash of more; 0 in an empty slot
	count int32
	first int32 // the term itself if count is 1, else its place in lists
}

func spellingKey(text []byte, start, end int32) uint64 {
	if length := uint(end - start); length <= 8 && int(start)+8 <= len(text) {
		return le.Uint64(text[start:]) << ((64 - 8*length) & 63)
	}
	return xxh3.Hash(text[start:end]) | 1
}

func scatter(key uint64) uint64 { return (key ^ key>>32) * 0x9E3779B97F4A7C15 }

// learn returns the spelling of a run that is not among the recent ones.
func (v *vocabulary) learn(key uint64, run []byte) spelling {
	if v.used >= len(v.spellings)/2 {
		v.grow()
	}
	slot := v.slot(key)
	if slot.key != 0 {
		return *slot
	}
	first, text := len(v.lists), asString(run)
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		if id, isTerm := v.idOf(text[start:end]); isTerm {
			v.lists = append(v.lists, id)
		}
	}
	*slot = spelling{key, int32(len(v.lists) - first), int32(first)}
	if slot.count == 1 {
		slot.first, v.lists = v.lists[first], v.lists[:first]
	}
	v.used++
	return *slot
}

func (v *vocabulary) slot(key uint64) *spelling {
	mask := uint64(len(v.spellings) - 1)
	for i := scatter(key) >> 36; ; i++ {
		if slot := &v.spellings[i&mask]; slot.key == key || slot.key == 0 {
			return slot
		}
	}
}

func (v *vocabulary) grow() {
	old := v.spellings
	v.spellings = make([]spelling, max(1024, 4*len(old)))
	for _, entry := range old {
		if entry.key != 0 {
			*v.slot(entry.key) = entry
		}
	}
}

// idOf returns the number of a word's term.
func (v *vocabulary) idOf(word string) (id int32, isTerm bool) {
	if !mayBeTerm(word) {
		return 0, false
	}
	if id, known := v.stems[word]; known {
		return id, id >= 0
	}
	word = strings.Clone(word) // the original lies in a reused buffer
	text := Term(word)
	id, known := v.ids[text]
	switch {
	case text == "":
		id = -1
	case !known:
		id = int32(len(v.terms))
		v.ids[text] = id
		v.terms, v.inDoc = append(v.terms, term{text: text}), append(v.inDoc, Frequencies{})
	}
	v.stems[word] = id
	return id, id >= 0
}
