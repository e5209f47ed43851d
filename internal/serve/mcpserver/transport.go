package mcpserver

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswerWait bounds the wait for answers once input has ended.
const lastAnswerWait = time.Minute

// patientTransport answers the requests that came before the end of input. The SDK drops them, which
// leaves a script that pipes its requests in with no output.
type patientTransport struct{ mcp.Transport }

func (t patientTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &patientConnection{Connection: connection, answered: make(chan struct{}, 1)}, err
}

type patientConnection struct {
	mcp.Connection
	unanswered atomic.Int64
	answered   chan struct{}
}

func (c *patientConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if err == nil {
		// A subscription stays open for as long as the connection does.
		request, ok := message.(*jsonrpc.Request)
		if ok && request.IsCall() && !strings.HasPrefix(request.Method, "subscriptions/") {
			c.unanswered.Add(1)
		}
		return message, nil
	}
	for timeout := time.After(lastAnswerWait); c.unanswered.Load() > 0; {
		select {
		case <-c.answered:
		case <-timeout:
			return nil, err
		}
	}
	return nil, err
}

func (c *patientConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, isAnswer := message.(*jsonrpc.Response); isAnswer {
		c.unanswered.Add(-1)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
