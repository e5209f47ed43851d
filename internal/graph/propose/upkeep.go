package propose

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// grow finds the names that rules lack, by the path of their concept, and returns the graph that has them.
// A concept that gains names may become the home of one more topic, so it goes on until none does.
func (r *drafter) grow(drafts []*draft, g *trial) (map[string][]*name, *trial) {
	const mostRounds = 4
	gains := map[string][]*name{}
	for range mostRounds {
		wanted := r.wantedIn(g, drafts, gains)
		if len(wanted) == 0 {
			break
		}
		concepts := slices.Clone(g.concepts)
		for i, concept := range concepts {
			if names := wanted[concept]; len(names) > 0 {
				concepts[i] = withNames(concept, names...)
				gains[concept.Path] = append(gains[concept.Path], names...)
			}
		}
		g = r.tryGraph(concepts)
	}
	return gains, g
}

// wantedIn returns the main name of each file that belongs to a concept and holds no anchor. For each
// name that a rule has lost, it also gets the best that it lacks, which follows a rename.
func (r *drafter) wantedIn(g *trial, drafts []*draft, gains map[string][]*name) map[*kgbuild.Concept][]*name {
	wanted, served := map[*kgbuild.Concept][]*name{}, set[*file]{}
	for _, d := range drafts {
		home := g.homeOf(d)
		if home == nil {
			continue
		}
		room, lost := r.roomIn(g, home), len(r.deadPatterns(home))-len(gains[home.Path])
		for _, n := range g.free(d.leads) {
			isBare := !g.anchored[n.home.path] && !served[n.home] && g.ownerOf(n.home) == nil
			if len(wanted[home]) < room && (isBare || len(wanted[home]) < lost) && r.couldList(g, home, n) {
				wanted[home], served[n.home] = append(wanted[home], n), true
			}
		}
	}
	return wanted
}

func withNames(concept *kgbuild.Concept, names ...*name) *kgbuild.Concept {
	grown := *concept
	grown.Rule.Names = slices.Clone(concept.Rule.Names)
	for _, n := range names {
		grown.Rule.Names = append(grown.Rule.Names, kgbuild.Pattern{Glob: n.text})
	}
	return &grown
}

// couldList reports whether listing the name in the concept's rule would make it an anchor, and a good one.
func (r *drafter) couldList(g *trial, concept *kgbuild.Concept, n *name) bool {
	key := thesaurus.Key(n.text)
	if r.decided.Has(concept.Path, n.text) || r.counts.TooCommon(key) || g.terms[key] != nil {
		return false
	}
	alone := anchors.Inventory{Identifiers: slices.Clone(n.ids[:1])}
	return alone.Assign([]*kgbuild.Concept{withNames(concept, n)}, r.lock)[concept.Path].Matched > 0
}

// roomIn returns how many more names the rule can list, and be neither too long nor flooding. A rule that
// has been in use may be longer than a new one.
func (r *drafter) roomIn(g *trial, concept *kgbuild.Concept) int {
	stats, listed := g.stats[concept.Path], 0
	for i, pattern := range concept.Rule.Names {
		if pattern.IsExact() && stats.Patterns[i] > 0 {
			listed++
		}
	}
	pool, room := r.poolOf(concept.Rule.Kinds), 0
	for listed+room < mostListed && !usage.Floods(stats.Taken+room+1, pool) {
		room++
	}
	return room
}

// deadPatterns returns what a rule on disk has that matches nothing, unless the code may only be out of sight
// or out of the rule's reach.
func (r *drafter) deadPatterns(concept *kgbuild.Concept) []string {
	var dead []string
	for i, matches := range r.before.stats[concept.Path].Patterns {
		pattern := concept.Rule.Names[i]
		isIdle := matches == 0 && !pattern.Exclude
		if isIdle && !r.mayHave(pattern.Glob) && !r.decided.Has(concept.Path, dropping(pattern.String())) {
			dead = append(dead, pattern.String())
		}
	}
	return dead
}

// mayHave reports whether the code has the name somewhere, or may have it where it could not be mined.
func (r *drafter) mayHave(glob string) bool {
	hides := func(broken *kgbuild.Fault) bool {
		return strings.Contains(r.read(broken.Path), strings.Trim(glob, "*"))
	}
	return r.byText[glob] != nil || len(r.inventory.Unread) > 0 || worktree.IsSparse(r.root) ||
		slices.ContainsFunc(r.inventory.Broken, hides)
}

// upkeep returns the proposal that brings an existing concept's rule up to the code.
func (r *drafter) upkeep(concept *kgbuild.Concept, gains []*name) (p Proposal, isNeeded bool) {
	p = Proposal{Name: concept.Name(), Kind: Anchors, Concept: concept.Name(), File: concept.Path, Anchors: []string{}}
	for _, n := range gains {
		p.Anchors = append(p.Anchors, n.text)
		if r.before.anchored[n.home.path] {
			p.Evidence = append(p.Evidence, n.home.path+" now has "+n.text+" among its main names")
		} else {
			p.Evidence = append(p.Evidence, n.home.path+" holds no anchor, and defines "+n.text)
		}
	}
	p.Rule = strings.Join(p.Anchors, ", ")
	// A concept whose code is all gone is for a person to delete.
	if len(gains) > 0 || r.before.stats[concept.Path].Matched > 0 {
		p.Drops = r.deadPatterns(concept)
	}
	for _, pattern := range p.Drops {
		p.Evidence = append(p.Evidence, pattern+" matches nothing now")
	}
	return p, len(p.Evidence) > 0
}
