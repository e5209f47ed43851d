package propose

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	// fewestMembers keeps one-off names from becoming concepts.
	fewestMembers = 3
	// A phrase that no type, file or folder bears needs more files, since they may share only an adjective.
	fewestUnvouched = 3
	// mostImplementers is where an interface starts to be a layer or a capability, such as Serializable.
	mostImplementers = 20

	// What vouches for a topic multiplies its score: Provider with its implementations beats
	// session/ with its Session, which beats either alone, which beats a bare *Wrapper.
	byInterface    = 1.3
	byTypeAndPlace = 1.2
	byTypeOrPlace  = 1.0
	byNothing      = 0.6
	// A feature that the manual or commits name beats a container that every file uses: FTP beats llist.
	byManual    = 1.3
	byCommits   = 1.7
	byFewNames  = 0.75
	byContainer = 0.5
)

// judge finds the names that a topic could claim, and its quality, which is 0 if it is no subject.
func (c *code) judge(t *topic, largest float64) {
	t.dropUnrelatedImplementers()
	files := slices.Clone(t.titled)
	for _, dir := range t.folders {
		if c.isOneSubject(dir, largest) {
			files = append(files, dir.files...)
		}
	}
	hasPlace := len(files) > 0
	switch {
	case len(withoutRole(split(t.phrase))) < len(strings.Fields(t.phrase)) && !t.isInterface():
		return // the subject of UserService is the user
	case isPlaceOnly(t.phrase):
		// config/ is a subject, but HttpConfig belongs with HTTP.
		t.family = slices.DeleteFunc(t.family, func(n *name) bool { return !slices.Contains(files, n.home) })
		t.kin = nil
	case isGeneric(t.phrase) && (!t.isInterface() || isPlumbing(t.phrase) && lastWord(t.phrase) != "type"):
		return // ParamType may be a real interface, but ParseError is plumbing even as a base class
	}
	names := slices.Concat(t.family, t.implementers)
	for _, f := range slices.Concat(files, t.kin) {
		names = append(names, f.names...)
	}
	names = slices.DeleteFunc(names, func(n *name) bool {
		return n.mass == 0 && (n != t.head || n.homes(true) > mostHomes)
	})
	slices.SortFunc(names, byMass)
	t.candidates = t.withoutNamesakes(slices.Compact(names))
	if len(t.candidates) == 0 {
		return
	}
	c.narrowToPlace(t, files)
	t.quality = t.vouching(hasPlace) * t.unity(t.candidates, len(c.files))
	if c.manual.subjects[t.key] {
		t.quality *= byManual
	}
	t.quality *= min(1+0.15*math.Log2(float64(max(1, c.timesNamed(t)))), byCommits)
	if isContainer(t.key) {
		t.quality *= byContainer
	}
}

// isOneSubject is false of a folder that is left to be shared out among smaller topics.
func (c *code) isOneSubject(dir *folder, largest float64) bool {
	// Private names cannot be used from elsewhere, so such a program keeps all its subjects in one package.
	isWholeProgram := c.takesPrivate && c.isMostOfProject(dir)
	return dir.mass <= largest && !dir.isUmbrella() && !isWholeProgram
}

// isMostOfProject is true of a folder that is the project itself, rather than a part of it.
func (c *code) isMostOfProject(dir *folder) bool { return 2*len(dir.files) > len(c.files) }

// dropFragments rules out "limit" where each type that has the word is a kind of RateLimit.
func dropFragments(topics []*topic) {
	byKey := map[string]*topic{}
	for _, t := range topics {
		byKey[t.key] = t
	}
	for _, whole := range topics {
		if whole.head == nil || whole.quality == 0 || len(whole.family) < fewestMembers {
			continue
		}
		for _, span := range spans(split(whole.phrase), false) {
			t := byKey[keyOf(phraseOf(span))]
			if t != nil && t.head == nil && len(t.folders) == 0 && len(t.family) == len(whole.family) &&
				massOf(t.candidates) <= 1.5*massOf(whole.candidates) {
				t.quality = 0
			}
		}
	}
}

// timesNamed counts the commits to the topic's code that have its phrase in their subject.
func (c *code) timesNamed(t *topic) int {
	inside := setOf(homesOf(t.candidates))
	return count(c.commitsNaming[t.key], func(changed *commit) bool {
		return slices.ContainsFunc(changed.files, inside.has)
	})
}

// prefixed returns the files whose names start with the phrase, which groups them as a folder would.
func (t *topic) prefixed() []*file {
	return slices.DeleteFunc(slices.Clone(t.kin), func(f *file) bool {
		return !strings.HasPrefix(phraseOf(f.parts), t.phrase+" ")
	})
}

func (t *topic) isInterface() bool { return len(t.implementers) >= fewestMembers-1 }

// dropUnrelatedImplementers forgets the implementers of an interface that many types have which are
// alike in nothing else, and private ones unless a true interface has few others.
func (t *topic) dropUnrelatedImplementers() {
	if t.head == nil {
		return
	}
	alike := count(t.implementers, func(n *name) bool {
		isNear := safefile.Within(path.Dir(t.head.home.path), n.home.path)
		return isNear || strings.Contains(keyOf(phraseOf(n.parts)), t.key)
	})
	if len(t.implementers) > mostImplementers && 3*alike < len(t.implementers) {
		t.implementers = nil
	}
	isDetail := func(n *name) bool { return n.isDetail }
	hidden := count(t.implementers, isDetail)
	if 2*hidden <= len(t.implementers) || !t.head.isTrueInterface() || isGeneric(t.phrase) {
		t.implementers = slices.DeleteFunc(t.implementers, isDetail)
	}
}

// withoutNamesakes drops the names that only share the topic's word: those in a file that has no tie
// to its other files and no neighbour among them.
func (t *topic) withoutNamesakes(names []*name) []*name {
	files := homesOf(names)
	inside, inFolder := setOf(files), map[string]int{}
	for _, f := range files {
		inFolder[path.Dir(f.path)]++
	}
	belongs := setOf(homesOf(t.implementers))
	for _, f := range files {
		isTied := slices.ContainsFunc(f.ties, func(tie tie) bool { return inside[tie.to] })
		belongs[f] = belongs[f] || isTied || inFolder[path.Dir(f.path)] > 1
	}
	if !slices.ContainsFunc(files, belongs.has) {
		belongs = setOf(homesOf(names[:min(1, len(names))]))
	}
	return slices.DeleteFunc(names, func(n *name) bool { return !belongs[n.home] })
}

// narrowToPlace keeps only the topic's own files and those tied to them, if that makes a better topic:
// history.ts with its actions, and without ChatHistory.
func (c *code) narrowToPlace(t *topic, place []*file) {
	const least = 0.05
	inside := setOf(place)
	near := setOf(slices.Concat(place, homesOf(t.implementers)))
	for _, f := range homesOf(t.candidates) {
		near[f] = near[f] || f.tiedTo(inside.has) >= least
	}
	narrow := slices.DeleteFunc(slices.Clone(t.candidates), func(n *name) bool { return !near[n.home] })
	worth := func(names []*name) float64 { return massOf(names) * t.unity(names, len(c.files)) }
	if worth(narrow) > worth(t.candidates) {
		t.candidates = narrow
	}
}

func (t *topic) vouching(hasPlace bool) float64 {
	hasHead := slices.Contains(t.candidates, t.head)
	switch {
	case t.isInterface():
		return byInterface
	case !hasHead && strings.HasSuffix(t.phrase, "ed") && len(t.phrase) > len("embed") && len(t.titled) < 2:
		return byNothing // committed.go says how its subject is, and not what it is
	case hasHead && hasPlace:
		return byTypeAndPlace
	case hasHead || hasPlace:
		return byTypeOrPlace
	case isPlaceOnly(t.phrase) || isVerb(t.phrase):
		return 0
	case len(t.prefixed()) >= fewestUnvouched:
		return byTypeOrPlace
	case len(t.kin) >= fewestUnvouched || len(t.family) >= 2*fewestMembers-1:
		return byNothing
	}
	return 0
}

// unity is above 1 for files that hang together, and below it for those that do not.
func (t *topic) unity(names []*name, all int) float64 {
	const least, most = 0.2, 1.3
	files := homesOf(names)
	if len(files) < fewestMembers {
		return 1
	}
	ratio := closeness(files, all)
	unity := min(max(ratio*ratio, least), most)
	inOneFolder := slices.ContainsFunc(t.folders, func(dir *folder) bool {
		return 3*count(files, func(f *file) bool { return safefile.Within(dir.path, f.path) }) >= 2*len(files)
	})
	areNeighbours := len(files) <= mostImplementers && 3*mostInOneFolder(files) >= 2*len(files)
	if (inOneFolder || areNeighbours || t.isInterface()) && len(files) <= 2*mostImplementers {
		return max(unity, 0.8) // alternatives to one another need not use one another
	}
	return unity
}

func mostInOneFolder(files []*file) int {
	most, counts := 0, map[string]int{}
	for _, f := range files {
		counts[path.Dir(f.path)]++
		most = max(most, counts[path.Dir(f.path)])
	}
	return most
}
