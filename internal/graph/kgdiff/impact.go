package kgdiff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/thesaurus"
)

// Touched is a concept whose code changed: the definitions in which it did, and their files.
type Touched struct {
	Concept     string   `json:"concept"`
	Definitions []string `json:"definitions"`
	Files       []string `json:"files"`
}

// Dependent is a concept that the change leaves alone, but that uses concepts which it touches.
type Dependent struct {
	Concept string   `json:"concept"`
	Uses    []string `json:"uses"`
}

// edit is one source file on both sides of a change. A side that lacks the file is empty.
type edit struct{ path, before, after string }

// touch is a changed line's concept, and the definition that makes it so.
type touch struct{ concept, definition, file string }

// addImpact finds the concepts that the edits touch, and those that depend on them.
func (d *Diff) addImpact(m *codemap.Map, edits []edit, before, after side) {
	owners := m.Owners()
	touches := make([][]touch, len(edits))
	miners := make([]symbols.Miner, parallel.Workers())
	parallel.Each(len(edits), func(worker, i int) {
		e := edits[i]
		removed, added := changedLines(e.before, e.after)
		touches[i] = slices.Concat(
			before.touches(owners, e.path, definitionsAt(&miners[worker], e.path, e.before, removed)),
			after.touches(owners, e.path, definitionsAt(&miners[worker], e.path, e.after, added)),
		)
	})
	for i := range miners {
		miners[i].Close()
	}

	touched := map[string]Touched{}
	for _, t := range slices.Concat(touches...) {
		so := touched[t.concept]
		touched[t.concept] = Touched{t.concept, append(so.Definitions, t.definition), append(so.Files, t.file)}
	}
	for _, name := range slices.Sorted(maps.Keys(touched)) {
		d.Touched = append(d.Touched, Touched{name, distinct(touched[name].Definitions), distinct(touched[name].Files)})
	}
	d.Dependents = dependents(m, touched)
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// touches gives each definition to its concept. One that the work tree no longer has, or not yet, goes by
// this side's terms.
func (s side) touches(owners codemap.Owners, file string, definitions []string) (found []touch) {
	for _, definition := range definitions {
		concept := owners.Of(file, definition)
		outermost, _, _ := strings.Cut(definition, ".")
		term := s.terms[thesaurus.Key(outermost)]
		// A type is found in any case, as Refund is by refund.md.
		isNamed := term.Term == outermost || outermost != strings.ToLower(outermost)
		if isNamed && !owners.Defines(outermost) {
			concept = cmp.Or(concept, term.Concept)
		}
		if concept != "" {
			found = append(found, touch{concept, cmp.Or(definition, path.Base(file)), file})
		}
	}
	return found
}

// dependents puts first those that use the touched concepts most.
func dependents(m *codemap.Map, touched map[string]Touched) []Dependent {
	found, uses := []Dependent{}, map[string]int{}
	neighbours := m.Neighbours()
	for _, concept := range m.Ranked() {
		dependent := Dependent{Concept: concept.Name}
		for _, used := range neighbours[concept.Name].Uses {
			if touched[used.Concept].Concept != "" {
				dependent.Uses = append(dependent.Uses, used.Concept)
				uses[concept.Name] += used.Uses
			}
		}
		if len(dependent.Uses) > 0 && touched[concept.Name].Concept == "" {
			found = append(found, dependent)
		}
	}
	slices.SortStableFunc(found, func(a, b Dependent) int { return uses[b.Concept] - uses[a.Concept] })
	return found
}

// changedLines returns the numbers of the lines that only one text has, in order.
func changedLines(before, after string) (removed, added []int) {
	offset, line, shift := 0, 1, 0
	for _, e := range udiff.Lines(before, after) {
		line += strings.Count(before[offset:e.Start], "\n")
		offset = e.Start
		old, fresh := lineCount(before[e.Start:e.End]), lineCount(e.New)
		for i := range old {
			removed = append(removed, line+i)
		}
		for i := range fresh {
			added = append(added, line+shift+i)
		}
		shift += fresh - old
	}
	return removed, added
}

func lineCount(text string) (n int) {
	for range strings.Lines(text) {
		n++
	}
	return n
}

// definitionsAt returns the definitions that hold some of the lines, each as a dotted chain. The top level
// of a file is "".
func definitionsAt(miner *symbols.Miner, file, text string, lines []int) []string {
	if len(lines) == 0 {
		return nil
	}
	references, _ := miner.References(file, []byte(text)) // mining reports such a file
	byLine := func(r symbols.Reference, line int) int { return r.Line - line }
	texts := strings.Split(text, "\n")
	var found []string
	for _, line := range lines {
		if line > len(texts) || strings.TrimSpace(texts[line-1]) == "" {
			continue
		}
		at, hasName := slices.BinarySearchFunc(references, line, byLine)
		// A line with no name, such as `return 1`, goes with the code above it. At the margin it is a comment,
		// and goes with what it describes, or else a closing bracket.
		if !hasName && strings.ContainsRune(" \t})]", rune(texts[line-1][0])) {
			at--
		}
		if at < 0 || at == len(references) || references[at].Test || references[at].Role == symbols.Import {
			continue
		}
		found = append(found, chainOfLine(references, at))
	}
	return distinct(found)
}

// chainOfLine returns the definition that starts on the line of a reference, or else the one around it.
func chainOfLine(references []symbols.Reference, at int) string {
	for at > 0 && references[at-1].Line == references[at].Line {
		at--
	}
	chain := references[at].In
	for _, r := range references[at:] {
		if r.Line != references[at].Line {
			break
		}
		if r.Role == symbols.Definition && r.Kind != lang.Scope {
			return strings.TrimPrefix(r.In+"."+r.Name, ".")
		}
		chain = cmp.Or(chain, r.In)
	}
	return chain
}
