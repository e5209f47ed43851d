package app

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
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
	if correction.Type == learnings.ToolPreference {
		p.NeedsTrust, err = w.editVocabulary(correction, func(folder kgbuild.Folder) (err error) {
			p.Concept, err = rewrite.Prefer(folder, correction.Corrected, correction.Original)
			return err
		})
	}
	if errors.Is(err, rewrite.ErrNotCommand) {
		p = Promotion{NoConcept: err}
	} else if err != nil {
		return p, err
	}
	p.Correction, err = store.PromoteCorrection(correction.ID)
	return p, err
}

// Reject refuses a correction, and takes back the command concept that promoting it made.
func (w *Workspace) Reject(store *learnings.Store, correction *learnings.Correction) (*learnings.Correction, error) {
	if correction.Type == learnings.ToolPreference && correction.Promoted() {
		_, err := w.editVocabulary(correction, func(folder kgbuild.Folder) error {
			return rewrite.Withdraw(folder, correction.Corrected, correction.Original)
		})
		if err != nil {
			return nil, err
		}
	}
	return store.RejectCorrection(correction.ID)
}

// editVocabulary changes the project's command vocabulary for a correction that is the project's,
// and else the user's. It reports whether that vocabulary is still kept from agents.
func (w *Workspace) editVocabulary(c *learnings.Correction, change func(kgbuild.Folder) error) (bool, error) {
	if w.Project == "" || !strings.HasPrefix(c.Path, filepath.Join(w.Project, project.DirName)+"/") {
		return false, change(rewrite.UserFolder())
	}
	status, err := trust.Edit(w.Project, func() error { return change(rewrite.ProjectFolder(w.Project)) })
	return !status.Steers(), err
}
