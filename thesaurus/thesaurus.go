// Package thesaurus is the compiled vocabulary: which concept each key stands for, its JSON, and
// its matcher. A Thesaurus is one flat block of bytes that is used where it lies, so a short-lived
// process pays nothing to build an automaton or a map.
package thesaurus

import (
	"iter"
	"sort"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

// MaxKeyBytes is the longest key. It bounds the matcher's work at each position of a text.
const MaxKeyBytes = 512

// Term is what a key stands for.
type Term struct {
	ID uint64
	// NTerm names the concept. Keys with the same NTerm are synonyms.
	NTerm string
	// Display is the text that replaces a match. New sets it to NTerm when it is empty.
	Display string
	URL     string
}

// Entry is one key and its term.
type Entry struct {
	Key string
	Term
}

// Thesaurus maps keys to terms. It never changes, and is safe for concurrent use.
// The zero value is empty, and so is nil for Len, Lookup, Keys, Entries and the matcher.
type Thesaurus struct {
	name                                string
	keys, terms, byConcept, byKey, trie table
	edges, first, text                  string
}

// Key returns the form in which a term is stored and compared: lower case, composed, trimmed, and
// with one space between words.
func Key(term string) string {
	for i := range len(term) {
		if c := term[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(term)-1 || term[i-1] == ' ') {
			return words.Fold(strings.Join(strings.Fields(term), " "))
		}
	}
	return strings.ToLower(term)
}

// Name is the name in the thesaurus's JSON.
func (t *Thesaurus) Name() string { return t.name }

// Len is the number of keys.
func (t *Thesaurus) Len() int {
	if t == nil {
		return 0
	}
	return len(t.keys) / keyRow
}

// Lookup returns the term for a key, in any case or spacing.
func (t *Thesaurus) Lookup(key string) (Term, bool) {
	if t.Len() == 0 {
		return Term{}, false
	}
	key = Key(key)
	if entry, end := t.longestAt(key, 0, Anywhere); end > 0 && end == len(key) {
		return t.entry(entry).Term, true
	}
	return Term{}, false
}

// Keys returns the keys of the concept named nterm, in the order they were given.
func (t *Thesaurus) Keys(nterm string) []string {
	inOrder := func(i int) Entry { return t.entry(t.byConcept.at(i * cell)) }
	var keys []string
	for i := sort.Search(t.Len(), func(i int) bool { return inOrder(i).NTerm >= nterm }); i < t.Len(); i++ {
		entry := inOrder(i)
		if entry.NTerm != nterm {
			break
		}
		keys = append(keys, entry.Key)
	}
	return keys
}

// Entries yields every key and its term, in the order they were given.
func (t *Thesaurus) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range t.Len() {
			if !yield(t.entry(i)) {
				return
			}
		}
	}
}

func (t *Thesaurus) entry(i int) Entry {
	row := t.keys.at(i*keyRow+2*cell) * termRow
	return Entry{Key: t.textAt(t.keys, i*keyRow), Term: Term{
		ID:      uint64(uint32(t.terms.at(row))) | uint64(t.terms.at(row+cell))<<32,
		NTerm:   t.textAt(t.terms, row+2*cell),
		Display: t.textAt(t.terms, row+4*cell),
		URL:     t.textAt(t.terms, row+6*cell),
	}}
}

func (t *Thesaurus) textAt(rows table, offset int) string {
	return t.text[rows.at(offset):rows.at(offset+cell)]
}
