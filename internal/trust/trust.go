// Package trust keeps the user's record of which projects may steer a coding agent. The record
// lives outside every repository, and holds a digest of each file that can change a command, so
// that any change to one of them ends the trust. In git it belongs to the clone, and so holds in each
// work tree whose files are the same, wherever the clone is moved.
package trust

import (
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// State is the user's standing decision about a project.
type State string

// The states. Changed is a trust that ended because a file it covered is no longer as it was.
// Own is a project that the user has not trusted, but whose whole vocabulary the user made through Edit.
const (
	Untrusted State = "untrusted"
	Changed   State = "changed"
	Own       State = "own"
	Trusted   State = "trusted"
)

// Status is a project's trust as of now. Paths in it are relative to Root, with slashes.
type Status struct {
	Root  string `json:"root"`
	State State  `json:"state"`
	// Files are those whose content the user trusted.
	Files []string `json:"files,omitempty"`
	// Changes are the files added, edited or removed since then.
	Changes []string `json:"changes,omitempty"`
	// Extra are the files and folders that the trust covers beyond command concepts and guard rules.
	Extra []string `json:"extra,omitempty"`
}

// Is reports whether the project at root is trusted. Any doubt is a no.
func Is(root string) bool {
	status, err := Check(root)
	return err == nil && status.State == Trusted
}

// HasRules reports whether the project at root holds command concepts or guard rules, which wait for trust.
func HasRules(root string) bool {
	files, err := digests(safefile.Resolve(root), nil)
	return err != nil || len(files) > 0
}

// Check compares the project at root, the folder that holds .terraphim, with the user's record.
// With an error, the status is still usable and is never Trusted.
func Check(root string) (Status, error) {
	status := Status{Root: root, State: Untrusted}
	p, err := locate(root)
	if err != nil {
		return status, err
	}
	versions, err := p.read()
	isOfThisTree := false
	for _, saved := range versions {
		now, unreadable := digests(p.root, saved.Extra)
		changes := differences(saved.Digests, now)
		switch {
		case unreadable == nil && len(changes) == 0:
			return saved.status(p.root, saved.state()), nil
		case unreadable == nil && len(now) == 0 && saved.Own:
			continue // a work tree that lacks what the user made has nothing to distrust
		case status.State == Untrusted || saved.Tree == p.tree && !isOfThisTree:
			status, err = saved.status(p.root, Changed), unreadable
			status.Changes, isOfThisTree = changes, saved.Tree == p.tree
		}
	}
	return status, err
}

// Edit runs a change that the user asked for, and which therefore ends no trust. It never extends
// trust to anything that the project held before.
func Edit(root string, change func() error) (Status, error) {
	before, _ := Check(root) // with an error, there is no trust to keep
	files, unreadable := digests(root, nil)
	if err := change(); err != nil {
		return before, err
	}
	if before.Steers() || len(files) == 0 && unreadable == nil {
		return save(root, before.State != Trusted, before.Extra, keepAll)
	}
	return before, nil
}

// Revoke forgets the project in all its work trees, if it was known.
func Revoke(root string) error {
	p, err := locate(root)
	if err != nil {
		return err
	}
	return p.write(nil)
}

// Grant trusts the project as it is now. Extra names more files or folders in it to cover, such as
// the graph of a role used for rewriting, absolutely or from root.
func Grant(root string, extra ...string) (Status, error) {
	return save(root, false, extra, keepOtherWorktrees)
}

// Steers reports whether the project's command vocabulary may reach an agent.
func (s Status) Steers() bool { return s.State == Trusted || s.State == Own }

// Covers reports whether the user trusts the file or folder at path as one of the extra ones.
func (s Status) Covers(path string) bool {
	rel, err := relative(s.Root, path)
	return err == nil && s.State == Trusted && slices.Contains(s.Extra, rel)
}

func relative(realRoot, path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(realRoot, path)
	}
	path, err := safefile.Inside(realRoot, path)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(realRoot, path)
	return filepath.ToSlash(rel), err
}
