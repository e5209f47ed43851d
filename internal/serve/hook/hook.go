// Package hook speaks the hook protocols of coding agents. It turns each host's payload into an event,
// hands that to package app, and words the reply as the host wants it.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	maxPayloadSize = 64 << 20
	// deadline is below the timeout that the installers set, so that an agent hears tkg's answer and not its own timer.
	deadline = 8 * time.Second
)

// Request is one event for Serve.
type Request struct {
	// Agent is the host whose settings name the hook. It may be nil only with LearnOnly.
	Agent   *host.Host
	Payload io.Reader
	// Moment is assumed for a payload that does not name its event. If empty, it is told from the keys.
	Moment host.Moment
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
func Serve(ctx context.Context, request Request) Response {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	h := &hook{Request: request}
	h.answer.Store(&Response{})
	done := make(chan error, 1)
	go func() { done <- parallel.Catch(func() error { return h.run(ctx) }) }()
	var fault error
	select {
	case fault = <-done:
	case <-ctx.Done():
		fault = fmt.Errorf("gave up on an event after %s", deadline)
	}
	response := *h.answer.Load()
	response.Fault = fault
	if fault != nil {
		host.NoteFault(fault)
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

func (h *hook) say(r app.Reply) {
	response := &Response{Stdout: h.echo, Notes: r.Notes}
	if h.echo == nil {
		response.Stdout = h.encode(r)
	}
	h.answer.Store(response)
}

func (h *hook) run(ctx context.Context) error {
	payload, err := readPayload(h.Payload)
	h.event = readEvent(h.Agent, string(payload), h.Moment)
	if h.LearnOnly && h.name == "" && err == nil {
		h.echo = redactStrings(payload)
		h.say(app.Reply{})
	}
	if h.moment == host.BeforeCommand && !h.LearnOnly {
		h.say(app.Reply{Ask: "tkg could not judge this command; `tkg doctor` says why."})
	}
	if err != nil || h.moment == "" {
		return err
	}
	if !h.LearnOnly {
		h.Agent.NoteRun(h.moment)
	}
	workspace, err := app.Open(h.dir, "")
	if err != nil {
		return err
	}
	conversation := app.Conversation{Workspace: workspace, Host: h.agent, ID: h.conversation, Subagent: h.subagent}
	if !h.LearnOnly {
		err = conversation.Note(ctx, h.moment, h.source, h.paths)
	}
	notes, handleErr := h.handle(ctx, conversation)
	if len(notes) > 0 {
		h.say(app.Reply{Notes: notes})
	}
	return errors.Join(err, handleErr)
}

// handle passes the event on, and returns the notes for the model that it has not yet said.
func (h *hook) handle(ctx context.Context, conversation app.Conversation) ([]string, error) {
	switch {
	case h.moment == host.OnStart:
		return conversation.Greet(ctx, h.source)
	case h.moment == host.OnPrompt:
		return nil, errors.Join(conversation.RecordCorrections(ctx, h.prompt), conversation.Recheck(ctx))
	case h.moment == host.AfterEdit:
		return nil, conversation.Edited(ctx, h.paths)
	case h.moment == host.BeforeCommand && h.LearnOnly:
		return conversation.WarnOfCaptures(ctx, h.command)
	case h.moment == host.BeforeCommand:
		return nil, conversation.Judge(ctx, app.Command{Text: h.command, MayNotBeBash: h.tool == terminalTool}, h.say)
	case h.moment == host.AfterCommand:
		ended := app.Outcome{Command: h.command, Exit: h.exit, Output: h.output, Unknown: !h.ended}
		notes, err := conversation.Learn(ctx, ended)
		return append(conversation.LateNotes(h.command), notes...), err
	}
	return nil, nil
}

// readPayload returns what it could read even with an error, since that may still name the event.
func readPayload(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPayloadSize+1))
	data = safefile.TrimMark(data)
	switch {
	case err != nil:
	case len(data) > maxPayloadSize:
		err = fmt.Errorf("the event is over the limit of %d MiB", maxPayloadSize>>20)
	case !json.Valid(data):
		err = errors.New("the event on standard input is not JSON, or nests more than 10,000 deep")
	}
	return data, err
}
