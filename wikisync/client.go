package wikisync

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/retry"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

// The causes of failure that a caller may tell apart, with errors.Is.
var (
	ErrBadToken     = errors.New("the server refused the token")
	ErrMissingScope = errors.New("the token lacks a scope")
	ErrNoRights     = errors.New("no permission")
	ErrNoRepository = errors.New("no such repository")
	ErrWikiOff      = errors.New("the wiki is turned off")
	ErrArchived     = errors.New("the repository is archived")
	ErrUnreachable  = errors.New("cannot reach the server")
	ErrRedirected   = errors.New("the server redirects to another host")
	ErrRejected     = errors.New("the server rejected the push")
)

// DefaultTimeout is the time allowed for one request and its answer.
const DefaultTimeout = time.Minute

const (
	maxFailures   = 5  // of the network or the server
	maxRejections = 12 // each means that another publisher got through, so more are allowed
	maxResponse   = 1 << 30
)

// A client makes one operation's requests, one at a time. Neither the Gitea SDK nor go-git passes
// on why a request failed, so it keeps that itself.
type client struct {
	server *url.URL
	token  string
	http   *http.Client
	retry  retry.Policy
	// Of the last request:
	deadline time.Time
	fault    error
}

func newClient(w Wiki) (*client, error) {
	server, err := url.Parse(strings.TrimRight(strings.TrimSpace(w.URL), "/"))
	switch {
	case err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https",
		server.RawQuery != "" || server.Fragment != "":
		return nil, errors.New("the server's URL must look like https://git.example.com")
	case server.User != nil:
		return nil, errors.New("the server's URL must hold no user or password; give the token by itself")
	}
	c := &client{server: server, token: strings.TrimSpace(w.Token)}
	c.retry = retry.Policy{
		Attempts: maxFailures, FirstPause: cmp.Or(w.RetryPause, 500*time.Millisecond), MaxPause: 30 * time.Second,
	}
	if strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token holds a space or another character that no token has; copy it again")
	}
	c.http = &http.Client{Transport: c, Timeout: cmp.Or(w.Timeout, DefaultTimeout)}
	return c, nil
}

// checkRedirect refuses an answer that leads to another scheme, host or port. It runs in the
// transport, since go-git replaces a client's own check.
func (c *client) checkRedirect(response *http.Response) error {
	next, err := response.Location()
	if response.StatusCode/100 != 3 || err != nil ||
		next.Scheme == c.server.Scheme && strings.EqualFold(next.Host, c.server.Host) {
		return nil //nolint:nilerr // with no valid Location, nothing is followed
	}
	return fmt.Errorf("%w, %s, and the token does not follow; if that is your Gitea, use its URL",
		ErrRedirected, c.quote(next.Scheme+"://"+next.Host))
}

// A refusal is an answer with an error status.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("the server answered %d %s: %s", r.status, http.StatusText(r.status), r.message)
	return strings.TrimSuffix(text, ": ")
}

// RoundTrip turns an error status into an error, and records every failure.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	c.fault = nil
	c.deadline, _ = request.Context().Deadline()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		c.fault = c.unreachable(err)
		return nil, c.fault
	}
	c.fault = c.checkRedirect(response)
	if c.fault != nil {
		response.Body.Close()
		return nil, c.fault
	}
	if response.StatusCode < http.StatusBadRequest {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	var answer struct{ Message string }
	if err := json.Unmarshal(body, &answer); err != nil && !strings.Contains(string(body), "<") {
		answer.Message = string(body)
	}
	c.fault = &refusal{response.StatusCode, c.quote(answer.Message), retry.After(response.Header)}
	return nil, c.fault
}

// status returns the error status of the last request, or 0.
func (c *client) status() int {
	if r, ok := errors.AsType[*refusal](c.fault); ok {
		return r.status
	}
	return 0
}

// secrets are the token in both forms in which it is sent.
func (c *client) secrets() []string {
	if c.token == "" {
		return nil
	}
	return []string{c.token, base64.StdEncoding.EncodeToString([]byte(gitUser + ":" + c.token))}
}

// quote makes the server's words fit to print. A gateway may echo the request, token and all.
func (c *client) quote(text string) string {
	return words.Shorten(words.OneLine(redact.Redactor{Secrets: c.secrets()}.Text(learnings.Printable(text))), 300)
}

func (c *client) unreachable(cause error) error {
	reason := c.quote(cause.Error())
	if !c.deadline.IsZero() && time.Until(c.deadline) <= 0 {
		reason = fmt.Sprintf("no answer within %v", c.http.Timeout)
	}
	err := fmt.Errorf("%w at %s: %s", ErrUnreachable, c.server, reason)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); untrusted {
		return err
	}
	return retry.Temporary{Err: err}
}

// explain names the cause of a library's error.
func (c *client) explain(err error) error {
	r, refused := errors.AsType[*refusal](c.fault)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fmt.Errorf("the wiki is larger than %d MiB", maxResponse>>20)
	}
	switch {
	case c.fault == nil:
		return c.unreachable(err) // the answer was cut short
	case !refused:
		return c.fault
	case r.status == http.StatusUnauthorized:
		return fmt.Errorf("%w; create one in Gitea under Settings, Applications", ErrBadToken)
	case r.status == http.StatusLocked:
		return ErrArchived
	case r.status == http.StatusForbidden && strings.Contains(r.message, "scope"):
		return fmt.Errorf("%w: it needs read:repository to read and write:repository to publish", ErrMissingScope)
	case r.status == http.StatusForbidden:
		return fmt.Errorf("%w: %w", ErrNoRights, r)
	case retry.IsBusy(r.status):
		return retry.Temporary{Err: r, After: r.retryAfter}
	}
	return r
}
