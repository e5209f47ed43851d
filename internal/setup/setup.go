// Package setup holds what the installers for git and for agents share.
package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Edit is a planned change to one file.
type Edit struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Before and After are the file's text, or tkg's settings in git's config. nil is no file.
	Before, After []byte `json:"-"`
}

// Action is what an Edit does to its file.
type Action string

// The actions.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
)

// NewEdit returns the edit that turns before into after.
func NewEdit(path string, before, after []byte) Edit {
	edit := Edit{Path: path, Action: Updated, Before: before, After: after}
	switch {
	case bytes.Equal(before, after):
		edit.Action = Unchanged
	case before == nil:
		edit.Action = Created
	case after == nil:
		edit.Action = Removed
	}
	return edit
}

// Changes reports whether the edit does anything.
func (e Edit) Changes() bool { return e.Action != Unchanged }

const maxFileSize = 64 << 20 // a hook may be a compiled program

// Read returns nil for a missing file, and never for an empty one.
func Read(path string) ([]byte, error) {
	data, err := safefile.Read(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, data...), err
}

// Write replaces the file, or removes it if data is nil.
func Write(path string, data []byte, perm fs.FileMode) error {
	if data == nil {
		return os.Remove(path)
	}
	_, err := safefile.Write(path, data, perm)
	return err
}

// ProgramName is tkg's name on PATH.
const ProgramName = "tkg"

// Program returns the running tkg as a user's own settings should name it: by an absolute path,
// since agents started from a desktop get a short PATH. Of its paths, that on PATH survives upgrades.
func Program() string {
	running, err := os.Executable()
	if err != nil {
		return ProgramName
	}
	if onPath, err := exec.LookPath(ProgramName); err == nil && filepath.IsAbs(onPath) {
		a, errA := os.Stat(onPath)
		b, errB := os.Stat(running)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return onPath
		}
	}
	return running
}

// RemoveCopies deletes the temporary copies of a file that a killed Write left beside it. Call it
// while no other installer runs.
func RemoveCopies(path string) {
	safefile.RemoveLeftovers(filepath.Dir(path), func(name string) bool { return name == filepath.Base(path) })
}
