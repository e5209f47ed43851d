package anchors

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// winners holds the strongest claim on each key. Of equal claims the first stands.
type winners map[string]claim

func (w winners) add(bid claim) {
	key := thesaurus.Key(bid.name)
	if old, claimed := w[key]; !claimed || bid.beats(old) {
		w[key] = bid
	}
}

// assignment is what the rules take from the code.
type assignment struct {
	code    *code
	rules   *rules
	winners winners
	damaged []source
	unread  []failure
	// unparsed holds the places where each key may be defined behind a syntax error, once asked for.
	unparsed map[string][]place
	// unreadFor holds the first unread file that each concept's rule covers, once asked for.
	unreadFor map[*kgbuild.Concept]string
}

// assign applies the rules to the code. It keeps the claims on each version of each file, so a warm
// run looks only at the files that changed and at the few that hold anchors. cacheName tells apart
// the graphs and views of one project.
func assign(c *code, r *rules, cacheName string) *assignment {
	a := &assignment{code: c, rules: r, winners: winners{}}
	if len(r.concepts) == 0 {
		return a
	}
	cache := loadTable(c.root, fmt.Sprintf("claims-%016x", xxh3.HashString(cacheName)), fmt.Sprint(r.hash()))
	claims := make([][]byte, len(c.files))
	var uncached []source
	var positions []int
	isUsable := r.usable()
	for i, file := range c.files {
		if encoded, cached := cache.get(file.version); cached {
			claims[i] = encoded
		} else if isUsable(file.path) {
			uncached, positions = append(uncached, file), append(positions, i)
		} else {
			cache.put(file.version, nil)
		}
	}
	var saving sync.Mutex
	a.unread = c.mine(uncached, func(i int, m symbols.File) {
		claims[positions[i]] = r.claimsOn(uncached[i].path, m).encode()
		saving.Lock()
		defer saving.Unlock()
		cache.put(uncached[i].version, claims[positions[i]])
	})
	cache.save(len(c.files))
	a.gather(claims)
	return a
}

func (r *rules) claimsOn(file string, m symbols.File) fileClaims {
	v, at := fileClaims{generated: m.Generated, damaged: len(m.Unparsed) > 0}, placeOf(file, m.Generated)
	for i := range m.Symbols {
		if s := &m.Symbols[i]; len(s.Methods) > 0 && r.asksWhatImplements {
			v.undecided = append(v.undecided, *s)
		} else {
			r.matching(s, at, func(p pattern) { v.claims = append(v.claims, claim{s.Name, p.rule, p.strength}) })
		}
	}
	return v
}

func (a *assignment) gather(claims [][]byte) {
	var undecided []goType
	for i, encoded := range claims {
		if len(encoded) == 0 {
			continue
		}
		v, file := decodeClaims(encoded), a.code.files[i]
		for _, bid := range v.claims {
			a.winners.add(bid)
		}
		if len(v.undecided) > 0 {
			at := placeOf(file.path, v.generated)
			for j := range v.undecided {
				undecided = append(undecided, goType{&v.undecided[j], at})
			}
		}
		if v.damaged {
			a.damaged = append(a.damaged, file)
		}
	}
	linkMethodSets(undecided)
	for _, t := range undecided {
		a.rules.matching(t.Symbol, t.at, func(p pattern) { a.winners.add(claim{t.Name, p.rule, p.strength}) })
	}
}

// mayDefine returns a file that may still define a term which was not found, or "".
func (a *assignment) mayDefine(concept *kgbuild.Concept, term string) string {
	if !mightTake(&concept.Rule, term) {
		return ""
	}
	if a.unparsed == nil {
		a.readUnparsed()
	}
	for _, at := range a.unparsed[thesaurus.Key(term)] {
		if covers(&concept.Rule, at) {
			return at.path
		}
	}
	file, known := a.unreadFor[concept]
	if !known {
		isCovered := func(f failure) bool {
			return strings.HasSuffix(f.path, "/") || covers(&concept.Rule, placeOf(f.path, false))
		}
		if i := slices.IndexFunc(a.unread, isCovered); i >= 0 {
			file = a.unread[i].path
		}
		a.unreadFor[concept] = file
	}
	return file
}

func (a *assignment) readUnparsed() {
	files := make([]symbols.File, len(a.damaged))
	a.unread = append(a.unread, a.code.mine(a.damaged, func(i int, m symbols.File) { files[i] = m })...)
	a.unparsed, a.unreadFor = map[string][]place{}, map[*kgbuild.Concept]string{}
	for i, m := range files {
		at := placeOf(a.damaged[i].path, m.Generated)
		for _, word := range m.Unparsed {
			key := thesaurus.Key(word)
			a.unparsed[key] = append(a.unparsed[key], at)
		}
	}
}
