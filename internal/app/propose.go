package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/decisions"
	"github.com/terraphim/tkg/internal/graph/propose"
	"github.com/terraphim/tkg/kgbuild"
)

// Proposals are what a graph lacks, ready to be answered. The graph need not exist yet.
type Proposals struct {
	propose.Offer
	Graph kgbuild.Graph
	// Answers are those given so far.
	Answers decisions.Batch
}

// Propose finds what the role's graph lacks. With here set, the project is the workspace's folder itself.
func (w *Workspace) Propose(ctx context.Context, here bool, options propose.Options) (*Proposals, error) {
	target := propose.Target
	if here {
		target = propose.TargetAt
	}
	graph, err := target(w.Dir, w.Role)
	if err != nil {
		return nil, err
	}
	offer, err := propose.Find(ctx, graph, options)
	return &Proposals{Offer: offer, Graph: graph}, err
}

// KeepConcepts drops the proposals that would edit an existing concept.
func (p *Proposals) KeepConcepts() {
	p.Proposals = slices.DeleteFunc(p.Proposals, func(one propose.Proposal) bool { return one.Kind != propose.Concept })
}

// Choose returns the proposals with the names to accept and those with the names to decline.
func (p *Proposals) Choose(accept, decline []string) (accepted, declined []propose.Proposal, err error) {
	isAccepted := map[string]bool{}
	for i, name := range slices.Concat(accept, decline) {
		proposal, err := p.Named(name)
		if err != nil {
			return nil, nil, err
		}
		wanted := i < len(accept)
		before, seen := isAccepted[proposal.Name]
		switch {
		case seen && before != wanted:
			return nil, nil, fmt.Errorf("%q cannot be both accepted and declined", name)
		case seen:
		case wanted:
			accepted = append(accepted, proposal)
		default:
			declined = append(declined, proposal)
		}
		isAccepted[proposal.Name] = wanted
	}
	return accepted, declined, nil
}

// Without returns the proposals other than those given.
func (p *Proposals) Without(others []propose.Proposal) []propose.Proposal {
	return slices.DeleteFunc(slices.Clone(p.Proposals), func(one propose.Proposal) bool {
		return slices.ContainsFunc(others, func(other propose.Proposal) bool { return other.Name == one.Name })
	})
}

// Answer writes the accepted proposals and records the declined ones. Refresh must follow.
func (p *Proposals) Answer(accepted, declined []propose.Proposal) error {
	return propose.Answer(p.Graph, &p.Answers, accepted, declined)
}

// Refresh brings the anchors and the thesaurus up to the answers, unless the project leaves that to CI
// and has had its first graph.
func (p *Proposals) Refresh() (*anchors.Plan, error) {
	return anchors.Refresh(p.Graph, anchors.Options{Automatic: p.Existing > 0})
}
