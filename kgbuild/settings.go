package kgbuild

import (
	"fmt"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/tomlfile"
)

const (
	// SettingsFile says how a team keeps its graph. It is committed, and a project need not have one.
	SettingsFile = project.DirName + "/tkg.toml"
	// MaxSettingsBytes is the size of the largest SettingsFile.
	MaxSettingsBytes = 1 << 20
)

// Settings are those of the SettingsFile.
type Settings struct {
	// RefreshInCI leaves anchors, the lock and the thesaurus to a job on the default branch, so that
	// branches never conflict over them. They are then expected to lag behind the code.
	RefreshInCI bool
}

// ParseSettings reads a SettingsFile, which may be empty.
func ParseSettings(data []byte) (Settings, error) {
	var file struct{ Refresh string }
	if err := tomlfile.DecodeStrictly(SettingsFile, safefile.Text(data), &file); err != nil {
		return Settings{}, err
	}
	switch file.Refresh {
	case "", "commit", "ci":
		return Settings{RefreshInCI: file.Refresh == "ci"}, nil
	}
	problem := fmt.Sprintf("refresh cannot be %q", file.Refresh)
	return Settings{}, &Fault{Path: SettingsFile, Problem: problem, Remedy: `write "ci" or "commit"`}
}

// Settings reads the project's SettingsFile.
func (g Graph) Settings() (Settings, error) {
	data, err := g.Read(SettingsFile, MaxSettingsBytes)
	if err != nil {
		return Settings{}, err
	}
	return ParseSettings(data)
}
