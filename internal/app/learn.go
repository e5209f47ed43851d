package app

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/learnings"
)

// Outcome is how a command ended.
type Outcome struct {
	Command string
	Exit    int
	// Output may show a failure even when Exit is 0, since a pipe hides the status.
	Output string
	// Unknown marks a command whose status the host did not give. It is never a success.
	Unknown bool
}

// maxSuccessOutput is how much of the end of a success's output is looked at.
const maxSuccessOutput = 2 << 10

// Learn learns from a command that has ended, and returns notes on the known fixes of a failure.
func (c Conversation) Learn(ctx context.Context, ended Outcome) ([]string, error) {
	if ended.Unknown || strings.TrimSpace(ended.Command) == "" || len(ended.Command) > shell.MaxSize {
		return nil, nil
	}
	store, err := c.AgentStore(ctx, learnings.Everywhere)
	if err != nil {
		return nil, err
	}
	limit := learnings.MaxInput
	if ended.Exit == 0 {
		limit = maxSuccessOutput
	}
	if over := len(ended.Output) - limit; over > 0 {
		_, ended.Output, _ = strings.Cut(ended.Output[over:], "\n")
	}
	advice, err := store.After(c.run(), ended.Command, ended.Output, ended.Exit)
	return notesOn("this failure", advice), err
}

// Edited records that the agent has changed files, so that what they mend is credited to no command.
func (c Conversation) Edited(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if filepath.Ext(path) != ".md" {
			continue
		}
		if store, err := c.AgentStore(ctx, learnings.Everywhere); err == nil { // the next command reports a fault
			store.RecheckAfter(path)
		}
	}
	return c.run().Edited(paths...)
}

// Recheck makes the next warning follow what a person has changed in the learnings' files.
func (c Conversation) Recheck(ctx context.Context) error {
	store, err := c.AgentStore(ctx, learnings.Everywhere)
	if err == nil {
		store.Recheck()
	}
	return err
}

func (c Conversation) run() learnings.Run {
	return learnings.Run{
		Conversation: c.ID, Subagent: c.Subagent, Agent: c.agent(), Peer: c.peer(), Vocabulary: c.Vocabulary,
		Allow: func(fix string) bool { return len(fix) <= maxQuotedFix && c.mayAdvise(fix) },
	}
}
