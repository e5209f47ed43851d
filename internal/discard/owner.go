package discard

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// owner decides whose the files of one work tree are, or those outside any.
type owner struct {
	history
	baseline
	// top is empty outside git.
	top string
	// known says that there is a baseline, and isNew that the conversation made the work tree itself.
	known, isNew bool
}

// ownerIn returns the owner for the work tree around dir, which is free of symlinks.
func (r *Review) ownerIn(dir string) (owner, error) {
	h, err := r.history()
	o := owner{history: h}
	top, inGit := worktree.Top(dir)
	if err != nil || !inGit {
		return o, err
	}
	o.top, o.isNew = top, h.saw(top) && h.saw(filepath.Join(top, ".git"))
	if o.isNew {
		o.known = true
	} else {
		o.baseline, o.known = r.ledger.baseline(top)
	}
	return o, nil
}

func (o owner) rel(path string) string { return strings.TrimPrefix(path, o.top+"/") }

// checkName refuses a path that somebody else has changed, whatever is there now.
func (o owner) checkName(path string) error {
	switch {
	case o.lists(o.rel(path)):
		return fmt.Errorf("%s was uncommitted before this conversation began", o.rel(path))
	case o.foreign[path]:
		return fmt.Errorf("another conversation has edited %s", o.rel(path))
	}
	return nil
}

// check refuses a file or folder that may be somebody else's work.
func (o owner) check(path string, info fs.FileInfo, mustBeNew bool) error {
	rel := o.rel(path)
	// Where the file system does not date files, the baseline alone must tell.
	isNew := o.saw(path) || o.known && stamp.Birth(path).IsZero() && !o.listsAbove(rel)
	switch {
	case mustBeNew && !isNew:
		return cmp.Or(o.checkName(path), fmt.Errorf("this conversation did not make %s", rel))
	case !mustBeNew && !o.known:
		return fmt.Errorf("%s may have been changed before this conversation began", rel)
	case !info.IsDir() && o.wasIdle(info.ModTime()):
		return fmt.Errorf("%s was changed while the agent was waiting for a prompt", rel)
	}
	return o.checkName(path)
}
