package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/rewrite"
)

func addCommandConcept(correction *learnings.Correction) error {
	if correction.Type != learnings.ToolPreference {
		return nil
	}
	heard, err := editVocabulary(correction, func(folder kgbuild.Folder) error {
		file, err := rewrite.Prefer(folder, correction.Corrected, correction.Original)
		if err == nil {
			remark("the command concept is %s", words.Printable(file))
		}
		return err
	})
	switch {
	case errors.Is(err, rewrite.ErrNotCommand):
		remark("no command concept was made: %v", err)
		return nil
	case err == nil && !heard:
		remark("agents will hear of it once you have read this project's other command files and run `tkg trust`")
	}
	return err
}

func removeCommandConcept(correction *learnings.Correction) error {
	if correction.Type != learnings.ToolPreference || !correction.Promoted() {
		return nil
	}
	_, err := editVocabulary(correction, func(folder kgbuild.Folder) error {
		return rewrite.Withdraw(folder, correction.Corrected, correction.Original)
	})
	return err
}

// editVocabulary changes the project's command vocabulary for a correction that is the project's,
// and else the user's. It reports whether that vocabulary reaches agents.
func editVocabulary(correction *learnings.Correction, change func(kgbuild.Folder) error) (heard bool, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return false, err
	}
	root, inProject := project.Find(dir)
	if !inProject || !strings.HasPrefix(correction.Path, filepath.Join(root, project.DirName)+"/") {
		return true, change(rewrite.UserFolder())
	}
	status, err := trust.Edit(root, func() error { return change(rewrite.ProjectFolder(root)) })
	return status.Steers(), err
}
