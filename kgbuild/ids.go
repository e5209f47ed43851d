package kgbuild

import (
	"bytes"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// firstID is the id of the first concept, as in Terraphim's script.
const firstID = 100

// IDs holds the ids that each nterm has, in order. It has several if two files have one stem.
type IDs map[string][]uint64

// IDsIn returns the ids in thesaurus files. It looks for each "id" and the "nterm" after it without
// parsing, so that a file which a merge left in conflict keeps its ids.
func IDsIn(files ...[]byte) IDs {
	ids := IDs{}
	for _, file := range files {
		for entry := range bytes.SplitSeq(safefile.Text(file), []byte(`"id":`)) {
			_, rest, found := bytes.Cut(entry, []byte(`"nterm":`))
			id, name := gjson.ParseBytes(entry), gjson.ParseBytes(rest).Str
			isID := found && id.Type == gjson.Number && id.Uint() < math.MaxInt64
			if had := ids[name]; isID && (len(had) == 0 || had[len(had)-1] != id.Uint()) {
				ids[name] = append(had, id.Uint())
			}
		}
	}
	return ids
}

// number returns an id for each concept: one that it had and that no earlier concept has taken, or else
// the next after the highest.
func (ids IDs) number(concepts []*Concept) []uint64 {
	next := uint64(firstID)
	for _, had := range ids {
		next = max(next, slices.Max(had)+1)
	}
	numbers, taken := make([]uint64, len(concepts)), map[uint64]bool{}
	for i, concept := range concepts {
		had := ids[concept.Name()]
		if at := slices.IndexFunc(had, func(id uint64) bool { return !taken[id] }); at >= 0 {
			numbers[i] = had[at]
		} else {
			numbers[i] = next
			next++
		}
		taken[numbers[i]] = true
	}
	return numbers
}
