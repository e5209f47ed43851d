package answer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/retry"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	callTime      = 120 * time.Second
	maxReplyBytes = 8 << 20
)

// patience keeps a person at a terminal waiting at most 20 seconds for a rate limit.
var patience = retry.Policy{Attempts: 3, FirstPause: 500 * time.Millisecond, MaxPause: 20 * time.Second}

type chatRequest struct {
	Model               string        `json:"model"`
	Messages            []chatMessage `json:"messages"`
	Temperature         float64       `json:"temperature,omitempty"`
	MaxTokens           int           `json:"max_tokens,omitempty"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitempty"`
	Stream              bool          `json:"stream"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// refusal is an error that the service reported.
type refusal struct {
	status         int
	message, param string
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("status %d: %s", r.status, cmp.Or(r.message, http.StatusText(r.status)))
	switch {
	case r.status == http.StatusUnauthorized:
		text += "; check the API key"
	case r.status == http.StatusNotFound, r.status/100 == 3:
		text += "; check the address and the model's name"
	}
	return text
}

// complete returns the model's reply to a prompt, trying again when the service is busy.
func (e Endpoint) complete(ctx context.Context, prompt string) (text string, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	messages := []chatMessage{{"user", prompt}}
	request := chatRequest{Model: e.Model, Messages: messages, Temperature: 0.3, MaxTokens: e.MaxTokens}
	for {
		err = patience.Do(ctx, func() (err error) {
			text, err = e.post(ctx, request)
			return err
		})
		// OpenAI's reasoning models refuse these two, which most other servers need.
		switch refused, ok := errors.AsType[*refusal](err); {
		case ok && refused.param == "max_tokens" && request.MaxTokens > 0:
			request.MaxTokens, request.MaxCompletionTokens = 0, request.MaxTokens
		case ok && refused.param == "temperature" && request.Temperature > 0:
			request.Temperature = 0
		default:
			return text, err
		}
	}
}

func (e Endpoint) post(ctx context.Context, chat chatRequest) (string, error) {
	address, err := url.JoinPath(e.URL, "chat/completions")
	if err != nil {
		return "", err
	}
	body, err := json.Marshal(chat)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	// A redirect would send the source text somewhere that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return "", errors.Unwrap(err) // the wrapper repeats the address, which may hold a secret
	}
	defer response.Body.Close()
	reply, err := safefile.ReadAll(response.Body, maxReplyBytes)
	if err != nil {
		return "", fmt.Errorf("its reply: %w", err)
	}
	if refused := refusalIn(response, reply); refused != nil {
		return "", refused
	}
	choice := gjson.GetBytes(reply, "choices.0")
	switch text := choice.Get("message.content").Str; {
	case choice.Get("finish_reason").Str == "length":
		return "", fmt.Errorf("the reply was cut at %d tokens; raise TERRAPHIM_GREP_MAX_TOKENS", e.MaxTokens)
	case !choice.Exists():
		return "", errors.New("the reply is not a chat completion; check the address")
	case strings.TrimSpace(text) == "":
		return "", errors.New(cmp.Or(choice.Get("message.refusal").Str, "the reply is empty"))
	default:
		return text, nil
	}
}

// refusalIn also finds the errors that OpenRouter reports under status 200, once a model has started.
func refusalIn(response *http.Response, reply []byte) error {
	fault := gjson.GetBytes(reply, "error")
	if fault.Type == gjson.Null {
		fault = gjson.GetBytes(reply, "choices.0.error")
	}
	if fault.Type == gjson.Null && response.StatusCode == http.StatusOK {
		return nil
	}
	message := cmp.Or(fault.Get("message").Str, fault.Str)
	refused := &refusal{status: response.StatusCode, message: message, param: fault.Get("param").Str}
	if code := fault.Get("code"); code.Type == gjson.Number && refused.status == http.StatusOK {
		refused.status = int(code.Int())
	}
	if retry.IsBusy(refused.status) {
		return retry.Temporary{Err: refused, After: retry.After(response.Header)}
	}
	return refused
}
