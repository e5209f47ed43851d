package answer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFindEndpoint(t *testing.T) {
	const role = `{"llm_enabled": true, "llm_provider": "ollama", "ollama_base_url": "http://role.invalid", "ollama_model": "r"}`
	for _, c := range []struct {
		env, file, text string
		choice          Choice
		want            string
	}{
		{want: "no model is set up"},
		{env: "OPENROUTER_API_KEY=k OLLAMA_BASE_URL=http://o.invalid", want: "{https://openrouter.ai/api/v1 openrouter/free k 8000 32000}"},
		{env: "OPENROUTER_API_KEY=k OPENROUTER_MODEL=m OPENROUTER_BASE_URL=http://p.invalid/v1 TERRAPHIM_GREP_MAX_TOKENS=5", want: "{http://p.invalid/v1 m k 5 32000}"},
		{env: "OLLAMA_BASE_URL=http://o.invalid/", want: "{http://o.invalid/v1 llama3.2:3b  8000 4096}"},
		{env: "OLLAMA_BASE_URL=http://o.invalid/v1 OLLAMA_MODEL=m", choice: Choice{Model: "flag"}, want: "{http://o.invalid/v1 flag  8000 4096}"},
		{env: "OPENROUTER_API_KEY=k", choice: Choice{URL: "http://f.invalid", Model: "m"}, want: "{http://f.invalid m  8000 4096}"},
		{env: "OPENROUTER_API_KEY=k TKG_LLM_URL=http://t.invalid TKG_LLM_MODEL=m TKG_LLM_API_KEY=own", want: "{http://t.invalid m own 8000 4096}"},
		{choice: Choice{URL: "http://f.invalid"}, want: "needs a model's name"},
		{env: "OLLAMA_BASE_URL=localhost:11434", want: "must be like"},
		{env: "OPENROUTER_API_KEY=k TERRAPHIM_GREP_MAX_TOKENS=many", want: "must be a number"},
		{file: "config/tkg/llm.toml", text: "\ufeffurl = 'http://u.invalid'\r\n\tMODEL = 'é'\r\napi_key = 'u'\r\n", want: "{http://u.invalid é u 8000 4096}"},
		{file: "config/tkg/llm.toml", text: "model = 'm'\nurl = http", want: "llm.toml:2:"},
		{file: "mine.json", text: "\ufeff" + role, choice: Choice{RoleConfig: "mine.json"}, want: "{http://role.invalid/v1 r  8000 4096}"},
		{file: "mine.json", text: `{"llm_api_key": "r", "llm_model": "m"}`, choice: Choice{RoleConfig: "mine.json"}, want: "{https://openrouter.ai/api/v1 m r 8000 32000}"},
		{file: "clone/.terraphim/role-a.json", text: role, choice: Choice{RoleConfig: "clone/.terraphim/role-a.json"}, want: "no model is set up"},
		{file: "clone/.terraphim/role-a.json", text: role, choice: Choice{RoleConfig: "link"}, want: "no model is set up"},
	} {
		dir := t.TempDir()
		t.Chdir(dir)
		t.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "config"))
		for _, setting := range append(os.Environ(), strings.Fields(c.env)...) {
			if name, value, _ := strings.Cut(setting, "="); strings.Contains(" "+c.env+" ", " "+setting+" ") {
				t.Setenv(name, value)
			} else if prefix, _, _ := strings.Cut(name, "_"); slices.Contains([]string{"OPENROUTER", "OLLAMA", "TKG", "TERRAPHIM"}, prefix) {
				t.Setenv(name, "")
			}
		}
		if c.file != "" {
			_, _, _ = os.MkdirAll(filepath.Dir(c.file), 0o700), os.WriteFile(c.file, []byte(c.text), 0o600), os.Symlink(c.file, "link")
		}
		if endpoint, err := FindEndpoint(c.choice); !strings.Contains(fmt.Sprint(endpoint, err), c.want) {
			t.Errorf("%+v: got %v, %v", c, endpoint, err)
		}
	}
}
