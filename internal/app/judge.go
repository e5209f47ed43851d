package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/discard"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	maxReason = 1000
	// reviewTime bounds the work of finding out whose files a command would discard.
	reviewTime = 2 * time.Second
)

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
	var reply Reply
	var judgeErr error
	var warn func() ([]string, error)
	jobs := []func(){
		func() { reply, judgeErr = c.guardAndRewrite(ctx, next, say) },
		func() { warn = c.prepareWarning(ctx, next.Text) },
	}
	parallel.Each(len(jobs), func(_, job int) { jobs[job]() })
	if reply.Block != "" {
		return judgeErr
	}
	if reply.Command != "" {
		warn = c.prepareWarning(ctx, reply.Command)
	}
	notes, warnErr := warn()
	reply.Notes = append(reply.Notes, notes...)
	say(reply)
	return errors.Join(judgeErr, warnErr, c.keepLateNotes(cmp.Or(reply.Command, next.Text), reply.Notes))
}

func (c Conversation) guardAndRewrite(ctx context.Context, next Command, say func(Reply)) (Reply, error) {
	_, err := c.Trust()
	exported := c.ledger().Exported()
	verdict, dirs := c.verdict(ctx, next, exported)
	reply := verdictReply(verdict)
	say(reply)
	if reply.Block != "" {
		return reply, err
	}
	if c.ID != "" && !slices.Equal(verdict.Exported, exported) {
		err = errors.Join(err, c.ledger().NoteExported(verdict.Exported))
	}
	for _, dir := range dirs { // the command may change files in another repository
		err = errors.Join(err, c.ledger().Enter(ctx, dir, Copies()))
	}
	err = errors.Join(err, c.rewrite(next.Text, verdict.Decision, &reply))
	say(reply)
	return reply, err
}

// verdict lets the conversation discard its own work, and remove or replace a named file, once a
// copy is saved. It also returns the folders that the command runs in.
func (c Conversation) verdict(ctx context.Context, command Command, exported []string) (guard.Verdict, []string) {
	// An agent can mend its own syntax, so no person is asked about that.
	agent := guard.Agent{Unparsable: guard.Block, Exported: exported}
	if command.MayNotBeBash {
		agent.Unparsable = guard.Allow
	}
	if c.ID == "" {
		return c.Guard().JudgeFor(agent, command.Text), nil
	}
	ctx, cancel := context.WithTimeout(ctx, reviewTime)
	defer cancel()
	review := c.ledger().Review(ctx)
	reviewed := agent
	reviewed.Reviewer = review
	verdict := c.Guard().JudgeFor(reviewed, command.Text)
	if verdict.Decision == guard.Block || review.IsEmpty() {
		return verdict, review.Dirs()
	}
	about := discard.Copy{Command: words.ShortLine(redact.Text(command.Text), maxQuotedCommand), Dir: c.Dir}
	if err := review.Save(Copies(), about); err != nil {
		verdict = c.Guard().JudgeFor(agent, command.Text)
		if verdict.Decision == guard.Allow {
			verdict.Decision = guard.Ask
			verdict.Reason = "it would remove or replace files from before this conversation"
		}
		verdict.Reason += "; no copy could be kept: " + err.Error()
	}
	return verdict, review.Dirs()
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

func sentence(text string) string {
	return strings.TrimSuffix(words.ShortLine(text, maxReason), ".") + "."
}
