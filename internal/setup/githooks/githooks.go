// Package githooks makes git keep a graph fresh: it installs the hooks that refresh on a commit and
// after a merge, and is the merge driver for the graph's files. All of it lives in one clone's own
// settings, unless a hook manager or a tracked hooks folder is in charge of the hooks.
package githooks

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// step is an edit and the way to make it.
type step struct {
	setup.Edit
	apply func() error
}

func newStep(path string, before, after []byte, apply func() error) step {
	return step{setup.NewEdit(path, before, after), apply}
}

// fileStep writes a plain file, and removes one that held nothing but tkg's lines.
func fileStep(path string, before, after []byte) step {
	if len(after) == 0 && len(before) > 0 {
		after = nil
	}
	return newStep(path, before, after, func() error { return setup.Write(path, after, 0o644) })
}

// Setup is one project in one clone.
type Setup struct {
	// Root is the project's absolute path.
	Root string

	top, prefix               string
	hooks, attributes, config string
}

// Open returns the setup of the project around the absolute path dir, or of the work tree's top if
// there is no project yet. Outside git the error is worktree.ErrNotInGit.
func Open(dir string) (*Setup, error) {
	top, below, err := worktree.Prefix(dir)
	if err != nil {
		return nil, err
	}
	s := &Setup{Root: top, top: top}
	if root, found := project.Find(filepath.Join(top, below)); found && len(root) > len(top) {
		s.Root, s.prefix = root, filepath.ToSlash(root[len(top)+1:])+"/"
	}
	paths := map[string]*string{"hooks": &s.hooks, "info/attributes": &s.attributes, "config": &s.config}
	for name, path := range paths {
		out, err := worktree.Git(top, nil, "rev-parse", "--git-path", name)
		if err != nil {
			return nil, err
		}
		*path = strings.TrimSuffix(string(out), "\n")
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(top, *path)
		}
	}
	return s, nil
}

// plan returns the edits that would install the hooks, which then run program, or remove them.
func (s *Setup) plan(install bool, program string) ([]step, error) {
	// A tracked hooks folder could be a symlink that the repository points anywhere.
	rel, err := filepath.Rel(s.top, s.hooks)
	if err == nil && filepath.IsLocal(rel) && !strings.HasPrefix(filepath.ToSlash(rel), ".git/") {
		if _, err := safefile.Inside(s.top, s.hooks); err != nil {
			return nil, err
		}
	}
	attributes, err := s.attributesEdit(install)
	if err != nil {
		return nil, err
	}
	// The driver is shared by every project in the repository.
	edits := []step{s.configEdit(bytes.Contains(attributes.After, []byte(blockStart)), program), attributes}
	managed, err := s.managerEdits(install)
	if err != nil {
		return nil, err
	}
	edits = append(edits, managed...)
	_, underHusky := s.huskyDir()
	for _, h := range hooks {
		// A manager would drop the block from a hook that it generates, and until then run tkg twice.
		generated := underHusky || s.isLefthooks(h) && !h.onlyReports
		own, err := s.hookEdits(h, install && !generated)
		if err != nil {
			return nil, err
		}
		if generated {
			own = slices.DeleteFunc(own, func(edit step) bool { return !edit.Changes() })
		}
		edits = append(edits, own...)
	}
	return edits, nil
}

// managerEdits leaves out the hooks that only report, which are not worth a tracked file each.
func (s *Setup) managerEdits(install bool) ([]step, error) {
	husky, underHusky := s.huskyDir()
	if settings := s.lefthookSettings(); settings != "" && !underHusky {
		return s.lefthookEdits(settings, install)
	}
	var edits []step
	for _, h := range hooks {
		if husky == "" || h.onlyReports {
			continue
		}
		edit, err := s.huskyEdit(husky, h, install)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// Apply installs the hooks, which then run program, or removes them. A dry run only returns the edits.
func (s *Setup) Apply(install, dryRun bool, program string) ([]setup.Edit, error) {
	if !dryRun {
		unlock, err := safefile.LockFolder(filepath.Dir(s.config), time.Minute)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	steps, err := s.plan(install, program)
	var edits []setup.Edit
	for _, step := range steps {
		if !dryRun {
			setup.RemoveCopies(step.Path)
		}
		if err == nil && !dryRun && step.Changes() {
			err = step.apply()
		}
		edits = append(edits, step.Edit)
	}
	return edits, err
}
