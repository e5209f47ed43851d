package host

// All lists the hosts that tkg can be installed in.
var All = []*Host{Claude, Codex, Copilot, Cursor, Gemini, OpenCode}

const (
	claudeFields = `"type":"command","command":%s,"timeout":10`
	stdioServer  = `{"type":"stdio","command":%s,"args":["mcp"]}`
)

// Cursor, VS Code and Copilot CLI read Claude Code's settings too, so these name their shell tools as well.
var claudeTools = []string{
	"Bash", "Monitor", "PowerShell", "Shell", "run_in_terminal", "Edit", "MultiEdit", "NotebookEdit", "Write",
}

var (
	codexTools  = []string{"Bash", "apply_patch"}
	cursorTools = []string{"Shell", "Write", "Delete"}
	geminiTools = []string{"run_shell_command", "replace", "write_file"}
)

// The hosts.
var (
	Claude = &Host{
		Name: "claude", Title: "Claude Code", CanAsk: true, CanRewrite: true,
		Hooks: []Hook{
			{"PreToolUse", claudeTools}, {"PostToolUse", claudeTools}, {"PostToolUseFailure", claudeTools},
			{"UserPromptSubmit", nil}, {"SessionStart", nil},
		},
		Entry: Entry{Fields: claudeFields}, Server: stdioServer,
		Files: []File{
			{HooksJSON, "CLAUDE_CONFIG_DIR", ".claude", "settings.json", ".claude/settings.json"},
			{ServersJSON, "CLAUDE_CONFIG_DIR", "", ".claude.json", ".mcp.json"},
		},
		LocalHooks: ".claude/settings.local.json",
		NextSteps:  "restart Claude Code; it runs hooks only in folders that you have trusted there",
	}
	Codex = &Host{
		Name: "codex", Title: "Codex", // it takes a new command only along with "allow"
		Hooks: []Hook{
			{"PreToolUse", codexTools}, {"PostToolUse", codexTools}, {"UserPromptSubmit", nil}, {"SessionStart", nil},
		},
		Entry: Entry{Fields: claudeFields},
		Files: []File{
			{HooksJSON, "CODEX_HOME", ".codex", "hooks.json", ".codex/hooks.json"},
			{ServersTOML, "CODEX_HOME", ".codex", "config.toml", ".codex/config.toml"},
		},
		NextSteps: "restart Codex and approve the hooks in /hooks; it skips new or changed hooks until you do",
	}
	Copilot = &Host{
		Name: "copilot", Title: "Copilot CLI", CanAsk: true, CanRewrite: true,
		// Under these spellings, and not under preToolUse and its kin, a payload names its event.
		Hooks: []Hook{
			{"PreToolUse", nil}, {"PostToolUse", nil}, {"UserPromptSubmit", nil}, {"SessionStart", nil},
		},
		Entry:  Entry{Flat: true, Fields: `"type":"command","bash":%s,"timeoutSec":10`},
		Server: `{"type":"stdio","command":%s,"args":["mcp"],"tools":["*"]}`,
		Files: []File{
			{HooksJSON, "COPILOT_HOME", ".copilot", "hooks/tkg.json", ".github/hooks/tkg.json"},
			{ServersJSON, "COPILOT_HOME", ".copilot", "mcp-config.json", ".github/mcp.json"},
		},
		NextSteps: "restart Copilot CLI; it runs a project's hooks only in folders that you have trusted there",
	}
	Cursor = &Host{
		// It lets a command through on "ask", and documents a new command only along with "allow".
		Name: "cursor", Title: "Cursor", DropsEarlyNotes: true, AllowsComments: true,
		Hooks: []Hook{
			{"preToolUse", cursorTools}, {"postToolUse", cursorTools}, {"postToolUseFailure", cursorTools},
			{"beforeSubmitPrompt", nil}, {"sessionStart", nil},
		},
		Entry: Entry{Flat: true, Fields: `"command":%s,"timeout":10`}, Server: stdioServer,
		Files: []File{
			{HooksJSON, "", ".cursor", "hooks.json", ".cursor/hooks.json"},
			{ServersJSON, "", ".cursor", "mcp.json", ".cursor/mcp.json"},
		},
		NextSteps: "restart Cursor; it runs a project's hooks only in workspaces that you have trusted there",
	}
	Gemini = &Host{
		// It takes an undocumented "ask", but with no person there it then waits for ever.
		Name: "gemini", Title: "Gemini CLI", CanRewrite: true, DropsEarlyNotes: true, AllowsComments: true,
		Hooks: []Hook{
			{"BeforeTool", geminiTools}, {"AfterTool", geminiTools}, {"BeforeAgent", nil}, {"SessionStart", nil},
		},
		Entry:  Entry{Fields: `"name":"tkg","type":"command","command":%s,"timeout":10000`},
		Server: `{"command":%s,"args":["mcp"]}`,
		Files: []File{
			{HooksAndServersJSON, "GEMINI_CLI_HOME", "", ".gemini/settings.json", ".gemini/settings.json"},
		},
		NextSteps: "restart Gemini CLI; it runs hooks only in folders that you have trusted there",
	}
	OpenCode = &Host{
		Name: "opencode", Title: "OpenCode", CanRewrite: true,
		Files: []File{
			{Plugin, "XDG_CONFIG_HOME", ".config", "opencode/plugins/tkg.js", ".opencode/plugins/tkg.js"},
		},
		NextSteps: "restart OpenCode to load the plugin",
	}
	// VSCode has no settings of tkg's own: it runs those for Claude Code and Copilot CLI.
	VSCode = &Host{Name: "vscode", Title: "VS Code", CanAsk: true, CanRewrite: true}
)
