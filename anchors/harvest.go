package anchors

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/project"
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

// harvest is what the rules take from the code.
type harvest struct {
	code    *code
	rules   *rules
	winners winners
	damaged []source
	unread  []failure
	// doubted holds the places where each key may be defined behind a syntax error, once asked for.
	doubted map[string][]place
	// unreadFor holds the first unread file that each concept's rule covers, once asked for.
	unreadFor map[*kgbuild.Concept]string
}

// reap applies the rules to the code. It keeps a verdict for each version of each file, so a warm
// run looks only at the files that changed and at the few that hold anchors. cacheName tells apart
// the graphs and views of one project.
func reap(c *code, r *rules, cacheName string) *harvest {
	h := &harvest{code: c, rules: r, winners: winners{}}
	if len(r.concepts) == 0 {
		return h
	}
	cache := loadTable(filepath.Join(project.CacheDir(c.root), fmt.Sprintf("verdicts-%016x", xxh3.HashString(cacheName))),
		fmt.Sprint(cacheRevision, symbols.Version(), r.hash()))
	verdicts := make([][]byte, len(c.files))
	var unjudged []source
	var positions []int
	for i, file := range c.files {
		var cached bool
		if verdicts[i], cached = cache.get(file.version); cached {
			continue
		}
		if r.mayUse(file.path) {
			unjudged, positions = append(unjudged, file), append(positions, i)
		} else {
			cache.put(file.version, nil)
		}
	}
	judged := make([]bool, len(unjudged))
	h.unread = c.mine(unjudged, func(i int, m symbols.File) {
		verdicts[positions[i]], judged[i] = r.judge(unjudged[i].path, m).encode(), true
	})
	for i, file := range unjudged {
		if judged[i] {
			cache.put(file.version, verdicts[positions[i]])
		}
	}
	cache.save(len(c.files))
	h.gather(verdicts)
	return h
}

func (r *rules) judge(file string, m symbols.File) verdict {
	v, at := verdict{generated: m.Generated, damaged: len(m.Unparsed) > 0}, placeOf(file, m.Generated)
	for i := range m.Symbols {
		if s := &m.Symbols[i]; len(s.Methods) > 0 && r.asksWhatImplements {
			v.undecided = append(v.undecided, *s)
		} else if bid, taken := r.best(s, at); taken {
			v.claims = append(v.claims, bid)
		}
	}
	return v
}

func (h *harvest) gather(verdicts [][]byte) {
	var undecided []goType
	for i, encoded := range verdicts {
		if len(encoded) == 0 {
			continue
		}
		v, file := decodeVerdict(encoded), h.code.files[i]
		for _, bid := range v.claims {
			h.winners.add(bid)
		}
		if len(v.undecided) > 0 {
			at := placeOf(file.path, v.generated)
			for j := range v.undecided {
				undecided = append(undecided, goType{&v.undecided[j], at})
			}
		}
		if v.damaged {
			h.damaged = append(h.damaged, file)
		}
	}
	linkMethodSets(undecided)
	for _, t := range undecided {
		if bid, taken := h.rules.best(t.Symbol, t.at); taken {
			h.winners.add(bid)
		}
	}
}

// holds returns a file that may still define a term which was not found, or "".
func (h *harvest) holds(concept *kgbuild.Concept, term string) string {
	if !mightTake(&concept.Rule, term) {
		return ""
	}
	if h.doubted == nil {
		h.readDoubts()
	}
	for _, at := range h.doubted[thesaurus.Key(term)] {
		if covers(&concept.Rule, at) {
			return at.path
		}
	}
	file, known := h.unreadFor[concept]
	if !known {
		mayDefine := func(f failure) bool {
			return strings.HasSuffix(f.path, "/") || covers(&concept.Rule, placeOf(f.path, false))
		}
		if i := slices.IndexFunc(h.unread, mayDefine); i >= 0 {
			file = h.unread[i].path
		}
		h.unreadFor[concept] = file
	}
	return file
}

func (h *harvest) readDoubts() {
	files := make([]symbols.File, len(h.damaged))
	h.unread = append(h.unread, h.code.mine(h.damaged, func(i int, m symbols.File) { files[i] = m })...)
	h.doubted, h.unreadFor = map[string][]place{}, map[*kgbuild.Concept]string{}
	for i, m := range files {
		at := placeOf(h.damaged[i].path, m.Generated)
		for _, word := range m.Unparsed {
			key := thesaurus.Key(word)
			h.doubted[key] = append(h.doubted[key], at)
		}
	}
}
