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

// drafter fits new concepts around those that a graph has.
type drafter struct {
	*code
	graph   kgbuild.Graph
	lock    anchors.Lock
	decided decisions.Record
	// before is the graph as it is on disk.
	before *trial
}

func newDrafter(c *code, graph kgbuild.Graph, existing []*kgbuild.Concept, decided decisions.Record) (*drafter, error) {
	lock, err := anchors.ReadLock(graph)
	if err != nil {
		return nil, err
	}
	r := &drafter{code: c, graph: graph, lock: lock, decided: decided}
	r.before = r.tryGraph(existing)
	return r, nil
}

func (r *drafter) newDraft(t *topic) *draft {
	d := &draft{topic: t, title: t.spelling(), leads: r.leadsOf(t)}
	d.name = words.Fold(d.title)
	d.file = path.Join(r.graph.Dir, strings.ReplaceAll(d.name, " ", "-")+".md")
	return d
}

// isSettled reports whether the team has had this proposal before, or has something else in its place.
func (r *drafter) isSettled(d *draft) bool {
	return r.decided.Has(d.file, "") || safefile.Exists(r.graph.Abs(d.file))
}

// finish writes the drafts' rules and corrects them by trying them on the code. It returns those that
// stand, and the graph with them in it.
func (r *drafter) finish(drafts []*draft, keepAnchors bool) ([]*draft, *trial) {
	if len(drafts) == 0 {
		return nil, r.before
	}
	ruler := newRuler(r.code)
	parallel.Each(len(drafts), func(_, i int) {
		d := drafts[i]
		d.leads = r.before.free(d.leads)
		d.kinds = kindsOf(d.leads)
		d.patterns, d.description = ruler.patterns(d.topic, d.leads, d.kinds), r.describe(d.topic)
	})
	// Each step changes who gets which name, so the rules are tried afresh after it.
	drafts, after := r.try(drafts)
	for _, step := range []func(*draft){r.stopFlood, r.correct} {
		for _, d := range drafts {
			step(d)
		}
		drafts, after = r.try(drafts)
	}
	// A name that one rule gives up may fall to another's glob.
	for r.excludeUnwanted(drafts) {
		drafts, after = r.try(drafts)
	}
	if !keepAnchors && len(r.before.concepts) > 0 {
		r.takeOver(drafts)
		drafts, after = r.try(drafts)
	}
	for _, d := range drafts {
		d.dropIdlePatterns()
	}
	return drafts, after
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
func (r *drafter) try(drafts []*draft) ([]*draft, *trial) {
	concepts := slices.Clone(r.before.concepts)
	for _, d := range drafts {
		markdown, err := d.render()
		if err == nil {
			d.concept, err = kgbuild.Parse(d.file, markdown)
		}
		if err == nil {
			concepts = append(concepts, d.concept)
		}
	}
	after := r.tryGraph(concepts)
	for _, d := range drafts {
		d.stats, d.taken = after.stats[d.file], after.taken[d.concept]
		masses := map[string]float64{}
		for _, id := range d.taken {
			masses[id.Name] = 0
			if n := r.byText[id.Name]; n != nil && n.topic == d.topic {
				masses[id.Name] = n.mass
			}
		}
		d.anchors = slices.Sorted(maps.Keys(masses))
		slices.SortStableFunc(d.anchors, func(a, b string) int { return cmp.Compare(masses[b], masses[a]) })
	}
	isIdle := func(d *draft) bool { return len(d.anchors) == 0 }
	if slices.ContainsFunc(drafts, isIdle) {
		return r.try(slices.DeleteFunc(drafts, isIdle))
	}
	return drafts, after
}

// stopFlood falls back on exact names where globs take more than was foreseen, as they may of private ones,
// or more from existing concepts than a few exclusions can give back.
func (r *drafter) stopFlood(d *draft) {
	const mostExcluded = 10
	pool, held := r.poolOf(d.kinds), count(d.anchors, r.before.holds)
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

// correct keeps a rule out of examples, and takes back the main names that another draft's glob has won.
func (r *drafter) correct(d *draft) {
	d.paths = narrowing(d.topic, d.taken)
	for _, n := range d.leads[:min(len(d.leads), fewestMembers)] {
		if !slices.Contains(d.anchors, n.text) && !slices.Contains(d.patterns, n.text) {
			d.patterns = append(d.patterns, n.text)
		}
	}
}

// excludeUnwanted keeps the rules from names that are too common to help, and from those of an existing concept.
func (r *drafter) excludeUnwanted(drafts []*draft) (changed bool) {
	for _, d := range drafts {
		for _, text := range d.anchors {
			key := thesaurus.Key(text)
			isCommon := r.counts.TooCommon(key) || r.byText[text] != nil && r.byText[text].isPrivateWord()
			isUnwanted := r.before.holds(text) || isCommon && key != d.concept.Stem
			if isUnwanted && !slices.Contains(d.patterns, "!"+text) {
				d.exclude(text)
				changed = true
			}
		}
	}
	return changed
}

func (d *draft) exclude(text string) {
	if at := slices.Index(d.patterns, text); at >= 0 {
		d.patterns = slices.Delete(d.patterns, at, at+1)
	} else {
		d.patterns = append(d.patterns, "!"+text)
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
