package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/learnings"
)

// Outcome is how a command ended.
type Outcome struct {
	Command string
	Exit    int
	Output  string
	// Unknown marks a command whose status the host did not give. It is never a success.
	Unknown bool
}

// Learn learns from a command that has ended, and returns notes on the known fixes of a failure.
func (c Conversation) Learn(ctx context.Context, ended Outcome) ([]string, error) {
	if ended.Unknown || strings.TrimSpace(ended.Command) == "" || len(ended.Command) > shell.MaxSize {
		return nil, nil
	}
	store, err := c.AgentStore(ctx, learnings.Everywhere)
	if err != nil {
		return nil, err
	}
	if ended.Exit != 0 {
		return c.learnFromFailure(store, ended)
	}
	// The use comes first, so that a fix just learned is not counted as its own proof.
	err = c.recordUses(store, true, func(o offer) bool { return o.provenBy(redact.Text(ended.Command)) })
	_, learnErr := store.Succeeded(c.runID(), ended.Command)
	return nil, errors.Join(err, learnErr)
}

func (c Conversation) learnFromFailure(store *learnings.Store, ended Outcome) ([]string, error) {
	if over := len(ended.Output) - learnings.MaxInput; over > 0 {
		_, ended.Output, _ = strings.Cut(ended.Output[over:], "\n")
	}
	vocabulary := c.Vocabulary()
	capture, err := store.Capture(learnings.Failure{
		Command: ended.Command, Output: ended.Output, ExitCode: ended.Exit,
		Agent: c.agent(), Run: c.runID(), Vocabulary: vocabulary,
	})
	if errors.Is(err, learnings.ErrIgnored) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	offered := c.offers()
	err = c.recordUses(store, false, func(o offer) bool { return o.blamedIn(capture.Command) })

	// The error can match a learning that the command alone did not.
	query := learnings.Query{Text: capture.Command + "\n" + capture.Error, Limit: maxAdvice, Vocabulary: vocabulary}
	ranking, rankErr := store.Suggest(c.agent(), query)
	var known []learnings.Known
	for _, match := range ranking.Matches {
		isOffered := slices.ContainsFunc(offered, func(o offer) bool { return o.id == match.ID })
		if match.Fix != "" && !isOffered && match.FixIn(capture.Command) == "" {
			known = append(known, learnings.Known{Case: match.Case, Learning: match.Learning})
		}
	}
	notes, offerErr := c.offer("a similar failure", known)
	return notes, errors.Join(err, rankErr, offerErr)
}

// recordUses records a use of each fix that was offered in this run and has now been tried.
func (c Conversation) recordUses(store *learnings.Store, helped bool, tried func(offer) bool) (err error) {
	for _, o := range c.offers() {
		if !tried(o) {
			continue
		}
		applyErr := os.Remove(o.path) // of several hooks at once, only one succeeds
		if applyErr == nil {
			_, applyErr = store.Apply(o.id, c.peer(), helped)
		}
		if !errors.Is(applyErr, fs.ErrNotExist) && !errors.Is(applyErr, learnings.ErrNotFound) {
			err = errors.Join(err, applyErr)
		}
	}
	return err
}

// Greet returns notes for a conversation that is starting.
func (c Conversation) Greet(context.Context, string) ([]string, error) { return nil, nil }

// Edited notes that the conversation has changed these files.
func (c Conversation) Edited(context.Context, []string) error { return nil }
