package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/terraphim/tkg/learnings"
)

const (
	maxPayloadSize = 64 << 20
	// deadline is below hookTimeout, so that an agent hears tkg's answer and not its own timer.
	deadline = 8 * time.Second
)

// Request is one event for Serve.
type Request struct {
	// Agent sent the event. If empty, it is told from the payload.
	Agent   Agent
	Payload io.Reader
	// Moment is assumed for a payload that does not name its event. If empty, it is told from the keys.
	Moment Moment
	// LearnOnly leaves out the guard and rewriting, and answers a payload of Terraphim's shape as
	// terraphim-agent does: with that payload, redacted.
	LearnOnly bool
}

// Response is the answer to a Request.
type Response struct {
	// Stdout is for the agent, and is empty when tkg has no opinion.
	Stdout []byte
	// Notes are the warnings and suggestions in it, as plain text.
	Notes []string
	// Fault is what went wrong on the way. The rest of the answer still holds.
	Fault error
}

// Serve handles one event. It returns by its deadline whatever happens, perhaps leaving work
// running, so it suits a process that is about to exit.
func Serve(request Request) Response { return serve(request, deadline) }

func serve(request Request, limit time.Duration) Response {
	h := &hook{Request: request}
	h.answer.Store(&Response{})
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		done <- h.run()
	}()
	var fault error
	select {
	case fault = <-done:
	case <-time.After(limit):
		fault = fmt.Errorf("gave up on an event after %s", limit)
	}
	response := *h.answer.Load()
	if response.Fault = fault; fault != nil {
		noteFault(fault)
	}
	return response
}

// hook is the handling of one event.
type hook struct {
	Request
	event
	// answer is the best so far. Each step improves it, so that a later one that hangs or
	// panics cannot take back the guard's verdict.
	answer atomic.Pointer[Response]
	echo   []byte
}

func (h *hook) say(r reply) {
	response := &Response{Stdout: h.echo, Notes: r.notes}
	if h.echo == nil {
		response.Stdout = r.encode(h.event)
	}
	h.answer.Store(response)
}

func (h *hook) run() error {
	payload, err := readPayload(h.Payload)
	h.event = readEvent(h.Agent, string(payload), h.Moment)
	if h.LearnOnly && h.name == "" && err == nil {
		h.echo = redactStrings(payload)
		h.say(reply{})
	}
	if h.moment == BeforeCommand && !h.LearnOnly {
		h.say(reply{ask: "tkg could not judge this command; `tkg doctor` says why."})
	}
	if err != nil || h.moment == "" {
		return err
	}
	if !h.LearnOnly {
		noteRun(h.agent, h.moment)
	}
	if h.dir, err = filepath.Abs(h.dir); err != nil {
		return err
	}
	switch h.moment {
	case BeforeCommand:
		return h.before()
	case AfterCommand:
		return h.after()
	}
	return h.recordCorrections()
}

// readPayload returns what it could read even with an error, since that may still name the event.
func readPayload(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPayloadSize+1))
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch {
	case err != nil:
	case len(data) > maxPayloadSize:
		err = fmt.Errorf("the event is over the limit of %d MiB", maxPayloadSize>>20)
	case !json.Valid(data):
		err = errors.New("the event on standard input is not JSON, or nests more than 10,000 deep")
	}
	return data, err
}

func (h *hook) openStore() (*learnings.Store, error) {
	options, err := learnings.OptionsFrom(os.LookupEnv)
	if err != nil {
		return nil, err
	}
	options.ForAgent, options.LockWait = true, deadline/2
	return learnings.Open(h.dir, options)
}

// tool is the name under which the agent's learnings are filed, and those meant for it are found.
func (e event) tool() string { return cmp.Or(os.Getenv("TERRAPHIM_AGENT"), string(e.agent)) }

// peer is the name under which its uses count. Each conversation is a peer of its own, so that a
// team with one tool can validate a learning too.
func (e event) peer() string {
	if name := os.Getenv("TERRAPHIM_AGENT"); name != "" || e.conversation == "" {
		return e.tool()
	}
	return string(e.agent) + "-" + e.conversation
}

// runID names one line of work, in which a success can be the fix of an earlier failure.
func (e event) runID() string { return e.tool() + "\x00" + e.conversation + "\x00" + e.subagent }
