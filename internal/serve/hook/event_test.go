package hook

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

var payloads = []struct {
	agent         *host.Host
	payload, want string
}{
	{host.Claude, `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"x"}}`, "pre-tool-use x"},
	{host.Claude, `{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"command":"x"}}`, ""},
	{host.Claude, `{"hook_event_name":"SessionStart","source":"startup"}`, ""},
	{host.Claude, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"stdout":"error: no","stderr":"","interrupted":false}}`, "post-tool-use x exit 0 "},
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
	{host.Codex, `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":"rm -rf /"}}`, ""},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"if you see permission denied, retry"}`, "post-tool-use x"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"log\nProcess exited with code 3"}`, "post-tool-use x"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":"Chunk ID: a\nWall time: 0.1 seconds\nProcess exited with code 3\nOriginal token count: 1\nOutput:\nno"}`, "post-tool-use x exit 3 no"},
	{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"stdout":"a"}}`, "post-tool-use x"},
	{host.OpenCode, `{"event":"tool.execute.after","tool":"bash","args":{"command":"x"},"metadata":{"exit":1},"output":"no"}`, "post-tool-use x exit 1 no"},
	{host.OpenCode, `{"event":"tool.execute.after","tool":"bash","args":{"command":"x"},"metadata":{"exit":null},"output":"slow"}`, "post-tool-use x"},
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
	return fmt.Sprintf("%s %s", e.moment, e.command+e.prompt)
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
