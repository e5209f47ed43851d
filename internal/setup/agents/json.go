package agents

import (
	"errors"
	"fmt"

	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/text/jsonedit"
	"github.com/terraphim/tkg/internal/text/jsonfile"
)

// serversFile is a list of MCP servers under the key mcpServers.
type serversFile struct{ Setup }

func (c serversFile) edit(text []byte, install bool, empties map[string]string) ([]byte, error) {
	return c.editJSON(text, empties, func(doc *jsonedit.Doc) error {
		path := []string{"mcpServers", setup.ProgramName}
		server := doc.Get(path...)
		switch program := server.Get("command").Str; {
		case !install && c.isTkg(program):
			doc.Remove(path...)
		case !install || program == c.command():
		case c.isTkg(program):
			return doc.Set(append(path, "command"), []byte(jsonfile.Quote(c.command())))
		case server.Exists():
			return errOtherServer
		default:
			return doc.Set(path, fmt.Appendf(nil, c.Agent.Server, jsonfile.Quote(c.command())))
		}
		return nil
	})
}

func (c serversFile) inspect(text []byte) (presence, error) {
	doc, err := c.parse(text)
	if err != nil {
		return presence{}, err
	}
	return c.server(doc.Get("mcpServers", setup.ProgramName, "command").Str), nil
}

// combinedFile holds both the hooks and the MCP servers.
type combinedFile struct{ Setup }

func (c combinedFile) edit(text []byte, install bool, empties map[string]string) ([]byte, error) {
	text, err := hooksFile(c).edit(text, install, empties)
	if err != nil {
		return nil, err
	}
	if servers, _ := serversFile(c).inspect(text); !c.MCP && !servers.mcp {
		return text, nil
	}
	return serversFile(c).edit(text, install, empties)
}

func (c combinedFile) inspect(text []byte) (presence, error) {
	found, err := hooksFile(c).inspect(text)
	servers, _ := serversFile(c).inspect(text)
	found.mcp, found.programs = servers.mcp, append(found.programs, servers.programs...)
	return found, err
}

var errOtherServer = errors.New("another MCP server is named tkg")

// server describes the MCP registration that runs program.
func (s Setup) server(program string) presence {
	if !s.isTkg(program) {
		return presence{}
	}
	return presence{mcp: true, programs: []string{program}}
}

func (s Setup) parse(text []byte) (*jsonedit.Doc, error) {
	if s.Agent.AllowsComments {
		return jsonedit.ParseWithComments(text)
	}
	return jsonedit.Parse(text)
}

func (s Setup) editJSON(text []byte, empties map[string]string, change func(*jsonedit.Doc) error) ([]byte, error) {
	doc, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	doc.Empties = empties
	err = change(doc)
	return doc.Bytes(), err
}
