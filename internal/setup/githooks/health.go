package githooks

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const maxSettingsBytes = 4 << 20

// Health is the state of a project's hooks.
type Health struct {
	Installed bool
	// Manager names what runs tkg before a commit, if that is not a hook file of git's own.
	Manager string
	// Problems say why installed hooks would not work. `tkg install-hook --agent git` mends them, or says how.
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
	if err != nil {
		return Health{}, err
	}
	health := Health{Installed: slices.ContainsFunc(removals[1:], step.Changes), Manager: s.manager()}
	if !health.Installed {
		return health, nil
	}
	if program := s.setting(programKey); !isProgram(program) && !isProgram("tkg") {
		problem := fmt.Sprintf("the hooks cannot find tkg: it is neither %q nor on PATH", program)
		health.Problems = append(health.Problems, problem)
	}
	edits, err := s.plan(true, "")
	var outdated []string
	for _, edit := range edits {
		if edit.Changes() {
			outdated = append(outdated, strings.TrimPrefix(edit.Path, s.top+"/"))
		}
	}
	if len(outdated) > 0 {
		health.Problems = append(health.Problems, "what tkg needs is missing from "+strings.Join(outdated, ", "))
	}
	if step := s.LeftToDo(); step != "" {
		health.Problems = append(health.Problems, step)
	}
	return health, err
}

func isProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// LeftToDo says what a person must still add after an install, or is empty.
func (s *Setup) LeftToDo() string {
	settings := s.lefthookSettings()
	if _, underHusky := s.huskyDir(); underHusky || settings == "" || fileHolds(settings, s.lefthookCommands()) {
		return ""
	}
	return fmt.Sprintf("lefthook rewrites git's hooks, so add %q to %q in %s",
		s.lefthookCommands(), extendsKey, filepath.Base(settings))
}

// manager finds a call that tkg installed, or that a person wrote into a manager's settings.
func (s *Setup) manager() string {
	const call = "tkg refresh"
	preCommit := hooks[0]
	husky, active := s.huskyDir()
	switch {
	case active && fileHolds(filepath.Join(husky, preCommit.name), call, blockStart):
		return "husky"
	case s.isLefthooks(preCommit) && fileHolds(s.lefthookSettings(), call, s.lefthookCommands()):
		return "lefthook"
	case fileHolds(filepath.Join(s.hooks, preCommit.name), "pre-commit.com") &&
		fileHolds(filepath.Join(s.top, ".pre-commit-config.yaml"), call, "tkg-refresh"):
		return "pre-commit"
	}
	// A git that cannot list the hooks in its config does not run them either.
	names, _ := worktree.Git(s.top, nil, "hook", "list", preCommit.name)
	for name := range strings.Lines(string(names)) {
		command, _ := worktree.Git(s.top, nil, "config", "--get", "hook."+strings.TrimSpace(name)+".command")
		if strings.Contains(string(command), call) {
			return "a hook in git's config"
		}
	}
	return ""
}

func fileHolds(path string, anyOf ...string) bool {
	text, _ := safefile.Read(path, maxSettingsBytes)
	return slices.ContainsFunc(anyOf, func(part string) bool { return strings.Contains(string(text), part) })
}
