// Package doctor asks every part of tkg how it is, and says what to do about each fault. It judges
// nothing itself, and changes nothing but caches.
package doctor

import (
	"fmt"
	"os"
	"slices"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/setup/agents"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

// Status is the outcome of a check.
type Status string

// A Note is worth knowing, and may well be what the user wants. A Fault needs mending.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// Check is one finding about one area, such as "graph" or "claude".
type Check struct {
	Area    string `json:"area"`
	Status  Status `json:"status"`
	Summary string `json:"summary"`
	Remedy  string `json:"remedy,omitempty"`
}

// Report is the state of tkg in one folder.
type Report struct {
	// Project is empty outside one.
	Project string          `json:"project"`
	Checks  []Check         `json:"checks"`
	Agents  []agents.Health `json:"agents"`
}

// Run checks the user's set-up, and the workspace's.
func Run(w *app.Workspace) Report {
	r := Report{Project: w.Project}
	r.checkGraphs()
	r.checkIndex(w)
	r.checkStore(w)
	r.checkTrust(w)
	r.checkRules(w)
	r.checkGit(w.Dir)
	r.checkAgents(w)
	r.checkFolders()
	r.checkPatterns()
	return r
}

// Healthy reports whether no check found a fault.
func (r Report) Healthy() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Status == Fault })
}

func (r *Report) add(area string, status Status, remedy, format string, args ...any) {
	r.Checks = append(r.Checks, Check{area, status, fmt.Sprintf(format, args...), remedy})
}

func (r *Report) checkFolders() {
	if err := tryWriting(project.CacheHome()); err != nil {
		r.add("cache", Fault, "set TKG_CACHE_DIR to a folder that you can write",
			"nothing can be cached, so every run starts cold: %v", err)
	}
	if err := tryWriting(project.UserStateDir()); err != nil {
		r.add("state", Fault, "set XDG_STATE_HOME to a folder that you can write",
			"trust, rewrites and uses cannot be recorded: %v", err)
	}
}

func (r *Report) checkPatterns() {
	switch patterns, err := redact.UserPatterns(); {
	case err != nil:
		r.add("secrets", Fault, "correct the file; such a line masks only its own text", "%v", err)
	case len(patterns) > 0:
		r.add("secrets", OK, "", "%s in %s", words.Counted(len(patterns), "pattern"), redact.PatternsFile())
	}
}

func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	_, err = file.WriteString("a full disk still creates empty files")
	return err
}
