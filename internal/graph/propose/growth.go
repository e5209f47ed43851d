package propose

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/kgbuild"
)

// growth proposes names for the rules of existing concepts: the main name of each file that belongs to
// one and holds no anchor.
func (r *drafter) growth(drafts []*draft, holders conceptsByName) []Proposal {
	anchored := map[string]bool{}
	for _, id := range r.inventory.Identifiers {
		anchored[id.File] = anchored[id.File] || id.Concept != ""
	}
	wanted := map[*kgbuild.Concept][]*name{}
	for _, d := range drafts {
		for _, n := range d.leads {
			isHeld := slices.ContainsFunc(n.home.names, func(n *name) bool { return holders[n.text] != nil })
			if concept := d.home; concept != nil && !anchored[n.home.path] && !isHeld && r.couldList(concept, n) {
				wanted[concept], anchored[n.home.path] = append(wanted[concept], n), true
			}
		}
	}
	var proposals []Proposal
	for _, concept := range r.existing {
		names := wanted[concept]
		names = names[:min(len(names), r.roomIn(concept, holders))]
		if len(names) == 0 {
			continue
		}
		p := Proposal{Name: concept.Name(), Kind: Anchors, Concept: concept.Name(), File: concept.Path}
		for _, n := range names {
			p.Anchors = append(p.Anchors, n.text)
			p.Evidence = append(p.Evidence, n.home.path+" holds no anchor, and defines "+n.text)
		}
		p.Rule = strings.Join(p.Anchors, ", ")
		proposals = append(proposals, p)
	}
	return proposals
}

// couldList reports whether listing the name in the concept's rule would make it an anchor, and a good one.
func (r *drafter) couldList(concept *kgbuild.Concept, n *name) bool {
	if r.decided.Has(concept.Path, n.text) || r.counts.TooCommon(strings.ToLower(n.text)) {
		return false
	}
	if _, isTerm := r.vocabulary.Lookup(n.text); isTerm {
		return false
	}
	trial := *concept
	trial.Rule.Names = append(slices.Clone(concept.Rule.Names), kgbuild.Pattern{Glob: n.text})
	alone := anchors.Inventory{Identifiers: slices.Clone(n.ids[:1])}
	return alone.Assign([]*kgbuild.Concept{&trial}, r.lock)[concept.Path].Matched > 0
}

// roomIn returns how many more names the rule can list, and be neither too long nor flooding.
func (r *drafter) roomIn(concept *kgbuild.Concept, holders conceptsByName) int {
	isExact := func(p kgbuild.Pattern) bool { return !p.Impl && !strings.Contains(p.Glob, "*") }
	listed := count(concept.Rule.Names, isExact)
	taken := count(r.names, func(n *name) bool { return holders[n.text] == concept })
	pool, room := poolOf(r.names, concept.Rule.Kinds), 0
	for listed+room < mostListed && !usage.Floods(taken+room+1, pool) {
		room++
	}
	return room
}
