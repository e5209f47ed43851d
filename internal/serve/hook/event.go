package hook

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/host"
)

// event is what an agent reported, in terms common to all of them.
type event struct {
	agent  *host.Host
	moment host.Moment // empty if the event is none of tkg's business
	name   string      // the agent's own word for the event, which Terraphim's payloads lack

	conversation, subagent, call string
	dir                          string

	input   gjson.Result // the shell tool's arguments
	command string
	// ended is set when the command is known to have run to its end, with this exit code.
	ended  bool
	exit   int
	output string // of a failure

	prompt string
}

// readEvent understands each agent's payloads, and those that Terraphim expects. One that does not
// name its event is taken to come at the moment assumed.
func readEvent(agent *host.Host, payload string, assumed host.Moment) event {
	fields := map[string]gjson.Result{}
	if top := gjson.Parse(payload); top.IsObject() {
		fields = top.Map()
	}
	first := func(keys ...string) gjson.Result {
		for _, key := range keys {
			if value := fields[key]; value.Type != gjson.Null {
				return value
			}
		}
		return gjson.Result{}
	}
	e := event{
		agent:        agent,
		name:         first("hook_event_name", "event").Str,
		conversation: first("session_id", "sessionID").Str,
		subagent:     fields["agent_id"].Str,
		call:         fields["tool_use_id"].Str,
		dir:          fields["cwd"].Str,
		input:        first("tool_input", "args"),
		prompt:       first("prompt", "user_prompt").Str,
	}
	if agent == nil {
		e.agent = guessAgent(fields)
	}
	e.command = e.input.Get("command").Str
	moment := momentOf(e.name)
	if e.name == "" {
		moment = cmp.Or(assumed, guessMoment(fields))
	}
	// Other tools, such as Codex's apply_patch, also have an argument named command.
	tool := strings.ToLower(first("tool_name", "tool").Str)
	switch source := fields["source"].Str; {
	case moment == host.OnPrompt && (source == "" || source == "user") && e.subagent == "":
		e.moment = moment // a prompt that a program or a model wrote is no correction
	case moment != host.OnPrompt && (tool == "bash" || tool == "shell"):
		e.moment = moment
	}
	if e.moment == host.AfterCommand {
		e.readOutcome(fields, first("tool_response", "tool_result"))
		e.output = withoutCutLines(e.output)
	}
	return e
}

func momentOf(name string) host.Moment {
	switch name {
	case host.PreToolUse, "tool.execute.before":
		return host.BeforeCommand
	case host.PostToolUse, host.PostToolUseFailure, "tool.execute.after":
		return host.AfterCommand
	case host.UserPromptSubmit, "chat.message":
		return host.OnPrompt
	}
	return ""
}

func guessAgent(fields map[string]gjson.Result) *host.Host {
	switch {
	case fields["tool"].Exists() || fields["event"].Exists():
		return host.OpenCode
	case fields["turn_id"].Exists():
		return host.Codex
	}
	return host.Claude
}

func guessMoment(fields map[string]gjson.Result) host.Moment {
	switch has := func(key string) bool { return fields[key].Exists() }; {
	case has("prompt") || has("user_prompt"):
		return host.OnPrompt
	case slices.ContainsFunc([]string{"tool_result", "tool_response", "metadata", "output", "error"}, has):
		return host.AfterCommand
	}
	return host.BeforeCommand
}

// readOutcome finds the exit code, which each agent tells in its own way or not at all. The words
// of the output never decide it.
func (e *event) readOutcome(fields map[string]gjson.Result, result gjson.Result) {
	switch {
	case fields["is_interrupt"].Bool():
	case e.name == host.PostToolUseFailure:
		status, output, _ := strings.Cut(fields["error"].Str, "\n")
		e.exit, e.ended = numberAfter(status, "Exit code ")
		e.output = output
	case result.Type == gjson.String:
		e.output = result.Str
		e.exit, e.ended = exitInTranscript(fields["transcript_path"].Str, e.call)
		if !e.ended {
			e.readCodexHeader(result.Str)
		}
	case result.IsObject():
		e.readExit(result)
		if e.exit != 0 {
			e.output = strings.Trim(result.Get("stdout").Str+"\n"+result.Get("stderr").Str, "\n")
		}
		// Claude Code sends PostToolUse for successes alone, and for commands that are still running.
		if !e.ended && e.agent == host.Claude && e.name == host.PostToolUse {
			inBackground := result.Get("backgroundTaskId").Str != "" || e.input.Get("run_in_background").Bool()
			e.ended = !inBackground && !result.Get("interrupted").Bool()
		}
	default:
		e.output = fields["output"].Str
		e.readExit(fields["metadata"])
	}
}

func (e *event) readExit(object gjson.Result) {
	for _, key := range []string{"exit", "exit_code", "exitCode"} {
		if code := object.Get(key); code.Type == gjson.Number {
			e.exit, e.ended = int(code.Int()), true
			return
		}
	}
}

func numberAfter(line, prefix string) (int, bool) {
	digits, found := strings.CutPrefix(strings.TrimSpace(line), prefix)
	n, err := strconv.Atoi(digits)
	return n, found && err == nil
}

// withoutCutLines drops the lines on either side of an agent's cut in long output. The cut can
// part a secret from the name or prefix by which it would be known and masked.
func withoutCutLines(output string) string {
	for _, mark := range []string{" characters truncated", " chars truncated", " tokens truncated"} {
		at := strings.Index(output, mark)
		if at < 0 {
			continue
		}
		before := strings.TrimRight(output[:strings.LastIndexByte(output[:at], '\n')+1], "\r\n")
		_, after, _ := strings.Cut(output[at:], "\n")
		_, after, _ = strings.Cut(strings.TrimLeft(after, "\r\n"), "\n")
		output = before[:strings.LastIndexByte(before, '\n')+1] + "[...]\n" + after
	}
	return output
}
