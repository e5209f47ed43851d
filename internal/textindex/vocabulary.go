package textindex

import (
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"
)

const noTerm = -1

type term struct {
	text     string
	postings []byte
	lastDoc  int32
}

// vocabulary numbers a segment's terms. Finding a word's term is most of the cost of indexing, so
// each spelling is stemmed once and remembered in a table that is cheaper to probe than a Go map.
type vocabulary struct {
	terms     []term
	inDoc     []Frequencies // by term, for the current document
	ids       map[string]int32
	spellings []spelling // open addressing; the length is a power of two
	used      int
}

type spelling struct {
	key uint64 // up to 8 bytes of text, or a hash of more; 0 in an empty slot
	id  int32
}

// termID returns the number of the term for the word text[start:end], or noTerm.
func (v *vocabulary) termID(text string, start, end int) int32 {
	key := spellingKey(text, start, end)
	if v.used >= len(v.spellings)/2 {
		v.grow()
	}
	slot := v.slot(key)
	if slot.key == 0 {
		*slot = spelling{key, v.intern(Term(text[start:end]))}
		v.used++
	}
	return slot.id
}

func spellingKey(text string, start, end int) uint64 {
	if length := end - start; length <= 8 && start+8 <= len(text) {
		return le.Uint64(unsafe.Slice(unsafe.StringData(text[start:]), 8)) << (64 - 8*length)
	}
	return xxh3.HashString(text[start:end]) | 1
}

func (v *vocabulary) slot(key uint64) *spelling {
	mask := uint64(len(v.spellings) - 1)
	for i := (key ^ key>>32) * 0x9E3779B97F4A7C15 >> 38; ; i++ {
		if slot := &v.spellings[i&mask]; slot.key == key || slot.key == 0 {
			return slot
		}
	}
}

func (v *vocabulary) grow() {
	old := v.spellings
	v.spellings = make([]spelling, max(1024, 2*len(old)))
	for _, entry := range old {
		if entry.key != 0 {
			*v.slot(entry.key) = entry
		}
	}
}

func (v *vocabulary) intern(text string) int32 {
	if text == "" {
		return noTerm
	}
	id, known := v.ids[text]
	if !known {
		if v.ids == nil {
			v.ids = map[string]int32{}
		}
		id, text = int32(len(v.terms)), strings.Clone(text) // the original may lie in a reused buffer
		v.ids[text] = id
		v.terms, v.inDoc = append(v.terms, term{text: text}), append(v.inDoc, Frequencies{})
	}
	return id
}
