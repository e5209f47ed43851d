// Package answer has a language model answer a query from a search's passages. The passages are
// redacted before they leave, and the model's citations are checked against them.
package answer

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// maxErrorBytes bounds how much of a service's complaint is shown.
const maxErrorBytes = 500

// A Reader returns the file that a chunk names.
type Reader func(source string) ([]byte, error)

// Add asks the model, and puts its answer and the verdict on it in result.
// After an error, the result has no answer and its explanation says why.
func (e Endpoint) Add(ctx context.Context, result *searchcore.Result, query string, read Reader) error {
	redactor := redact.FromEnvironment()
	if e.Key != "" {
		redactor.Secrets = append(redactor.Secrets, e.Key)
	}
	end := closing(query, result.Concepts, redactor, e.promptRoom()/4)
	passages := passagesOf(result.Chunks, read, redactor, e.promptRoom()-estimateTokens(opening+end))
	start := time.Now()
	text, err := e.complete(ctx, prompt(passages, end))
	result.Stats.RLMLatencyMS = new(time.Since(start).Milliseconds())
	if err != nil {
		// A service may quote the key that it refuses.
		reason := words.OneLine(redactor.Text(err.Error()))
		err = fmt.Errorf("no answer from %s at %s: %.*s", e.Model, e.host(), maxErrorBytes, reason)
		result.SufficiencyExplanation += "; " + err.Error()
		return err
	}
	answer, dropped := parseReply(text, passages)
	result.Answer = &answer
	result.Sufficiency = searchcore.Synthesized
	result.SufficiencyExplanation = "the answer cites passages that were sent"
	if len(answer.Citations) == 0 {
		result.Sufficiency = searchcore.Insufficient
		result.SufficiencyExplanation = "the answer cites no passage that was sent, so nothing bears it out"
	}
	if dropped > 0 {
		result.SufficiencyExplanation += "; citations dropped because the passages do not hold them: " +
			strconv.Itoa(dropped)
	}
	return nil
}

func (e Endpoint) host() string {
	address, err := url.Parse(e.URL)
	if err != nil {
		return "an invalid address"
	}
	return address.Host
}
