package hook

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

var payloads = []struct {
	agent         *host.Host
	payload, want string
}{
	{host.Claude, `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"x"}}`, "pre-tool-use x"},
	{host.Claude, `{"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"command":"x"}}`, ""},
	{host.Claude, `{"hook_event_name":"SessionStart","source":"startup"}`, "session-start "},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"stdout":"error: no","stderr":"","interrupted":false}}`, "post-tool-use x exit 0 error: no"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"interrupted":true}}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"backgroundTaskId":"b1"}}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x","run_in_background":true},"tool_response":{}}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"x"},"error":"Exit code 2\nno rule"}`, "post-tool-use x exit 2 no rule"},
	{host.Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"x"},"error":"Exit code 130","is_interrupt":true}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"x"},"error":"spawn failed"}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"x"},"error":"Exit code 1\na\nTOKEN=ab\n\n... [9 characters truncated] ...\n\nyz\nb"}`, "post-tool-use x exit 1 a\n[...]\nb"},
	{host.Claude, `{"hook_event_name":"UserPromptSubmit","prompt":"hi"}`, "user-prompt-submit hi"},
	{host.Claude, `{"hook_event_name":"UserPromptSubmit","prompt":"hi","source":"loop_wakeup"}`, ""},
	{host.Codex, `{"hook_event_name":"UserPromptSubmit","prompt":"hi","agent_id":"helper"}`, ""},
	{host.Codex, `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: a\n*** Move to: /b\n+rm -rf /\n"},"cwd":"/w"}`, "pre-edit /w/a /b"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"if you see permission denied, retry"}`, "post-tool-use x"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"log\nProcess exited with code 3"}`, "post-tool-use x"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"Chunk ID: a\nWall time: 0.1 seconds\nProcess exited with code 3\nOriginal token count: 1\nOutput:\nno"}`, "post-tool-use x exit 3 no"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"stdout":"a"}}`, "post-tool-use x"},
	{host.OpenCode, `{"event":"tool.execute.after","tool":"bash","args":{"command":"x"},"metadata":{"exit":1},"output":"no"}`, "post-tool-use x exit 1 no"},
	{host.OpenCode, `{"event":"tool.execute.after","tool":"bash","args":{"command":"x"},"metadata":{"exit":null},"output":"slow"}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"stdout":"find: no","returnCodeInterpretation":"Some directories were inaccessible"}}`, "post-tool-use x exit 1 find: no"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"status":"done"}}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"}}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Monitor","tool_input":{"command":"x"},"tool_response":{"taskId":"b"}}`, "post-tool-use x"},
	{host.Claude, `{"hook_event_name":"PreToolUse","tool_name":"Monitor","tool_input":{"command":"x"}}`, "pre-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":{"file_path":"/w/a"}}`, "post-edit /w/a"},
	{host.Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Edit","tool_input":{"file_path":"/w/a"}}`, ""},
	{host.Claude, `{"hook_event_name":"UserPromptSubmit","prompt":"<task-notification>\nuse a instead of b"}`, ""},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"timestamp":"t","tool_result":{"result_type":"success","text_result_for_llm":"no\n<shellId: 0 completed with exit code 2>"}}`, "post-tool-use x exit 2 no"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_result":{"result_type":"success","text_result_for_llm":"no\n<exited with exit code 1>"}}`, "post-tool-use x exit 1 no"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_result":"no\n<exited with exit code 1>"}`, "post-tool-use x exit 1 no"},
	{host.Copilot, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_result":{"result_type":"success","text_result_for_llm":"<exited with exit code 0>\n<command is still running>"}}`, "post-tool-use x"},
	{host.Copilot, `{"sessionId":"s","toolName":"bash","toolArgs":"{\"command\":\"x\"}"}`, "pre-tool-use x"},
	{host.Copilot, `{"toolName":"bash","toolArgs":{"command":"x"},"toolResult":{"textResultForLlm":"<exited with exit code 0>"}}`, "post-tool-use x exit 0 "},
	{host.Copilot, `{"sessionId":"s","timestamp":1,"source":"new"}`, "session-start "},
	{host.Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"x"},"tool_response":{"llmContent":"<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>"}}`, "post-tool-use x exit 2 no"},
	{host.Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"x"},"tool_response":{"llmContent":"Output: Exit Code: 2\nProcess Group PGID: 7"}}`, "post-tool-use x exit 0 Exit Code: 2"},
	{host.Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"x"},"tool_response":{"llmContent":"Output: a\nSignal: 9\nProcess Group PGID: 7"}}`, "post-tool-use x"},
	{host.Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"x"},"tool_response":{"llmContent":"Command moved to background (PID: 7). Output hidden."}}`, "post-tool-use x"},
	{host.Gemini, `{"hook_event_name":"BeforeAgent","prompt":"<hook_context>use a, not b</hook_context>\n\nhi"}`, "user-prompt-submit hi"},
	{host.Gemini, `{"hook_event_name":"AfterTool","cwd":"/w","tool_name":"replace","tool_input":{"file_path":"a"}}`, "post-edit /w/a"},
	{host.Claude, `{"conversation_id":"c","tool_name":"Shell","tool_input":{"command":"x"},"hook_event_name":"preToolUse"}`, "pre-tool-use x"},
	{host.Claude, `{"conversation_id":"c","tool_name":"Shell","tool_input":{"command":"x"},"hook_event_name":"postToolUse","tool_output":"{\"exitCode\":3,\"output\":\"no\"}"}`, "post-tool-use x exit 3 no"},
	{host.Cursor, `{"conversation_id":"c","tool_name":"Shell","tool_input":{"command":"x"},"hook_event_name":"postToolUse","tool_output":"All tests passed"}`, "post-tool-use x"},
	{host.Cursor, `{"conversation_id":"c","tool_name":"Shell","tool_input":{"command":"x"},"hook_event_name":"postToolUseFailure","failure_type":"error","error_message":"Command failed with exit code 3\nno"}`, "post-tool-use x exit 3 no"},
	{host.Cursor, `{"conversation_id":"c","tool_name":"Shell","tool_input":{"command":"x"},"hook_event_name":"postToolUseFailure","failure_type":"timeout","error_message":"Command timed out"}`, "post-tool-use x"},
	{host.Cursor, `{"hook_event_name":"beforeShellExecution","command":"x"}`, "pre-tool-use x"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"run_in_terminal","tool_input":{"command":"x"},"tool_response":"no\n\nCommand exited with code 1\n"}`, "post-tool-use x exit 1 no\n"},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"run_in_terminal","tool_input":{"command":"x"},"tool_response":"done"}`, "post-tool-use x"},
	{host.Claude, `{"hookEventName":"PreToolUse","tool_name":"create_and_run_task","tool_input":{"task":{"command":"x","args":["a b"]}}}`, "pre-tool-use x 'a b'"},
	// Terraphim's shapes.
	{nil, `{"tool_name":"Bash","tool_input":{"command":"git push -f"},"tool_result":{"exit_code":1,"stderr":"remote: rejected"}}`, "post-tool-use git push -f exit 1 remote: rejected"},
	{nil, `{"tool":"bash","args":{"command":"x"},"output":"no","metadata":{"exitCode":7}}`, "post-tool-use x exit 7 no"},
	{nil, `{"tool_name":"Bash","tool_input":{"command":"x"}}`, "pre-tool-use x"},
	{nil, `{"user_prompt":"hi"}`, "user-prompt-submit hi"},
	{nil, `{"type":"agent-turn-complete"}`, ""},
	{nil, `[1]`, ""},
}

func (e event) summary() string {
	switch {
	case e.moment == "":
		return ""
	case e.ended:
		return fmt.Sprintf("%s %s exit %d %s", e.moment, e.command, e.exit, e.output)
	}
	return fmt.Sprintf("%s %s", e.moment, e.command+e.prompt+strings.Join(e.paths, " "))
}

func TestReadEvent(t *testing.T) {
	for _, c := range payloads {
		if got := readEvent(c.agent, c.payload, "").summary(); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.payload, got, c.want)
		}
	}
}

// The records are cut down from those that Codex 0.177.4 wrote.
func TestCodexExitComesFromTheTranscript(t *testing.T) {
	record := `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":%q,"aggregated_output":%q,"exit_code":%s}}}` + "\n"
	dir := t.TempDir()
	sandbox.Write(t, dir, map[string]string{"rollout.jsonl": fmt.Sprintf(record, "c1", strings.Repeat("long ", 50_000), "2") +
		fmt.Sprintf(record, "c10", `"id":"c2","exit_code":9`, "0") + fmt.Sprintf(record, "c3", "", "null")})
	for call, want := range map[string]string{"c1": " exit 2 out", "c10": " exit 0 out", "c2": "", "c3": "", "": ""} {
		payload := fmt.Sprintf(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"out","tool_use_id":%q,"transcript_path":%q}`,
			call, filepath.Join(dir, "rollout.jsonl"))
		if got := readEvent(host.Codex, payload, "").summary(); got != "post-tool-use x"+want {
			t.Errorf("call %q: %q, want %q", call, got, want)
		}
	}
}

func TestACommandIsJudgedWhereItRuns(t *testing.T) {
	dir := t.TempDir()
	sandbox.Write(t, dir, map[string]string{
		"sub/a": "",
		"log":   `{"payload":{"type":"function_call","arguments":"{\"workdir\":\"sub\"}","call_id":"c"}}` + "\n",
	})
	for _, c := range []struct {
		agent  *host.Host
		fields string
	}{
		{host.Codex, `"cwd":"DIR","tool_use_id":"c","transcript_path":"DIR/log"`},
		{host.Codex, `"cwd":"DIR/sub","tool_use_id":"c","transcript_path":"DIR/log"`},
		{host.Gemini, `"cwd":"DIR","tool_input":{"dir_path":"sub"}`},
		{host.Cursor, `"workspace_roots":["/"],"tool_input":{"working_directory":"DIR/sub"}`},
		{host.Cursor, `"workspace_roots":["DIR/sub"],"cwd":"","tool_input":{"cwd":""}`},
	} {
		payload := `{"tool_name":"shell",` + strings.ReplaceAll(c.fields, "DIR", dir) + "}"
		if got := readEvent(c.agent, payload, "").dir; got != dir+"/sub" {
			t.Errorf("%s: got %s", payload, got)
		}
	}
}

func TestEachHostIsAnsweredInItsOwnForm(t *testing.T) {
	ask, note := app.Reply{Ask: "why"}, app.Reply{Command: "y", Notes: []string{"note"}}
	const pre = `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"x","n":1}`
	const gemini = `"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"x"}`
	for _, c := range []struct {
		installed  *host.Host
		fields     string
		reply      app.Reply
		path, want string
	}{
		{host.Claude, pre, note, "hookSpecificOutput.updatedInput", `{"command":"y","n":1}`},
		{host.Claude, pre, ask, "hookSpecificOutput.permissionDecision", "ask"},
		{host.Claude, pre + `,"conversation_id":"c"`, ask, "permission", "deny"},
		{host.Claude, pre + `,"timestamp":"t"`, ask, "permissionDecision", "ask"},
		{host.Copilot, pre, note, "modifiedArgs.command", "y"},
		{host.Copilot, `"tool_name":"run_in_terminal"`, ask, "hookSpecificOutput.permissionDecision", "ask"},
		{host.Cursor, `"hook_event_name":"beforeShellExecution"`, ask, "permission", "ask"},
		{host.Cursor, `"hook_event_name":"sessionStart"`, note, "additional_context", "note"},
		{host.Gemini, gemini, app.Reply{Block: "why"}, "[decision,reason]", `["deny","why"]`},
		{host.Gemini, gemini, note, "hookSpecificOutput.tool_input.command", "y"},
		{host.OpenCode, pre, note, "@this", `{"command":"y","context":"note"}`},
	} {
		out := readEvent(c.installed, "{"+c.fields+"}", "").encode(c.reply)
		if got := gjson.GetBytes(out, c.path).String(); strings.TrimSpace(got) != c.want {
			t.Errorf("%s, %s: got %s, want %s = %s", c.installed.Name, c.fields, out, c.path, c.want)
		}
	}
}

func FuzzPayload(f *testing.F) {
	for _, c := range payloads {
		f.Add(c.payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		valid := json.Valid([]byte(payload))
		if valid && !json.Valid(redactStrings([]byte(payload))) {
			t.Fatalf("the echo of %q is not JSON", payload)
		}
		for _, agent := range host.All {
			e := readEvent(agent, payload, "")
			if out := e.encode(app.Reply{Command: "y", Notes: []string{payload}}); valid && e.command != "" && e.input.IsObject() && !json.Valid(out) {
				t.Fatalf("the reply to %q is %q", payload, out)
			}
		}
	})
}
