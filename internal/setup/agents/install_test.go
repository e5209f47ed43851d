package agents

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

func newHome(t testing.TB, files map[string]string) string {
	home := sandbox.Home(t)
	sandbox.Write(t, home, files)
	return home
}

func readFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	sandbox.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	}))
	return files
}

func apply(t *testing.T, s Setup, install bool) []setup.Edit {
	t.Helper()
	edits, err := s.Apply(install, false)
	sandbox.Must(t, err)
	return edits
}

const theirHooks = `{
    "model": "caf\u00e9 <&>",
    "hooks": {
        "PostToolUse": [],
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo 'tkg hook --agent claude'"}]}
        ]
    },
    "limit": 1.50e3
}`

const theirConfig = "# mine\nmodel = 'x'\nnote = \"\"\"\n[mcp_servers.tkg]\n\"\"\"\n\n[mcp_servers.other]\ncommand = \"other\" # kept\n"

func TestInstallIsRepeatableAndReversible(t *testing.T) {
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, texts := range map[string][2]string{
		"absent":      {},
		"empty":       {"", ""},
		"blank":       {" \n", "\n\n"},
		"bare":        {"{}\n", "a = 1"},
		"empty parts": {`{"hooks":{ },"mcpServers":{}}`, "[mcp_servers]\n"},
		"in use":      {theirHooks, theirConfig},
		"Windows":     {windows(theirHooks), windows(theirConfig)},
	} {
		for _, agent := range host.All {
			t.Run(name+"/"+agent.Name, func(t *testing.T) {
				files := map[string]string{}
				if name != "absent" {
					files = map[string]string{".claude/settings.json": texts[0], ".claude.json": texts[0], ".codex/hooks.json": texts[0], ".codex/config.toml": texts[1]}
					for _, name := range []string{".cursor/hooks.json", ".cursor/mcp.json", ".gemini/settings.json", ".copilot/hooks/tkg.json"} {
						files[name] = texts[0]
					}
				}
				home := newHome(t, files)
				s := Setup{Agent: agent, Program: "/old/tkg", MCP: true}
				apply(t, s, true)
				s.Program, s.MCP = `/it's "my" $dir/tkg`, false
				apply(t, s, true)
				for _, edit := range apply(t, s, true) {
					if edit.Action != setup.Unchanged {
						t.Errorf("a repeat %s %s", edit.Action, edit.Path)
					}
				}
				for _, p := range s.parts() {
					found, err := s.inspect(p)
					if err != nil || found.incomplete != "" || len(found.programs) == 0 || found.programs[0] != s.Program {
						t.Errorf("%s holds %+v (%v)", p.path, found, err)
					}
				}
				apply(t, s, false)
				if after := readFiles(t, home); !maps.Equal(after, files) {
					t.Errorf("uninstalling left %q, want %q", after, files)
				}
			})
		}
	}
}

func TestCommentsStay(t *testing.T) {
	for _, text := range []string{
		"// mine\n{\n  /* mine */\n  \"url\": \"http://a\" // mine\n}\n", "{\n  // mine\n}", "// mine",
		"{\r\n  \"hooks\": { // mine\r\n  },\r\n  // mine\r\n  \"a\": 1\r\n}",
	} {
		files := map[string]string{".gemini/settings.json": text}
		home := newHome(t, files)
		s := Setup{Agent: host.Gemini, Program: "/bin/tkg", MCP: true}
		apply(t, s, true)
		installed := readFiles(t, home)[".gemini/settings.json"]
		found, err := s.inspect(s.parts()[0])
		if err != nil || !found.mcp || found.incomplete != "" || strings.Count(installed, "mine") != strings.Count(text, "mine") {
			t.Errorf("%+v (%v) in %s", found, err, installed)
		}
		apply(t, s, false)
		if after := readFiles(t, home); !maps.Equal(after, files) {
			t.Errorf("uninstalling left %q, want %q", after, files)
		}
	}
}

func TestInstallingAgainCompletesOlderHooks(t *testing.T) {
	newHome(t, nil)
	s := Setup{Agent: host.Claude, Project: t.TempDir(), Program: "/bin/tkg"}
	sandbox.Write(t, s.Project, map[string]string{".claude/settings.json": `{"hooks":{
		"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"A=1 tkg hook --agent claude"}]}],
		"PostToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"},{"command":"tkg hook --agent claude"}]}],
		"UserPromptSubmit":[{"hooks":[{"type":"command","command":"/old/tkg","args":["hook","--agent","claude"]}]}]}}`})
	if found, _ := s.inspect(s.parts()[0]); !strings.Contains(found.incomplete, "SessionStart, Edit, Monitor,") {
		t.Errorf("got %+v", found)
	}
	apply(t, s, true)
	if found, _ := s.inspect(s.parts()[0]); found.incomplete != "" {
		t.Errorf("got %+v", found)
	}
	hooks := gjson.Get(readFiles(t, s.Project)[".claude/settings.json"], "hooks")
	for path, want := range map[string]string{
		"PreToolUse.#": "1", "PostToolUse.0.matcher": "Bash", "PostToolUse.#": "2",
		"UserPromptSubmit.#.hooks.0.command": `["tkg"]`,
	} {
		if got := hooks.Get(path).String(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	// A teammate who has no tkg.
	if out := sandbox.Shell(t, s.Project, "PATH=/none; "+hooks.Get("PreToolUse.0.hooks.0.command").Str); out != "" {
		t.Errorf("the hook printed %q", out)
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	home := newHome(t, map[string]string{
		".codex/hooks.json": `{"hooks":{"PreToolUse":[{"hooks":[{"command":"A=1 tkg hook --agent codex"},{"command":"lint"}]},` +
			`{"hooks":[{"command":"cd / && tkg hook --agent codex"}]}]}}`,
		".codex/config.toml": "a = 1\n\n[mcp_servers.\"tkg\"] # ours\ncommand = 'tkg'\nargs = [\n  'mcp',\n]\n\n# theirs\n[b]\nc = 2\n\n[mcp_servers.tkg.env]\nD = '3'\n",
	})
	apply(t, Setup{Agent: host.Codex, Program: "/bin/tkg"}, false)
	want := map[string]string{
		".codex/hooks.json":  `{"hooks":{"PreToolUse":[{"hooks":[{"command":"lint"}]},{"hooks":[{"command":"cd / && tkg hook --agent codex"}]}]}}`,
		".codex/config.toml": "a = 1\n\n# theirs\n[b]\nc = 2\n",
	}
	if got := readFiles(t, home); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInstallRefusesAndChangesNothing(t *testing.T) {
	for _, c := range []struct {
		agent            *host.Host
		file, text, want string
	}{
		{host.Claude, ".claude/settings.json", "{\n  \"a\": 1,\n}", "settings.json: line 3: a comment or a trailing comma"},
		{host.Codex, ".codex/config.toml", "a = 1\nb =\u00a02\n", "line 2 has a no-break space"},
		{host.Claude, ".claude/settings.json", `{"hooks": []}`, "hooks is not an object"},
		{host.Claude, ".claude/settings.json/x", "", "not a regular file"},
		{host.Claude, ".claude.json", `{"mcpServers": {"tkg": {"command": "theirs"}}}`, "another MCP server"},
		{host.Codex, ".codex/config.toml", "a = 1\n[b\n", "config.toml: line 2"},
		{host.Codex, ".codex/config.toml", "mcp_servers = {a = {command = 'a'}}\n", "inline"},
		{host.Codex, ".codex/config.toml", "[mcp_servers]\ntkg = {command = 'tkg'}\n", "inline"},
		{host.OpenCode, ".config/opencode/plugins/tkg.js", "export default {}\n", "did not write"},
	} {
		files := map[string]string{c.file: c.text}
		home := newHome(t, files)
		_, err := Setup{Agent: c.agent, Program: "/bin/tkg", MCP: true}.Apply(true, false)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v, want %q", c.text, err, c.want)
		}
		if after := readFiles(t, home); !maps.Equal(after, files) {
			t.Errorf("%q: the files became %q", c.text, after)
		}
	}
}

func TestSymlinkedSettings(t *testing.T) {
	home := newHome(t, map[string]string{"dotfiles/settings.json": "{}", ".claude/keep": ""})
	link := filepath.Join(home, ".claude/settings.json")
	sandbox.Must(t, os.Symlink("../dotfiles/settings.json", link))
	clone := t.TempDir()
	sandbox.Must(t, os.Symlink(filepath.Join(home, "dotfiles"), filepath.Join(clone, ".claude")))
	if _, err := (Setup{Agent: host.Claude, Project: clone}).Apply(true, false); err == nil || readFiles(t, home)["dotfiles/settings.json"] != "{}" {
		t.Errorf("a project's symlink was followed out of it (%v)", err)
	}
	apply(t, Setup{Agent: host.Claude, Program: "/bin/tkg"}, true)
	if _, err := os.Readlink(link); err != nil || !strings.Contains(readFiles(t, home)["dotfiles/settings.json"], "/bin/tkg hook") {
		t.Errorf("the user's symlink was not followed (%v)", err)
	}
}

func FuzzCodexConfig(f *testing.F) {
	f.Add(theirConfig)
	f.Add("[mcp_servers.tkg]\ncommand = 'tkg'\n[[mcp_servers.tkg.x]]\n")
	config := codexConfig{Setup: Setup{Agent: host.Codex, Program: "/bin/tkg"}}
	f.Fuzz(func(t *testing.T, text string) {
		installed, err := config.edit([]byte(text), true, nil)
		if err != nil {
			return
		}
		removed, err := config.edit(installed, false, nil)
		if before, _ := config.inspect([]byte(text)); !before.mcp && (err != nil || string(removed) != text) {
			t.Fatalf("%q came back as %q (%v)", text, removed, err)
		}
	})
}

func TestAFailedWriteTakesBackTheOthers(t *testing.T) {
	for _, files := range []map[string]string{{}, {".claude/settings.json": `{"model": "a"}`}} {
		home := newHome(t, files)
		s := Setup{Agent: host.Claude, Program: "/bin/tkg", MCP: true}
		edits, err := s.plan(true)
		sandbox.Must(t, err)
		sandbox.Must(t, os.Mkdir(edits[1].Path, 0o755))
		if err := s.commit(edits, true); err == nil || !strings.Contains(err.Error(), "nothing was changed") {
			t.Errorf("got %v", err)
		}
		if after := readFiles(t, home); !maps.Equal(after, files) {
			t.Errorf("left %q", after)
		}
	}
}

func TestTheNextRunRemovesTheCopiesThatAKillLeft(t *testing.T) {
	for _, install := range []bool{true, false} {
		home := newHome(t, map[string]string{
			"..claude.json1366309944236838070": `{"token": "x"}`, ".claude/.settings.json1366309944236838070": "{", "..claude.json2026": "mine",
		})
		apply(t, Setup{Agent: host.Claude, Program: "/bin/tkg"}, install)
		files := readFiles(t, home)
		delete(files, ".claude/settings.json")
		if !maps.Equal(files, map[string]string{"..claude.json2026": "mine"}) {
			t.Errorf("left %q", files)
		}
	}
}
