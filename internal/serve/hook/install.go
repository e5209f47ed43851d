package hook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const (
	programName     = "tkg"
	maxSettingsSize = 64 << 20
)

// Setup is one installation of tkg in an agent's settings.
type Setup struct {
	Agent Agent
	// Project is the folder whose settings are meant, or empty for the user's own.
	Project string
	// Program is the path of tkg, as the function Program gives it.
	Program string
	// MCP registers `tkg mcp` too. A registration that is already there stays either way.
	MCP bool
}

// Edit is a planned change to one settings file.
type Edit struct {
	Path string `json:"path"`
	// Action is created, updated, removed or unchanged.
	Action string `json:"action"`
	// Before and After are the file's text.
	Before, After []byte `json:"-"`

	target  string // Path with its symlinks resolved
	receipt receipt
}

// The actions of an Edit.
const (
	Created   = "created"
	Updated   = "updated"
	Removed   = "removed"
	Unchanged = "unchanged"
)

// receipt remembers what installing found empty in a file, which uninstalling could not otherwise
// tell from what tkg added.
type receipt struct {
	Blank   bool              `json:"blank,omitempty"`
	Empties map[string]string `json:"empties,omitempty"`
}

// A part is what tkg keeps in one settings file.
type part interface {
	path() string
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

// Program returns the running tkg as a user's own settings should name it: by an absolute path,
// since agents started from a desktop get a short PATH. Of its paths, that on PATH survives upgrades.
func Program() string {
	running, err := os.Executable()
	if err != nil {
		return programName
	}
	if onPath, err := exec.LookPath(programName); err == nil && filepath.IsAbs(onPath) {
		a, errA := os.Stat(onPath)
		b, errB := os.Stat(running)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return onPath
		}
	}
	return running
}

// SettingsRoot returns the folder in which agents look for the settings of the project around dir.
func SettingsRoot(dir string) string {
	if top, inGit := worktree.Top(dir); inGit {
		return top
	}
	return dir
}

// command is the program that new settings name. A project's are shared, so they rely on PATH.
func (s Setup) command() string {
	if s.Project != "" {
		return programName
	}
	return s.Program
}

// isTkg reports whether a program that settings name is some tkg.
func (s Setup) isTkg(program string) bool {
	return program == s.Program || strings.HasPrefix(filepath.Base(program), programName)
}

// parts returns the agent's hooks, and then its MCP registration if that has a file of its own.
func (s Setup) parts() []part {
	home := s.Project
	if home == "" {
		home, _ = os.UserHomeDir() // read refuses the relative path that no home gives
	}
	override := func(variable, usual string) string {
		if dir := os.Getenv(variable); dir != "" && s.Project == "" {
			return dir
		}
		return usual
	}
	switch s.Agent {
	case Claude:
		servers := filepath.Join(override("CLAUDE_CONFIG_DIR", home), ".claude.json")
		if s.Project != "" {
			servers = filepath.Join(s.Project, ".mcp.json")
		}
		dir := override("CLAUDE_CONFIG_DIR", filepath.Join(home, ".claude"))
		return []part{hooksFile{s, filepath.Join(dir, "settings.json")}, claudeServers{s, servers}}
	case Codex:
		dir := override("CODEX_HOME", filepath.Join(home, ".codex"))
		return []part{hooksFile{s, filepath.Join(dir, "hooks.json")}, codexConfig{s, filepath.Join(dir, "config.toml")}}
	}
	dir := filepath.Join(project.ConfigHome(), "opencode")
	if s.Project != "" {
		dir = filepath.Join(s.Project, ".opencode")
	}
	return []part{pluginFile{s, filepath.Join(dir, "plugins", "tkg.js")}}
}

// Plan works out how each file must change to install or uninstall, and changes none.
func (s Setup) Plan(install bool) ([]Edit, error) {
	parts := s.parts()
	if install && !s.MCP && !s.hasMCP() {
		parts = parts[:1]
	}
	var edits []Edit
	for i, p := range parts {
		edit, err := s.read(p.path())
		if err != nil {
			return nil, err
		}
		if i > 0 && !install && !bytes.Contains(edit.Before, []byte(programName)) {
			continue // a fault in a file that tkg never touched must not hold the hooks in place
		}
		if err := edit.plan(p, install); err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed: correct the file and try again", p.path(), err)
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// Apply installs or uninstalls. If any file is refused or cannot be written, none is changed.
func (s Setup) Apply(install bool) ([]Edit, error) {
	unlock, err := safefile.Lock(filepath.Join(project.UserStateDir(), "installs", "lock"), 10*time.Second)
	if err != nil {
		return nil, err
	}
	defer unlock()
	edits, err := s.Plan(install)
	if err != nil {
		return nil, err
	}
	return edits, s.commit(edits, install)
}

// commit writes the edits, and takes them back if one cannot be written. A receipt is there for as
// long as a file holds anything of tkg's, wherever the process is killed.
func (s Setup) commit(edits []Edit, install bool) error {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return e.Action == Unchanged })
	for i, edit := range edits {
		var err error
		if install {
			data, _ := json.Marshal(edit.receipt) // strings always encode
			_, err = safefile.Write(edit.receiptPath(), data, 0o600)
		}
		if err == nil {
			err = s.put(edit.target, edit.After, edit.Action != Removed)
		}
		if err != nil {
			for _, done := range edits[:i] {
				if s.put(done.target, done.Before, done.Action != Created) != nil {
					return fmt.Errorf("%w; %s is already %s: mend that and run this again", err, done.Path, done.Action)
				}
			}
			return fmt.Errorf("%w; nothing was changed", err)
		}
	}
	if !install {
		for _, edit := range edits {
			_ = os.Remove(edit.receiptPath())
		}
	}
	return nil
}

// put makes the file hold text, or not exist.
func (s Setup) put(path string, text []byte, exists bool) error {
	if !exists {
		return os.Remove(path)
	}
	perm := fs.FileMode(0o600) // agents add tokens to the user's own files
	if s.Project != "" {
		perm = 0o644
	}
	_, err := safefile.Write(path, text, perm)
	return err
}

// read starts an Edit. Before is nil if there is no file. A user's symlink, as into a dotfiles
// repository, is followed; a project's may not leave the project.
func (s Setup) read(path string) (edit Edit, err error) {
	if !filepath.IsAbs(path) {
		return edit, fmt.Errorf("cannot place %s: HOME, CLAUDE_CONFIG_DIR and CODEX_HOME must be absolute paths", path)
	}
	edit.Path = path
	within := s.Project
	if within == "" {
		within = "/"
	}
	if edit.target, err = safefile.Inside(within, path); err != nil {
		return edit, err
	}
	text, err := safefile.Read(edit.target, maxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return edit, nil
	}
	edit.Before = append([]byte{}, text...)
	return edit, err
}

func (e *Edit) plan(p part, install bool) (err error) {
	if data, err := safefile.Read(e.receiptPath(), maxSettingsSize); err == nil && e.Before != nil {
		_ = json.Unmarshal(data, &e.receipt) // without one, uninstalling drops whatever it empties
	}
	if e.receipt.Empties == nil {
		e.receipt.Empties = map[string]string{}
	}
	e.receipt.Blank = e.receipt.Blank || e.Before != nil && len(e.Before) == 0
	if e.After, err = p.edit(e.Before, install, e.receipt.Empties); err != nil {
		return err
	}
	link, _ := os.Readlink(e.Path)
	switch {
	case bytes.Equal(e.Before, e.After):
		e.Action = Unchanged
	case e.Before == nil:
		e.Action = Created
	case len(e.After) == 0 && !e.receipt.Blank && link == "":
		e.Action = Removed
	default:
		e.Action = Updated
	}
	return nil
}

func (e Edit) receiptPath() string {
	return filepath.Join(project.UserStateDir(), "installs", fmt.Sprintf("%x.json", sha256.Sum256([]byte(e.target))))
}

// inspect reads what one file holds of tkg.
func (s Setup) inspect(p part) (presence, error) {
	edit, err := s.read(p.path())
	if err != nil || edit.Before == nil {
		return presence{}, err
	}
	found, err := p.inspect(edit.Before)
	if err != nil {
		return found, fmt.Errorf("%s: %w", p.path(), err)
	}
	return found, nil
}

func (s Setup) hasMCP() bool {
	parts := s.parts()
	found, _ := s.inspect(parts[len(parts)-1])
	return found.mcp
}

// NextSteps says what the user must still do in the agent before the hooks fire.
func (a Agent) NextSteps() string {
	switch a {
	case Claude:
		return "restart Claude Code; it runs hooks only in folders that you have trusted there"
	case Codex:
		return "restart Codex and approve the hooks in /hooks; it skips new or changed hooks until you do"
	}
	return "restart OpenCode to load the plugin"
}
