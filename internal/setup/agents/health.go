package agents

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/setup"
)

// Health is what is installed for one agent, and whether it works.
type Health struct {
	Agent string `json:"agent"`
	// Hooks and MCP list the settings files that hold tkg's hooks, and its MCP server.
	Hooks []string `json:"hooks"`
	MCP   []string `json:"mcp"`
	// LastRun holds the moments at which the agent has ever run tkg.
	LastRun  map[host.Moment]time.Time `json:"last_run"`
	Problems []app.Problem             `json:"problems"`
}

// CheckHealth reads the user's settings for the agent, and those in the folder top. It
// runs none of the programs that they name.
func CheckHealth(agent *host.Host, top string) Health {
	health := Health{Agent: agent.Name, Hooks: []string{}, MCP: []string{}, Problems: []app.Problem{}}
	health.LastRun = map[host.Moment]time.Time{}
	for _, moment := range host.Moments {
		if when := agent.LastRun(moment); !when.IsZero() {
			health.LastRun[moment] = when
		}
	}
	var seen []string
	var disabled []app.Problem
	for _, root := range []string{"", top} {
		s := Setup{Agent: agent, Project: root, Program: setup.Program()}
		parts := s.parts()
		if root != "" && agent.LocalHooks != "" {
			unshared := Setup{Agent: agent, Program: s.Program}
			parts = append(parts, part{filepath.Join(root, agent.LocalHooks), hooksFile{unshared}})
		}
		for _, p := range parts {
			if slices.Contains(seen, p.path) {
				continue // the project is the home directory
			}
			seen = append(seen, p.path)
			found, err := s.inspect(p)
			if err != nil {
				health.problem(err.Error(), "correct the file, which "+agent.Title+" reads too")
			}
			if found.disabled != "" {
				disabled = append(disabled, app.Problem{
					What: p.path + " turns every hook off", Remedy: "remove " + found.disabled + " from it",
				})
			}
			health.add(s, p.path, found)
		}
	}
	if len(health.Hooks) > 0 {
		health.Problems = append(health.Problems, disabled...)
	}
	return health
}

func (h *Health) add(s Setup, path string, found presence) {
	reinstall := "run `tkg install-hook --agent " + s.Agent.Name + "`"
	missing := reinstall
	if s.Project != "" {
		reinstall, missing = "run `tkg install-hook --agent "+s.Agent.Name+" --project`", "put tkg on PATH"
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

func (h *Health) problem(what, remedy string) {
	h.Problems = append(h.Problems, app.Problem{What: what, Remedy: remedy})
}
