package propose

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// trial is a graph as a refresh would leave it. Its concepts need not be on disk.
type trial struct {
	concepts []*kgbuild.Concept
	stats    map[string]anchors.RuleStats // by the concept's path
	// taken has the definitions that each concept's rule gives it.
	taken map[*kgbuild.Concept][]anchors.Identifier
	// holders has the concept of each name that is an anchor, or that a person's term names.
	holders map[string]*kgbuild.Concept
	// terms has the concept of each key, anchors included.
	terms map[string]*kgbuild.Concept
	// byRoot has the concepts by the root of their names.
	byRoot map[string]*kgbuild.Concept
	// anchored has the files that hold an anchor.
	anchored set[string]
}

func (r *drafter) tryGraph(concepts []*kgbuild.Concept) *trial {
	g := &trial{
		concepts: concepts, stats: r.inventory.Assign(concepts, r.lock), anchored: set[string]{},
		taken:   map[*kgbuild.Concept][]anchors.Identifier{},
		holders: map[string]*kgbuild.Concept{}, terms: map[string]*kgbuild.Concept{},
		byRoot: map[string]*kgbuild.Concept{},
	}
	byStem := map[string]*kgbuild.Concept{}
	for _, concept := range slices.Backward(concepts) {
		byStem[concept.Stem] = concept
		g.byRoot[root(keyOfText(concept.Stem))] = concept
		for _, term := range kgbuild.Texts(concept.Claims()) {
			g.terms[thesaurus.Key(term)] = concept
		}
	}
	named := usage.TermsOf(concepts)
	for _, id := range r.inventory.Identifiers {
		holder := byStem[id.Concept]
		if holder != nil {
			g.taken[holder] = append(g.taken[holder], id)
			g.terms[thesaurus.Key(id.Name)] = holder
		} else if id.IsOurs() {
			holder = named.Owner(id)
		}
		if holder != nil {
			g.holders[id.Name], g.anchored[id.File] = holder, true
		}
	}
	return g
}

func (g *trial) holds(name string) bool { return g.holders[name] != nil }

// free returns the names that no concept holds.
func (g *trial) free(names []*name) []*name {
	return slices.DeleteFunc(slices.Clone(names), func(n *name) bool { return g.holds(n.text) })
}

// homeOf returns the concept that has the draft's name, or else much of its code, or nil.
func (g *trial) homeOf(d *draft) *kgbuild.Concept {
	for _, joint := range []string{" ", "-", "_", ""} {
		phrase := strings.ReplaceAll(d.topic.phrase, " ", joint)
		for _, form := range []string{strings.ReplaceAll(d.name, " ", joint), phrase, phrase + "s"} {
			if concept := g.terms[thesaurus.Key(form)]; concept != nil {
				return concept
			}
		}
	}
	// As the code changes, migration may come to be called migrate.
	if concept := g.byRoot[root(d.topic.key)]; concept != nil {
		return concept
	}
	var most *kgbuild.Concept
	held := map[*kgbuild.Concept]float64{}
	for _, n := range d.leads {
		if holder := g.holders[n.text]; holder != nil {
			held[holder] += n.mass
			if held[holder] > held[most] {
				most = holder
			}
		}
	}
	if 2*held[most] < massOf(d.leads) {
		return nil
	}
	return most
}

// sharesOut reports whether the concepts have nearly all of the draft's code between them.
func (g *trial) sharesOut(d *draft) bool {
	const fewestFiles = 5
	free := g.free(d.leads)
	return 2*massOf(free) < massOf(d.leads) && len(homesOf(free)) < fewestFiles
}

// ownerOf returns the concept that has the file's main anchor, or nil.
func (g *trial) ownerOf(f *file) *kgbuild.Concept {
	for _, n := range f.names {
		if holder := g.holders[n.text]; holder != nil {
			return holder
		}
	}
	return nil
}
