package codemap

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
)

// fewFiles is how many are mined on their own, which is quicker than loading what every file defines.
const fewFiles = 32

// definitions returns those that belong to a concept, and their namesakes, for which a use may be meant instead.
func (u *update) definitions(mineAll bool) ([]anchors.Identifier, error) {
	if !mineAll && len(u.changed) <= fewFiles {
		all := anchors.MineFiles(u.source.root, slices.Sorted(maps.Keys(u.changed))).Identifiers
		for _, id := range u.old.definitions {
			if u.isUnchanged(id.File) {
				all = append(all, id)
			}
		}
		slices.SortStableFunc(all, func(a, b anchors.Identifier) int { return strings.Compare(a.File, b.File) })
		found := u.graph.assign(all)
		// A new name may have namesakes in files that did not change.
		if len(added(namesOf(u.old.definitions), namesOf(found))) == 0 {
			return found, nil
		}
	}
	inventory, err := anchors.Mine(u.source.root, u.Progress)
	if err != nil {
		return nil, err
	}
	u.filesRead += inventory.Files
	return u.graph.assign(inventory.Identifiers), nil
}

// assign gives a concept the definitions that its rule takes, and those that its terms name. It keeps
// the identifiers that bear those names.
func (g graph) assign(all []anchors.Identifier) []anchors.Identifier {
	inventory := anchors.Inventory{Identifiers: all}
	inventory.Assign(g.concepts, g.lock)
	// Where a rule has taken a definition, the namesakes that it left out stay out.
	taken := map[string]bool{}
	for _, id := range all {
		if id.Concept != "" && id.IsDefinition() {
			taken[id.Name] = true
		}
	}
	named := map[string][]int{}
	for i, id := range all {
		if term, found := g.vocabulary.Lookup(id.Name); found && id.Concept == "" && !taken[id.Name] {
			named[term.NTerm] = append(named[term.NTerm], i)
		}
	}
	for _, concept := range g.concepts {
		if len(named[concept.Name()]) > 0 {
			claim(concept, all, named[concept.Name()])
		}
	}
	names := namesOf(all)
	return slices.DeleteFunc(all, func(id anchors.Identifier) bool { return !names[id.Name] })
}

// claim gives a concept those of the candidates that its terms name.
func claim(concept *kgbuild.Concept, all []anchors.Identifier, candidates []int) {
	var named anchors.Inventory
	for _, i := range candidates {
		named.Identifiers = append(named.Identifiers, all[i])
	}
	type site struct {
		name, file string
		line       int
	}
	accepted := map[site]bool{}
	for _, id := range named.Definitions(concept) {
		accepted[site{id.Name, id.File, id.Line}] = true
	}
	for _, i := range candidates {
		if id := &all[i]; accepted[site{id.Name, id.File, id.Line}] {
			id.Concept = concept.Stem
		}
	}
}

// namesOf returns the names that belong to a concept.
func namesOf(identifiers []anchors.Identifier) map[string]bool {
	names := map[string]bool{}
	for _, id := range identifiers {
		if id.Concept != "" {
			names[id.Name] = true
		}
	}
	return names
}

func added(before, after map[string]bool) map[string]bool {
	fresh := maps.Clone(after)
	maps.DeleteFunc(fresh, func(name string, _ bool) bool { return before[name] })
	return fresh
}

// asksImpl reports whether some rule takes types by what they implement.
func (g graph) asksImpl() bool {
	return slices.ContainsFunc(g.concepts, func(concept *kgbuild.Concept) bool {
		return slices.ContainsFunc(concept.Rule.Names, func(p kgbuild.Pattern) bool { return p.Impl })
	})
}
