package agents

import (
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

//go:embed opencode-plugin.js
var pluginSource string

const (
	pluginMark   = "// tkg's plugin for OpenCode"
	settingsLine = "\nconst settings = "
)

// pluginFile is the OpenCode plugin. It registers the MCP server itself, so OpenCode's own
// settings, which differ between 1.x and 2.x, are never edited.
type pluginFile struct{ Setup }

// pluginSettings are the one line that differs between copies of the plugin.
type pluginSettings struct {
	Program string `json:"program"`
	MCP     bool   `json:"mcp"`
}

func (p pluginFile) edit(text []byte, install bool, _ map[string]string) ([]byte, error) {
	settings, ours := readPlugin(text)
	switch {
	case !install && ours:
		return nil, nil
	case !install:
		return text, nil
	case !ours && len(text) > 0:
		return nil, errors.New("tkg did not write this plugin, and needs its name")
	}
	wanted := pluginSettings{Program: p.command(), MCP: p.MCP || settings.MCP}.source()
	if plainText(text) == wanted {
		return text, nil
	}
	return []byte(wanted), nil
}

func (p pluginFile) inspect(text []byte) (presence, error) {
	settings, ours := readPlugin(text)
	if !ours {
		return presence{}, nil
	}
	found := presence{hooks: true, mcp: settings.MCP, programs: []string{settings.Program}}
	if plainText(text) != settings.source() {
		found.incomplete = "the plugin is not the one that this tkg writes"
	}
	return found, nil
}

func (s pluginSettings) source() string {
	head, rest, _ := strings.Cut(pluginSource, settingsLine)
	_, tail, _ := strings.Cut(rest, "\n")
	line, _ := json.Marshal(s) // strings always encode
	return head + settingsLine + string(line) + ";\n" + tail
}

func readPlugin(data []byte) (settings pluginSettings, ours bool) {
	text := plainText(data)
	_, rest, _ := strings.Cut(text, settingsLine)
	_ = json.NewDecoder(strings.NewReader(rest)).Decode(&settings) // a damaged line is written anew
	return settings, strings.HasPrefix(text, pluginMark)
}

// plainText undoes what a checkout or an editor may do to a file.
func plainText(data []byte) string {
	return strings.ReplaceAll(safefile.TrimMark(string(data)), "\r\n", "\n")
}
