package wikisync

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/redact"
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
	maxPause      = 30 * time.Second
	maxResponse   = 1 << 30
)

// A client makes one operation's requests, one at a time. Neither the Gitea SDK nor go-git passes
// on why a request failed, so it keeps that itself.
type client struct {
	server     *url.URL
	token      string
	http       *http.Client
	firstPause time.Duration
	// Of the last request:
	deadline time.Time
	fault    error
}

func newClient(w Wiki) (*client, error) {
	server, err := url.Parse(strings.TrimRight(strings.TrimSpace(w.URL), "/"))
	switch {
	case err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" || server.RawQuery != "" || server.Fragment != "":
		return nil, errors.New("the server's URL must look like https://git.example.com")
	case server.User != nil:
		return nil, errors.New("the server's URL must hold no user or password; give the token by itself")
	}
	c := &client{server: server, token: strings.TrimSpace(w.Token), firstPause: cmp.Or(w.RetryPause, 500*time.Millisecond)}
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
	if response.StatusCode/100 != 3 || err != nil || next.Scheme == c.server.Scheme && strings.EqualFold(next.Host, c.server.Host) {
		return nil //nolint:nilerr // with no valid Location, nothing is followed
	}
	return fmt.Errorf("%w, %s, and the token does not follow; if that is your Gitea, use its URL", ErrRedirected, c.quote(next.Scheme+"://"+next.Host))
}

// A refusal is an answer with an error status.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server answered %d %s: %s", r.status, http.StatusText(r.status), r.message), ": ")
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
	if c.fault = c.checkRedirect(response); c.fault != nil {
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
	if json.Unmarshal(body, &answer) != nil && !strings.Contains(string(body), "<") {
		answer.Message = string(body)
	}
	c.fault = &refusal{status: response.StatusCode, message: c.quote(answer.Message), retryAfter: retryAfter(response.Header)}
	return nil, c.fault
}

func retryAfter(header http.Header) time.Duration {
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseInt(header.Get("Retry-After"), 10, 32)
	return time.Duration(seconds) * time.Second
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
	text = strings.Join(strings.Fields(redact.Redactor{Secrets: c.secrets()}.Text(learnings.Printable(text))), " ")
	return fmt.Sprintf("%.300s", text)
}

// A passing error may not happen again.
type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

func (c *client) unreachable(cause error) error {
	reason := c.quote(cause.Error())
	if !c.deadline.IsZero() && time.Until(c.deadline) <= 0 {
		reason = fmt.Sprintf("no answer within %v", c.http.Timeout)
	}
	err := fmt.Errorf("%w at %s: %s", ErrUnreachable, c.server, reason)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); untrusted {
		return err
	}
	return passing{err}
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
	case r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError:
		return passing{r}
	}
	return r
}

// retry repeats attempt after a passing error or a rejected push, with growing pauses.
func (c *client) retry(ctx context.Context, attempt func() error) error {
	failures, rejections := 0, 0
	for {
		err := attempt()
		pause := c.firstPause
		switch _, isPassing := errors.AsType[passing](err); {
		case err == nil || !isPassing:
			return err
		case errors.Is(err, ErrRejected):
			rejections++
		default:
			pause <<= failures
			failures++
		}
		if failures == maxFailures || rejections == maxRejections {
			return fmt.Errorf("%w (tried %d times)", err, failures+rejections)
		}
		pause = pause/2 + rand.N(pause/2+1)
		if r, ok := errors.AsType[*refusal](err); ok {
			pause = max(pause, r.retryAfter)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(pause, maxPause)):
		}
	}
}
