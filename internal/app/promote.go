package app

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/rewrite"
)

// Promotion is what promoting a correction did.
type Promotion struct {
	Correction *learnings.Correction
	// Concept is the file of the command concept, if there is one. NoConcept says why a preference made none.
	Concept   string
	NoConcept error
	// NeedsTrust says that the concept reaches no agent until the user trusts the project.
	NeedsTrust bool
}

// Promote approves a correction. One between two commands becomes a command concept.
func (w *Workspace) Promote(store *learnings.Store, correction *learnings.Correction) (p Promotion, err error) {
	did := learnings.Promotion{Scope: learnings.PromotedHere}
	if store.IsGlobal(correction) || w.Project+w.Repository == "" {
		did.Scope = learnings.PromotedGlobally
	}
	if correction.Type == learnings.ToolPreference {
		p.NeedsTrust, err = w.editVocabulary(did.Scope, func(folder kgbuild.Folder) error {
			did.KeptSynonym = did.KeptSynonym || rewrite.Says(folder, correction.Corrected, correction.Original)
			file, err := rewrite.Prefer(folder, correction.Corrected, correction.Original)
			p.Concept = cmp.Or(p.Concept, file)
			return err
		})
	}
	if errors.Is(err, rewrite.ErrNotCommand) {
		p = Promotion{NoConcept: err}
	} else if err != nil {
		return p, err
	}
	if correction.Promoted() { // the synonym that it found may be its own
		did.KeptSynonym = correction.Promotion.KeptSynonym
	}
	p.Correction, err = store.PromoteCorrection(correction.ID, did)
	return p, err
}

// Reject refuses a correction, and undoes all that promoting it did.
func (w *Workspace) Reject(store *learnings.Store, correction *learnings.Correction) (*learnings.Correction, error) {
	if err := w.withdraw(store, correction); err != nil {
		return nil, err
	}
	return store.RejectCorrection(correction.ID)
}

// Forget deletes a record and its copies. A promoted correction stops rewriting.
func (w *Workspace) Forget(store *learnings.Store, record learnings.Entry) (learnings.Forgetting, error) {
	if record.Correction != nil {
		if err := w.withdraw(store, record.Correction); err != nil {
			return learnings.Forgetting{}, err
		}
	}
	return store.Forget(record)
}

func (w *Workspace) withdraw(store *learnings.Store, c *learnings.Correction) error {
	if c.Type != learnings.ToolPreference || !c.Promoted() {
		return nil
	}
	displaced := displacedBy(store, c)
	_, err := w.editVocabulary(promotedScope(c), func(folder kgbuild.Folder) error {
		if c.Promotion.KeptSynonym && rewrite.Says(folder, c.Corrected, c.Original) {
			return nil
		}
		err := rewrite.Withdraw(folder, c.Corrected, c.Original)
		for _, earlier := range displaced {
			if err == nil {
				_, err = rewrite.Prefer(folder, earlier.Corrected, earlier.Original)
			}
		}
		return err
	})
	if errors.Is(err, rewrite.ErrNotCommand) {
		return nil
	}
	return err
}

func promotedScope(c *learnings.Correction) string {
	if c.Promotion.Scope == "" && c.Source != "Project" {
		return learnings.PromotedGlobally
	}
	return cmp.Or(c.Promotion.Scope, learnings.PromotedHere)
}

// displacedBy returns the other promoted preferences that contradict c, the oldest first.
func displacedBy(store *learnings.Store, c *learnings.Correction) (displaced []*learnings.Correction) {
	entries, _ := store.Browse(learnings.Filter{Kind: learnings.KindCorrection}) // doctor names unreadable ones
	for _, entry := range entries {
		other := entry.Correction
		isReverse := strings.EqualFold(other.Original, c.Corrected) && strings.EqualFold(other.Corrected, c.Original)
		contradicts := strings.EqualFold(other.Original, c.Original) || isReverse
		isPeer := other.ID != c.ID && other.Type == c.Type && promotedScope(other) == promotedScope(c)
		if contradicts && isPeer && other.Promoted() {
			displaced = append(displaced, other)
		}
	}
	slices.SortFunc(displaced, func(a, b *learnings.Correction) int { return a.PromotedAt.Compare(b.PromotedAt) })
	return displaced
}

// editVocabulary changes the user's command vocabulary, or else the project's, which is for git, and the
// clone's, which is for its other work trees. It reports whether the change is still kept from agents.
func (w *Workspace) editVocabulary(scope string, change func(kgbuild.Folder) error) (needsTrust bool, err error) {
	if scope == learnings.PromotedGlobally {
		return false, change(rewrite.UserFolder())
	}
	isTrustEnded := false
	if w.Root() == w.Project {
		status, err := trust.Edit(w.Project, func() error { return change(rewrite.ProjectFolder(w.Project)) })
		if err != nil {
			return false, err
		}
		needsTrust, isTrustEnded = !status.Steers(), status.State == trust.Changed
	}
	clone, inClone := worktree.FindClone(w.Dir)
	if !inClone {
		return needsTrust, nil
	}
	if err := clone.Register(); err != nil {
		return needsTrust, err
	}
	folder, _ := rewrite.CloneFolder(w.Dir)
	return isTrustEnded, change(folder)
}
