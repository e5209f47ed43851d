package hook

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/sys/project"
)

// event is what an agent reported, in terms common to all of them.
type event struct {
	agent  *host.Host
	moment host.Moment // empty if the event is none of tkg's business
	name   string      // the agent's own word for the event, which Terraphim's payloads lack

	conversation, subagent, call string
	dir                          string

	tool    toolKind
	input   gjson.Result // the tool's arguments
	command string
	outcome
	// paths are those that an edit changes, and are absolute if dir is.
	paths  []string
	prompt string
	// source says who wrote a prompt, or why a conversation starts: startup, resume, clear or compact.
	source string
}

// fields are a payload's members.
type fields map[string]gjson.Result

// first returns the first of a member's spellings that is there.
func (f fields) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if value := f[key]; value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

func (f fields) has(keys ...string) bool { return f.first(keys...).Exists() }

func (f fields) toolName() string {
	return strings.ToLower(f.first("tool_name", "toolName", "tool").Str)
}

// membersOf reads an object, or the text of one, as some hosts send arguments and results.
func membersOf(value gjson.Result) (object gjson.Result, members fields) {
	if value.Type == gjson.String && gjson.Valid(value.Str) {
		value = gjson.Parse(value.Str)
	}
	if !value.IsObject() {
		return gjson.Result{}, nil
	}
	return value, value.Map()
}

// readEvent understands each agent's payloads, and those that Terraphim expects. One that does not
// name its event is taken to come at the moment assumed.
func readEvent(installed *host.Host, payload string, assumed host.Moment) event {
	_, f := membersOf(gjson.Parse(payload))
	e := event{
		agent:        sender(installed, f),
		name:         f.first("hook_event_name", "hookEventName", "event").Str,
		conversation: f.first("conversation_id", "session_id", "sessionId", "sessionID").Str,
		subagent:     f["agent_id"].Str,
		call:         f["tool_use_id"].Str,
		source:       f["source"].Str,
		dir:          cmp.Or(f["cwd"].Str, f["workspace_roots"].Get("0").Str),
	}
	e.moment = momentOf(e.name)
	if e.name == "" {
		e.moment = cmp.Or(assumed, guessMoment(f))
	}
	switch e.moment {
	case host.BeforeCommand, host.AfterCommand:
		e.readCall(f)
	case host.OnPrompt:
		// A prompt that a program or a model wrote is no correction.
		e.prompt = typedPart(f.first("prompt", "user_prompt").Str)
		if e.source != "" && e.source != "user" || e.subagent != "" || e.prompt == "" {
			e.moment = ""
		}
	}
	return e
}

// typedPart leaves out of a prompt what the host put there: Gemini CLI's context from hooks, and
// Claude Code's news of a background task.
func typedPart(prompt string) string {
	if strings.HasPrefix(prompt, "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
	}
	if strings.HasPrefix(prompt, "<task-notification>") {
		return ""
	}
	return strings.TrimSpace(prompt)
}

func (e *event) readCall(f fields) {
	var input fields
	e.input, input = membersOf(f.first("tool_input", "toolArgs", "args"))
	e.tool = kindOf(f.toolName())
	if e.name == cursorShellEvent {
		e.tool, input = shellTool, f
	}
	workdir := input.first("workdir", "working_directory", "dir_path", "cwd").Str
	if e.agent == host.Codex && e.moment == host.BeforeCommand && workdir == "" {
		workdir = codexWorkdir(f["transcript_path"].Str, e.call, e.dir)
	}
	e.dir = project.UserPath(e.dir, workdir)
	switch {
	case e.tool == otherTool, e.tool == editTool && isFailure(e.name):
		e.moment = ""
	case e.tool == editTool && e.moment == host.BeforeCommand:
		e.moment, e.paths = host.BeforeEdit, editedPaths(e.dir, input, f)
	case e.tool == editTool:
		e.moment, e.paths = host.AfterEdit, editedPaths(e.dir, input, f)
	default:
		e.command = commandOf(input)
	}
	if e.moment == host.AfterCommand {
		e.outcome = e.readOutcome(f)
		e.output = withoutCutLines(e.output)
	}
}

// cursorShellEvent has its command at the top of the payload, and is the one event at which Cursor asks.
const cursorShellEvent = "beforeShellExecution"

func momentOf(name string) host.Moment {
	switch strings.ToLower(name) {
	case "pretooluse", "beforetool", "beforeshellexecution", "tool.execute.before":
		return host.BeforeCommand
	case "posttooluse", "posttoolusefailure", "aftertool", "tool.execute.after":
		return host.AfterCommand
	case "userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt", "beforeagent", "chat.message":
		return host.OnPrompt
	case "sessionstart", "session.start":
		return host.OnStart
	}
	return ""
}

func isFailure(name string) bool { return strings.EqualFold(name, "PostToolUseFailure") }

func guessMoment(f fields) host.Moment {
	switch {
	case f.has("prompt", "user_prompt"):
		return host.OnPrompt
	case f.has("tool_result", "toolResult", "tool_response", "metadata", "output", "error"):
		return host.AfterCommand
	case f.has("source") && f.toolName() == "":
		return host.OnStart
	}
	return host.BeforeCommand
}

// sender tells which host wrote a payload. The settings for Claude Code and Copilot CLI are run by
// other hosts too, so there the installed name is not enough. It is nil for `tkg learn hook`.
func sender(installed *host.Host, f fields) *host.Host {
	stamped := f.has("timestamp") && !f.has("permission_mode")
	switch {
	case installed != nil && installed != host.Claude && installed != host.Copilot:
		return installed
	case installed == nil && f.has("tool", "event"):
		return host.OpenCode
	case installed == nil && f.has("turn_id"):
		return host.Codex
	case f.has("cursor_version", "conversation_id"):
		return host.Cursor
	case f.toolName() == "run_in_terminal", stamped && f.has("transcript_path") && f.toolName() != "bash":
		return host.VSCode
	case stamped, f.has("toolName"), f["tool_result"].Get("result_type").Exists():
		return host.Copilot
	}
	return cmp.Or(installed, host.Claude)
}
