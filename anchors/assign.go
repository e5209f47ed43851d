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
	code  *code
	rules *rules
	// claims has the encoded fileClaims of each of the code's files.
	claims [][]byte
	unread []failure
	// winners and damaged are filled in by gather.
	winners winners
	damaged []source
	// unparsed holds the places where each key may be defined behind a syntax error, once asked for.
	unparsed map[string][]place
	// unreadFor holds the first unread file that each concept's rule covers, once asked for.
	unreadFor map[*kgbuild.Concept]string
}

// assign applies rules to a view's code, which the caller must close. It keeps the claims on each version of
// each file, so a warm run mines only the files that changed.
func assign(graph kgbuild.Graph, v view, list []kgbuild.Rule, options Options) (*assignment, error) {
	r := newRules(list)
	c, err := v.code(r.usable())
	if err != nil {
		return nil, err
	}
	c.progress = options.Progress
	a := &assignment{code: c, rules: r}
	if len(list) > 0 {
		name := fmt.Sprintf("claims-%016x", xxh3.HashString(fmt.Sprint(graph.Dir, options.Staged)))
		a.findClaims(loadTable(c.root, name, fmt.Sprint(xxh3.Hash(encodeRules(list)))))
	}
	return a, nil
}

func (a *assignment) findClaims(cache *table) {
	a.claims = make([][]byte, len(a.code.files))
	var uncached []source
	var positions []int
	isUsable := a.rules.usable()
	for i, file := range a.code.files {
		if encoded, cached := cache.get(file.version); cached {
			a.claims[i] = encoded
		} else if isUsable(file.path) {
			uncached, positions = append(uncached, file), append(positions, i)
		} else {
			cache.put(file.version, nil)
		}
	}
	var saving sync.Mutex
	a.unread = a.code.mine(uncached, func(i int, m symbols.File) {
		encoded := a.rules.claimsOn(uncached[i].path, m).encode()
		a.claims[positions[i]] = encoded
		saving.Lock()
		defer saving.Unlock()
		cache.put(uncached[i].version, encoded)
	})
	cache.save(len(a.code.files))
}

func (r *rules) claimsOn(file string, m symbols.File) fileClaims {
	v, at := fileClaims{generated: m.Generated}, placeOf(file, m.Generated)
	if len(m.Unparsed) > 0 {
		v.damage = xxh3.HashString(strings.Join(m.Unparsed, " ")) | 1
	}
	for _, s := range m.Symbols {
		if len(s.Methods) > 0 && r.asksWhatImplements {
			s.Line = 0
			v.undecided = append(v.undecided, s)
		} else {
			r.matching(&s, at, func(p pattern) { v.claims = append(v.claims, claim{s.Name, p.rule, p.strength}) })
		}
	}
	return v
}

// hash stands for all that a plan takes from the code.
func (a *assignment) hash() (sum uint64) {
	for i, encoded := range a.claims {
		if len(encoded) > 0 {
			sum += xxh3.HashSeed(encoded, xxh3.HashString(a.code.files[i].path))
		}
	}
	for _, f := range a.unread {
		sum += xxh3.HashString(f.path)
	}
	return sum
}

// gather finds the strongest claim on each key.
func (a *assignment) gather() {
	a.winners = make(winners, len(a.claims))
	var undecided []goType
	for i, encoded := range a.claims {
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
		if v.damage != 0 {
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
