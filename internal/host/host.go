// Package host is the table of the coding agents that run tkg, and of how they differ. Package hook
// reads their events and words their replies.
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
	// DropsEarlyNotes says that the model never sees a note given before a command, so tkg adds it to the result.
	DropsEarlyNotes bool
	// Hooks are those that the host's settings must hold, and Entry says how one is written.
	Hooks []Hook
	Entry Entry
	// AllowsComments says that its JSON settings may hold comments.
	AllowsComments bool
	// Server is the JSON of tkg's MCP server, with %s for the program.
	Server string
	// Files hold the hooks, and then the MCP server if that has a file of its own.
	Files []File
	// LocalHooks is a HooksJSON file of a project that tkg only reads, since a user may move hooks there.
	LocalHooks string
	// NextSteps says what the user must still do before the hooks fire.
	NextSteps string
}

// Hook is one event of a host. Tools are those that it must fire for, if it is about tools and takes a matcher.
type Hook struct {
	Event string
	Tools []string
}

// Entry is the layout of one hook in a settings file.
type Entry struct {
	// Flat hooks stand directly in their event's list, in a file that has "version": 1. The others
	// are grouped by matcher.
	Flat bool
	// Fields are the hook's members, with %s for the command. The timeout is above the time in which
	// `tkg hook` always answers.
	Fields string
}

// File is one of a host's settings files.
type File struct {
	Format Format
	// The user's file is Name in the folder that the variable Env holds, or else in Dir under the home folder.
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
	HooksAndServersJSON
	ServersTOML
	Plugin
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
