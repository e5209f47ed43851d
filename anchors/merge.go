package anchors

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Versions are the three sides of a file in a merge. Base is empty if both sides added the file.
type Versions struct{ Base, Ours, Theirs []byte }

// TextMerge merges by lines, as git does.
type TextMerge = func(Versions) (merged []byte, clean bool, err error)

// MergeConcept merges a concept file's synonyms as a list of terms, and leaves the rest to
// mergeText. The result holds conflict markers unless it is clean.
func MergeConcept(v Versions, mergeText TextMerge) (merged []byte, clean bool, err error) {
	merged, clean, err = mergeText(v)
	if clean || err != nil {
		return merged, clean, err
	}
	// What follows goes by lines, which a formatter may have joined and broken.
	v = Versions{fragment(v.Base).Unwrapped(), fragment(v.Ours).Unwrapped(), fragment(v.Theirs).Unwrapped()}
	base, ours, theirs := fragment(v.Base), fragment(v.Ours), fragment(v.Theirs)
	terms := mergeLists(base.Terms(), ours.Terms(), theirs.Terms())
	// Git takes edits to neighbouring lines for a conflict, and a rule is the line above the synonyms.
	// So all three sides first get the same synonyms:: lines, or none.
	edited, err := withTerms(ours, terms)
	if err != nil {
		return nil, false, err
	}
	lines := synonymLines(fragment(edited))
	if len(lines) == len(synonymLines(theirs)) {
		v.Ours, v.Theirs = edited, withSynonymLines(theirs, lines)
		if len(lines) == len(synonymLines(base)) {
			v.Base = withSynonymLines(base, lines)
		}
	}
	merged, clean, err = mergeText(v)
	if !clean && err == nil && len(synonymLines(base)) == 0 {
		merged, _, err = mergeText(Versions{v.Base, withSynonymLines(ours, nil), withSynonymLines(theirs, nil)})
	}
	if err != nil {
		return nil, false, err
	}
	merged, conflict := resolveConflicts(merged, base.Source)
	if result := fragment(merged); conflict == 0 || len(synonymLines(result)) == 0 {
		merged, err = withTerms(result, terms)
	}
	return merged, conflict == 0, err
}

func synonymLines(concept *kgbuild.Concept) [][]byte {
	all := slices.Collect(bytes.Lines(concept.Source))
	var lines [][]byte
	for _, directive := range concept.Named(kgbuild.DirectiveSynonyms) {
		lines = append(lines, all[min(directive.Line, len(all))-1])
	}
	return lines
}

// withSynonymLines replaces the concept's synonyms:: lines in order, and drops those left over.
func withSynonymLines(concept *kgbuild.Concept, lines [][]byte) []byte {
	all := slices.Collect(bytes.Lines(concept.Source))
	for i, directive := range concept.Named(kgbuild.DirectiveSynonyms) {
		at := min(directive.Line, len(all)) - 1
		if i >= len(lines) {
			all[at] = nil
			continue
		}
		end := all[at][len(bytes.TrimRight(all[at], "\r\n")):]
		all[at] = slices.Concat(bytes.TrimRight(lines[i], "\r\n"), end)
	}
	return bytes.Join(all, nil)
}

func parseSides[T any](v Versions, parse func([]byte) (T, error)) (base, ours, theirs T, err error) {
	base, baseErr := parse(v.Base)
	ours, oursErr := parse(v.Ours)
	theirs, theirsErr := parse(v.Theirs)
	return base, ours, theirs, cmp.Or(baseErr, oursErr, theirsErr)
}

// MergeLock merges a lock as a set of lines, which cannot conflict.
func MergeLock(v Versions) ([]byte, error) {
	base, ours, theirs, err := parseSides(v, ParseLock)
	if err != nil {
		return nil, err
	}
	merged := ours.union(theirs)
	for file := range merged {
		merged[file] = mergeLists(base[file], ours[file], theirs[file])
	}
	return withLineEndsOf(v.Ours, merged.Bytes()), nil
}

// MergeThesaurus returns the thesaurus of the merged concept files without seeing them, as git
// gives a merge driver one file at a time. It merges each concept's keys as MergeConcept merges its
// terms. It can miss where sides claim one key or add concepts in subfolders; a refresh then mends it.
func MergeThesaurus(v Versions) ([]byte, error) {
	base, ours, theirs, err := parseSides(v, readConceptKeys)
	if err != nil {
		return nil, err
	}
	stems := mergeLists(base.stems, ours.stems, theirs.stems)
	if slices.IsSortedFunc(ours.stems, inFileOrder) && slices.IsSortedFunc(theirs.stems, inFileOrder) {
		slices.SortFunc(stems, inFileOrder)
	}
	concepts := make([]*kgbuild.Concept, len(stems))
	for i, stem := range stems {
		concepts[i] = &kgbuild.Concept{Stem: stem}
		for _, key := range mergeLists(base.keys[stem], ours.keys[stem], theirs.keys[stem]) {
			concepts[i].Synonyms = append(concepts[i].Synonyms, kgbuild.Item{Text: key})
		}
		concepts[i].Path = fmt.Sprintf("%09d", i)
	}
	name := thesaurus.NameIn(v.Ours, "")
	if name == thesaurus.NameIn(v.Base, "") {
		name = thesaurus.NameIn(v.Theirs, name)
	}
	merged, _ := kgbuild.Recompile(name, concepts, kgbuild.IDsIn(v.Ours, v.Theirs))
	return merged.JSONLike(v.Ours), nil
}

func inFileOrder(a, b string) int { return strings.Compare(a+".md", b+".md") }

type conceptKeys struct {
	stems []string
	keys  map[string][]string
}

func readConceptKeys(data []byte) (conceptKeys, error) {
	found := conceptKeys{keys: map[string][]string{}}
	if len(data) == 0 {
		return found, nil
	}
	parsed, err := thesaurus.Parse("thesaurus", data)
	for entry := range parsed.Entries() {
		if found.keys[entry.NTerm] == nil {
			found.stems = append(found.stems, entry.NTerm)
		}
		found.keys[entry.NTerm] = append(found.keys[entry.NTerm], entry.Key)
	}
	return found, err
}
