package propose

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// draft is a topic on its way to a concept file.
type draft struct {
	topic *topic
	// name is the title in lower case.
	name, title, description, file string
	// patterns and paths are the items of anchors:: and the value of anchors-in::.
	patterns []string
	paths    string

	// What the last trial found.
	concept *kgbuild.Concept
	stats   anchors.RuleStats
	taken   []anchors.Identifier
	anchors []string // most used first
}

// drafter fits new concepts around those that a graph has.
type drafter struct {
	*code
	existing   []*kgbuild.Concept
	lock       anchors.Lock
	vocabulary *thesaurus.Thesaurus
	ruled      map[string]bool // the names that an existing rule takes
}

// draftAll drafts the topics that the graph does not cover, and corrects their rules by trying them on the code.
func (c *code) draftAll(graph kgbuild.Graph, topics []*topic, existing []*kgbuild.Concept) ([]*draft, error) {
	lock, err := anchors.ReadLock(graph)
	if err != nil {
		return nil, err
	}
	r := drafter{code: c, existing: existing, lock: lock, ruled: map[string]bool{}}
	r.vocabulary, _ = kgbuild.Compile("", existing)
	c.inventory.Assign(existing, lock)
	for _, id := range c.inventory.Identifiers {
		if id.Concept != "" {
			r.ruled[id.Name] = true
		}
	}
	var drafts []*draft
	for _, t := range topics {
		if d := r.start(graph, t); d != nil {
			drafts = append(drafts, d)
		}
	}
	// Each step changes who gets which name, so the rules are tried afresh after it.
	for _, step := range []func(*draft){func(*draft) {}, (*draft).narrow, r.excludeUnwanted, (*draft).dropIdlePatterns} {
		for _, d := range drafts {
			step(d)
		}
		r.try(drafts)
		drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return len(d.anchors) < fewestMembers })
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return usage.Floods(len(d.anchors), len(c.names)) }), nil
}

func (r drafter) isCovered(term string) bool {
	_, known := r.vocabulary.Lookup(term)
	return known || r.ruled[term]
}

// start returns nil if the graph has the topic's name, or a good part of its members.
func (r drafter) start(graph kgbuild.Graph, t *topic) *draft {
	all := len(t.members)
	t.members = slices.DeleteFunc(t.members, func(n *name) bool { return r.isCovered(n.text) })
	if len(t.members) < fewestMembers || 3*len(t.members) < 2*all {
		return nil
	}
	d := &draft{topic: t, title: t.spelling()}
	d.name = words.Fold(d.title)
	d.file = path.Join(graph.Dir, strings.ReplaceAll(d.name, " ", "-")+".md")
	for _, joint := range []string{" ", "-", "_", ""} {
		phrase := strings.ReplaceAll(t.phrase, " ", joint)
		if slices.ContainsFunc([]string{phrase, phrase + "s", strings.ReplaceAll(d.name, " ", joint)}, r.isCovered) {
			return nil
		}
	}
	if _, err := os.Lstat(graph.Abs(d.file)); err == nil {
		return nil
	}
	d.description, d.patterns = r.describe(t), r.patterns(t)
	return d
}

func (d *draft) render() ([]byte, error) {
	file := kgbuild.Draft{Title: d.title, Description: d.description}
	add := func(name, value, unneeded string) {
		if value != unneeded {
			file.Directives = append(file.Directives, kgbuild.Directive{Name: name, Value: value})
		}
	}
	add(kgbuild.DirectiveAnchors, strings.Join(d.patterns, ", "), "")
	add(kgbuild.DirectiveAnchorsIn, d.paths, "")
	kinds := kindsOf(d.topic.members)
	if slices.ContainsFunc(d.topic.members, (*name).isPrivate) {
		kinds += ", private"
	}
	add(kgbuild.DirectiveAnchorsOf, kinds, "type")
	if strings.Contains(d.name, " ") {
		file.Synonyms = []string{d.name} // the stem has hyphens, which nobody types
	}
	return file.Render()
}

// try finds what each draft would take in a refresh. One whose rule cannot be written, as with a
// path too long for a glob, takes nothing.
func (r drafter) try(drafts []*draft) {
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
			d.taken, d.anchors = append(d.taken, id), append(d.anchors, id.Name)
		}
	}
	for _, d := range drafts {
		slices.Sort(d.anchors)
		d.stats, d.anchors = stats[d.file], slices.Compact(d.anchors)
		slices.SortStableFunc(d.anchors, func(a, b string) int { return r.counts.Mentions[b] - r.counts.Mentions[a] })
	}
}

func (d *draft) narrow() { d.paths = narrowing(d.topic, d.taken) }

// excludeUnwanted keeps a rule from names too common to help, and from those of an existing rule.
func (r drafter) excludeUnwanted(d *draft) {
	for _, text := range d.anchors {
		if key := thesaurus.Key(text); r.ruled[text] || r.counts.TooCommon(key) && key != d.concept.Stem {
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
