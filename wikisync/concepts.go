package wikisync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

// maxConcepts keeps a long error message from listing its learning all over the index.
const maxConcepts = 5

// conceptsOf returns the concepts that the learning names most often, or else its first keywords.
func conceptsOf(l *learnings.Learning, vocabulary *thesaurus.Thesaurus) []string {
	counts := map[string]int{}
	texts := slices.Clone(l.Keywords)
	for _, c := range l.Cases() {
		texts = append(texts, c.Title, c.Command, c.Error, c.Fix, c.Content)
	}
	for match := range vocabulary.Matches(strings.Join(texts, "\n"), thesaurus.WholeWords) {
		counts[match.NTerm]++
	}
	concepts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	if len(concepts) == 0 {
		concepts = slices.DeleteFunc(slices.Clone(l.Keywords), func(k string) bool { return inline(k) == "" })
	}
	return concepts[:min(len(concepts), maxConcepts)]
}
