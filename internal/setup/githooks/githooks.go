// Package githooks makes git keep a graph fresh: it installs the hooks that refresh on a commit and
// after a merge, and is the merge driver for the graph's files. All of it lives in one clone's own
// settings, so installing changes no tracked file unless core.hooksPath names a tracked folder.
package githooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const maxScriptBytes = 64 << 20 // a hook may be a compiled program

// Edit is a planned change to one file.
type Edit struct {
	Path string `json:"path"`
	// Action is created, updated, removed or unchanged.
	Action string `json:"action"`
	// Before and After are the file's text, or tkg's settings in git's config. nil is no file.
	Before, After []byte `json:"-"`

	apply func() error
}

// Changes reports whether the edit does anything.
func (e Edit) Changes() bool { return !bytes.Equal(e.Before, e.After) }

func newEdit(path string, before, after []byte, apply func() error) Edit {
	edit := Edit{Path: path, Action: "updated", Before: before, After: after, apply: apply}
	switch {
	case !edit.Changes():
		edit.Action = "unchanged"
	case before == nil:
		edit.Action = "created"
	case after == nil:
		edit.Action = "removed"
	}
	return edit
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
	for name, path := range map[string]*string{"hooks": &s.hooks, "info/attributes": &s.attributes, "config": &s.config} {
		out, err := worktree.Git(top, nil, "rev-parse", "--git-path", name)
		if err != nil {
			return nil, err
		}
		if *path = strings.TrimSuffix(string(out), "\n"); !filepath.IsAbs(*path) {
			*path = filepath.Join(top, *path)
		}
	}
	return s, nil
}

// Plan returns the edits that would install the hooks, which then run program, or remove them.
func (s *Setup) Plan(install bool, program string) ([]Edit, error) {
	// A tracked hooks folder could be a symlink that the repository points anywhere.
	if rel, err := filepath.Rel(s.top, s.hooks); err == nil && filepath.IsLocal(rel) && !strings.HasPrefix(filepath.ToSlash(rel), ".git/") {
		if _, err := safefile.Inside(s.top, s.hooks); err != nil {
			return nil, err
		}
	}
	attributes, err := s.attributesEdit(install)
	if err != nil {
		return nil, err
	}
	// The driver is shared by every project in the repository.
	edits := []Edit{s.configEdit(bytes.Contains(attributes.After, []byte(blockStart)), program), attributes}
	for _, name := range hookNames {
		hook, err := s.hookEdits(name, install)
		if err != nil {
			return nil, err
		}
		edits = append(edits, hook...)
	}
	return edits, nil
}

// Apply makes the edits of Plan and returns them.
func (s *Setup) Apply(install bool, program string) ([]Edit, error) {
	edits, err := s.Plan(install, program)
	for _, edit := range edits {
		if err == nil && edit.Changes() {
			err = edit.apply()
		}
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
	removals, err := s.Plan(false, "")
	if err != nil || !slices.ContainsFunc(removals[1:], Edit.Changes) {
		return Health{}, err
	}
	health, program := Health{Installed: true}, s.setting(programKey)
	if _, err := exec.LookPath(program); err != nil {
		if _, err := exec.LookPath("tkg"); err != nil {
			health.Problems = append(health.Problems, fmt.Sprintf("the hooks cannot find tkg: it is neither %q nor on PATH", program))
		}
	}
	edits, err := s.Plan(true, program)
	for _, edit := range edits {
		if edit.Changes() {
			health.Problems = append(health.Problems, edit.Path+" lacks what tkg needs there")
		}
	}
	return health, err
}

// readIfThere returns nil for a missing file.
func readIfThere(path string) ([]byte, error) {
	data, err := safefile.Read(path, maxScriptBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && data == nil {
		data = []byte{}
	}
	return data, err
}

// replace writes the file, or removes it if data is nil.
func replace(path string, data []byte, perm fs.FileMode) error {
	if data == nil {
		return os.Remove(path)
	}
	_, err := safefile.Write(path, data, perm)
	return err
}
