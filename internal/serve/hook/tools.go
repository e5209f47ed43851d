package hook

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/sys/project"
)

// toolKind is what a host's tool does, as far as tkg cares.
type toolKind int

const (
	otherTool toolKind = iota
	shellTool
	// terminalTool takes text that may not be bash: PowerShell, or keys for a program that is running.
	terminalTool
	editTool
)

// kindOf knows the tools of every host by their names in lower case.
func kindOf(tool string) toolKind {
	switch tool {
	case "bash", "shell", "monitor", "run_shell_command", "run_in_terminal", "runterminalcommand",
		"create_and_run_task":
		return shellTool
	case "powershell", "write_bash", "write_powershell", "send_to_terminal":
		return terminalTool
	case "edit", "multiedit", "notebookedit", "write", "create", "delete", "patch", "apply_patch", "replace",
		"write_file", "create_file", "insert_edit_into_file", "replace_string_in_file",
		"multi_replace_string_in_file", "edit_notebook_file":
		return editTool
	}
	return otherTool
}

func commandOf(input fields) string {
	task := input["task"] // VS Code's, whose arguments are joined to its command
	command := cmp.Or(input.first("command", "input").Str, task.Get("command").Str)
	for _, arg := range task.Get("args").Array() {
		quoted, _ := syntax.Quote(arg.String(), syntax.LangBash) // it fails only on a NUL, which no argument can hold
		command += " " + quoted
	}
	return command
}

var patchHeadings = []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}

// editedPaths finds the files that an edit names, itself or in the headings of a patch.
func editedPaths(dir string, input, payload fields) (paths []string) {
	names := []string{input.first("file_path", "filePath", "path", "notebook_path").Str}
	for _, name := range input["replacements"].Get("#.filePath").Array() {
		names = append(names, name.Str)
	}
	patch := cmp.Or(input.first("command", "input", "patch", "patchText").Str, payload["tool_input"].Str)
	for line := range strings.Lines(patch) {
		for _, heading := range patchHeadings {
			if name, found := strings.CutPrefix(line, heading); found {
				names = append(names, strings.TrimSpace(name))
			}
		}
	}
	for _, name := range names {
		if name != "" {
			paths = append(paths, project.UserPath(dir, name))
		}
	}
	return paths
}
