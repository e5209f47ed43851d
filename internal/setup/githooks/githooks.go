// Package githooks makes git keep a graph fresh: it installs the hooks that refresh on a commit and
// after a merge, and is the merge driver for the graph's files. All of it lives in one clone's own
// settings, so installing changes no tracked file unless core.hooksPath names a tracked folder.
package githooks

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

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
	for _, name := range hookNames {
		hook, err := s.hookEdits(name, install)
		if err != nil {
			return nil, err
		}
		edits = append(edits, hook...)
	}
	return edits, nil
}

// Apply installs the hooks, which then run program, or removes them. A dry run only returns the edits.
func (s *Setup) Apply(install, dryRun bool, program string) ([]setup.Edit, error) {
	steps, err := s.plan(install, program)
	var edits []setup.Edit
	for _, step := range steps {
		if err == nil && !dryRun && step.Changes() {
			err = step.apply()
		}
		edits = append(edits, step.Edit)
	}
	return edits, err
}

// Health is the state of a project's hooks.
type Health struct {
	Installed bool
	// Problems say why installed hooks would not work. `tkg install-hook --agent git` mends them all.
	Problems []string
}

// Check returns the health of the hooks of the project around the absolute path dir.
// Outside git the error is worktree.ErrNotInGit.
func Check(dir string) (Health, error) {
	s, err := Open(dir)
	if err != nil {
		return Health{}, err
	}
	removals, err := s.plan(false, "")
	if err != nil || !slices.ContainsFunc(removals[1:], step.Changes) {
		return Health{}, err
	}
	health, program := Health{Installed: true}, s.setting(programKey)
	if _, err := exec.LookPath(program); err != nil {
		if _, err := exec.LookPath("tkg"); err != nil {
			health.Problems = append(health.Problems,
				fmt.Sprintf("the hooks cannot find tkg: it is neither %q nor on PATH", program))
		}
	}
	edits, err := s.plan(true, program)
	for _, edit := range edits {
		if edit.Changes() {
			health.Problems = append(health.Problems, edit.Path+" lacks what tkg needs there")
		}
	}
	return health, err
}
