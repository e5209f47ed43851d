package propose

import (
	"cmp"
	"index/suffixarray"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// A concept is known by the main name of each of its files, and by this many names at least.
	fewestLeads = 8
	// mostListed is as many exact names as a rule can have and still be read.
	mostListed = 40
	// leastPrecision is the share of what a glob takes that must be the topic's.
	leastPrecision = 0.6
)

// leadsOf returns the topic's members that must be anchors, the heaviest first.
func (c *code) leadsOf(t *topic) []*name {
	// As an anchor, a plain word would send every query that has it to the concept. It will do only for
	// a file that has nothing else, and if little other code has the word.
	members := slices.DeleteFunc(slices.Clone(t.members), func(n *name) bool {
		isImplementer := slices.Contains(t.implementers, n)
		isOnly := len(n.home.names) == 1 && 4*c.counts.Mentions[thesaurus.Key(n.text)] <= len(c.sources.Paths)
		return c.isPlainWord(n) && !isImplementer && !isOnly && root(n.parts[0].word) != root(t.key)
	})
	first, seen := map[*name]bool{t.head: true}, map[*file]bool{}
	for _, n := range members {
		isNamesake := keyOf(phraseOf(n.parts)) == t.key
		first[n], seen[n.home] = first[n] || isNamesake || !seen[n.home], true
	}
	// Methods would widen every glob, so they stand for their files only where many files have nothing else.
	takesMethods := 4*count(members, func(n *name) bool { return first[n] && n.isMethod() }) >= len(seen)
	hasOnlyTypes := !slices.ContainsFunc(members, func(n *name) bool { return first[n] && !n.isType() })
	isRichInTypes := hasOnlyTypes && count(members, (*name).isType) >= fewestMembers
	var leads []*name
	spare := fewestLeads - len(seen)
	for _, n := range members {
		switch {
		case n.isMethod() && !takesMethods, n.ids[0].Kind == "constant" && !first[n]:
		case first[n]:
			leads = append(leads, n)
		case !n.isType() && isRichInTypes, slices.Contains(t.joined, n.home):
		case spare > 0 || n.mass >= 1:
			leads, spare = append(leads, n), spare-1
		}
	}
	return leads
}

// kindsOf returns the items of the anchors-of:: line that takes the names.
func kindsOf(names []*name) []string {
	has := map[string]bool{}
	for _, n := range names {
		has[kindOf(n.ids[0])] = true
	}
	kinds := slices.Sorted(maps.Keys(has))
	if has["type"] {
		kinds = append([]string{"type"}, slices.DeleteFunc(kinds, func(kind string) bool { return kind == "type" })...)
	}
	if slices.ContainsFunc(names, (*name).isPrivate) {
		kinds = append(kinds, "private")
	}
	return kinds
}

func kindOf(id anchors.Identifier) string {
	if id.IsType() {
		return "type"
	}
	return id.Kind
}

func (n *name) isOfKinds(kinds []string) bool {
	return slices.ContainsFunc(n.ids, func(id anchors.Identifier) bool {
		return slices.Contains(kinds, kindOf(id)) && (id.Public || slices.Contains(kinds, "private"))
	})
}

// poolOf counts the names that a rule of those kinds chooses among.
func poolOf(names []*name, kinds []string) int {
	if usage.TakesMoreThanTypes(kinds) {
		return len(names)
	}
	return count(names, (*name).isType)
}

// ruler writes rules. It finds what a glob would take without looking at every name.
type ruler struct {
	names  []*name
	starts []int
	index  *suffixarray.Index
}

func newRuler(names []*name) *ruler {
	r := &ruler{names: names}
	var all []byte
	for _, n := range names {
		r.starts, all = append(r.starts, len(all)), append(append(all, n.text...), 0)
	}
	r.index = suffixarray.New(all)
	return r
}

// glob is a pattern, and text that each name which it takes must hold.
type glob struct{ pattern, literal string }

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

// patterns returns the items of an anchors:: line that takes the leads, and names like them that come later.
func (r *ruler) patterns(t *topic, leads []*name, kinds []string) []string {
	var patterns []string
	covered, pool := map[*name]bool{}, poolOf(r.names, kinds)
	isLead := setOf(leads)
	cover := func(pattern string, names []*name, fewest int) {
		added := slices.DeleteFunc(slices.Clone(names), func(n *name) bool { return covered[n] })
		own := count(added, func(n *name) bool { return n.topic == t })
		// Each further glob must bring more, unless it brings a lead.
		isNeeded := own >= fewest && (own >= 2*len(patterns) || slices.ContainsFunc(added, isLead.has))
		// A sixth is kept spare, for the exact names and for growth.
		if isNeeded && (len(names) == 1 || !usage.Floods((len(covered)+len(added))*6/5, pool)) {
			patterns = append(patterns, pattern)
			maps.Copy(covered, setOf(added))
		}
	}
	takes := r.preciseGlobs(t, kinds)
	globs := slices.Sorted(maps.Keys(takes))
	slices.SortStableFunc(globs, func(a, b string) int {
		return cmp.Or(len(takes[b])-len(takes[a]), strings.Count(a, "*")-strings.Count(b, "*"), len(a)-len(b))
	})
	for _, pattern := range globs {
		cover(pattern, takes[pattern], 2)
	}
	if isLead[t.head] {
		cover(t.head.text, []*name{t.head}, 1)
		own := count(t.implementers, func(n *name) bool { return n.topic == t })
		if t.isInterface() && 3*own >= 2*len(t.implementers) {
			cover("impl "+t.head.text, t.implementers, 1)
		}
	}
	listed := slices.DeleteFunc(slices.Clone(leads), func(n *name) bool { return covered[n] })
	for _, n := range listed[:min(len(listed), mostListed)] {
		if !usage.Floods(len(covered)+1, pool) {
			patterns, covered[n] = append(patterns, n.text), true
		}
	}
	return patterns
}

// preciseGlobs returns what each glob on the topic's phrase takes, if that is mostly the topic's, and
// has the phrase as whole words: Auth* must not take Author.
func (r *ruler) preciseGlobs(t *topic, kinds []string) map[string][]*name {
	takes, tried := map[string][]*name{}, map[glob]bool{}
	for _, form := range append([]*topic{t}, t.merged...) {
		for _, n := range t.members {
			for _, g := range globsFor(form.key, n) {
				if tried[g] {
					continue
				}
				tried[g] = true
				if taken := r.takenBy(g, kinds); t.precisionOf(taken) >= leastPrecision {
					takes[g.pattern] = taken
				}
			}
		}
	}
	return takes
}

func (t *topic) precisionOf(taken []*name) float64 {
	own, want := 0.0, root(t.key)
	for _, n := range taken {
		hasWord := slices.ContainsFunc(spans(n.parts, false), func(span []part) bool {
			key := keyOf(phraseOf(span))
			return key == t.key || key[0] == t.key[0] && root(key) == want
		})
		switch {
		case !hasWord:
			return 0
		case n.topic == t || n.topic == nil && n.home.owner() == t:
			own++
		case isPlaceOnly(t.phrase) || isVerb(t.phrase):
		case strings.Contains(t.phrase, " "):
			own += 0.7 // two words seldom meet by chance
		default:
			own += 0.4 // PlaylistSong may be either's
		}
	}
	return own / float64(max(1, len(taken)))
}

// globsFor returns the globs that would take a name for having the phrase with that key.
func globsFor(key string, n *name) []glob {
	var globs []glob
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
			globs = append(globs, glob{prefix + next, prefix})
		case isFirst:
			globs = append(globs, glob{prefix + "*", prefix}, glob{prefix + next, prefix})
		}
		if n.isC() {
			continue
		}
		if last.end == len(n.text) {
			globs = append(globs, glob{"*" + word, word})
		} else {
			globs = append(globs, glob{"*" + word + next, word})
		}
		if len(last.word) == last.end-last.start-1 {
			word = strings.TrimSuffix(word, "s") // *Tool* takes Tools too
		}
		globs = append(globs, glob{"*" + word + "*", word})
	}
	return globs
}

// narrowing returns the items of an anchors-in:: line, if one is needed to keep a rule out of examples
// and the like.
func narrowing(t *topic, taken []anchors.Identifier) []string {
	aside := map[string]bool{}
	for _, id := range taken {
		if place := usage.SidePlace(id.File); place != "" {
			aside[place] = true
		}
	}
	var globs []string
	if home := commonFolder(homesOf(t.members)); home != "." && len(aside) > 0 {
		top, _, _ := strings.Cut(home, "/") // a deeper one would lose the anchors when the code moves
		globs = append(globs, placeGlob(top, taken))
		maps.DeleteFunc(aside, func(place string, _ bool) bool { return !within(place, top) })
	}
	for _, place := range slices.Sorted(maps.Keys(aside)) {
		globs = append(globs, "!"+placeGlob(place, taken))
	}
	return globs
}

func commonFolder(files []*file) string {
	dir := path.Dir(files[0].path)
	for _, f := range files {
		for dir != "." && !within(f.path, dir) {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// placeGlob matches a file, or all in a folder. A character that means something in a rule becomes "?".
func placeGlob(place string, ids []anchors.Identifier) string {
	glob := strings.Map(func(r rune) rune {
		isUnprintable := !unicode.IsGraphic(r) || r == unicode.ReplacementChar
		if isUnprintable || unicode.IsSpace(r) || strings.ContainsRune("*[]{},!`\\", r) {
			return '?'
		}
		return r
	}, place)
	if slices.ContainsFunc(ids, func(id anchors.Identifier) bool { return id.File == place }) {
		return glob
	}
	return glob + "/**"
}
