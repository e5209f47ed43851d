package hook

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/host"
)

// outcome is how a command ended. The zero value is that tkg cannot tell.
type outcome struct {
	// ended is set when the command is known to have run to its end, with this exit code.
	ended  bool
	exit   int
	output string
}

// readOutcome finds the exit code, which each agent tells in its own way or not at all. The words
// of the output never decide it.
func (e event) readOutcome(f fields) outcome {
	result := f.first("tool_response", "tool_result", "toolResult")
	switch {
	case f["is_interrupt"].Bool(), f.toolName() == "monitor", f.toolName() == "write_bash":
		return outcome{}
	case e.agent == host.Cursor:
		return cursorOutcome(f)
	case isFailure(e.name):
		status, output, _ := strings.Cut(f["error"].Str, "\n")
		exit, ended := numberAfter(status, "Exit code ")
		return outcome{ended, exit, output}
	case result.Get("llmContent").Exists():
		return geminiOutcome(result.Get("llmContent").Str)
	case e.agent == host.Copilot:
		text := cmp.Or(result.Get("text_result_for_llm").Str, result.Get("textResultForLlm").Str, result.Str)
		return copilotOutcome(text)
	case e.agent == host.VSCode:
		output, last := cutLastLine(result.Str)
		exit, ended := numberAfter(last, "Command exited with code ")
		return outcome{ended, exit, output}
	case result.Type == gjson.String && strings.HasSuffix(result.Str, ">"):
		return cmp.Or(copilotOutcome(result.Str), codexOutcome(f["transcript_path"].Str, e.call, result.Str))
	case result.Type == gjson.String:
		return codexOutcome(f["transcript_path"].Str, e.call, result.Str)
	case !result.IsObject():
		return withExit(f["metadata"], f["output"].Str)
	}
	stated := withExit(result, streams(result))
	if !stated.ended && e.agent == host.Claude && e.name != "" {
		return claudeOutcome(e.input, result)
	}
	return stated
}

// claudeOutcome reads PostToolUse, which has no exit code. Claude Code sends it for a success, for a
// command that is still running, and for an exit 1 that it takes for an answer, as from grep or find.
func claudeOutcome(input, result gjson.Result) outcome {
	isKnownShape := result.Get("stdout").Exists() || result.Get("stderr").Exists() || len(result.Map()) == 0
	inBackground := result.Get("backgroundTaskId").Str != "" || input.Get("run_in_background").Bool()
	switch {
	case !isKnownShape, inBackground, result.Get("interrupted").Bool():
		return outcome{}
	case result.Get("returnCodeInterpretation").Str != "":
		return outcome{true, 1, streams(result)}
	}
	return outcome{true, 0, streams(result)}
}

func cursorOutcome(f fields) outcome {
	if f["failure_type"].Str != "error" {
		result, _ := membersOf(f["tool_output"])
		return withExit(result, cmp.Or(result.Get("output").Str, streams(result)))
	}
	message := f["error_message"].Str
	status, output, _ := strings.Cut(message, "\n")
	if exit, stated := numberAfter(status, "Command failed with exit code "); stated {
		return outcome{true, exit, output}
	}
	return outcome{true, 1, message}
}

// copilotOutcome reads the last line: <exited with exit code 1>, or <shellId: 0 completed with exit code 1>.
func copilotOutcome(result string) outcome {
	output, last := cutLastLine(result)
	_, code, _ := strings.Cut(last, " with exit code ")
	exit, err := strconv.Atoi(strings.TrimSuffix(code, ">"))
	if err != nil || !strings.HasPrefix(last, "<") {
		return outcome{}
	}
	return outcome{true, exit, output}
}

// geminiOutcome reads the labelled lines after the output. A command that has ended has its process
// group among them, and an exit code unless that is 0.
func geminiOutcome(result string) (o outcome) {
	result = strings.TrimSuffix(strings.TrimPrefix(result, "<untrusted_context>\n"), "\n</untrusted_context>")
	for {
		before, last := cutLastLine(result)
		switch label, value, _ := strings.Cut(last, ": "); {
		case label == "Background PIDs", value == "(none)" && label != "Output" && label != "Exit Code":
		case label == "Process Group PGID":
			o.ended = true
		case label == "Exit Code":
			exit, err := strconv.Atoi(value)
			_, output, _ := strings.Cut(before, "Output: ")
			return outcome{err == nil, exit, output}
		case label == "Signal":
			return outcome{}
		default:
			o.output = strings.TrimPrefix(result, "Output: ")
			return o
		}
		result = before
	}
}

func withExit(object gjson.Result, output string) outcome {
	for _, key := range []string{"exit", "exit_code", "exitCode"} {
		if code := object.Get(key); code.Type == gjson.Number {
			return outcome{true, int(code.Int()), output}
		}
	}
	return outcome{}
}

func streams(result gjson.Result) string {
	return strings.Trim(result.Get("stdout").Str+"\n"+result.Get("stderr").Str, "\n")
}

func cutLastLine(text string) (before, last string) {
	text = strings.TrimRight(text, " \r\n")
	at := strings.LastIndexByte(text, '\n')
	return text[:max(at, 0)], strings.TrimSpace(text[at+1:])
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
