package propose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// mostTakenOver keeps a rule readable.
const mostTakenOver = 2 * mostListed

// takeOver has the drafts list those of their own names that an older concept's glob happens to match, as
// *Request does SubsonicRequest. An exact name beats a glob, so the older rule need not change.
func (r *drafter) takeOver(drafts []*draft) {
	lost := map[*kgbuild.Concept]int{}
	for _, d := range drafts {
		pool, taken := r.poolOf(d.kinds), 0
		for _, n := range r.leadsOf(d.topic) {
			holder := r.before.holders[n.text]
			if holder == nil || !d.topic.bears(n) || !n.isOfKinds(d.kinds) || r.isChosenFor(holder, n) {
				continue
			}
			keepsMost := 2*(lost[holder]+1) < r.before.stats[holder.Path].Taken
			if !keepsMost || taken == mostTakenOver || usage.Floods(len(d.anchors)+taken+1, pool) {
				continue
			}
			d.patterns = slices.DeleteFunc(d.patterns, func(pattern string) bool { return pattern == "!"+n.text })
			d.patterns = append(d.patterns, n.text)
			lost[holder]++
			taken++
		}
	}
}

// bears reports whether the name has the topic's phrase, or lies in a folder that has.
func (t *topic) bears(n *name) bool {
	holdsIt := func(dir *folder) bool { return safefile.Within(dir.path, n.home.path) }
	return n.hasPhrase(t.key) || slices.ContainsFunc(t.folders, holdsIt)
}

// isChosenFor reports whether somebody gave the concept this very name, as a term or in its rule.
func (r *drafter) isChosenFor(concept *kgbuild.Concept, n *name) bool {
	isTerm := func(term kgbuild.Item) bool { return thesaurus.Key(term.Text) == thesaurus.Key(n.text) }
	lists := func(p kgbuild.Pattern) bool {
		return !p.Impl && !strings.ContainsAny(p.Glob, "*?[") && doublestar.MatchUnvalidated(p.Glob, n.text)
	}
	isAnchor := slices.Contains(r.lock.Terms(concept), n.text)
	return !isAnchor && slices.ContainsFunc(concept.Claims(), isTerm) || slices.ContainsFunc(concept.Rule.Names, lists)
}

// takenOver says which anchors would leave which concepts for the draft.
func (r *drafter) takenOver(d *draft) []string {
	names := map[string][]string{}
	for _, text := range d.anchors {
		if holder := r.before.holders[text]; holder != nil {
			names[holder.Name()] = append(names[holder.Name()], text)
		}
	}
	var evidence []string
	for _, concept := range slices.Sorted(maps.Keys(names)) {
		evidence = append(evidence, fmt.Sprintf("takes over from %s: %s", concept, strings.Join(names[concept], ", ")))
	}
	return evidence
}
