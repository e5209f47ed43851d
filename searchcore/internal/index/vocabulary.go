package index

import (
	"math/bits"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

// vocabulary numbers terms. Each run is split and stemmed once, and remembered in a table that is
// cheaper to probe than a Go map.
type vocabulary struct {
	terms []string
	// foreign tells, by term, which are signs of another language than English.
	foreign []bool
	// lists holds the terms of runs that have several or none, each list after its length.
	lists     []int32
	spellings []spelling // open addressing; the length is a power of two
	used      int
	warm      int32 // keeps the loads that only warm the cache from being compiled away
}

const maxSpellings = 900_000

func newVocabulary() vocabulary {
	return vocabulary{spellings: make([]spelling, 1024), lists: []int32{0}}
}

// spelling is a run and its terms.
type spelling struct {
	key uint64 // a hash; 0 in an empty slot
	// terms is the run's only term, or else the complement of its place in lists.
	terms int32
	// times is the counter's, for the occurrences that it has yet to pass on.
	times uint32
}

const noTerms = ^0

func (v *vocabulary) list(terms int32) []int32 { return v.lists[^terms+1:][:v.lists[^terms]] }

// tinyRun is a length that nine runs in ten are within, and nearly all are within twice that.
const tinyRun = 8

func isLongNumber(run []byte) bool { return len(run) > maxNumber && run[0] <= '9' }

// keyOf hashes a run. All long numbers, having no terms, share the key of an empty run.
func keyOf(run []byte) uint64 {
	var padded [2 * tinyRun]byte
	copy(padded[:], run)
	switch {
	case isLongNumber(run):
		return tinyKey(0)
	case len(run) <= tinyRun:
		return tinyKey(le.Uint64(padded[:]))
	case len(run) <= 2*tinyRun:
		return shortKey(le.Uint64(padded[:]), le.Uint64(padded[tinyRun:]))
	}
	return xxh3.Hash(run) | 1
}

// The constants that a run's bytes are mixed with hold bytes that no run has, so no factor can be 0.

func tinyKey(bytes uint64) uint64 { return (bytes ^ '!') * 0x9E3779B97F4A7C15 }

func shortKey(first, second uint64) uint64 {
	high, low := bits.Mul64(first^0x2D358DCCAA6C7805, second^0x8BB84B93962EAC09)
	return high ^ low | 1
}

// home is where the search for a key's slot starts. A product's top bits are the best mixed.
func (v *vocabulary) home(key uint64) uint64 {
	slot, _ := bits.Mul64(key, uint64(len(v.spellings)))
	return slot
}

// prefetch starts to load a key's slot, so that the waits for several overlap.
func (v *vocabulary) prefetch(key uint64) { v.warm += v.spellings[v.home(key)].terms }

// learn returns the spelling of a run, or of a word of one.
func (v *vocabulary) learn(key uint64, text []byte) spelling {
	if known := v.slot(key); known.key != 0 {
		return *known
	}
	if isLongNumber(text) || looksEncoded(text) {
		return spelling{key: key, terms: noTerms}
	}
	run := nocopy.String(text)
	ids := make([]int32, 0, 16)
	if from, to := words.Next(run, 0); to-from == len(run) {
		if term := Term(run); term != "" {
			ids = append(ids, v.idOf(term))
		}
		for _, variant := range Variants(run) {
			ids = append(ids, v.idOf(variant))
		}
	} else {
		for ; from < to; from, to = words.Next(run, to) {
			if word := v.learn(keyOf(text[from:to]), text[from:to]); word.terms >= 0 {
				ids = append(ids, word.terms)
			} else {
				ids = append(ids, v.list(word.terms)...)
			}
		}
	}
	learned := spelling{key: key, terms: noTerms}
	if len(ids) == 1 {
		learned.terms = ids[0]
	} else if len(ids) > 1 {
		learned.terms = ^int32(len(v.lists))
		v.lists = append(append(v.lists, int32(len(ids))), ids...)
	}
	v.remember(learned)
	return learned
}

// looksEncoded reports whether a run switches between small letters, capitals and digits as often
// as hex and base64 do. Their pieces would be most of the vocabulary, and nobody asks for them by word.
func looksEncoded(run []byte) bool {
	if len(run) < 20 {
		return false
	}
	switches := 0
	for i, b := range run[1:] {
		// Bits 5 and 6 tell the three apart. A capital and the small letter after it are one start.
		if kind, before := b>>5, run[i]>>5; kind != before && (kind != 3 || before != 2) && b|run[i] < 0x80 {
			switches++
		}
	}
	return 3*switches > len(run)
}

func (v *vocabulary) slot(key uint64) *spelling {
	mask := uint64(len(v.spellings) - 1)
	for i := v.home(key); ; i++ {
		if slot := &v.spellings[i&mask]; slot.key == key || slot.key == 0 {
			return slot
		}
	}
}

func (v *vocabulary) grow() {
	old := v.spellings
	v.spellings = make([]spelling, 2*len(old))
	clear(v.spellings) // a fresh page that is read before it is written faults twice
	for _, entry := range old {
		if entry.key != 0 {
			*v.slot(entry.key) = entry
		}
	}
}

// idOf numbers a term. Terms share the table with spellings, under keys of another hash.
func (v *vocabulary) idOf(text string) int32 {
	key := ^xxh3.HashString(text) | 1 // not by a seed, under which one short text hashes as another does without
	if known := v.slot(key); known.key != 0 {
		return known.terms
	}
	id := int32(len(v.terms))
	text = strings.Clone(text) // the original may lie in a reused buffer
	v.terms, v.foreign = append(v.terms, text), append(v.foreign, words.IsForeign(text))
	v.remember(spelling{key: key, terms: id})
	return id
}

func (v *vocabulary) remember(s spelling) {
	v.used++
	if v.used > len(v.spellings)/8*5 {
		v.grow()
	}
	*v.slot(s.key) = s
}
