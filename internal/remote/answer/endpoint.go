package answer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/tomlfile"
)

const (
	openRouterURL = "https://openrouter.ai/api/v1"
	// openRouterModel is OpenRouter's name for whichever of its models are free, so it outlives each of them.
	openRouterModel  = "openrouter/free"
	ollamaURL        = "http://127.0.0.1:11434"
	ollamaModel      = "llama3.2:3b"
	defaultMaxTokens = 8000
	// localContext is Ollama's default, past which it drops the start of a prompt and says nothing.
	localContext  = 4096
	hostedContext = 32_000
	leastContext  = 1024
)

const maxSettingsBytes = 4 << 20

// ErrNoEndpoint says that the user has named no model.
var ErrNoEndpoint = errors.New("no model is set up; set OPENROUTER_API_KEY or OLLAMA_BASE_URL, " +
	"or give --llm-url and --llm-model")

// Endpoint is a model behind OpenAI's chat completions API.
type Endpoint struct {
	// URL is the API's base, to which /chat/completions is added.
	URL       string `toml:"url"`
	Model     string `toml:"model"`
	Key       string `toml:"api_key"`
	MaxTokens int    `toml:"max_tokens"`
	// ContextTokens is how much the model can hold of prompt and reply together.
	ContextTokens int `toml:"context_tokens"`
}

// Choice is what the user said on the command line. Any field may be empty.
type Choice struct {
	URL, Model string
	// RoleConfig is one of Terraphim's role files. It counts only if it lies in no repository or project.
	RoleConfig string
}

// FindEndpoint returns the first endpoint that the user has set up. A key is taken from the same
// place as its URL, so that it is never sent to another service.
func FindEndpoint(choice Choice) (Endpoint, error) {
	sources := []func() (Endpoint, error){
		func() (Endpoint, error) { return ownEndpoint(choice.URL), nil },
		func() (Endpoint, error) { return roleEndpoint(choice.RoleConfig) },
		func() (Endpoint, error) { return ownEndpoint(os.Getenv("TKG_LLM_URL")), nil },
		func() (Endpoint, error) { return openRouter(os.Getenv("OPENROUTER_API_KEY"), ""), nil },
		func() (Endpoint, error) { return ollama(os.Getenv("OLLAMA_BASE_URL"), ""), nil },
		userEndpoint,
	}
	for _, source := range sources {
		if endpoint, err := source(); err != nil {
			return Endpoint{}, err
		} else if endpoint.URL != "" {
			endpoint.Model = cmp.Or(choice.Model, endpoint.Model)
			return endpoint.checked()
		}
	}
	return Endpoint{}, ErrNoEndpoint
}

func (e Endpoint) checked() (Endpoint, error) {
	address, err := url.Parse(e.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Endpoint{}, errors.New("the model's address must be like https://host/v1")
	}
	if e.Model == "" {
		return Endpoint{}, errors.New("the endpoint needs a model's name; give --llm-model, or set TKG_LLM_MODEL")
	}
	maxTokens, maxErr := numberIn("TERRAPHIM_GREP_MAX_TOKENS")
	contextTokens, contextErr := numberIn("TKG_LLM_CONTEXT")
	usualContext := hostedContext
	if address.Scheme == "http" { // a server of the user's own, which may be Ollama under any name
		usualContext = localContext
	}
	e.Key = strings.TrimSpace(e.Key)
	e.MaxTokens = cmp.Or(maxTokens, max(0, e.MaxTokens), defaultMaxTokens)
	e.ContextTokens = max(leastContext, cmp.Or(contextTokens, max(0, e.ContextTokens), usualContext))
	return e, cmp.Or(maxErr, contextErr)
}

// numberIn returns the variable's number, or 0 if it is not set.
func numberIn(variable string) (int, error) {
	text := strings.TrimSpace(os.Getenv(variable))
	number, err := strconv.Atoi(text)
	if text != "" && (err != nil || number < 1) {
		return 0, fmt.Errorf("%s must be a number above 0, not %q", variable, text)
	}
	return number, nil
}

func ownEndpoint(address string) Endpoint {
	return Endpoint{URL: address, Model: os.Getenv("TKG_LLM_MODEL"), Key: os.Getenv("TKG_LLM_API_KEY")}
}

func openRouter(key, model string) Endpoint {
	if key == "" {
		return Endpoint{}
	}
	return Endpoint{
		URL: cmp.Or(os.Getenv("OPENROUTER_BASE_URL"), openRouterURL), Key: key, ContextTokens: hostedContext,
		Model: cmp.Or(model, os.Getenv("OPENROUTER_MODEL"), openRouterModel),
	}
}

func ollama(address, model string) Endpoint {
	if address == "" {
		return Endpoint{}
	}
	return Endpoint{
		URL:   strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/v1") + "/v1",
		Model: cmp.Or(model, os.Getenv("OLLAMA_MODEL"), ollamaModel), ContextTokens: localContext,
	}
}

func userEndpoint() (endpoint Endpoint, err error) {
	file := filepath.Join(project.UserConfigDir(), "llm.toml")
	text, err := safefile.ReadText(file, maxSettingsBytes)
	if errors.Is(err, fs.ErrNotExist) || err != nil && strings.HasPrefix(file, os.DevNull) {
		return Endpoint{}, nil
	} else if err != nil {
		return Endpoint{}, err
	}
	if err := tomlfile.Decode(file, text, &endpoint); err != nil {
		return Endpoint{}, err
	} else if endpoint.URL == "" {
		return Endpoint{}, fmt.Errorf(`%s: it should have lines like url = "https://host/v1" and model = "name"`, file)
	}
	return endpoint, nil
}

// roleEndpoint passes over a file that could have come with a clone.
func roleEndpoint(file string) (Endpoint, error) {
	if file == "" || !IsUsersOwn(file) {
		return Endpoint{}, nil
	}
	var role struct {
		Enabled     *bool  `json:"llm_enabled"`
		Key         string `json:"llm_api_key"`
		Model       string `json:"llm_model"`
		Provider    string `json:"llm_provider"`
		OllamaURL   string `json:"ollama_base_url"`
		OllamaModel string `json:"ollama_model"`
	}
	text, err := safefile.ReadText(file, maxSettingsBytes)
	if err == nil {
		err = jsonfile.Decode(file, text, &role)
	}
	switch provider := strings.ToLower(strings.TrimSpace(role.Provider)); {
	case err != nil || role.Enabled != nil && !*role.Enabled:
		return Endpoint{}, err
	case provider == "ollama", provider == "" && role.Key == "" && role.OllamaURL+role.OllamaModel != "":
		address := cmp.Or(role.OllamaURL, os.Getenv("OLLAMA_BASE_URL"), ollamaURL)
		return ollama(address, cmp.Or(role.OllamaModel, role.Model)), nil
	case provider == "openrouter", provider == "":
		return openRouter(cmp.Or(role.Key, os.Getenv("OPENROUTER_API_KEY")), role.Model), nil
	}
	return Endpoint{}, fmt.Errorf("%s: llm_provider must be openrouter or ollama; give others with --llm-url", file)
}

// IsUsersOwn reports whether a file lies in the user's configuration, or else in no git work tree and no project.
func IsUsersOwn(file string) bool {
	file, err := filepath.Abs(file)
	if err != nil {
		return false
	}
	if _, err := safefile.Inside(project.ConfigHome(), file); err == nil {
		return true
	}
	target, err := filepath.EvalSymlinks(file)
	for _, dir := range []string{filepath.Dir(file), filepath.Dir(target)} {
		_, inGit := worktree.Top(dir)
		if _, inProject := project.Find(dir); inGit || inProject {
			return false
		}
	}
	return err == nil
}
