package app

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/terraphim/tkg/guard"
)

const maxReason = 1000

// Command is what an agent is about to run.
type Command struct {
	Text string
	// MayNotBeBash excuses text that does not parse.
	MayNotBeBash bool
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
func (c Conversation) Judge(ctx context.Context, next Command, say func(Reply)) error {
	command := next.Text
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
	return errors.Join(trustErr, rewriteErr, err, c.keepLateNotes(cmp.Or(reply.Command, command), reply.Notes))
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
