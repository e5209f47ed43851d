package propose

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// fewestMembers keeps one-off names from becoming concepts.
	fewestMembers = 3
	// A family that no type or place vouches for needs more, since it may share only an adjective.
	fewestUnvouched = 5
	// A package is known by its most used names, not by all of them.
	mostFromPackage = 10
	// enough is the number of concepts below which weak topics are let in.
	enough = 8
	// Past that number, a topic needs this share of the score of the last of them.
	weakest = 0.5

	// What vouches for a topic multiplies its score: Provider with its implementations beats
	// session/ with its Session, which beats either alone, which beats a bare *Wrapper.
	byInterface    = 1.3
	byTypeAndPlace = 1.2
	byTypeOrPlace  = 1.0
	byNothing      = 0.6
	// A feature that the README names beats a container that every file uses: curl's FTP beats its llist.
	byReadme    = 1.4
	byContainer = 0.4
)

// chooser takes the best topic, again and again, each from the names that those before have left.
type chooser struct {
	chosen []*topic
	// taken holds the names that a chosen topic has for good. One that only implements a distant
	// interface, or only lives in a package, may still find a closer home.
	taken map[*name]bool
	// claimed holds those too.
	claimed map[*name]bool
}

// best looks among types, and C's functions, which do the work of types there. If that finds few
// concepts, it looks again at all functions, and lets a file be a subject.
func (c *code) best(limit int) []*topic {
	ch := chooser{taken: map[*name]bool{}, claimed: map[*name]bool{}}
	typeLike := slices.DeleteFunc(slices.Clone(c.names), func(n *name) bool { return !n.isType() && !n.isC() })
	ch.choose(c.topics(typeLike, false), len(typeLike), limit)
	if spare := enough / 4; len(ch.chosen) < enough+spare { // some will turn out too thin
		ch.choose(c.topics(c.names, true), len(c.names), min(limit, enough+spare))
	}
	// A package picks last, so that it does not keep the names that turned out to have a topic of their own.
	return slices.DeleteFunc(ch.chosen, func(t *topic) bool {
		if len(t.picked) > 0 {
			t.members = slices.DeleteFunc(t.members, func(n *name) bool { return slices.Contains(t.picked, n) })
			t.pick(ch.taken)
			for _, n := range t.picked {
				ch.taken[n] = true
			}
		}
		return len(t.members) < fewestMembers
	})
}

func (ch *chooser) choose(topics []*topic, pool, limit int) {
	topics = slices.DeleteFunc(topics, func(t *topic) bool {
		isSame := func(other *topic) bool { return words.Stem(other.key) == words.Stem(t.key) }
		return usage.Floods(len(t.family), pool) || t.isCapability() || slices.ContainsFunc(ch.chosen, isSame)
	})
	for _, t := range topics {
		ch.weigh(t)
	}
	topics = slices.DeleteFunc(topics, func(t *topic) bool { return t.score == 0 })
	for len(ch.chosen) < limit && len(topics) > 0 {
		best := slices.MaxFunc(topics, func(a, b *topic) int { return cmp.Or(cmp.Compare(a.score, b.score), len(a.key)-len(b.key)) })
		if best.score == 0 || len(ch.chosen) >= enough && limit <= DefaultLimit && best.score < weakest*ch.chosen[enough-1].score {
			return
		}
		before := best.score
		ch.weigh(best)
		if best.score < before {
			continue
		}
		topics = slices.DeleteFunc(topics, func(t *topic) bool { return t == best || t.score == 0 })
		if usage.Floods(len(best.members), pool) {
			continue
		}
		ch.chosen = append(ch.chosen, best)
		for _, n := range best.members {
			// Log* must not swallow ILogEventSink, which is a subject of its own.
			if slices.ContainsFunc(topics, func(t *topic) bool { return t.head == n && n.isTrueInterface() && t.standsApartFrom(best) }) {
				continue
			}
			ch.claimed[n] = true
			ch.taken[n] = ch.taken[n] || slices.Contains(best.implementers, n) && best.isNearHead(n) || slices.Contains(best.family, n)
		}
	}
}

// isInterface is false of a base class that only spares one file some repetition.
func (t *topic) isInterface() bool {
	return len(t.implementers) >= fewestMembers-1 && (t.head.files > 1 || t.head.isTrueInterface())
}

// standsApartFrom reports whether the topic has enough implementers that the other does not hold.
func (t *topic) standsApartFrom(other *topic) bool {
	return count(t.implementers, func(n *name) bool { return !slices.Contains(other.members, n) }) >= fewestUnvouched
}

func (t *topic) isNearHead(n *name) bool {
	return n.isIn(path.Dir(t.head.ids[0].File)) || n.isIn(t.place)
}

// isCapability is true of an interface such as Clone or Serializable, which many types have that
// are alike in nothing else: neither in name nor in place.
func (t *topic) isCapability() bool {
	alike := count(t.implementers, func(n *name) bool { return t.isNearHead(n) || strings.Contains(keyOf(phraseOf(n.parts)), t.key) })
	return len(t.implementers) > 2*mostFromPackage && 3*alike < len(t.implementers)
}

// weigh chooses the topic's members and its score, which is 0 if it would make a poor concept.
func (ch *chooser) weigh(t *topic) {
	t.score, t.picked = 0, nil
	// ParamType may be a real interface, but ParseError is plumbing even as a base class.
	if isGeneric(t.phrase) && (!t.isInterface() || isPlumbing(t.phrase) && !strings.HasSuffix(t.phrase, " type")) {
		return
	}
	// JSON is better left one kind of Render than made a concept for the sake of a few functions.
	if t.lenient && ch.claimed[t.head] {
		return
	}
	all := slices.Clone(t.family)
	if t.isInterface() || len(t.implementers) == 1 && !isGeneric(phraseOf(t.implementers[0].parts)) {
		all = append(all, t.implementers...)
	}
	slices.SortFunc(all, byUse)
	all = slices.Compact(all)
	t.members = slices.DeleteFunc(slices.Clone(all), func(n *name) bool { return ch.taken[n] || n.common && n != t.head })
	atHome := count(t.members, func(n *name) bool { return n.isIn(t.place) })
	isPackage := t.place != "" && (!isFile(t.place) || t.lenient) && (atHome > 0 || len(t.members) == 0 || !isFile(t.place))
	if !isPackage && (2*len(t.members) <= len(all) || t.head != nil && ch.taken[t.head]) {
		return
	}
	if isPackage && !t.isInterface() {
		t.pick(ch.taken)
	}
	// FooError and FooOptions come with any Foo, so they join a concept but do not make one.
	counted := 0
	for _, n := range t.members {
		if n == t.head || !isPlumbing(n.parts[len(n.parts)-1].word) {
			counted++
			weight := n.weight() / math.Sqrt(float64(counted))
			if ch.claimed[n] {
				weight /= 2
			}
			t.score += weight
		}
	}
	switch {
	case counted < fewestMembers && (!t.lenient || counted < 2 || len(t.members) < fewestMembers):
		t.score = 0
	case t.isInterface():
		t.score *= byInterface
	case t.head != nil && atHome > 0:
		t.score *= byTypeAndPlace
	case t.head != nil || t.place != "" && 3*atHome >= len(t.members)-len(t.picked):
		t.score *= byTypeOrPlace
	case t.lenient && t.endsMost(), !t.lenient && t.members[0].isType() && counted >= fewestUnvouched:
		t.score *= byNothing
	default:
		t.score = 0
	}
	if t.advertised {
		t.score *= byReadme
	} else if isContainer(t.key) {
		t.score *= byContainer
	}
}

// endsMost reports whether most members are types that end with the phrase, as TypeHandler is a handler.
func (t *topic) endsMost() bool {
	return 2*count(t.members, func(n *name) bool { return n.isType() && strings.HasSuffix(keyOf(phraseOf(n.parts)), t.key) }) > len(t.members)
}

// pick fills the topic up with the most used of its residents.
func (t *topic) pick(taken map[*name]bool) {
	t.picked = nil
	hasTypes := slices.ContainsFunc(t.residents, (*name).isType)
	for _, n := range t.residents {
		if len(t.members) >= mostFromPackage && len(t.picked) >= mostFromPackage/2 || len(t.picked) >= mostFromPackage {
			break
		}
		foreign := slices.ContainsFunc(n.ids, func(id anchors.Identifier) bool { return id.IsDefinition() && !within(id.File, t.place) })
		vague := n.common || n.plainWord || n.isType() && isGeneric(phraseOf(n.parts)) || !n.isType() && slices.Contains(accessors, n.parts[0].word)
		if !taken[n] && !vague && !foreign && (n.isType() || n.standsAlone(hasTypes)) && !slices.Contains(t.members, n) {
			t.picked, t.members = append(t.picked, n), append(t.members, n)
		}
	}
	slices.SortFunc(t.members, byUse)
}

func count(names []*name, is func(*name) bool) int {
	total := 0
	for _, n := range names {
		if is(n) {
			total++
		}
	}
	return total
}
