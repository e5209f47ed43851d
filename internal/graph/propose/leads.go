package propose

import (
	"maps"
	"slices"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/thesaurus"
)

// A concept is known by the main name of each of its files, and by this many names if it has them.
const fewestLeads = 5

// leadsOf returns the topic's members that must be anchors, the heaviest first.
func (c *code) leadsOf(t *topic) []*name {
	members := slices.DeleteFunc(slices.Clone(t.members), func(n *name) bool { return !c.standsFor(n, t) })
	first, seen := map[*name]bool{t.head: true}, map[*file]bool{}
	for _, n := range members {
		isNamesake := keyOf(phraseOf(n.parts)) == t.key
		first[n] = first[n] || isNamesake || !seen[n.home]
		seen[n.home] = true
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

// standsFor reports whether a maintainer would list the name under the topic. A file with no such name
// goes without an anchor.
func (c *code) standsFor(n *name, t *topic) bool {
	phrase := phraseOf(n.parts)
	users, mentions := len(c.counts.Users[n.text]), c.counts.Mentions[thesaurus.Key(n.text)]
	switch {
	case n == t.head, slices.Contains(t.implementers, n), root(keyOf(phrase)) == root(t.key):
		return true
	case n.isOneWord():
		// As an anchor, a word sends every query that has it to the concept. So two of three must hold: a file
		// is named after it, the code seldom has it, and where it does it mostly means this type.
		isRare := mentions <= max(8, len(c.sources.Paths)/16)
		isMeant := n.isType() && 3*users >= 2*mentions
		return n.isTitle() && (isRare || isMeant) || isRare && isMeant && !n.isDetail
	case n.isTitle(), n.hasPhrase(t.key):
		return true
	case n.isDetail, n.ids[0].Kind == "constant", slices.Contains(testWords, n.parts[0].word):
		return false
	case n.isMethod() && slices.Contains(conventions, n.parts[0].word):
		return false
	}
	// A name of generic words must repeat its file's, as SyncOptions does in sync.go, or be much used.
	const manyUsers = 5
	echoesFile := slices.ContainsFunc(n.home.subject, func(p part) bool { return n.hasPhrase(p.word) })
	return !isGeneric(phrase) || echoesFile || !n.isType() && users >= manyUsers
}

// hasPhrase reports whether some of the name's words are the phrase with that key, or another form of it.
func (n *name) hasPhrase(key string) bool {
	return slices.ContainsFunc(spans(n.parts, false), func(span []part) bool {
		other := keyOf(phraseOf(span))
		return other == key || other[0] == key[0] && root(other) == root(key)
	})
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
func (c *code) poolOf(kinds []string) int {
	if usage.TakesMoreThanTypes(kinds) {
		return len(c.names)
	}
	return c.types
}
