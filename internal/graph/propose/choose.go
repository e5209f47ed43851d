package propose

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// A folder is a subject as a whole up to this many times the least score.
	largestFolder = 14
)

// chooser divides the code among topics. It does not look at the graph, so what a team accepts or
// declines changes no other proposal.
type chooser struct {
	*code
	// least is the score that a topic needs. It grows with the project, but much more slowly.
	least float64
	// largest is the mass of the heaviest folder that is a subject as a whole.
	largest float64
	chosen  []*topic
	byRoot  map[string]*topic
}

// choose returns the project's subjects, the heaviest first. With eager set, weak ones count too.
func (c *code) choose(eager bool) []*topic {
	ch := chooser{code: c, least: 0.5 * math.Pow(massOf(c.names), 0.25), byRoot: map[string]*topic{}}
	ch.largest = largestFolder * ch.least
	topics := c.topics()
	for _, t := range topics {
		c.judge(t, ch.largest)
	}
	dropFragments(topics)
	if eager {
		ch.least /= 2
	}
	ch.reservePlaces(topics)
	ch.takeBest(topics)
	ch.takeClusters(topics)
	ch.attachByTies()
	ch.takeFolders(topics)
	ch.takePrefixes(topics)
	ch.attachByTies()
	ch.takeFeatures(topics)
	ch.takeConventions(topics)
	for _, t := range ch.chosen {
		slices.SortFunc(t.members, byMass)
		t.score = massOf(t.members) * t.quality
	}
	slices.SortFunc(ch.chosen, func(a, b *topic) int { return byScore(b, a) })
	return ch.chosen
}

// byScore puts the best last. Of equal ones that is the longer phrase.
func byScore(a, b *topic) int {
	return cmp.Or(cmp.Compare(a.score, b.score), len(a.key)-len(b.key), strings.Compare(b.key, a.key))
}

func isClaimed(n *name) bool { return n.topic != nil }

func unclaimed(names []*name) []*name { return slices.DeleteFunc(slices.Clone(names), isClaimed) }

// reservePlaces keeps a strong topic's own file or close-knit folder from the families that reach into
// it, so that *Dialog does not swallow settings-dialog/, nor *Delta the HistoryDelta of history.ts.
func (ch *chooser) reservePlaces(topics []*topic) {
	const strong, closeKnit = 1.5, 1.2
	owners, depths := map[*file]*topic{}, map[*file]int{}
	reserve := func(f *file, t *topic, depth int) {
		if owners[f] == nil || depth > depths[f] {
			owners[f], depths[f] = t, depth
		}
	}
	for _, t := range topics {
		if t.scoreOf(t.candidates) < strong*ch.least {
			continue
		}
		for _, f := range t.titled {
			reserve(f, t, -len(t.key))
		}
		for _, dir := range t.folders {
			isKnit := t.isInterface() || closeness(dir.files, len(ch.files)) >= closeKnit
			if !ch.isOneSubject(dir, ch.largest) || len(dir.files) < fewestMembers || !isKnit {
				continue
			}
			for _, f := range dir.files {
				reserve(f, t, len(dir.path))
			}
		}
	}
	for _, t := range topics {
		t.candidates = slices.DeleteFunc(t.candidates, func(n *name) bool {
			owner := owners[n.home]
			// job_registry.py is still a part of "job".
			isWider := owner != nil && depths[n.home] < 0 && strings.HasPrefix(owner.phrase, t.phrase+" ")
			return owner != nil && owner != t && !isWider && (n != t.head || depths[n.home] > 0)
		})
	}
}

// takeBest takes the best topic, again and again, each from the names that those before have left.
func (ch *chooser) takeBest(topics []*topic) {
	var queue []*topic
	for _, t := range topics {
		t.score = t.scoreOf(t.candidates)
		if t.score >= ch.least {
			queue = append(queue, t)
		}
	}
	slices.SortFunc(queue, byScore)
	for len(queue) > 0 {
		best := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		left := unclaimed(best.candidates)
		score := best.scoreOf(left)
		if score >= best.score {
			ch.take(best, left)
		} else if score >= ch.least {
			best.score = score
			at, _ := slices.BinarySearchFunc(queue, best, byScore)
			queue = slices.Insert(queue, at, best)
		}
	}
}

// scoreOf is 0 if what is left of the topic is too little, or is no longer what the phrase means.
func (t *topic) scoreOf(left []*name) float64 {
	mass := massOf(left)
	// FooError and FooOptions come with any Foo, so they join a concept but do not make one.
	telling := count(left, func(n *name) bool { return !isPlumbing(phraseOf(n.parts)) || n == t.head })
	isThin := telling == 0 || telling < fewestMembers && mass < 1
	keepsCore := slices.ContainsFunc(left, func(n *name) bool {
		leadsItsFile := slices.Index(n.home.names, n) == 0
		return n == t.head && !t.isInterface() || leadsItsFile && slices.Contains(t.titled, n.home)
	})
	if isThin || !keepsCore && 2*mass < massOf(t.candidates) {
		return 0
	}
	if telling < fewestMembers {
		mass *= byFewNames
	}
	return t.quality * mass
}

// take gives names to a topic, or to the chosen one that has another form of its word.
func (ch *chooser) take(t *topic, names []*name) {
	owner := ch.byRoot[root(t.key)]
	if owner == nil {
		owner = t
		ch.byRoot[root(t.key)], ch.chosen = t, append(ch.chosen, t)
	} else if owner != t && !slices.Contains(owner.merged, t) {
		owner.merged = append(owner.merged, t)
	}
	owner.claim(names)
}

func (t *topic) claim(names []*name) {
	for _, n := range names {
		if n.topic == nil {
			n.topic, t.members = t, append(t.members, n)
		}
	}
}
