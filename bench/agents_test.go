package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkStartUp: `tkg --version` is to take at most 5 times as long as an empty Go program.
func BenchmarkStartUp(b *testing.B) {
	binary, dir := tkg(b), b.TempDir()
	putFile(b, filepath.Join(dir, "empty.go"), "package main\n\nfunc main() {}\n")
	build := exec.Command(peer(b, "go"), "build", "-o", "empty", "empty.go")
	if build.Dir = dir; build.Run() != nil {
		b.Fatal("cannot build an empty Go program")
	}
	against(b, 200, command{args: []string{binary, "--version"}}, command{args: []string{filepath.Join(dir, "empty")}})
}

// BenchmarkHookBefore: with 10,000 learnings, the pre-command hook is to take at most 1.5 times as long
// as `tkg --version`. The project is trusted, uses bun, and has a command concept of its own.
func BenchmarkHookBefore(b *testing.B) {
	for _, size := range []int{10, 100, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			binary := tkg(b)
			dir := hookProject(b, binary, size)
			for _, c := range []struct{ name, line, want string }{
				{"plain", "git status --short", ""},
				{"chain", `cd src && grep -rn "TODO" . | sort | head -20 && go vet ./...`, ""},
				{"known", madeUpFailure(7).Command, madeUpFailure(7).Fix},
				{"rewrite", "npm install zod", "bun add zod"},
				{"runner", "uv run python -m pytest tests > out.txt", ""},
				{"hash", "git show 9fceb02d0ae598e95dc970b74767f19372d61af8", ""},
				{"block", "git push --force", "deny"},
			} {
				b.Run(c.name, func(b *testing.B) {
					hook := hookEvent(b, binary, dir, claudeEvent{Name: "PreToolUse", Input: shellInput{Command: c.line}}, c.want)
					against(b, 200, hook, command{args: []string{binary, "--version"}})
				})
			}
		})
	}
}

// BenchmarkHookAfter times the other events, and the largest payloads, with 10,000 learnings.
func BenchmarkHookAfter(b *testing.B) {
	binary := tkg(b)
	dir := hookProject(b, binary, 10_000)
	log := strings.Repeat("compiling src/module/file.c with the usual options\n", 200_000)
	for _, c := range []struct {
		name   string
		rounds int
		event  claudeEvent
	}{
		{"success", 100, claudeEvent{Name: "PostToolUse", Input: shellInput{Command: "ls"}, Response: &shellOutput{"a"}}},
		{"edit", 100, claudeEvent{Name: "PostToolUse", Tool: "Edit", Input: shellInput{File: dir + "/src/main.go"}}},
		{"piped", 100, claudeEvent{Name: "PostToolUse", Input: shellInput{Command: "make | tail"}, Response: &shellOutput{log[:4000]}}},
		{"prompt", 100, claudeEvent{Name: "UserPromptSubmit", Prompt: "Fix the failing build"}},
		{"success-10MB", 5, claudeEvent{Name: "PostToolUse", Input: shellInput{Command: "ls"}, Response: &shellOutput{log}}},
		{"prompt-10MB", 5, claudeEvent{Name: "UserPromptSubmit", Prompt: log}},
		{"failure", 20, claudeEvent{Name: "PostToolUseFailure", Input: shellInput{Command: "cc x.c"}, Error: "Exit code 1\nx.c: no such file"}},
		{"failure-10MB", 5, claudeEvent{Name: "PostToolUseFailure", Input: shellInput{Command: "cc x.c"}, Error: "Exit code 1\n" + log}},
	} {
		b.Run(c.name, func(b *testing.B) {
			against(b, c.rounds, hookEvent(b, binary, dir, c.event, ""), command{args: []string{binary, "--version"}})
		})
	}
}

// BenchmarkConversation: in the rustc tree, a conversation's first event is to take at most 1.5 times
// as long as `git status`, and later ones 1.5 times as long as `tkg --version`.
func BenchmarkConversation(b *testing.B) {
	binary, dir := tkg(b), corpus(b, "rustc")
	version := command{args: []string{binary, "--version"}}
	status := command{dir: dir, args: []string{peer(b, "git"), "status"}}
	before := func(line string) command {
		return hookEvent(b, binary, dir, claudeEvent{Name: "PreToolUse", Input: shellInput{Command: line}}, "")
	}
	b.Run("first", func(b *testing.B) {
		first := hookEvent(b, binary, dir, claudeEvent{Name: "SessionStart"}, "")
		first.before = func() { _ = os.RemoveAll(filepath.Join(os.Getenv("XDG_STATE_HOME"), "tkg", "conversations")) }
		against(b, 15, first, status)
	})
	b.Run("command", func(b *testing.B) { against(b, 200, before("cd compiler && git log -3 | head"), version) })
	b.Run("edit", func(b *testing.B) {
		edit := claudeEvent{Name: "PostToolUse", Tool: "Edit", Input: shellInput{File: dir + "/README.md"}}
		against(b, 200, hookEvent(b, binary, dir, edit, ""), version)
	})
	b.Run("discard", func(b *testing.B) { against(b, 15, before("git checkout README.md"), status) })
}

// against reports how many times as long as the baseline a command takes.
func against(b *testing.B, rounds int, ours, baseline command) {
	results := sideBySide(b, rounds, ours, baseline)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(results[0].wall.Seconds()*1000, "tkg-ms")
	b.ReportMetric(results[1].wall.Seconds()*1000, "baseline-ms")
	b.ReportMetric(results[0].wall.Seconds()/results[1].wall.Seconds(), "x-as-long")
}

type (
	claudeEvent struct {
		Name     string       `json:"hook_event_name"`
		Session  string       `json:"session_id"`
		Tool     string       `json:"tool_name"`
		Input    shellInput   `json:"tool_input"`
		Response *shellOutput `json:"tool_response,omitempty"`
		Error    string       `json:"error,omitempty"`
		Prompt   string       `json:"prompt,omitempty"`
	}
	shellInput struct {
		Command string `json:"command"`
		File    string `json:"file_path,omitempty"`
	}
	shellOutput struct {
		Stdout string `json:"stdout"`
	}
)

// hookEvent returns the hook's command, having checked that its reply holds want, or is empty if that is.
func hookEvent(b *testing.B, binary, dir string, event claudeEvent, want string) command {
	event.Session, event.Tool = "bench", cmp.Or(event.Tool, "Bash")
	payload, err := json.Marshal(event)
	if err != nil {
		b.Fatal(err)
	}
	hook := command{dir: dir, args: []string{binary, "hook", "--agent", "claude"}, stdin: string(payload)}
	if _, reply := hook.run(b); !strings.Contains(string(reply), want) || want == "" && len(reply) > 0 {
		b.Fatalf("the reply is %q, want %q", reply, want)
	}
	return hook
}

func hookProject(b *testing.B, binary string, size int) string {
	dir, _ := learningsProject(b, size)
	putFile(b, filepath.Join(dir, ".terraphim/commands/podman.md"), "# podman\n\nsynonyms:: docker\n")
	putFile(b, filepath.Join(dir, "package.json"), "{}\n")
	putFile(b, filepath.Join(dir, "bun.lock"), "{}\n")
	putFile(b, filepath.Join(dir, "src/main.go"), "package main\n")
	for _, args := range [][]string{{peer(b, "git"), "init", "-q"}, {binary, "trust"}, {binary, "learn", "similar", "make"}} {
		command{dir: dir, args: args}.run(b)
	}
	return dir
}

func putFile(b *testing.B, path, text string) {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
}
