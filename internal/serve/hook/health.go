package hook

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Health is what is installed for one agent, and whether it works.
type Health struct {
	Agent Agent `json:"agent"`
	// Hooks and MCP list the settings files that hold tkg's hooks, and its MCP server.
	Hooks []string `json:"hooks"`
	MCP   []string `json:"mcp"`
	// LastRun holds the moments at which the agent has ever run tkg.
	LastRun  map[Moment]time.Time `json:"last_run"`
	Problems []Problem            `json:"problems"`
}

// Problem is a reason why hooks do not fire as they should, and what to do about it.
type Problem struct {
	What   string `json:"what"`
	Remedy string `json:"remedy"`
}

// CheckHealth reads the user's settings for the agent, and those of the project around dir. It
// runs none of the programs that they name.
func CheckHealth(agent Agent, dir string) Health {
	health := Health{Agent: agent, Hooks: []string{}, MCP: []string{}, LastRun: map[Moment]time.Time{}, Problems: []Problem{}}
	for _, moment := range Moments() {
		if when := lastRun(agent, moment); !when.IsZero() {
			health.LastRun[moment] = when
		}
	}
	var seen []string
	var disabled []Problem
	for _, root := range []string{"", SettingsRoot(dir)} {
		setup := Setup{Agent: agent, Project: root, Program: Program()}
		for _, p := range append(setup.parts(), setup.localParts()...) {
			if slices.Contains(seen, p.path()) {
				continue // the project is the home directory
			}
			seen = append(seen, p.path())
			found, err := setup.inspect(p)
			if err != nil {
				health.problem(err.Error(), "correct the file, which "+agent.Title()+" reads too")
			}
			if found.disabled != "" {
				disabled = append(disabled, Problem{p.path() + " turns every hook off", "remove " + found.disabled + " from it"})
			}
			health.add(setup, p.path(), found)
		}
	}
	if len(health.Hooks) > 0 {
		health.Problems = append(health.Problems, disabled...)
	}
	return health
}

// localParts are files that tkg does not write, and to which a user may move its hooks.
func (s Setup) localParts() []part {
	if s.Agent != Claude || s.Project == "" {
		return nil
	}
	return []part{hooksFile{s, filepath.Join(s.Project, ".claude", "settings.local.json")}}
}

func (h *Health) add(setup Setup, path string, found presence) {
	reinstall := "run `tkg install-hook --agent " + string(setup.Agent) + "`"
	missing := reinstall
	if setup.Project != "" {
		reinstall, missing = "run `tkg install-hook --agent "+string(setup.Agent)+" --project`", "put tkg on PATH"
	}
	if found.hooks {
		h.Hooks = append(h.Hooks, path)
	}
	if found.mcp {
		h.MCP = append(h.MCP, path)
	}
	if found.incomplete != "" {
		h.problem(path+": "+found.incomplete, reinstall)
	}
	for _, program := range slices.Compact(found.programs) {
		if _, err := exec.LookPath(program); err != nil {
			h.problem(fmt.Sprintf("%s runs %q, which cannot be found", path, program), missing)
		}
	}
}

func (h *Health) problem(what, remedy string) { h.Problems = append(h.Problems, Problem{what, remedy}) }
