package agents

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/text/jsonedit"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/shell"
)

// optional ends a project's hook. A teammate may have no tkg, and Copilot CLI refuses every command
// for which a hook fails.
const optional = " 2>/dev/null || true"

// addedVersion marks, among a receipt's empties, a file that had no version before tkg gave it one.
const addedVersion = "/version"

// hooksFile lists hooks by event, under the key hooks.
type hooksFile struct{ Setup }

func (h hooksFile) arguments() []string { return []string{"hook", "--agent", h.Agent.Name} }

// handler is a hook in the file that runs tkg.
type handler struct {
	// path leads to the hook, and group to what holds its matcher, which in a flat file is the same.
	path, group []string
	// key is the member that holds the command.
	key, command string
	program      shell.Word
	// direct marks a program with a list of arguments, which no shell reads.
	direct bool
	// scripted marks a command that does more than run tkg. A person wrote it, so it is left alone.
	scripted bool
}

func (h hooksFile) handlers(doc *jsonedit.Doc, event string) (found []handler) {
	for g, members := range doc.Get("hooks", event).Array() {
		group := []string{"hooks", event, strconv.Itoa(g)}
		paths := [][]string{group}
		for i := range members.Get("hooks").Array() {
			paths = append(paths, slices.Concat(group, []string{"hooks", strconv.Itoa(i)}))
		}
		for _, path := range paths {
			if ours, ok := h.readHandler(doc.Get(path...)); ok {
				ours.path, ours.group = path, group
				found = append(found, ours)
			}
		}
	}
	return found
}

func (h hooksFile) readHandler(hook gjson.Result) (found handler, ours bool) {
	found.key = "command"
	if hook.Get("bash").Exists() {
		found.key = "bash"
	}
	found.command = hook.Get(found.key).Str
	if args := hook.Get("args").Array(); len(args) > 0 {
		found.direct, found.program = true, shell.Word{Text: found.command, End: len(found.command)}
		same := slices.EqualFunc(args, h.arguments(), func(a gjson.Result, want string) bool { return a.Str == want })
		return found, same && h.isTkg(found.command)
	}
	commands, _ := shell.Split(strings.TrimSuffix(found.command, optional))
	for _, command := range commands {
		if h.isTkg(command.Words[0].Text) && slices.Equal(command.Texts()[1:], h.arguments()) {
			found.program, found.scripted = command.Words[0], len(commands) > 1 || command.Words[0].Expands
			return found, true
		}
	}
	return found, false
}

// commandFor returns the handler's command as this installation wants it. It keeps the user's
// changes, such as a variable before the program.
func (h hooksFile) commandFor(old handler) (string, error) {
	if old.direct {
		return h.command(), nil
	}
	command := old.command
	if old.program.Text != h.command() {
		program, err := syntax.Quote(h.command(), syntax.LangPOSIX)
		if err != nil {
			return "", fmt.Errorf("a shell cannot name %q: %w", h.command(), err)
		}
		command = command[:old.program.Start] + program + command[old.program.End:]
	}
	if h.Project != "" {
		command = strings.TrimSuffix(command, optional) + optional
	}
	return command, nil
}

// unmatched returns the hook's tools for which none of the handlers fires.
func unmatched(doc *jsonedit.Doc, hook host.Hook, handlers []handler) []string {
	tools := slices.Clone(hook.Tools)
	for _, found := range handlers {
		matcher := doc.Get(found.group...).Get("matcher").Str
		if matcher == "" || matcher == "*" {
			return nil
		}
		if pattern, err := regexp.Compile("^(?:" + matcher + ")$"); err == nil {
			tools = slices.DeleteFunc(tools, pattern.MatchString)
		}
	}
	return tools
}

func (h hooksFile) edit(text []byte, install bool, empties map[string]string) ([]byte, error) {
	return h.editJSON(text, empties, func(doc *jsonedit.Doc) (err error) {
		if !install {
			h.uninstall(doc)
			return nil
		}
		if h.Agent.Entry.Flat && !doc.Get("version").Exists() {
			empties[addedVersion] = ""
			err = doc.Set([]string{"version"}, []byte("1"))
		}
		for _, hook := range h.Agent.Hooks {
			err = cmp.Or(err, h.update(doc, hook), h.add(doc, hook))
		}
		return err
	})
}

// update brings up to date the handlers that are there.
func (h hooksFile) update(doc *jsonedit.Doc, hook host.Hook) error {
	for _, old := range h.handlers(doc, hook.Event) {
		if old.scripted {
			continue
		}
		command, err := h.commandFor(old)
		if err == nil && command != old.command {
			err = doc.Set(append(old.path, old.key), []byte(jsonfile.Quote(command)))
		}
		missing := unmatched(doc, hook, h.handlers(doc, hook.Event))
		if err == nil && len(missing) > 0 && isAlone(doc, old) {
			matcher := doc.Get(old.group...).Get("matcher").Str + "|" + strings.Join(missing, "|")
			err = doc.Set(append(old.group, "matcher"), []byte(jsonfile.Quote(matcher)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isAlone reports whether the handler shares its matcher with no other hook.
func isAlone(doc *jsonedit.Doc, found handler) bool {
	return len(doc.Get(found.group...).Get("hooks").Array()) <= 1
}

// add writes a handler for the tools that have none.
func (h hooksFile) add(doc *jsonedit.Doc, hook host.Hook) error {
	handlers := h.handlers(doc, hook.Event)
	missing := unmatched(doc, hook, handlers)
	if len(handlers) > 0 && len(missing) == 0 {
		return nil
	}
	command, err := h.commandFor(handler{command: " " + strings.Join(h.arguments(), " ")})
	if err != nil {
		return err
	}
	var group jsonfile.Object
	group.Text("matcher", strings.Join(missing, "|"))
	fields := fmt.Sprintf(h.Agent.Entry.Fields, jsonfile.Quote(command))
	if !h.Agent.Entry.Flat {
		fields = `"hooks":[{` + fields + `}]`
	}
	return doc.Append([]string{"hooks", hook.Event}, []byte(append(group, fields).String()))
}

func (h hooksFile) uninstall(doc *jsonedit.Doc) {
	for _, hook := range h.Agent.Hooks {
		for _, old := range slices.Backward(h.handlers(doc, hook.Event)) {
			switch {
			case old.scripted:
			case isAlone(doc, old):
				doc.Remove(old.group...)
			default:
				doc.Remove(old.path...)
			}
		}
	}
	// The version stays for the sake of hooks that someone has added since.
	_, added := doc.Empties[addedVersion]
	if _, hadNoHooks := doc.Empties["/"]; added && (!hadNoHooks || !doc.Get("hooks").Exists()) {
		doc.Remove("version")
	}
}

func (h hooksFile) inspect(text []byte) (found presence, err error) {
	doc, err := h.parse(text)
	if err != nil {
		return found, err
	}
	var missing, missingTools []string
	for _, hook := range h.Agent.Hooks {
		handlers := h.handlers(doc, hook.Event)
		if len(handlers) == 0 {
			missing = append(missing, hook.Event)
		} else {
			missingTools = append(missingTools, unmatched(doc, hook, handlers)...)
		}
		for _, handler := range handlers {
			found.hooks = true
			if handler.scripted {
				continue
			}
			found.programs = append(found.programs, handler.program.Text)
			if h.Project != "" && !handler.direct && !strings.HasSuffix(handler.command, optional) {
				found.incomplete = "a hook fails for a teammate who has no tkg"
			}
		}
	}
	slices.Sort(missingTools)
	missing = append(missing, slices.Compact(missingTools)...)
	if found.hooks && len(missing) > 0 {
		found.incomplete = "no hook for " + strings.Join(missing, ", ")
	}
	if doc.Get("disableAllHooks").Bool() {
		found.disabled = "disableAllHooks"
	} else if doc.Get("hooksConfig", "enabled").Type == gjson.False {
		found.disabled = `"enabled": false under hooksConfig`
	}
	return found, nil
}
