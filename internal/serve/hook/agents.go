// Package hook connects coding agents to tkg. Each agent's protocol is a thin layer over one
// agent-neutral step (guard, rewrite, warn, learn), so that the agents cannot drift apart. The
// package also installs the hooks in each agent's settings, and reports on their health.
package hook

import (
	"fmt"
	"slices"
	"strings"
)

// Agent is a coding agent whose hooks tkg serves.
type Agent string

// The agents.
const (
	Claude   Agent = "claude"
	Codex    Agent = "codex"
	OpenCode Agent = "opencode"
)

// Agents lists every agent.
func Agents() []Agent { return []Agent{Claude, Codex, OpenCode} }

// ParseAgent returns the agent with this name, in any case.
func ParseAgent(name string) (Agent, error) {
	if agent := Agent(strings.ToLower(name)); slices.Contains(Agents(), agent) {
		return agent, nil
	}
	return "", fmt.Errorf("no agent %q: choose claude, codex or opencode", name)
}

// Title is the agent's product name.
func (a Agent) Title() string {
	switch a {
	case Claude:
		return "Claude Code"
	case Codex:
		return "Codex"
	}
	return "OpenCode"
}
