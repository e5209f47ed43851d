package agents

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/text/jsonedit"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/shell"
)

// hookTimeout, in seconds, is above the time in which `tkg hook` always answers.
const hookTimeout = 10

// hooksFile is Claude Code's settings.json or Codex's hooks.json, which nest hooks alike.
type hooksFile struct{ Setup }

func (h hooksFile) arguments() []string { return []string{"hook", "--agent", h.Agent.Name} }

// handler is a hook in the file that runs tkg.
type handler struct {
	path    []string
	command string
	program shell.Word
	// scripted marks a command that does more than run tkg. A person wrote it, so it is left alone.
	scripted bool
}

func (h hooksFile) handlers(doc *jsonedit.Doc, event string) (found []handler) {
	for g, group := range doc.Get("hooks", event).Array() {
		for i, hook := range group.Get("hooks").Array() {
			text := hook.Get("command").Str
			commands, _ := shell.Split(text)
			for _, command := range commands {
				if h.isTkg(command.Words[0].Text) && slices.Equal(command.Texts()[1:], h.arguments()) {
					path := []string{"hooks", event, strconv.Itoa(g), "hooks", strconv.Itoa(i)}
					if doc.Get(path...).Exists() {
						scripted := len(commands) > 1 || command.Words[0].Expands
						found = append(found, handler{path, text, command.Words[0], scripted})
					}
					break
				}
			}
		}
	}
	return found
}

func (h hooksFile) edit(text []byte, install bool, empties map[string]string) ([]byte, error) {
	return editJSON(text, empties, func(doc *jsonedit.Doc) error {
		for _, event := range h.Agent.Events {
			if !install {
				h.uninstall(doc, event)
			} else if err := h.install(doc, event); err != nil {
				return err
			}
		}
		return nil
	})
}

// install adds the event's hook. One that is there keeps the user's changes, such as a timeout or
// a variable before the command, and only its program is brought up to date.
func (h hooksFile) install(doc *jsonedit.Doc, event string) error {
	program, err := syntax.Quote(h.command(), syntax.LangPOSIX)
	if err != nil {
		return fmt.Errorf("a shell cannot name %q: %w", h.command(), err)
	}
	found := h.handlers(doc, event)
	for _, old := range found {
		if !old.scripted && old.program.Text != h.command() {
			command := old.command[:old.program.Start] + program + old.command[old.program.End:]
			err = errors.Join(err, doc.Set(append(old.path, "command"), []byte(jsonfile.Quote(command))))
		}
	}
	if len(found) > 0 {
		return err
	}
	matcher := `"matcher":"Bash",`
	if event == host.UserPromptSubmit {
		matcher = ""
	}
	command := jsonfile.Quote(program + " " + strings.Join(h.arguments(), " "))
	const group = `{%s"hooks":[{"type":"command","command":%s,"timeout":%d}]}`
	return doc.Append([]string{"hooks", event}, fmt.Appendf(nil, group, matcher, command, hookTimeout))
}

func (h hooksFile) uninstall(doc *jsonedit.Doc, event string) {
	for _, old := range slices.Backward(h.handlers(doc, event)) {
		group, siblings := old.path[:3], doc.Get(old.path[:4]...).Array()
		switch {
		case old.scripted:
		case len(siblings) == 1:
			doc.Remove(group...)
		default:
			doc.Remove(old.path...)
		}
	}
}

func (h hooksFile) inspect(text []byte) (found presence, err error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return found, err
	}
	var missing []string
	for _, event := range h.Agent.Events {
		handlers := h.handlers(doc, event)
		if len(handlers) == 0 {
			missing = append(missing, event)
		}
		for _, handler := range handlers {
			found.hooks = true
			if !handler.scripted {
				found.programs = append(found.programs, handler.program.Text)
			}
		}
	}
	if found.hooks && len(missing) > 0 {
		found.incomplete = "no hook for " + strings.Join(missing, ", ")
	}
	if doc.Get("disableAllHooks").Bool() {
		found.disabled = "disableAllHooks"
	}
	return found, nil
}

// serversFile is Claude Code's list of MCP servers: ~/.claude.json, or a project's .mcp.json.
type serversFile struct{ Setup }

func (c serversFile) edit(text []byte, install bool, empties map[string]string) ([]byte, error) {
	return editJSON(text, empties, func(doc *jsonedit.Doc) error {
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
			const entry = `{"type":"stdio","command":%s,"args":["mcp"]}`
			return doc.Set(path, fmt.Appendf(nil, entry, jsonfile.Quote(c.command())))
		}
		return nil
	})
}

func (c serversFile) inspect(text []byte) (presence, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return presence{}, err
	}
	return c.server(doc.Get("mcpServers", setup.ProgramName, "command").Str), nil
}

var errOtherServer = errors.New("another MCP server is named tkg")

// server describes the MCP registration that runs program.
func (s Setup) server(program string) presence {
	if !s.isTkg(program) {
		return presence{}
	}
	return presence{mcp: true, programs: []string{program}}
}

func editJSON(text []byte, empties map[string]string, change func(*jsonedit.Doc) error) ([]byte, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return nil, err
	}
	doc.Empties = empties
	err = change(doc)
	return doc.Bytes(), err
}
