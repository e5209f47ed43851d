package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/words"
)

// codexConfig is Codex's config.toml, which lists MCP servers and can turn hooks off.
type codexConfig struct{ Setup }

// codexServer is tkg's table. Codex gives a server few variables unless env_vars names more.
const codexServer = `[mcp_servers.tkg]
command = %s
args = ["mcp"]
env_vars = ["TERRAPHIM_AGENT", "TERRAPHIM_DEFAULT_DATA_PATH", "TERRAPHIM_LEARNINGS_DIR", "TKG_CACHE_DIR", ` +
	`"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]`

type codexSettings struct {
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Servers map[string]struct {
		Command string `toml:"command"`
	} `toml:"mcp_servers"`
}

func readCodexSettings(text string) (settings codexSettings, err error) {
	err = toml.Unmarshal([]byte(safefile.TrimMark(text)), &settings)
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		err = fmt.Errorf("line %d: %w%s", line, err, words.NoBreakNote(text))
	}
	return settings, err
}

func (c codexConfig) inspect(text []byte) (presence, error) {
	settings, err := readCodexSettings(string(text))
	found := c.server(settings.Servers[setup.ProgramName].Command)
	if on := settings.Features.Hooks; on != nil && !*on {
		found.disabled = "[features] hooks = false"
	}
	return found, err
}

func (c codexConfig) edit(data []byte, install bool, _ map[string]string) ([]byte, error) {
	settings, err := readCodexSettings(string(data))
	if err != nil {
		return nil, err
	}
	text := safefile.TrimMark(string(data))
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	server, exists := settings.Servers[setup.ProgramName]
	tables, command := findServerTables(text)
	want := c.command()
	switch ours := c.isTkg(server.Command); {
	case !install && !ours, install && server.Command == want:
		return data, nil
	case !install:
		text, want = removeTables(text, tables, eol), ""
	case ours:
		text = text[:command.from] + jsonfile.Quote(want) + text[command.to:]
	case exists:
		return nil, errOtherServer
	default:
		text = appendTable(text, strings.ReplaceAll(fmt.Sprintf(codexServer, jsonfile.Quote(want)), "\n", eol), eol)
	}
	if after, err := readCodexSettings(text); err != nil || after.Servers[setup.ProgramName].Command != want {
		return nil, errors.New("mcp_servers is written inline, and tkg edits only a [mcp_servers.tkg] table")
	}
	return safefile.EncodeLike(data, text), nil
}

// appendTable puts a blank line and the table before the text's last line end, which is what
// removeTables takes away.
func appendTable(text, table, eol string) string {
	if text == "" {
		return table + eol
	}
	body := strings.TrimSuffix(text, eol)
	return body + eol + eol + table + text[len(body):]
}

func removeTables(text string, tables []span, eol string) string {
	for _, table := range slices.Backward(tables) {
		before, after := text[:table.from], text[table.to:]
		if before == "" {
			after = strings.TrimPrefix(after, eol)
		}
		text = strings.TrimSuffix(strings.TrimSuffix(before, eol), eol) + after
	}
	return text
}

type span struct{ from, to int }

// findServerTables locates [mcp_servers.tkg] and the tables below it, each from the start of its
// header's line to the end of its last value's, and the value of the server's command.
func findServerTables(text string) (tables []span, command span) {
	lineEnd := func(at uint32) int { return int(at) + strings.IndexAny(text[at:]+"\n", "\r\n") }
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var key []string
		var lastKey unstable.Range
		for parts := node.Key(); parts.Next(); {
			key, lastKey = append(key, string(parts.Node().Data)), parts.Node().Raw
		}
		if node.Kind != unstable.KeyValue {
			table = key
		}
		switch {
		case len(table) < 2 || table[0] != "mcp_servers" || table[1] != setup.ProgramName:
		case node.Kind != unstable.KeyValue:
			start := strings.LastIndexByte(text[:lastKey.Offset], '\n') + 1
			tables = append(tables, span{start, lineEnd(lastKey.Offset)})
		default:
			tables[len(tables)-1].to = lineEnd(node.Raw.Offset + node.Raw.Length)
			if value := node.Value().Raw; len(table) == 2 && slices.Equal(key, []string{"command"}) {
				command = span{int(value.Offset), int(value.Offset + value.Length)}
			}
		}
	}
	return tables, command
}
