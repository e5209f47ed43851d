package answer

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/searchcore"
)

const poolSource = "package db\r\n\r\n// Retry backs off.\r\nfunc Retry() {\r\n\tsleep(2 * delay)\r\n}\r\n"

// response is what the service does with one request.
type response struct {
	status       int
	header, body string
}

func completion(content string) response {
	quoted, _ := json.Marshal(content)
	return response{200, "", fmt.Sprintf(`{"id": "c", "object": "chat.completion", "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": %s}}]}`, quoted)}
}

// ask runs Add against a loopback service, for a hit on one line of a file, and returns the requests that it got.
func ask(t *testing.T, text string, line int, responses ...response) (result *searchcore.Result, requests []string, err error) {
	t.Helper()
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer test-key-quince" {
			t.Errorf("unexpected request: %s %s %v", r.Method, r.URL, r.Header)
		}
		next := responses[min(len(requests), len(responses)-1)]
		requests = append(requests, string(body))
		if name, value, has := strings.Cut(next.header, ": "); has {
			w.Header().Set(name, value)
		}
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	result = &searchcore.Result{Chunks: []searchcore.Chunk{{Source: "db/pool.go", LineStart: line, LineEnd: line}}, Sufficiency: searchcore.SearchOnly}
	endpoint := Endpoint{URL: service.URL + "/v1/", Model: "m", Key: "test-key-quince", MaxTokens: 99, ContextTokens: localContext}
	err = endpoint.Add(context.Background(), result, "how does retry work", func(string) ([]byte, error) { return []byte(text), nil })
	service.Close()
	return result, requests, err
}

func TestRequestAndAnswer(t *testing.T) {
	result, requests, err := ask(t, poolSource, 4, completion("<think>{hm}</think>Here:\n```json\n"+`{"answer": "It doubles.", "confidence": 7, "citations": [
		{"source": "db/pool.go", "line": 4, "excerpt": "sleep(2*delay)"},
		{"source": "db/pool.go", "line": 3},
		{"source": 1, "line": "4", "excerpt": "func Retry() {\n sleep("},
		{"source": "db/pool.go", "line": 4, "excerpt": "sleep(3 * delay)"},
		{"source": "db/pool.go", "line": 90},
		{"source": "db/other.go", "line": 4, "excerpt": "func Retry"}]}`+"\n```"))
	if err != nil {
		t.Fatal(err)
	}
	sent := gjson.Parse(requests[0])
	if sent.Get("model").Str != "m" || sent.Get("max_tokens").Int() != 99 || sent.Get("temperature").Float() != 0.3 || sent.Get("stream").Bool() ||
		!strings.Contains(sent.Get("messages.0.content").Str, "[1] \"db/pool.go\"\n1: package db\n2: \n3: // Retry backs off.\n") {
		t.Errorf("sent %s", requests[0])
	}
	want := &searchcore.Answer{Answer: "It doubles.", Confidence: 1, Citations: []searchcore.Citation{
		{Source: "db/pool.go", Line: 5, Excerpt: "sleep(2 * delay)"},
		{Source: "db/pool.go", Line: 3, Excerpt: "// Retry backs off."},
		{Source: "db/pool.go", Line: 4, Excerpt: "func Retry() {"},
	}}
	if !reflect.DeepEqual(result.Answer, want) || result.Sufficiency != searchcore.Synthesized || !strings.HasSuffix(result.SufficiencyExplanation, ": 3") || result.Stats.RLMLatencyMS == nil {
		t.Errorf("got %+v in %+v", result.Answer, result)
	}
}

func TestAnswerThatNothingBearsOut(t *testing.T) {
	for _, reply := range []string{"It doubles.", `{"answer": "It doubles.", "confidence": 0.9, "citations": [{"source": "made/up.go", "line": 1}]}`} {
		result, _, err := ask(t, poolSource, 4, completion(reply))
		if err != nil || result.Answer.Answer != "It doubles." || result.Answer.Confidence != 0 || result.Sufficiency != searchcore.Insufficient {
			t.Errorf("%s: got %+v, %s, %v", reply, result.Answer, result.Sufficiency, err)
		}
	}
}

func TestServiceErrors(t *testing.T) {
	fine := completion(`{"answer": "ok"}`)
	unsupported := func(param string) response {
		return response{400, "", `{"error": {"message": "Unsupported", "type": "invalid_request_error", "param": "` + param + `", "code": "unsupported_parameter"}}`}
	}
	for _, c := range []struct {
		responses []response
		requests  int
		want      string
		atLeast   time.Duration
	}{
		{[]response{{429, "Retry-After: 1", `{"error": {"code": 429, "message": "slow down"}}`}, fine}, 2, "", time.Second},
		{[]response{{429, "Retry-After: 3600", `{"error": {"code": 429, "message": "slow down"}}`}}, 1, "429: slow down; try again in 1h", 0},
		{[]response{{503, "", "<html>"}}, 3, "503: Service Unavailable", 0},
		{[]response{{200, "", `{"error": {"code": 502, "message": "provider is down"}}`}, fine}, 2, "", 0},
		{[]response{{200, "", `{"choices": [{"finish_reason": "error", "error": {"code": 403, "message": "flagged"}}]}`}}, 1, "403: flagged", 0},
		{[]response{{401, "", `{"error": {"message": "Incorrect key \u001btest-key-quince"}}`}}, 1, "key [REDACTED]; check the API key", 0},
		{[]response{{402, "", `{"error": {"code": 402, "message": "no credits"}}`}}, 1, "402: no credits", 0},
		{[]response{{404, "", `{"error": "model not found"}`}}, 1, "404: model not found", 0},
		{[]response{{307, "Location: /elsewhere", ""}}, 1, "307", 0},
		{[]response{{200, "", "<html>"}}, 1, "not a chat completion", 0},
		{[]response{{200, "", `{"choices": [{"finish_reason": "length", "message": {"content": "{\"ans"}}]}`}}, 1, "cut at 99 tokens", 0},
		{[]response{completion(" ")}, 1, "empty", 0},
		{[]response{{200, "", strings.Repeat(" ", maxReplyBytes+1)}}, 1, "too large", 0},
		{[]response{unsupported("max_tokens"), unsupported("temperature"), fine}, 3, "", 0},
		{[]response{{400, "", `{"error": {"message": "Temperature is not supported", "param": null}}`}, fine}, 2, "", 0},
		{[]response{{400, "", `{"error": {"message": "max_tokens is too large"}}`}}, 1, "max_tokens is too large", 0},
		{[]response{{400, "", `[{"error": {"code": 400, "message": "API key not valid"}}]`}}, 1, "400: API key not valid", 0},
		{[]response{{422, "", `{"object": "error", "message": "Invalid model: m"}`}}, 1, "422: Invalid model: m", 0},
		{[]response{{403, "", "blocked by policy"}}, 1, "403: blocked by policy", 0},
		{[]response{{400, "", `{"error": {"message": "Provider returned error", "metadata": {"provider_name": "P",
			"raw": "{\"error\": {\"message\": \"prompt is too long\"}}"}}}`}}, 1, "P says: prompt is too long", 0},
		{[]response{{200, "", `{"choices": [{"message": {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]},
			{"type": "text", "text": "ok"}]}}]}`}}, 1, "", 0},
		{[]response{{200, "", `{"choices": [{"message": {"content": "", "reasoning": "hm"}}]}`}}, 1, "reasoning and no answer", 0},
		{[]response{{200, "", `{"choices": [{"finish_reason": "content_filter", "message": {}}]}`}}, 1, "content_filter", 0},
		{[]response{unsupported("max_tokens")}, 2, "400: Unsupported", 0},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			start := time.Now()
			result, requests, err := ask(t, poolSource, 4, c.responses...)
			if len(requests) != c.requests || (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) || time.Since(start) < c.atLeast {
				t.Errorf("%d requests in %s: %v", len(requests), time.Since(start), err)
			}
			if err != nil && (result.Answer != nil || len(result.Chunks) != 1 || result.Sufficiency != searchcore.SearchOnly) {
				t.Errorf("a failure changed the result: %+v", result)
			}
		})
	}
}

func TestSecretsStayHere(t *testing.T) {
	t.Setenv("DEPLOY_TOKEN", "from-the-environment-7")
	var body []string
	for i := range 60 { // longer than a passage, so that one can lie wholly inside it
		noise := sha512.Sum512([]byte{byte(i)})
		body = append(body, base64.StdEncoding.EncodeToString(noise[:ed25519.SeedSize+16]))
	}
	text := "var key = `-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Join(body, "\n") + "\n-----END RSA PRIVATE KEY-----`\n" +
		"dsn := \"postgres://kiwi:test-pear@db.example/a\"\nuse(\"from-the-environment-7\")\nkept()\n"
	for _, line := range []int{1, 20, 63} {
		_, requests, _ := ask(t, text, line, completion("x"))
		sent := gjson.Get(requests[0], "messages.0.content").Str
		for _, secret := range append(body, "test-pear", "from-the-environment-7") {
			if strings.Contains(sent, secret) {
				t.Fatalf("a hit on line %d sent %s", line, secret)
			}
		}
		if line == 63 && (!strings.Contains(sent, "63: dsn := ") || !strings.Contains(sent, "65: kept()")) {
			t.Errorf("lines lost their numbers:\n%s", sent)
		}
	}
}

func TestThePromptFitsAndEndsWithTheQuestion(t *testing.T) {
	var chunks []searchcore.Chunk
	for line := 1; line < 5000; line += 10 {
		chunks = append(chunks, searchcore.Chunk{Source: "a", LineStart: line, LineEnd: line})
	}
	source := []byte(strings.Repeat("total += price(item, 10) // é\n", 5000))
	var sent string
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = gjson.GetBytes(body, "messages.0.content").Str
		_, _ = io.WriteString(w, completion("x").body)
	}))
	defer service.Close()
	endpoint, err := FindEndpoint(Choice{URL: service.URL, Model: "m"})
	query := "start " + strings.Repeat("frame\n", 100_000) + "why?"
	read := func(string) ([]byte, error) { return source, nil }
	if err := cmp.Or(err, endpoint.Add(t.Context(), &searchcore.Result{Chunks: chunks}, query, read)); err != nil {
		t.Fatal(err)
	}
	if size := estimateTokens(sent); size > 3072 || size < 2800 || strings.Count(sent, "\n30: total") != 1 ||
		!strings.Contains(sent, "Question: start frame") || !strings.HasSuffix(sent, "why?\n") {
		t.Errorf("%d tokens:\n%s", size, sent)
	}
}

func FuzzParseReply(f *testing.F) {
	f.Add(`{"answer": "a", "confidence": 0.5, "citations": [{"source": "a.go", "line": 8, "excerpt": "two"}]}`)
	f.Add("</think>{ {\"answer\": \"\", \"confidence\": \"NaN\", \"citations\": {\"source\": \"[1]\", \"line\": 7}}")
	passages := []passage{{source: "a.go", shown: "a.go", first: 7, lines: []string{"one", "two", "", "three"}}}
	f.Fuzz(func(t *testing.T, text string) {
		answer, _ := parseReply(text, passages)
		for _, c := range answer.Citations {
			if c.Source != "a.go" || !passages[0].holds(c.Line) || c.Excerpt != passages[0].lines[c.Line-7] {
				t.Errorf("%+v was not sent", c)
			}
		}
		if !(answer.Confidence >= 0 && answer.Confidence <= 1) {
			t.Errorf("confidence %v", answer.Confidence)
		}
	})
}
