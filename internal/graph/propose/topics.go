package propose

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
)

// topic is a candidate concept: a phrase, and all that in the code goes by it.
type topic struct {
	key, phrase string
	// head is the type that the phrase names, and implementers are those that implement or extend it.
	head         *name
	implementers []*name
	// family holds the types that have the phrase in their names.
	family []*name
	// titled are the files that the phrase names, and kin those that have it among other words.
	titled, kin []*file
	// folders are those that the phrase names.
	folders []*folder

	// candidates are the names that it could claim, and quality says how good a subject it is.
	candidates     []*name
	quality, score float64

	// members are the names that it has claimed, and joined the files that came to it by their ties alone.
	members []*name
	joined  []*file
	// merged are the topics that turned out to be other forms of its word.
	merged []*topic
}

// folder holds every file below a path.
type folder struct {
	path  string
	files []*file
	mass  float64
}

// isUmbrella reports whether the folder mostly holds others that are subjects themselves, as internal/text
// holds markdown and shell.
func (dir *folder) isUmbrella() bool {
	below, own := map[string]int{}, phraseOf(split(path.Base(dir.path)))
	for _, f := range dir.files {
		// Files that are named after the outer folder are its own, however they are sorted within it.
		isOwn := len(f.parts) > 0 && hasPhrase(own, f.parts[0].word)
		if inner, _, isDeeper := strings.Cut(f.path[len(dir.path)+1:], "/"); isDeeper && !isOwn {
			below[inner]++
		}
	}
	subjects, files := 0, 0
	for inner, held := range below {
		if held >= fewestMembers && !isGeneric(phraseOf(split(inner))) {
			subjects, files = subjects+1, files+held
		}
	}
	return subjects >= fewestMembers && 3*files >= 2*len(dir.files)
}

// topicSet collects topics by key.
type topicSet map[string]*topic

func (s topicSet) get(phrase string) *topic {
	key := keyOf(phrase)
	if s[key] == nil {
		s[key] = &topic{key: key, phrase: phrase}
	}
	t := s[key]
	if len(phrase) > len(t.phrase) {
		t.phrase = phrase // "rw lock" says more than "rwlock"
	}
	return t
}

// topics returns every phrase in the names of types, files and folders, sorted by key.
func (c *code) topics() []*topic {
	all := topicSet{}
	all.addFamilies(c.names)
	all.addImplementers(c)
	all.addFiles(c.files)
	all.addFolders(c)
	var topics []*topic
	for _, key := range slices.Sorted(maps.Keys(all)) {
		// The project's own name, perhaps with a letter added, is no subject within it.
		if !c.brands[key] && !c.brands[key[:len(key)-1]] {
			topics = append(topics, all[key])
		}
	}
	return topics
}

// addFamilies counts C's functions, which do the work of types there and start with their subject.
func (s topicSet) addFamilies(names []*name) {
	for _, n := range names {
		if n.isDetail || !n.isType() && !n.isC() {
			continue
		}
		if n.isType() && len(n.parts) <= longestPhrase {
			if t := s.get(phraseOf(n.parts)); t.head == nil || n.mass > t.head.mass {
				t.head = n
			}
		}
		for _, span := range spans(n.parts, n.isC()) {
			t := s.get(phraseOf(span))
			t.family = withOnce(t.family, n)
		}
	}
}

func (s topicSet) addImplementers(c *code) {
	for _, n := range c.names {
		for _, id := range n.ids {
			for _, super := range id.Implements {
				head := c.byText[super]
				if head == nil || head == n || head.isDetail || !head.canBeImplemented() {
					continue
				}
				// SecurityBase and AbstractStore stand for security and store, if nothing else does.
				phrase := strings.TrimPrefix(strings.TrimPrefix(phraseOf(head.parts), "abstract "), "base ")
				t := s.get(strings.TrimSuffix(strings.TrimSuffix(phrase, " base"), " interface"))
				if t.head == head || t.head == nil && len(head.parts) <= longestPhrase {
					t.head = head
					t.implementers = withOnce(t.implementers, n)
				}
			}
		}
	}
}

func (s topicSet) addFiles(files []*file) {
	for _, f := range files {
		for _, span := range spans(f.parts, false) {
			t := s.get(phraseOf(span))
			if len(span) == len(f.parts) || len(span) == len(f.subject) && span[0] == f.subject[0] {
				t.titled = withOnce(t.titled, f)
			} else {
				t.kin = withOnce(t.kin, f)
			}
		}
	}
}

func (s topicSet) addFolders(c *code) {
	folders := map[string]*folder{}
	for _, f := range c.files {
		for dir := path.Dir(f.path); dir != "."; dir = path.Dir(dir) {
			if folders[dir] == nil {
				folders[dir] = &folder{path: dir}
			}
			folders[dir].files = append(folders[dir].files, f)
			folders[dir].mass += massOf(f.names)
		}
	}
	// A folder with little in it but one that is better named only leads there, as rack/ does to protection/.
	leadsOn := map[string]bool{}
	for dir, inner := range folders {
		outer := folders[path.Dir(dir)]
		if outer != nil && 10*len(inner.files) >= 9*len(outer.files) && !isGeneric(phraseOf(split(path.Base(dir)))) {
			leadsOn[outer.path] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		// Of Acme.Billing and acme-billing, the subject is the last part.
		base := path.Base(dir)
		parts := c.unbranded(split(base[strings.LastIndexByte(base, '.')+1:]))
		parts = withoutRole(parts)
		if len(parts) > 0 && len(parts) <= longestPhrase && !isDomain(dir) && !leadsOn[dir] {
			t := s.get(phraseOf(parts))
			t.folders = append(t.folders, folders[dir])
		}
	}
}

// isDomain is true of the acme of java/com/acme, which names the authors.
func isDomain(dir string) bool {
	return slices.Contains([]string{"com", "org"}, path.Base(path.Dir(dir)))
}

func (n *name) isTrueInterface() bool {
	return slices.Contains([]string{"trait", "interface", "protocol"}, n.ids[0].Kind)
}

// canBeImplemented is false of a Go struct that others embed, of a Rust struct that only shares
// its name with another crate's trait, and of a Ruby module, which any class may mix in.
func (n *name) canBeImplemented() bool {
	return n.isTrueInterface() || slices.ContainsFunc(n.ids, func(id anchors.Identifier) bool {
		extension := path.Ext(id.File)
		return id.IsType() && id.Kind != "module" && extension != ".rs" && extension != ".go"
	})
}

func massOf(names []*name) float64 {
	total := 0.0
	for _, n := range names {
		total += n.mass
	}
	return total
}

// homesOf returns the files of the names, each once, in order of path.
func homesOf(names []*name) []*file {
	files := make([]*file, len(names))
	for i, n := range names {
		files[i] = n.home
	}
	slices.SortFunc(files, func(a, b *file) int { return a.number - b.number })
	return slices.Compact(files)
}
