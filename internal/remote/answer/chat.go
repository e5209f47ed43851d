package answer

import (
	"bytes"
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
		// Reasoning models refuse these two, which most other servers need.
		switch refused, ok := errors.AsType[*refusal](err); {
		case ok && refused.wantsCompletionTokens() && request.MaxTokens > 0:
			request.MaxTokens, request.MaxCompletionTokens = 0, request.MaxTokens
		case ok && refused.isAbout("temperature") && request.Temperature > 0:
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
	return e.textOf(gjson.GetBytes(reply, "choices.0"))
}

func (e Endpoint) textOf(choice gjson.Result) (string, error) {
	message := choice.Get("message")
	text := message.Get("content").Str
	for _, part := range message.Get(`content.#(type=="text")#.text`).Array() { // as Mistral's reasoning models reply
		text += part.Str
	}
	switch reason := choice.Get("finish_reason").Str; {
	case !choice.Exists():
		return "", errors.New("the reply is not a chat completion; check the address")
	case reason == "length":
		return "", fmt.Errorf("the reply was cut at %d tokens, or where the model's context ends; "+
			"raise TERRAPHIM_GREP_MAX_TOKENS, or the server's context length", e.MaxTokens)
	case reason == "model_length":
		return "", errors.New("the reply was cut where the model's context ends; lower TKG_LLM_CONTEXT")
	case strings.TrimSpace(text) != "":
		return text, nil
	case message.Get("refusal").Str != "":
		return "", errors.New(message.Get("refusal").Str)
	case reason != "" && reason != "stop":
		return "", fmt.Errorf("the model stopped with no answer: %s", reason)
	case message.Get("reasoning").Str+message.Get("reasoning_content").Str != "", message.Get("content.0").IsObject():
		return "", errors.New("the reply holds the model's reasoning and no answer")
	}
	return "", errors.New("the reply is empty")
}
