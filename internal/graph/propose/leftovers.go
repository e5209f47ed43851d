package propose

import (
	"path"
	"slices"
	"strings"
)

// A file joins a topic that has this share of its ties, or the smaller share if they are neighbours.
const leastTie, leastNeighbourTie = 0.45, 0.33

// owner returns the topic that has the file's heaviest claimed name, or nil.
func (f *file) owner() *topic {
	if at := slices.IndexFunc(f.names, isClaimed); at >= 0 {
		return f.names[at].topic
	}
	return nil
}

func (f *file) isFree() bool { return len(f.names) > 0 && f.owner() == nil }

// takeClusters takes the topics that are too small by their names alone, and large enough with the
// free files that are tied to them: a router with its tree.
func (ch *chooser) takeClusters(topics []*topic) {
	var seeds []*topic
	for _, t := range topics {
		t.score = t.scoreOf(unclaimed(t.candidates))
		if t.score >= ch.least/3 && t.quality >= byTypeOrPlace && len(t.members) == 0 {
			seeds = append(seeds, t)
		}
	}
	slices.SortFunc(seeds, byScore)
	for _, t := range slices.Backward(seeds) {
		left := unclaimed(t.candidates)
		satellites := satellitesOf(homesOf(left))
		score := t.scoreOf(left)
		for _, f := range satellites {
			score += massOf(f.names)
		}
		if t.scoreOf(left) > 0 && score >= ch.least {
			ch.take(t, left)
			for _, f := range satellites {
				left[0].topic.join(f)
			}
		}
	}
}

// satellitesOf returns the free files that have more to do with these than with anything else.
func satellitesOf(files []*file) []*file {
	inside, seen := setOf(files), setOf(files)
	var satellites []*file
	for _, f := range files {
		for _, t := range f.ties {
			if !seen[t.to] && t.to.isFree() && t.to.tiedTo(inside.has) >= leastTie {
				satellites = append(satellites, t.to)
			}
			seen[t.to] = true
		}
	}
	return satellites
}

func (t *topic) join(f *file) {
	t.claim(f.names)
	t.joined = append(t.joined, f)
}

// takeFolders makes a topic of the free files that a folder still has, the deepest folder first.
func (ch *chooser) takeFolders(topics []*topic) {
	named := map[*folder]*topic{}
	var folders []*folder
	for _, t := range topics {
		if !isGeneric(t.phrase) || isPlaceOnly(t.phrase) {
			for _, dir := range t.folders {
				named[dir], folders = t, append(folders, dir)
			}
		}
	}
	slices.SortFunc(folders, func(a, b *folder) int { return strings.Compare(b.path, a.path) })
	for _, dir := range folders {
		if ch.isMostOfProject(dir) {
			continue
		}
		depth := 2
		if dir.isUmbrella() {
			depth = 1
		}
		var left []*name
		for _, f := range dir.files {
			// What lies deeper has less to do with the folder's name, and the name may be a mere prefix.
			if f.isFree() && strings.Count(f.path[len(dir.path):], "/") <= depth {
				left = append(left, f.names...)
			}
		}
		t := named[dir]
		if ch.isArea(left) || len(left) > 0 && ch.byRoot[root(t.key)] != nil {
			t.quality = max(t.quality, byNothing)
			ch.take(t, left)
		}
	}
}

// takePrefixes does the same for free files whose names start alike.
func (ch *chooser) takePrefixes(topics []*topic) {
	for _, t := range topics {
		if t.quality == 0 {
			continue
		}
		var left []*name
		for _, f := range t.prefixed() {
			if f.isFree() {
				left = append(left, f.names...)
			}
		}
		if ch.isArea(left) {
			t.quality = max(t.quality, byNothing)
			ch.take(t, left)
		}
	}
}

// takeFeatures makes a topic of a free file that is too small by itself, if it is named after something that
// has a section in the manual, or that several commits name.
func (ch *chooser) takeFeatures(topics []*topic) {
	const fewestCommits = 4
	for _, t := range topics {
		var left []*name
		for _, f := range t.titled {
			if f.isFree() && slices.ContainsFunc(f.names, (*name).isTitle) {
				left = append(left, f.names...)
			}
		}
		if len(left) == 0 || t.quality < byTypeOrPlace || massOf(left) < 1 {
			continue
		}
		if len(ch.manual.headed[t.key]) > 0 || ch.timesNamed(t) >= fewestCommits {
			ch.take(t, left)
		}
	}
}

// takeConventions makes a topic of a type that the functions of several free files are named after, as where
// each package has its Middleware or its NewCodec. A family has only types, so it does not show these.
func (ch *chooser) takeConventions(topics []*topic) {
	functions, files := map[string][]*name{}, map[string][]*file{}
	for _, id := range ch.inventory.Identifiers {
		f, n := ch.byPath[id.File], ch.byText[id.Name]
		if id.Kind != "function" || !id.Public || f == nil || n == nil || f.owner() != nil {
			continue
		}
		for _, span := range spans(n.parts, false) {
			key := keyOf(phraseOf(span))
			files[key] = withOnce(files[key], f)
			if n.home == f && n.mass > 0 && !n.isType() {
				functions[key] = withOnce(functions[key], n)
			}
		}
	}
	for _, t := range topics {
		left := unclaimed(functions[t.key])
		isSubject := t.head != nil && !isClaimed(t.head) && !isGeneric(t.phrase) && !isVerb(t.phrase)
		if isSubject && len(left) > 0 && len(files[t.key]) >= fewestMembers {
			t.quality = max(t.quality, byNothing)
			ch.take(t, append(left, t.head))
		}
	}
}

// isArea reports whether names that nothing has claimed are spread over enough files to need a concept.
func (ch *chooser) isArea(left []*name) bool {
	files := len(homesOf(left))
	return files >= 2*fewestMembers-1 || files >= fewestMembers && massOf(left) >= ch.least/2
}

// attachByTies gives each free file to the topic that it has most to do with, if that is much.
func (ch *chooser) attachByTies() {
	choices := make([]*topic, len(ch.files))
	for i, f := range ch.files {
		if f.isFree() {
			choices[i] = f.closestTopic()
		}
	}
	for i, t := range choices {
		if t != nil {
			t.join(ch.files[i])
		}
	}
}

func (f *file) closestTopic() *topic {
	var topics []*topic
	hasNeighbour := map[*topic]bool{}
	for _, tie := range f.ties {
		t := tie.to.owner()
		if _, seen := hasNeighbour[t]; !seen && t != nil {
			topics = append(topics, t)
		}
		hasNeighbour[t] = hasNeighbour[t] || path.Dir(tie.to.path) == path.Dir(f.path)
	}
	var closest *topic
	best := 0.0
	for _, t := range topics {
		share, least := f.tiedTo(func(other *file) bool { return other.owner() == t }), leastTie
		if hasNeighbour[t] {
			least = leastNeighbourTie
		}
		if share >= least && share > best {
			closest, best = t, share
		}
	}
	return closest
}
