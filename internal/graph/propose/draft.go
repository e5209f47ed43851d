package propose

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/decisions"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// draft is a topic on its way to a concept file.
type draft struct {
	topic *topic
	leads []*name
	// home is the existing concept that already stands for the topic, or nil.
	home *kgbuild.Concept
	// name is the title in lower case.
	name, title, description, file string
	// These are the items of anchors::, anchors-in:: and anchors-of::.
	patterns, paths, kinds []string
	synonyms               []Synonym

	// What the last trial found.
	concept *kgbuild.Concept
	stats   anchors.RuleStats
	taken   []anchors.Identifier
	anchors []string // the heaviest first
}

// These say which concept has a name as an anchor, and which has a file's main anchor.
type (
	conceptsByName map[string]*kgbuild.Concept
	conceptsByFile map[*file]*kgbuild.Concept
)

// drafter fits new concepts around those that a graph has.
type drafter struct {
	*code
	graph      kgbuild.Graph
	existing   []*kgbuild.Concept
	lock       anchors.Lock
	decided    decisions.Record
	vocabulary *thesaurus.Thesaurus
	// holders has the existing concept of each name that has one.
	holders conceptsByName
}

func newDrafter(c *code, graph kgbuild.Graph, existing []*kgbuild.Concept, decided decisions.Record) (*drafter, error) {
	lock, err := anchors.ReadLock(graph)
	if err != nil {
		return nil, err
	}
	r := &drafter{code: c, graph: graph, existing: existing, lock: lock, decided: decided}
	r.vocabulary, _ = kgbuild.Compile("", existing)
	c.inventory.Assign(existing, lock)
	r.holders = r.holdersAmong(existing)
	return r, nil
}

// holdersAmong returns the concept of each name, when the inventory has just been assigned to the concepts.
func (r *drafter) holdersAmong(concepts []*kgbuild.Concept) conceptsByName {
	holders, named, byStem := conceptsByName{}, usage.TermsOf(concepts), map[string]*kgbuild.Concept{}
	for _, concept := range concepts {
		byStem[concept.Stem] = concept
	}
	for _, id := range r.inventory.Identifiers {
		if id.Concept != "" {
			holders[id.Name] = byStem[id.Concept]
		} else if owner := named.Owner(id); owner != nil && id.IsOurs() {
			holders[id.Name] = owner
		}
	}
	return holders
}

func (r *drafter) newDraft(t *topic) *draft {
	d := &draft{topic: t, title: t.spelling(), leads: r.leadsOf(t)}
	d.name = words.Fold(d.title)
	d.file = path.Join(r.graph.Dir, strings.ReplaceAll(d.name, " ", "-")+".md")
	d.home = r.homeOf(d)
	return d
}

// homeOf returns the existing concept that has the draft's name, or else much of its code, or nil.
func (r *drafter) homeOf(d *draft) *kgbuild.Concept {
	for _, joint := range []string{" ", "-", "_", ""} {
		phrase := strings.ReplaceAll(d.topic.phrase, " ", joint)
		for _, form := range []string{strings.ReplaceAll(d.name, " ", joint), phrase, phrase + "s"} {
			if term, found := r.vocabulary.Lookup(form); found {
				at := slices.IndexFunc(r.existing, func(c *kgbuild.Concept) bool { return c.Name() == term.NTerm })
				return r.existing[at]
			}
		}
	}
	var most *kgbuild.Concept
	held := map[*kgbuild.Concept]float64{}
	for _, n := range d.leads {
		if holder := r.holders[n.text]; holder != nil {
			held[holder] += n.mass
			if held[holder] > held[most] {
				most = holder
			}
		}
	}
	if 2*held[most] < massOf(d.leads) {
		return nil
	}
	return most
}

// isSharedOut reports whether existing concepts have nearly all of the draft's code between them.
func (r *drafter) isSharedOut(d *draft) bool {
	const fewestFiles = 5
	free := slices.DeleteFunc(slices.Clone(d.leads), func(n *name) bool { return r.holders[n.text] != nil })
	return 2*massOf(free) < massOf(d.leads) && len(homesOf(free)) < fewestFiles
}

// isSettled reports whether the team has had this proposal before, or has something else in its place.
func (r *drafter) isSettled(d *draft) bool {
	return r.decided.Has(d.file, "") || safefile.Exists(r.graph.Abs(d.file))
}

// finish writes the drafts' rules and corrects them by trying them on the code. It returns those that stand.
func (r *drafter) finish(drafts []*draft) []*draft {
	if len(drafts) == 0 {
		return nil
	}
	ruler := newRuler(r.names)
	parallel.Each(len(drafts), func(_, i int) {
		d := drafts[i]
		d.leads = slices.DeleteFunc(d.leads, func(n *name) bool { return r.holders[n.text] != nil })
		d.kinds = kindsOf(d.leads)
		d.patterns, d.description = ruler.patterns(d.topic, d.leads, d.kinds), r.describe(d.topic)
	})
	// Each step changes who gets which name, so the rules are tried afresh after it.
	drafts = r.try(drafts)
	for _, step := range []func(*draft){r.stopFlood, r.correct, (*draft).dropIdlePatterns} {
		for _, d := range drafts {
			step(d)
		}
		drafts = r.try(drafts)
	}
	return drafts
}

func (d *draft) render() ([]byte, error) {
	file := kgbuild.Draft{Title: d.title, Description: d.description}
	add := func(name string, items []string) {
		if value := strings.Join(items, ", "); value != "" && (value != "type" || name != kgbuild.DirectiveAnchorsOf) {
			file.Directives = append(file.Directives, kgbuild.Directive{Name: name, Value: value})
		}
	}
	add(kgbuild.DirectiveAnchors, d.patterns)
	add(kgbuild.DirectiveAnchorsIn, d.paths)
	add(kgbuild.DirectiveAnchorsOf, d.kinds)
	if strings.Contains(d.name, " ") {
		file.Synonyms = []string{d.name} // the stem has hyphens, which nobody types
	}
	for _, synonym := range d.synonyms {
		file.Synonyms = append(file.Synonyms, synonym.Term)
	}
	return file.Render()
}

// try finds what each draft would take in a refresh, and returns those that take something. One whose
// rule cannot be written, as with a path too long for a glob, takes nothing.
func (r *drafter) try(drafts []*draft) []*draft {
	concepts, byStem := slices.Clone(r.existing), map[string]*draft{}
	for _, d := range drafts {
		d.taken, d.anchors = nil, nil
		markdown, err := d.render()
		if err == nil {
			d.concept, err = kgbuild.Parse(d.file, markdown)
		}
		if err == nil {
			concepts, byStem[d.concept.Stem] = append(concepts, d.concept), d
		}
	}
	stats := r.inventory.Assign(concepts, r.lock)
	for _, id := range r.inventory.Identifiers {
		if d := byStem[id.Concept]; d != nil {
			d.taken = append(d.taken, id)
		}
	}
	for _, d := range drafts {
		masses := map[string]float64{}
		for _, id := range d.taken {
			masses[id.Name] = 0
			if n := r.byText[id.Name]; n != nil && n.topic == d.topic {
				masses[id.Name] = n.mass
			}
		}
		d.stats, d.anchors = stats[d.file], slices.Sorted(maps.Keys(masses))
		slices.SortStableFunc(d.anchors, func(a, b string) int { return cmp.Compare(masses[b], masses[a]) })
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return len(d.anchors) == 0 })
}

// stopFlood falls back on exact names where globs take more than was foreseen, as they may of private ones,
// or more from existing concepts than a few exclusions can give back.
func (r *drafter) stopFlood(d *draft) {
	const mostExcluded = 10
	pool, held := poolOf(r.names, d.kinds), count(d.anchors, func(text string) bool { return r.holders[text] != nil })
	if !usage.Floods(len(d.anchors), pool) && held <= mostExcluded {
		return
	}
	d.patterns = nil
	for _, n := range d.leads {
		if len(d.patterns) < mostListed && !usage.Floods(len(d.patterns)+1, pool) {
			d.patterns = append(d.patterns, n.text)
		}
	}
}

// correct keeps a rule out of examples, from names too common to help and from those of an existing
// concept. It also takes back the main names that another draft's glob has won.
func (r *drafter) correct(d *draft) {
	d.paths = narrowing(d.topic, d.taken)
	for _, n := range d.leads[:min(len(d.leads), fewestMembers)] {
		if !slices.Contains(d.anchors, n.text) && !slices.Contains(d.patterns, n.text) {
			d.patterns = append(d.patterns, n.text)
		}
	}
	for _, text := range d.anchors {
		key := thesaurus.Key(text)
		if r.holders[text] == nil && (!r.counts.TooCommon(key) || key == d.concept.Stem) {
			continue
		}
		if at := slices.Index(d.patterns, text); at >= 0 {
			d.patterns = slices.Delete(d.patterns, at, at+1)
		} else {
			d.patterns = append(d.patterns, "!"+text)
		}
	}
}

func (d *draft) dropIdlePatterns() {
	d.patterns = nil
	for i, pattern := range d.concept.Rule.Names {
		if pattern.Exclude || d.stats.Patterns[i] > 0 {
			d.patterns = append(d.patterns, pattern.String())
		}
	}
}
