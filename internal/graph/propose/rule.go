package propose

import (
	"cmp"
	"index/suffixarray"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/internal/graph/usage"
)

const (
	// mostListed is as many exact names as a new rule can have and still be read.
	mostListed = 15
	// These shares of what a glob takes must be the topic's: for one on its own phrase, and on other words.
	leastPrecision, leastFamilyPrecision = 0.6, 0.9
)

// ruler writes rules. It finds what a glob would take without looking at every name.
type ruler struct {
	*code
	starts []int
	index  *suffixarray.Index
}

func newRuler(c *code) *ruler {
	r := &ruler{code: c}
	var all []byte
	for _, n := range c.names {
		r.starts = append(r.starts, len(all))
		all = append(append(all, n.text...), 0)
	}
	r.index = suffixarray.New(all)
	return r
}

// glob is a pattern that takes names for having a phrase.
type glob struct {
	pattern string
	// key is the phrase's, and literal is text that each name which the pattern takes must hold.
	key, literal string
	takes        []*name
}

func (r *ruler) takenBy(g glob, kinds []string) []*name {
	offsets := r.index.Lookup([]byte(g.literal), -1)
	slices.Sort(offsets)
	var taken []*name
	for _, offset := range offsets {
		after, _ := slices.BinarySearch(r.starts, offset+1)
		if n := r.names[after-1]; n.isOfKinds(kinds) && doublestar.MatchUnvalidated(g.pattern, n.text) {
			taken = withOnce(taken, n)
		}
	}
	return taken
}

// rule is an anchors:: line in the making.
type rule struct {
	patterns []string
	covered  set[*name]
	pool     int
}

// add takes a pattern, unless its names would make the rule flood. Of what a rule may take, a glob leaves
// a sixth for the exact names and for growth.
func (u *rule) add(pattern string, names ...*name) {
	total := len(u.covered) + len(u.lacks(names))
	if len(names) > 1 {
		total = total * 6 / 5
	}
	if !usage.Floods(total, u.pool) {
		u.patterns = append(u.patterns, pattern)
		maps.Copy(u.covered, setOf(names))
	}
}

func (u *rule) lacks(names []*name) []*name {
	return slices.DeleteFunc(slices.Clone(names), u.covered.has)
}

// patterns returns the items of an anchors:: line that takes the leads, and names like them that come later.
func (r *ruler) patterns(t *topic, leads []*name, kinds []string) []string {
	u, isLead := rule{covered: set[*name]{}, pool: r.poolOf(kinds)}, setOf(leads)
	isOwn := func(n *name) bool { return n.topic == t }
	for _, g := range r.ownGlobs(t, kinds) {
		added := u.lacks(g.takes)
		own := count(added, isOwn)
		// Each further glob must bring more, unless it brings a lead.
		if own >= 2 && (own >= 2*len(u.patterns) || slices.ContainsFunc(added, isLead.has)) {
			u.add(g.pattern, g.takes...)
		}
	}
	if isLead[t.head] {
		if !u.covered[t.head] {
			u.add(t.head.text, t.head)
		}
		areOwn := 3*count(t.implementers, isOwn) >= 2*len(t.implementers)
		if t.isInterface() && areOwn && slices.ContainsFunc(u.lacks(t.implementers), isOwn) {
			u.add("impl "+t.head.text, t.implementers...)
		}
	}
	for _, g := range r.familyGlobs(t, u.lacks(leads), kinds) {
		if count(u.lacks(g.takes), isLead.has) >= 2 && len(g.takes) >= fewestMembers {
			u.add(g.pattern, g.takes...)
		}
	}
	listed := u.lacks(leads)
	for _, n := range listed[:min(len(listed), mostListed)] {
		u.add(n.text, n)
	}
	return u.patterns
}

// ownGlobs returns the globs on the topic's phrase that take mostly its names.
func (r *ruler) ownGlobs(t *topic, kinds []string) []glob {
	others := 0.4 // PlaylistSong may be either's
	switch {
	case isPlaceOnly(t.phrase) || isVerb(t.phrase):
		others = 0
	case strings.Contains(t.phrase, " "):
		others = 0.7 // two words seldom meet by chance
	}
	var globs []glob
	for _, form := range append([]*topic{t}, t.merged...) {
		for _, n := range t.members {
			globs = append(globs, globsFor(form.key, n)...)
		}
	}
	return r.widestFirst(globs, kinds, func(g glob) bool { return t.precisionOf(g, others) >= leastPrecision })
}

// familyGlobs returns the globs on other words that the leads start or end with, if hardly any other
// topic has those: *Cutter for RustCutter and BraceCutter. A function's first word is only a verb, except in C.
func (r *ruler) familyGlobs(t *topic, leads []*name, kinds []string) []glob {
	var globs []glob
	for _, n := range leads {
		for _, span := range spans(n.parts, false) {
			phrase := phraseOf(span)
			isFirst, isLast := span[0] == n.parts[0], span[len(span)-1] == n.parts[len(n.parts)-1]
			if (isLast || isFirst && (n.isType() || n.isC())) && !isGeneric(phrase) && !isVerb(phrase) {
				globs = append(globs, globsFor(keyOf(phrase), n)...)
			}
		}
	}
	return r.widestFirst(globs, kinds, func(g glob) bool { return t.precisionOf(g, 0) >= leastFamilyPrecision })
}

// widestFirst finds what each glob takes, and returns those that then pass a test, each once. Of two
// that take as much, the simpler comes first.
func (r *ruler) widestFirst(globs []glob, kinds []string, keep func(glob) bool) []glob {
	slices.SortStableFunc(globs, func(a, b glob) int { return strings.Compare(a.pattern, b.pattern) })
	globs = slices.CompactFunc(globs, func(a, b glob) bool { return a.pattern == b.pattern })
	for i := range globs {
		globs[i].takes = r.takenBy(globs[i], kinds)
	}
	globs = slices.DeleteFunc(globs, func(g glob) bool { return !keep(g) })
	slices.SortStableFunc(globs, func(a, b glob) int {
		stars := strings.Count(a.pattern, "*") - strings.Count(b.pattern, "*")
		return cmp.Or(len(b.takes)-len(a.takes), stars, len(a.pattern)-len(b.pattern))
	})
	return globs
}

// precisionOf returns the share of a glob's names that are the topic's, where each other counts as a
// part of one. It is 0 unless all have the phrase as whole words: Auth* must not take Author.
func (t *topic) precisionOf(g glob, others float64) float64 {
	own := count(g.takes, func(n *name) bool { return n.topic == t || n.topic == nil && n.home.owner() == t })
	if own == 0 || slices.ContainsFunc(g.takes, func(n *name) bool { return !n.hasPhrase(g.key) }) {
		return 0
	}
	return (float64(own) + others*float64(len(g.takes)-own)) / float64(len(g.takes))
}

// globsFor returns the globs that would take a name for having the phrase with that key.
func globsFor(key string, n *name) []glob {
	var globs []glob
	add := func(before, literal, after string) {
		globs = append(globs, glob{pattern: before + literal + after, key: key, literal: literal})
	}
	for _, span := range spans(n.parts, n.isC()) {
		if keyOf(phraseOf(span)) != key {
			continue
		}
		last := span[len(span)-1]
		word, prefix := n.text[span[0].start:last.end], n.text[:last.end]
		next := "[A-Z]*"
		if strings.HasPrefix(n.text[last.end:], "_") {
			next = "_*"
		}
		switch isFirst := span[0].start == n.parts[0].start; {
		case isFirst && next == "_*":
			add("", prefix, next)
		case isFirst:
			add("", prefix, "*")
			add("", prefix, next)
		}
		if n.isC() {
			continue
		}
		if last.end == len(n.text) {
			add("*", word, "")
		} else {
			add("*", word, next)
		}
		if len(last.word) == last.end-last.start-1 {
			word = strings.TrimSuffix(word, "s") // *Tool* takes Tools too
		}
		add("*", word, "*")
	}
	return globs
}
