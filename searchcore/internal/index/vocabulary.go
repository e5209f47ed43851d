package index

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/text/words"
)

type term struct {
	text     string
	postings []byte
	lastDoc  int32
	foreign  bool
}

// vocabulary numbers a segment's terms. Finding them in text is most of the cost of indexing, so
// each run of letters is split and stemmed once, and remembered in tables that are cheaper to probe
// than a Go map.
type vocabulary struct {
	terms []term
	inDoc []uint64 // by term: the current document's Frequencies, packed
	// lists holds the terms of every run seen, end to end.
	lists     []int32
	spellings []spelling // open addressing; the length is a power of two
	used      int
	misses    []int32
	warm      int32 // keeps the loads that only warm the cache from being compiled away
	// recent is small enough to stay in the CPU's cache, where spellings is not.
	recent *[1 << recentBits]spelling
}

const (
	recentBits   = 14
	maxSpellings = 900_000
)

func newVocabulary() vocabulary {
	return vocabulary{spellings: make([]spelling, 1024), recent: new([1 << recentBits]spelling)}
}

// spelling is a run and its terms.
type spelling struct {
	key   uint64 // a hash; 0 in an empty slot
	count int32
	first int32 // the term itself if count is 1, else its place in lists
}

// spellingKey hashes a run. Nearly all fit in 16 bytes, and are hashed with no branch on their length.
func spellingKey(text []byte, start, end int32) uint64 {
	length := uint(end - start)
	if length > 16 || int(start)+16 > len(text) {
		return xxh3.Hash(text[start:end]) | 1
	}
	bytes, keep := (*[16]byte)(text[start:]), (*[16]byte)(keepFirst[16-length:])
	first, second := le.Uint64(bytes[:])&le.Uint64(keep[:]), le.Uint64(bytes[8:])&le.Uint64(keep[8:])
	// Both constants hold bytes that no run has, so neither factor can be 0.
	high, low := bits.Mul64(first^0x2D358DCCAA6C7805, second^0x8BB84B93962EAC09)
	return high ^ low | 1
}

// keepFirst, read from 16-n on, masks all but n bytes.
var keepFirst = [32]byte{255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255}

// appendSpellings appends the spelling of each whole run between edges. The first loop notes the
// misses without branching, so that the CPU overlaps its loads, and so does the second.
func (v *vocabulary) appendSpellings(runs []spelling, text []byte, edges []int32) []spelling {
	count := len(edges) / 2
	runs, v.misses = slices.Grow(runs, count)[:count], slices.Grow(v.misses[:0], count)[:count]
	missed, misses, recent := 0, v.misses, v.recent
	for i := range runs {
		start, end, key := edges[2*i], edges[2*i+1], uint64(1) // one key serves all long numbers
		if text[start] > '9' || end-start <= maxNumber {
			key = spellingKey(text, start, end)
		}
		runs[i] = recent[key>>(64-recentBits)]
		differs := runs[i].key ^ key
		runs[i].key, misses[missed] = key, int32(i)
		missed += int((differs | -differs) >> 63)
	}
	for _, i := range misses[:missed] {
		v.warm += v.spellings[runs[i].key>>8&uint64(len(v.spellings)-1)].count
	}
	for _, i := range misses[:missed] {
		runs[i] = v.learn(runs[i].key, text, edges[2*i], edges[2*i+1])
		recent[runs[i].key>>(64-recentBits)] = runs[i]
	}
	return runs
}

// learn returns the spelling of text[start:end], a run or a word of one.
func (v *vocabulary) learn(key uint64, text []byte, start, end int32) spelling {
	if text[start] <= '9' && end-start > maxNumber || looksEncoded(text[start:end]) {
		return spelling{key: key}
	}
	if known := v.slot(key); known.key != 0 {
		return *known
	}
	run := nocopy.String(text[start:end])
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
			wordStart, wordEnd := start+int32(from), start+int32(to)
			word := v.learn(spellingKey(text, wordStart, wordEnd), text, wordStart, wordEnd)
			if word.count == 1 {
				ids = append(ids, word.first)
			} else {
				ids = append(ids, v.lists[word.first:word.first+word.count]...)
			}
		}
	}
	learned := spelling{key: key, count: int32(len(ids))}
	if len(ids) == 1 {
		learned.first = ids[0]
	} else {
		learned.first, v.lists = int32(len(v.lists)), append(v.lists, ids...)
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
	for i := key >> 8; ; i++ {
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
		return known.first
	}
	id := int32(len(v.terms))
	text = strings.Clone(text) // the original may lie in a reused buffer
	v.terms = append(v.terms, term{text: text, foreign: words.IsForeign(text)})
	v.inDoc = append(v.inDoc, 0)
	v.remember(spelling{key, 1, id})
	return id
}

func (v *vocabulary) remember(s spelling) {
	v.used++
	if v.used > len(v.spellings)/8*5 {
		v.grow()
	}
	*v.slot(s.key) = s
}
