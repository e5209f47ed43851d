package thesaurus

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/cachefile"
)

// The flat form is Format and then these parts, each after its length. Tables are rows of
// little-endian 32-bit cells, and a string in a table is two cells: its bounds in text.
//
//	name       the thesaurus's name
//	keys       a row a key, in the order given: key, row in terms
//	terms      a row a distinct term: id (two cells), nterm, display, url
//	byConcept  rows in keys, sorted by nterm
//	byKey      rows in keys, sorted by sortKey
//	trie       a radix tree of the keys, breadth first, with a last row that only ends the one before:
//	           the node's label, its first child (the next row's first child ends them), 1 + row in keys or 0
//	edges      the first byte of each node's label, so that a node's children are scanned in one place
//	first      for each byte, 1 if a key starts with it
//	text       every string
const (
	// Format names the layout that Bytes writes, and changes with it.
	Format = "tkg thesaurus 2"

	cell    = 4
	keyRow  = 3 * cell
	termRow = 8 * cell
	nodeRow = 4 * cell
)

type table []byte

func (t table) at(offset int) int { return int(binary.LittleEndian.Uint32(t[offset:])) }

func (t *table) add(cells ...int) {
	for _, n := range cells {
		*t = binary.LittleEndian.AppendUint32(*t, uint32(n))
	}
}

// New compiles entries. Keys are normalised by Key. The first entry for a key wins, so vocabularies
// are layered by joining their Entries. Keys that are empty or longer than MaxKeyBytes are left out.
func New(name string, entries []Entry) *Thesaurus {
	t := &Thesaurus{name: name, keys: make(table, 0, len(entries)*keyRow)}
	var text strings.Builder
	store := func(rows *table, s string) {
		rows.add(text.Len(), text.Len()+len(s))
		text.WriteString(s)
	}
	taken, termRows := make(map[string]bool, len(entries)), map[Term]int{}
	kept := make([]Entry, 0, len(entries))
	for _, entry := range entries {
		entry.Key, entry.Display = Key(entry.Key), cmp.Or(entry.Display, entry.NTerm)
		if entry.Key == "" || len(entry.Key) > MaxKeyBytes || taken[entry.Key] {
			continue
		}
		taken[entry.Key], kept = true, append(kept, entry)
		row, known := termRows[entry.Term]
		if !known {
			row = len(termRows)
			termRows[entry.Term] = row
			t.terms.add(int(uint32(entry.ID)), int(entry.ID>>32))
			store(&t.terms, entry.NTerm)
			store(&t.terms, entry.Display)
			store(&t.terms, entry.URL)
		}
		store(&t.keys, entry.Key)
		t.keys.add(row)
	}
	t.text = text.String()

	order := make([]int, len(kept))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(strings.Compare(kept[a].NTerm, kept[b].NTerm), a-b) })
	t.byConcept.add(order...)
	keys, sortKeys := make([]string, len(kept)), make([]string, len(kept))
	for i, entry := range kept {
		keys[i], sortKeys[i] = entry.Key, sortKey(entry.Key)
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(keys[a], keys[b]) })
	t.buildTrie(keys, order)
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(sortKeys[a], sortKeys[b]) })
	t.byKey.add(order...)
	return t
}

// buildTrie makes a node of each run of sorted keys that share a prefix.
func (t *Thesaurus) buildTrie(keys []string, sorted []int) {
	type run struct{ from, to, depth int }
	key := func(i int) string { return keys[sorted[i]] }
	mostNodes := 2*len(keys) + 2
	t.trie = make(table, 0, mostNodes*nodeRow)
	queue := append(make([]run, 0, mostNodes), run{0, len(sorted), 0})
	edges, first := []byte{0}, make([]byte, 256)
	for node := 0; node < len(queue); node++ {
		from, to, depth := queue[node].from, queue[node].to, queue[node].depth
		label, shared, ending := 0, depth, 0
		if node > 0 {
			low, high := key(from), key(to-1)
			for shared < len(low) && low[shared] == high[shared] {
				shared++
			}
			label, first[low[0]] = t.keys.at(sorted[from]*keyRow), 1
			if shared == len(low) {
				ending = sorted[from] + 1
				from++
			}
		}
		t.trie.add(label+depth, label+shared, len(queue), ending)
		for from < to {
			edge, end := key(from)[shared], from+1
			for end < to && key(end)[shared] == edge {
				end++
			}
			queue, edges, from = append(queue, run{from, end, shared}), append(edges, edge), end
		}
	}
	t.trie.add(0, 0, len(queue), 0)
	t.edges, t.first = string(edges), string(first)
}

// Bytes returns the flat form, for FromBytes.
func (t *Thesaurus) Bytes() []byte {
	parts := [][]byte{
		[]byte(Format), []byte(t.name), t.keys, t.terms, t.byConcept, t.byKey, t.trie,
		[]byte(t.edges), []byte(t.first), []byte(t.text),
	}
	size := 0
	for _, part := range parts {
		size += binary.MaxVarintLen32 + len(part)
	}
	out := cachefile.Encoder{Bytes: make([]byte, 0, size)}
	for _, part := range parts {
		out.Blob(part)
	}
	return out.Bytes
}

// FromBytes opens what Bytes returned, in constant time and sharing its memory, which must not
// change. It checks the format and the length but not the content, so store it with a checksum.
func FromBytes(data []byte) (*Thesaurus, error) {
	in := cachefile.NewDecoder(data)
	format := in.String()
	t := &Thesaurus{
		name: in.String(), keys: in.Blob(), terms: in.Blob(), byConcept: in.Blob(), byKey: in.Blob(),
		trie: in.Blob(), edges: in.String(), first: in.String(), text: in.String(),
	}
	if format != Format || !in.OK() {
		return nil, errors.New("not a compiled thesaurus of this version")
	}
	return t, nil
}
