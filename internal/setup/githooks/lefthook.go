package githooks

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// lefthook writes git's hooks anew from its settings. tkg's commands go in a file of their own, so that
// those settings need only name it under `extends`.

const extendsKey = "extends"

// lefthookSettings returns the path of lefthook's main settings, or "".
func (s *Setup) lefthookSettings() string {
	for _, extension := range []string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
		for _, name := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
			if path := filepath.Join(s.top, name+extension); safefile.Exists(path) {
				return path
			}
		}
	}
	return ""
}

// lefthookCommands is the path of tkg's own file from the work tree's top.
func (s *Setup) lefthookCommands() string { return s.prefix + project.DirName + "/lefthook.yml" }

// lefthookEdits leaves settings that it cannot edit as they are, for LeftToDo to say what to add.
func (s *Setup) lefthookEdits(settings string, install bool) ([]step, error) {
	path := filepath.Join(s.top, s.lefthookCommands())
	commands, err := s.readTracked(path)
	if err != nil {
		return nil, err
	}
	before, err := s.readTracked(settings)
	if err != nil {
		return nil, err
	}
	if !install {
		after := withoutExtends(before, s.lefthookCommands())
		return []step{fileStep(settings, before, after), fileStep(path, commands, nil)}, nil
	}
	after := before
	isYAML := slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(settings))
	if isYAML && !bytes.Contains(before, []byte(s.lefthookCommands())) {
		after = withExtends(before, s.lefthookCommands())
	}
	return []step{fileStep(path, commands, s.renderLefthookCommands()), fileStep(settings, before, after)}, nil
}

func (s *Setup) renderLefthookCommands() []byte {
	text := bytes.NewBufferString(madeByTkg)
	for _, h := range hooks {
		if h.onlyReports {
			continue
		}
		script := strings.ReplaceAll(s.script(h), `"$1"`, `"{1}"`)
		script = strings.ReplaceAll(strings.TrimSuffix(script, "\n"), "\n", "\n        ")
		name := strconv.Quote(strings.TrimSpace("tkg " + strings.ReplaceAll(s.prefix, ".", "")))
		fmt.Fprintf(text, "%s:\n  commands:\n    %s:\n      run: |\n        %s\n", h.name, name, script)
	}
	return text.Bytes()
}

// withExtends adds one line, or two, and keeps all the others. It changes nothing if the list is not
// written one item to a line.
func withExtends(settings []byte, file string) []byte {
	var fields struct{ Extends yaml.Node }
	if yaml.Unmarshal(settings, &fields) != nil || bytes.HasPrefix(settings, []byte("{")) {
		return settings
	}
	newline := "\n"
	if bytes.Contains(settings, []byte("\r\n")) {
		newline = "\r\n"
	}
	item := "- " + strconv.Quote(file) + newline
	lines, list := slices.Collect(strings.Lines(string(settings))), fields.Extends
	switch {
	case list.IsZero():
		if len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1], "\n") {
			lines = append(lines, newline)
		}
		lines = append(lines, extendsKey+":"+newline, "  "+item)
	case list.Kind == yaml.SequenceNode && list.Style != yaml.FlowStyle:
		lines = slices.Insert(lines, list.Line-1, strings.Repeat(" ", list.Column-1)+item)
	}
	after := []byte(strings.Join(lines, ""))
	if yaml.Unmarshal(after, &fields) != nil {
		return settings
	}
	return after
}

func withoutExtends(settings []byte, file string) []byte {
	lines := slices.Collect(strings.Lines(string(settings)))
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Trim(line, "- \t\r\n\"'") == file })
	if at < 0 {
		return settings
	}
	lines = slices.Delete(lines, at, at+1)
	var fields struct{ Extends []string }
	isEmpty := yaml.Unmarshal([]byte(strings.Join(lines, "")), &fields) == nil && len(fields.Extends) == 0
	if isEmpty && at > 0 && strings.TrimSpace(lines[at-1]) == extendsKey+":" {
		lines = slices.Delete(lines, at-1, at)
	}
	return []byte(strings.Join(lines, ""))
}

// isLefthooks reports whether lefthook wrote the hook, and will run tkg's commands from it.
func (s *Setup) isLefthooks(h hook) bool {
	text, _ := safefile.Read(filepath.Join(s.hooks, h.name), maxSettingsBytes)
	return bytes.Contains(text, []byte("call_lefthook")) && s.lefthookSettings() != ""
}
