package anchors

import (
	"bytes"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// conflictMarker returns the sign of one of git's conflict marker lines, or 0.
func conflictMarker(line string) byte {
	const shortest = 7
	line = strings.TrimRight(line, "\r\n")
	if line == "" || !strings.ContainsAny(line[:1], "<|=>") {
		return 0
	}
	rest := strings.TrimLeft(line, line[:1])
	if len(line)-len(rest) < shortest || rest != "" && (rest[0] != ' ' || line[0] == '=') {
		return 0
	}
	return line[0]
}

// parseRepairing parses a concept file after resolving its conflicts over synonyms.
func parseRepairing(graph kgbuild.Graph, file kgbuild.File) (*kgbuild.Concept, []*kgbuild.Fault) {
	concept, faults := kgbuild.ParseLoosely(file.Path, file.Data)
	if len(faults) == 0 || !bytes.Contains(file.Data, []byte("<<<<<<<")) {
		return concept, faults
	}
	repaired, line := resolveConflicts(file.Data, ancestorOf(graph, file.Path))
	if line > 0 {
		return concept, []*kgbuild.Fault{{
			Path: file.Path, Line: line,
			Problem: "a merge conflict over more than synonyms", Remedy: "resolve it, then run `tkg refresh`",
		}}
	}
	return kgbuild.ParseLoosely(file.Path, repaired)
}

// ancestorOf returns the file as it was before the merge under way, if git knows.
func ancestorOf(graph kgbuild.Graph, file string) []byte {
	top, prefix, err := worktree.Prefix(graph.Root)
	if err != nil {
		return nil
	}
	data, _ := worktree.Git(top, nil, "cat-file", "blob", ":1:"+prefix+file)
	return data
}

// hunk is one conflict's lines, with their ends.
type hunk struct{ ours, base, theirs []string }

// resolveConflicts merges the conflict hunks of a concept file that hold only synonyms:: lines. A
// term goes if one side removed it, which ancestor, the file before the merge, can tell; it may be
// nil. line is where the first hunk that is left starts, or 0 if none is.
func resolveConflicts(data, ancestor []byte) (resolved []byte, line int) {
	var out strings.Builder
	before := fragment(ancestor)
	lines := slices.Collect(strings.Lines(string(safefile.Text(data))))
	for i := 0; i < len(lines); {
		if conflictMarker(lines[i]) != '<' {
			out.WriteString(lines[i])
			i++
			continue
		}
		h, length, whole := readHunk(lines[i:])
		merged, ok := h.merge(before)
		if !ok || !whole {
			merged = strings.Join(lines[i:i+length], "")
			if line == 0 {
				line = i + 1
			}
		}
		out.WriteString(merged)
		i += length
	}
	return safefile.EncodeLike(data, out.String()), line
}

func readHunk(lines []string) (h hunk, length int, whole bool) {
	side := &h.ours
	for i, line := range lines[1:] {
		switch marker := conflictMarker(line); {
		case marker == '|' && side == &h.ours:
			side = &h.base
		case marker == '=' && side != &h.theirs:
			side = &h.theirs
		case marker == '>':
			return h, i + 2, side == &h.theirs
		default:
			*side = append(*side, line)
		}
	}
	return h, len(lines), false
}

// merge keeps the form of our lines, or of theirs if we have none.
func (h hunk) merge(ancestor *kgbuild.Concept) (string, bool) {
	isOther := func(line string) bool { return strings.TrimSpace(line) != "" && !isSynonyms(line) }
	if slices.ContainsFunc(slices.Concat(h.ours, h.theirs), isOther) {
		return "", false
	}
	ours, theirs := fragment(joined(h.ours)), fragment(joined(h.theirs))
	if len(h.base) > 0 {
		ancestor = fragment(joined(h.base))
	}
	form := ours
	if len(ours.Directives) == 0 {
		form = theirs
	}
	data, err := withTerms(form, mergeLists(ancestor.Terms(), ours.Terms(), theirs.Terms()))
	return string(data), err == nil
}

func isSynonyms(line string) bool {
	directive, ok := kgbuild.ParseDirective(strings.TrimRight(line, "\r\n"))
	return ok && directive.Name == kgbuild.DirectiveSynonyms
}

// fragment parses some or all of a concept file for its terms, whatever its faults.
func fragment(data []byte) *kgbuild.Concept {
	concept, _ := kgbuild.ParseLoosely("concept.md", data)
	return concept
}

func joined(lines []string) []byte { return []byte(strings.Join(lines, "")) }

// withTerms returns the concept's file with just these terms. Those it has stay where they are.
func withTerms(concept *kgbuild.Concept, terms []string) ([]byte, error) {
	has := concept.Terms()
	return concept.Edit(without(terms, has), without(has, terms))
}

// mergeLists returns our terms without those that they removed, and then those that they added.
// Spelling counts, since the lock knows a term by it.
func mergeLists(base, ours, theirs []string) []string {
	if slices.Equal(base, ours) {
		return slices.Clone(theirs) // in their order, as git would have taken their line
	}
	kept, added := without(ours, without(base, theirs)), without(without(theirs, base), ours)
	// Where both sides added one key, a spelling in lower case is a person's, and must outlive tkg's.
	hasCapitals := func(term string) bool { return term != thesaurus.Key(term) }
	byPerson := keySet(slices.DeleteFunc(slices.Clone(added), hasCapitals))
	respelled := slices.DeleteFunc(without(ours, base), func(term string) bool { return !byPerson[thesaurus.Key(term)] })
	kept = without(kept, respelled)
	has := keySet(kept)
	return append(kept, slices.DeleteFunc(added, func(term string) bool { return has[thesaurus.Key(term)] })...)
}

// without returns a new list of the terms that are not in others.
func without(terms, others []string) []string {
	unwanted := make(map[string]bool, len(others))
	for _, term := range others {
		unwanted[term] = true
	}
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return unwanted[term] })
}

func keySet(terms []string) map[string]bool {
	keys := make(map[string]bool, len(terms))
	for _, term := range terms {
		keys[thesaurus.Key(term)] = true
	}
	return keys
}
