package answer

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/retry"
)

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

// isAbout reports whether the service refused a parameter, which many name only in their message.
func (r *refusal) isAbout(param string) bool {
	isInvalid := r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
	return r.param == param || isInvalid && strings.Contains(strings.ToLower(r.message), param)
}

func (r *refusal) wantsCompletionTokens() bool {
	return r.param == "max_tokens" || r.isAbout("max_tokens") && r.isAbout("max_completion_tokens")
}

// refusalIn also finds the errors that OpenRouter reports under status 200, once a model has started.
func refusalIn(response *http.Response, reply []byte) error {
	fault := faultIn(gjson.ParseBytes(reply))
	if fault.Type == gjson.Null && response.StatusCode == http.StatusOK {
		return nil
	}
	refused := &refusal{status: response.StatusCode, message: causeIn(string(reply)), param: fault.Get("param").Str}
	if code := fault.Get("code"); code.Type == gjson.Number && refused.status == http.StatusOK {
		refused.status = int(code.Int())
	}
	if retry.IsBusy(refused.status) {
		return retry.Temporary{Err: refused, After: retry.After(response.Header)}
	}
	return refused
}

// faultIn finds a reply's error object. Gemini puts the whole reply in an array.
func faultIn(reply gjson.Result) gjson.Result {
	for _, path := range []string{"error", "0.error", "choices.0.error"} {
		if fault := reply.Get(path); fault.Type != gjson.Null {
			return fault
		}
	}
	return gjson.Result{}
}

// causeIn returns the words of an error's body, and after them those of the provider that OpenRouter passes on.
func causeIn(body string) string {
	reply := gjson.Parse(body)
	fault := faultIn(reply)
	if raw := fault.Get("metadata.raw"); raw.Exists() {
		provider := cmp.Or(fault.Get("metadata.provider_name").Str, "the provider")
		return fmt.Sprintf("%s; %s says: %s", messageIn(body), provider, cmp.Or(messageIn(raw.String()), raw.String()))
	}
	if reasons := fault.Get("metadata.reasons"); reasons.Exists() {
		return messageIn(body) + ": " + reasons.Raw
	}
	return messageIn(body)
}

func messageIn(body string) string {
	if !gjson.Valid(body) {
		if strings.HasPrefix(strings.TrimSpace(body), "<") {
			return "" // a gateway's page
		}
		return body
	}
	reply := gjson.Parse(body)
	fault := faultIn(reply)
	usual := cmp.Or(fault.Get("message").String(), fault.String())
	// These are how Mistral and servers written in Python report, as text or as a structure.
	return cmp.Or(usual, reply.Get("message").String(), reply.Get("detail").String())
}
