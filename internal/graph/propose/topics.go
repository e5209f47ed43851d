package propose

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

const longestPhrase = 3 // words

// topic is a candidate concept: a phrase, and all that in the code goes by it.
type topic struct {
	// key is the phrase without its spaces, so that RwLock and rwlock/ meet.
	key, phrase string
	// head is the type that the phrase names, and implementers are those that implement or extend it.
	head         *name
	implementers []*name
	// family holds the names that have the phrase in them.
	family []*name
	// place is the folder or file that the phrase names, and residents are the names defined in it.
	place     string
	residents []*name

	// advertised says that the README has the phrase.
	advertised bool

	// members is every name that joins the concept, and picked those that join only as residents.
	members, picked []*name
	lenient         bool
	score           float64
}

// topicSet collects topics by key. Names are added most used first, and each list stays in that order.
type topicSet map[string]*topic

func keyOf(phrase string) string { return strings.ReplaceAll(phrase, " ", "") }

func (s topicSet) get(phrase string) *topic {
	key := keyOf(phrase)
	if s[key] == nil {
		s[key] = &topic{key: key, phrase: phrase}
	}
	return s[key]
}

// topics returns the candidates among names, sorted by key.
func (c *code) topics(names []*name, lenient bool) []*topic {
	set := topicSet{}
	set.addFamilies(names)
	set.addImplementers(names, c.byText)
	// An interface such as a logger's Sink may be public while all that implements it is not.
	set.addImplementers(c.hidden, c.byText)
	projectWords := phraseOf(split(filepath.Base(c.root)))
	set.addPlaces(names, func(word string) bool { return c.brands[word] || hasPhrase(projectWords, word) })
	var topics []*topic
	for _, key := range slices.Sorted(maps.Keys(set)) {
		t := set[key]
		t.dropHiddenIfSpare()
		// The project's own name, perhaps with a letter added, is no subject within it.
		isProject := key == keyOf(projectWords) || key[:len(key)-1] == keyOf(projectWords) || c.brands[key]
		t.lenient = lenient
		if len(t.family)+len(t.implementers)+len(t.residents) >= fewestMembers && !isProject && !words.IsStop(key) {
			t.advertised = strings.Contains(c.readme, " "+t.phrase+" ")
			topics = append(topics, t)
		}
	}
	return topics
}

// dropHiddenIfSpare keeps private implementers only for a true interface that has too few public ones.
func (t *topic) dropHiddenIfSpare() {
	if hidden := count(t.implementers, (*name).isPrivate); hidden > 0 && (len(t.implementers)-hidden >= fewestMembers-1 || !t.head.isTrueInterface() || isGeneric(t.phrase)) {
		t.implementers = slices.DeleteFunc(t.implementers, (*name).isPrivate)
	}
}

func (s topicSet) addFamilies(names []*name) {
	for _, n := range names {
		for _, span := range n.spans() {
			addOnce(&s.get(phraseOf(span)).family, n)
		}
		if n.isType() && len(n.parts) <= longestPhrase {
			if t := s.get(phraseOf(n.parts)); t.head == nil {
				t.head = n
			}
		}
	}
}

func (s topicSet) addImplementers(names []*name, byText map[string]*name) {
	for _, n := range names {
		for _, id := range n.ids {
			for _, super := range id.Implements {
				head := byText[super]
				if head == nil || head == n || !head.canBeImplemented() {
					continue
				}
				// SecurityBase and AbstractStore stand for security and store, if nothing else does.
				phrase := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(phraseOf(head.parts), "abstract "), "base "), " base")
				if t := s.get(phrase); t.head == head || t.head == nil && len(head.parts) <= longestPhrase {
					t.head = head
					addOnce(&t.implementers, n)
				}
			}
		}
	}
}

func (s topicSet) addPlaces(names []*name, isBrand func(word string) bool) {
	residents := map[string][]*name{}
	for _, n := range names {
		for _, id := range n.ids {
			for place := id.File; place != "." && id.IsDefinition(); place = path.Dir(place) {
				list := residents[place]
				addOnce(&list, n)
				residents[place] = list
			}
		}
	}
	wraps := map[string]bool{} // folders with little in them but a better named one, as rack/ has protection/
	for _, place := range slices.Backward(slices.Sorted(maps.Keys(residents))) {
		base, _, _ := strings.Cut(path.Base(place), ".")
		if !isFile(place) {
			base = path.Base(place)
		}
		parts := slices.DeleteFunc(split(base), func(p part) bool { return isBrand(p.word) })
		// A folder with most of a sizeable project in it is the project, and _name is private by custom.
		isAll := !isFile(place) && 2*len(residents[place]) > len(names) && len(names) > mostFromPackage
		isProject := len(parts) == 0 // com/example/ only leads to com/example/project/
		for above := path.Dir(place); above != "." && !isFile(place) && (isProject || !isGeneric(phraseOf(parts))); above = path.Dir(above) {
			wraps[above] = wraps[above] || 10*len(residents[place]) >= 9*len(residents[above]) && (!isProject || above == path.Dir(place))
		}
		if isProject || len(parts) > longestPhrase || isAll || wraps[place] || strings.HasPrefix(base, "_") {
			continue
		}
		if t := s.get(phraseOf(parts)); len(residents[place]) >= len(t.residents) {
			t.place, t.residents = place, residents[place]
		}
	}
}

// addOnce relies on a name's being added to a list only while it is the one in hand.
func addOnce(list *[]*name, n *name) {
	if len(*list) == 0 || (*list)[len(*list)-1] != n {
		*list = append(*list, n)
	}
}
