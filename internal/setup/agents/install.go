// Package agents installs tkg's hooks and MCP server in the settings of coding agents, and reports
// on their health. Package host says which files each agent has.
package agents

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Setup is one installation of tkg in an agent's settings.
type Setup struct {
	Agent *host.Host
	// Project is the folder whose settings are meant, or empty for the user's own.
	Project string
	// Program is the path of tkg, as setup.Program gives it.
	Program string
	// MCP registers `tkg mcp` too. A registration that is already there stays either way.
	MCP bool
}

// change is an edit to a settings file.
type change struct {
	setup.Edit
	target  string // Path with its symlinks resolved
	receipt receipt
}

// receipt remembers what installing found empty in a file, which uninstalling could not otherwise
// tell from what tkg added.
type receipt struct {
	Blank   bool              `json:"blank,omitempty"`
	Empties map[string]string `json:"empties,omitempty"`
}

// part is what tkg keeps in one settings file.
type part struct {
	path string
	format
}

type format interface {
	// edit returns the file's text with the part installed or removed.
	edit(text []byte, install bool, empties map[string]string) ([]byte, error)
	inspect(text []byte) (presence, error)
}

// presence is what a settings file holds of tkg.
type presence struct {
	hooks, mcp bool
	programs   []string
	// incomplete and disabled say why the hooks that are there will not all fire.
	incomplete, disabled string
}

// command is the program that new settings name. A project's are shared, so they rely on PATH.
func (s Setup) command() string {
	if s.Project != "" {
		return setup.ProgramName
	}
	return s.Program
}

// isTkg reports whether a program that settings name is some tkg.
func (s Setup) isTkg(program string) bool {
	return program == s.Program || strings.HasPrefix(filepath.Base(program), setup.ProgramName)
}

// parts returns the agent's hooks, and then its MCP registration if that has a file of its own.
func (s Setup) parts() (parts []part) {
	formats := map[host.Format]format{
		host.HooksJSON: hooksFile{s}, host.ServersJSON: serversFile{s}, host.HooksAndServersJSON: combinedFile{s},
		host.ServersTOML: codexConfig{s}, host.Plugin: pluginFile{s},
	}
	for _, file := range s.Agent.Files {
		parts = append(parts, part{s.pathOf(file), formats[file.Format]})
	}
	return parts
}

func (s Setup) pathOf(file host.File) string {
	switch {
	case s.Project != "":
		return filepath.Join(s.Project, file.Project)
	case file.Env == "XDG_CONFIG_HOME":
		return filepath.Join(project.ConfigHome(), file.Name)
	}
	home, _ := os.UserHomeDir() // read refuses the relative path that no home gives
	return filepath.Join(cmp.Or(os.Getenv(file.Env), filepath.Join(home, file.Dir)), file.Name)
}

// plan works out how each file must change to install or uninstall, and changes none.
func (s Setup) plan(install bool) (changes []change, err error) {
	parts := s.parts()
	if servers, _ := s.inspect(parts[len(parts)-1]); install && !s.MCP && !servers.mcp {
		parts = parts[:1]
	}
	for i, p := range parts {
		c, err := s.read(p.path)
		if err != nil {
			return nil, err
		}
		if i > 0 && !install && !bytes.Contains(c.Before, []byte(setup.ProgramName)) {
			continue // a fault in a file that tkg never touched must not hold the hooks in place
		}
		if err := c.plan(p, install); err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed: correct the file and try again", p.path, err)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// Apply installs or uninstalls. If any file is refused or cannot be written, none is changed.
// A dry run only returns the edits.
func (s Setup) Apply(install, dryRun bool) (edits []setup.Edit, err error) {
	if !dryRun {
		unlock, err := safefile.Lock(statePath("lock"), 10*time.Second)
		if err != nil {
			return nil, err
		}
		defer unlock()
		s.removeCopies()
	}
	changes, err := s.plan(install)
	if err == nil && !dryRun {
		err = s.commit(changes, install)
	}
	for _, c := range changes {
		edits = append(edits, c.Edit)
	}
	return edits, err
}

// removeCopies clears up after a run that was killed. Settings may hold tokens.
func (s Setup) removeCopies() {
	for _, p := range s.parts() {
		if c, err := s.read(p.path); err == nil {
			setup.RemoveCopies(c.target)
			setup.RemoveCopies(c.receiptPath())
		}
	}
}

// commit writes the changes, and takes them back if one cannot be written. A receipt is there for as
// long as a file holds anything of tkg's, wherever the process is killed.
func (s Setup) commit(changes []change, install bool) error {
	perm := fs.FileMode(0o600) // agents add tokens to the user's own files
	if s.Project != "" {
		perm = 0o644
	}
	changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !c.Changes() })
	for i, c := range changes {
		var err error
		if install {
			data, _ := json.Marshal(c.receipt) // strings always encode
			err = setup.Write(c.receiptPath(), data, 0o600)
		}
		if err == nil {
			err = setup.Write(c.target, c.After, perm)
		}
		if err != nil {
			return undo(changes[:i], perm, err)
		}
	}
	if !install {
		for _, c := range changes {
			_ = os.Remove(c.receiptPath())
		}
	}
	return nil
}

func undo(done []change, perm fs.FileMode, cause error) error {
	for _, c := range done {
		if err := setup.Write(c.target, c.Before, perm); err != nil {
			return fmt.Errorf("%w; %s is already %s: mend that and run this again", cause, c.Path, c.Action)
		}
	}
	return fmt.Errorf("%w; nothing was changed", cause)
}

// read starts a change. A user's symlink, as into a dotfiles repository, is followed; a project's
// may not leave the project.
func (s Setup) read(path string) (c change, err error) {
	if !filepath.IsAbs(path) {
		return c, fmt.Errorf("cannot place %s: HOME, and any variable for an agent's folder, must be absolute", path)
	}
	c.target, err = safefile.Inside(cmp.Or(s.Project, "/"), path)
	if err == nil {
		c.Before, err = setup.Read(c.target)
	}
	return c, err
}

func (c *change) plan(p part, install bool) error {
	if data, err := setup.Read(c.receiptPath()); err == nil && c.Before != nil {
		_ = json.Unmarshal(data, &c.receipt) // without one, uninstalling drops whatever it empties
	}
	if c.receipt.Empties == nil {
		c.receipt.Empties = map[string]string{}
	}
	c.receipt.Blank = c.receipt.Blank || c.Before != nil && len(c.Before) == 0
	edited, err := p.edit(c.Before, install, c.receipt.Empties)
	var after []byte // no file
	if link, _ := os.Readlink(p.path); len(edited) > 0 || c.receipt.Blank || link != "" {
		after = append([]byte{}, edited...)
	}
	c.Edit = setup.NewEdit(p.path, c.Before, after)
	return err
}

func (c change) receiptPath() string {
	return statePath(fmt.Sprintf("%x.json", sha256.Sum256([]byte(c.target))))
}

func statePath(name string) string { return filepath.Join(project.UserStateDir(), "installs", name) }

// inspect reads what one file holds of tkg.
func (s Setup) inspect(p part) (presence, error) {
	edit, err := s.read(p.path)
	if err != nil || edit.Before == nil {
		return presence{}, err
	}
	found, err := p.inspect(edit.Before)
	if err != nil {
		return found, fmt.Errorf("%s: %w", p.path, err)
	}
	return found, nil
}
