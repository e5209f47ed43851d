// Package trust keeps the user's record of which projects may steer a coding agent. The record
// lives outside every repository, and holds a digest of each file that can change a command, so
// that any change to one of them ends the trust.
package trust

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/project"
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

// record is the stored form, one JSON file a project.
type record struct {
	Root    string            `json:"root"`
	Own     bool              `json:"own,omitempty"`
	Extra   []string          `json:"extra,omitempty"`
	Digests map[string]string `json:"sha256"`
}

const maxRecordSize = 16 << 20

// Is reports whether the project at root is trusted. Any doubt is a no.
func Is(root string) bool {
	status, err := Check(root)
	return err == nil && status.State == Trusted
}

// Check compares the project at root, the folder that holds .terraphim, with the user's record.
// With an error, the status is still usable and is never Trusted.
func Check(root string) (Status, error) {
	status := Status{Root: root, State: Untrusted}
	root, path, err := locate(root)
	if err != nil {
		return status, err
	}
	data, err := safefile.Read(path, maxRecordSize)
	if errors.Is(err, fs.ErrNotExist) {
		return status, nil
	}
	var saved record
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return status, fmt.Errorf("the trust record %s is unreadable (%w); `tkg trust` writes it anew", path, err)
	}
	status = saved.status(Changed)
	now, err := digests(root, saved.Extra)
	if err != nil {
		return status, err
	}
	status.Changes = differences(saved.Digests, now)
	if len(status.Changes) == 0 {
		status.State = saved.state()
	}
	return status, nil
}

// Grant trusts the project as it is now. Extra names more files or folders in it to cover, such as
// the graph of a role used for rewriting, absolutely or from root.
func Grant(root string, extra ...string) (Status, error) { return save(root, false, extra) }

// Edit runs a change that the user asked for, and which therefore ends no trust. It never extends
// trust to anything that the project held before.
func Edit(root string, change func() error) (Status, error) {
	before, _ := Check(root) // with an error, there is no trust to keep
	files, unreadable := digests(root, nil)
	if err := change(); err != nil {
		return before, err
	}
	switch {
	case before.Steers():
		return save(root, before.State == Own, before.Extra)
	case len(files) == 0 && unreadable == nil:
		return save(root, true, nil)
	}
	return before, nil
}

func save(root string, own bool, extra []string) (Status, error) {
	realRoot, path, err := locate(root)
	if err != nil {
		return Status{}, err
	}
	saved := record{Root: realRoot, Own: own}
	for _, name := range extra {
		rel, err := relative(realRoot, name)
		if err != nil {
			return Status{}, err
		}
		saved.Extra = append(saved.Extra, rel)
	}
	slices.Sort(saved.Extra)
	saved.Extra = slices.Compact(saved.Extra)
	if saved.Digests, err = digests(realRoot, saved.Extra); err != nil {
		return Status{}, err
	}
	data, err := json.MarshalIndent(saved, "", "  ")
	if err == nil {
		_, err = safefile.Write(path, append(data, '\n'), 0o600)
	}
	return saved.status(saved.state()), err
}

// Revoke forgets the project, if it was known.
func Revoke(root string) error {
	_, path, err := locate(root)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Steers reports whether the project's command vocabulary may reach an agent.
func (s Status) Steers() bool { return s.State == Trusted || s.State == Own }

// Covers reports whether the user trusts the file or folder at path as one of the extra ones.
func (s Status) Covers(path string) bool {
	rel, err := relative(s.Root, path)
	return err == nil && s.State == Trusted && slices.Contains(s.Extra, rel)
}

func (r record) state() State {
	if r.Own {
		return Own
	}
	return Trusted
}

func (r record) status(state State) Status {
	return Status{Root: r.Root, State: state, Files: differences(r.Digests, nil), Extra: r.Extra}
}

// locate returns the project's real path and that of its record.
func locate(root string) (realRoot, path string, err error) {
	if !filepath.IsAbs(root) {
		return "", "", fmt.Errorf("%q is not the absolute path of a project", root)
	}
	realRoot, err = filepath.EvalSymlinks(root)
	name := fmt.Sprintf("%x.json", sha256.Sum256([]byte(realRoot)))
	return realRoot, filepath.Join(project.UserStateDir(), "trust", name), err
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
