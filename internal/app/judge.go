package app

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/host"
)

const maxReason = 1000

// Conversation is one line of an agent's work, in which a success can be the fix of an earlier failure.
type Conversation struct {
	*Workspace
	Host         *host.Host
	ID, Subagent string
}

// Reply is what tkg has to say to an agent about a command, in terms common to all hosts.
type Reply struct {
	// Block stops the command, and Ask leaves it to the user. Each holds the reason.
	Block, Ask string
	// Command runs in place of the agent's own.
	Command string
	// Notes are facts for the model.
	Notes []string
}

// Judge guards a command, rewrites it, and warns of its known failures. It passes each better reply to
// say, so that a later step that hangs or panics cannot take back the guard's verdict.
func (c Conversation) Judge(ctx context.Context, command string, say func(Reply)) error {
	_, trustErr := c.Trust()
	verdict := c.Guard().Judge(command)
	reply := verdictReply(verdict)
	say(reply)
	if reply.Block != "" {
		return trustErr
	}
	rewriteErr := c.rewrite(command, verdict.Decision, &reply)
	say(reply)
	notes, err := c.Warn(ctx, cmp.Or(reply.Command, command))
	reply.Notes = append(reply.Notes, notes...)
	say(reply)
	return errors.Join(trustErr, rewriteErr, err)
}

func verdictReply(verdict guard.Verdict) Reply {
	reason := sentence(verdict.Reason)
	if verdict.Alternative != "" {
		reason += " Safer: " + sentence(verdict.Alternative)
	}
	switch verdict.Decision {
	case guard.Allow:
		return Reply{}
	case guard.Block:
		return Reply{Block: "Blocked by tkg's guard: " + reason}
	}
	return Reply{Ask: "Held by tkg's guard: " + reason}
}

func sentence(text string) string { return strings.TrimSuffix(oneLine(text, maxReason), ".") + "." }

// agent is the name under which the conversation's learnings are filed, and those meant for it are found.
func (c Conversation) agent() string { return cmp.Or(c.env.agent, c.Host.Name) }

// peer is the name under which its uses count. Each conversation is a peer of its own, so that a
// team with one tool can validate a learning too.
func (c Conversation) peer() string {
	if c.env.agent != "" || c.ID == "" {
		return c.agent()
	}
	return c.Host.Name + "-" + c.ID
}

func (c Conversation) runID() string { return c.agent() + "\x00" + c.ID + "\x00" + c.Subagent }
