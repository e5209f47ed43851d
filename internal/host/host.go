// Package host is the table of the coding agents that run tkg, and of how they differ.
package host

import (
	"fmt"
	"strings"
)

// Host is a coding agent whose hooks tkg serves.
type Host struct {
	// Name is what --agent takes, and Title the product's name.
	Name, Title string
	// CanAsk says that a hook can leave a command to the user's decision.
	CanAsk bool
	// CanRewrite says that the host takes a new command and still asks the user's permission for it.
	CanRewrite bool
	// Events are those that a HooksJSON file must send to tkg.
	Events []string
	// Files hold the hooks, and then the MCP server if that has a file of its own.
	Files []File
	// LocalHooks is a HooksJSON file of a project that tkg only reads, since a user may move hooks there.
	LocalHooks string
	// NextSteps says what the user must still do before the hooks fire.
	NextSteps string
}

// File is one of a host's settings files.
type File struct {
	Format Format
	// The user's file is Name in the folder that the variable Env holds, or else in Dir under the home
	// folder. With no Env, it is Name in the user's XDG configuration folder.
	Env, Dir, Name string
	// Project is the file's path in a project.
	Project string
}

// Format is the layout of a settings file.
type Format int

// The formats.
const (
	HooksJSON Format = iota
	ServersJSON
	ServersTOML
	Plugin
)

// The events of Claude Code and Codex.
const (
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	UserPromptSubmit   = "UserPromptSubmit"
)

// All lists the hosts.
var All = []*Host{Claude, Codex, OpenCode}

// The hosts.
var (
	Claude = &Host{
		Name: "claude", Title: "Claude Code", CanAsk: true, CanRewrite: true,
		Events: []string{PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit},
		Files: []File{
			{HooksJSON, "CLAUDE_CONFIG_DIR", ".claude", "settings.json", ".claude/settings.json"},
			{ServersJSON, "CLAUDE_CONFIG_DIR", "", ".claude.json", ".mcp.json"},
		},
		LocalHooks: ".claude/settings.local.json",
		NextSteps:  "restart Claude Code; it runs hooks only in folders that you have trusted there",
	}
	Codex = &Host{
		Name: "codex", Title: "Codex", // it takes a new command only along with "allow"
		Events: []string{PreToolUse, PostToolUse, UserPromptSubmit},
		Files: []File{
			{HooksJSON, "CODEX_HOME", ".codex", "hooks.json", ".codex/hooks.json"},
			{ServersTOML, "CODEX_HOME", ".codex", "config.toml", ".codex/config.toml"},
		},
		NextSteps: "restart Codex and approve the hooks in /hooks; it skips new or changed hooks until you do",
	}
	OpenCode = &Host{
		Name: "opencode", Title: "OpenCode", CanRewrite: true,
		Files:     []File{{Format: Plugin, Name: "opencode/plugins/tkg.js", Project: ".opencode/plugins/tkg.js"}},
		NextSteps: "restart OpenCode to load the plugin",
	}
)

// Named returns the host with this name, in any case.
func Named(name string) (*Host, error) {
	for _, host := range All {
		if strings.EqualFold(host.Name, name) {
			return host, nil
		}
	}
	return nil, fmt.Errorf("no agent %q: choose one of %s", name, Names(", "))
}

// Names joins the names of all hosts.
func Names(separator string) string {
	var names []string
	for _, host := range All {
		names = append(names, host.Name)
	}
	return strings.Join(names, separator)
}
