// Package propose finds what a graph lacks: concepts for the code that it does not cover, names for the
// rules that have fallen behind, and synonyms in the project's own prose.
//
// Every phrase of up to three words in the name of a type, a file or a folder is a topic. A topic
// scores by how much code goes by it, and more if its files use one another and change together. The
// best is taken, the rest are weighed again without its names, and so on. Files that are left join the
// topic that they are most tied to. Only then is the graph looked at, and each new rule is tried on the
// real code and narrowed until it takes nothing that lint would warn of.
//
// The files follow those steps. code, weights, brands, manual, history and ties read the project. topics,
// judge, choose and leftovers divide it. leads, rule, draft, trial, takeover and upkeep write the rules.
// passages and synonyms, with acronym, forms and naming, read the prose. answer writes what is accepted.
package propose

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/decisions"
	"github.com/terraphim/tkg/kgbuild"
)

// Kind says what accepting a proposal writes.
type Kind string

// The kinds: a concept file, a change to an existing concept's rule, or a term for its synonyms:: line.
const (
	Concept Kind = "new-concept"
	Anchors Kind = "anchors"
	Term    Kind = "synonym"
)

// Proposal is one thing that could be added to a graph.
type Proposal struct {
	// Name is the synonym, or else the concept's name. No two proposals share one.
	Name        string `json:"name"`
	Kind        Kind   `json:"kind"`
	Concept     string `json:"concept"`
	File        string `json:"file"`
	Description string `json:"description"`
	// Rule is what anchors:: gains, and Anchors are the names that it takes, the main ones first.
	Rule    string   `json:"rule"`
	Anchors []string `json:"anchors"`
	// Drops are what anchors:: loses, since the code no longer has it.
	Drops []string `json:"drops,omitempty"`
	// Synonyms come with a new concept, and Markdown is its file.
	Synonyms []Synonym `json:"synonyms,omitempty"`
	Markdown string    `json:"markdown"`
	Evidence []string  `json:"evidence"`
}

// Synonym is a phrase that the project's prose uses for a concept.
type Synonym struct {
	Term     string   `json:"term"`
	Evidence []string `json:"evidence"`
}

// For returns the proposal to add the synonym to a concept.
func (s Synonym) For(concept, file string) Proposal {
	return Proposal{Name: s.Term, Kind: Term, Concept: concept, File: file, Anchors: []string{}, Evidence: s.Evidence}
}

// Offer is what Find found.
type Offer struct {
	// Proposals are concepts, the best first, then anchors, then synonyms.
	Proposals []Proposal `json:"proposals"`
	// Existing counts the concepts that the graph has, and Settled those that stay away because they were
	// declined or deleted.
	Existing    int `json:"existing"`
	Settled     int `json:"settled"`
	SourceFiles int `json:"source_files"`
	// Search is a query worth trying, or empty.
	Search string `json:"search"`
}

// Options says how far to look.
type Options struct {
	// Limit is how many of the code's best concepts to consider. With nil it grows with the project.
	Limit *int
	// Again names proposals to make even if they have had an answer.
	Again []string
	// KeepAnchors leaves existing concepts every anchor that they have.
	KeepAnchors bool
	Progress    anchors.Progress
}

// Find returns what the graph lacks, and so nothing once that has been accepted or declined. The
// result depends only on the project's files and HEAD's history. It writes nothing but caches.
func Find(ctx context.Context, graph kgbuild.Graph, options Options) (Offer, error) {
	if err := graph.CheckPresent(); err != nil {
		return Offer{}, err
	}
	existing, err := graph.Load()
	if errors.Is(err, kgbuild.ErrNoGraph) {
		err = refuseToReplaceThesaurus(graph)
	}
	if err != nil {
		return Offer{}, err
	}
	decided, err := decisions.Read(graph)
	if err != nil {
		return Offer{}, err
	}
	forget(decided, options.Again)
	c, err := readCode(ctx, graph.Root, options.Progress)
	if err != nil {
		return Offer{}, err
	}
	r, err := newDrafter(c, graph, existing, decided)
	if err != nil {
		return Offer{}, err
	}
	return r.offer(c.best(options.Limit), options.KeepAnchors), nil
}

// best returns the code's subjects, up to the limit. A limit above their number lets weaker ones in.
func (c *code) best(limit *int) []*topic {
	most := 25 + int(5*math.Sqrt(float64(len(c.files))))
	topics := c.choose(false)
	if limit != nil {
		most = *limit
	}
	if limit != nil && most > len(topics) {
		for _, n := range c.names {
			n.topic = nil
		}
		topics = c.choose(true)
	}
	return topics[:min(len(topics), most)]
}

func (r *drafter) offer(topics []*topic, keepAnchors bool) Offer {
	offer := Offer{Proposals: []Proposal{}, Existing: len(r.before.concepts), SourceFiles: r.inventory.Files}
	var all, fresh []*draft
	for _, t := range topics {
		d := r.newDraft(t)
		all = append(all, d)
		switch {
		case r.before.homeOf(d) != nil, r.before.sharesOut(d):
		case r.isSettled(d):
			offer.Settled++
		default:
			fresh = append(fresh, d)
		}
	}
	fresh, after := r.finish(fresh, keepAnchors)
	// The rest is found in the graph as it would be with all accepted, so that a second run finds nothing.
	gains, after := r.grow(all, after)
	synonyms := r.newSynonyms(after)
	for _, d := range fresh {
		for _, n := range gains[d.file] {
			d.patterns, d.anchors = append(d.patterns, n.text), append(d.anchors, n.text)
		}
		d.synonyms = synonyms[d.file]
		offer.Proposals = append(offer.Proposals, r.proposalOf(d))
	}
	for _, concept := range r.before.concepts {
		if p, isNeeded := r.upkeep(concept, gains[concept.Path]); isNeeded {
			offer.Proposals = append(offer.Proposals, p)
		}
	}
	for _, concept := range r.before.concepts {
		for _, s := range synonyms[concept.Path] {
			offer.Proposals = append(offer.Proposals, s.For(concept.Name(), concept.Path))
		}
	}
	if len(fresh) > 0 {
		offer.Search = fresh[0].name
	}
	return offer
}

func (r *drafter) proposalOf(d *draft) Proposal {
	markdown, err := d.render()
	if err != nil { // it could be written without them
		markdown, d.synonyms = d.concept.Source, nil
	}
	return Proposal{
		Name: d.concept.Stem, Kind: Concept, Concept: d.concept.Stem, File: d.file, Description: d.concept.Description,
		Rule: strings.Join(d.patterns, ", "), Anchors: d.anchors, Synonyms: d.synonyms, Markdown: string(markdown),
		Evidence: append(r.evidence(d.topic), r.takenOver(d)...),
	}
}
