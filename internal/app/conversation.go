package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/discard"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
)

// Conversation is one line of an agent's work, in which a success can be the fix of an earlier failure.
type Conversation struct {
	*Workspace
	Host         *host.Host
	ID, Subagent string
}

// StatePath names a file in the conversation's own folder, which its subagents share. The folder is
// removed some weeks after the conversation's last event.
func (c Conversation) StatePath(name string) string {
	return filepath.Join(statefile.Conversation(c.ID), name)
}

func (c Conversation) ledger() discard.Ledger { return discard.Ledger(statefile.Conversation(c.ID)) }

// Note records an event, so that the guard can tell the conversation's work from a person's. source
// is that of a start, and paths are those of an edit.
func (c Conversation) Note(ctx context.Context, moment host.Moment, source string, paths []string) error {
	if c.ID == "" {
		return nil
	}
	ledger := c.ledger()
	event := discard.Working
	switch {
	case moment == host.BeforeCommand, moment == host.BeforeEdit:
		event = discard.Calling
	case moment == host.OnPrompt, moment == host.OnStart && source == "resume":
		event = discard.Waking
	}
	first, err := ledger.Note(event)
	if err != nil {
		return err
	}
	if first {
		statefile.ForgetConversations()
		Copies().Expire()
	}
	err = ledger.Enter(ctx, c.Dir, Copies())
	if moment == host.AfterEdit {
		return errors.Join(err, ledger.NoteEdits(paths))
	}
	for _, path := range paths {
		err = errors.Join(err, ledger.Enter(ctx, filepath.Dir(path), Copies()))
	}
	return errors.Join(err, c.keepBeforeEdit(ctx, paths))
}

// keepBeforeEdit saves a person's uncommitted work, since an edit tool can replace a whole file.
func (c Conversation) keepBeforeEdit(ctx context.Context, paths []string) error {
	review := c.ledger().Review(ctx)
	for _, path := range paths {
		review.Keep(safefile.Resolve(path), guard.Edits)
	}
	return review.Save(Copies(), discard.Copy{Command: "(an edit by " + c.Host.Name + ")", Dir: c.Dir})
}

// Copies holds what agents were let discard.
func Copies() discard.Store { return discard.Store(filepath.Join(project.UserStateDir(), "discarded")) }

// keepLateNotes holds notes until the command's result, for a host that would drop them before it.
func (c Conversation) keepLateNotes(command string, notes []string) error {
	if !c.Host.DropsEarlyNotes || len(notes) == 0 {
		return nil
	}
	return statefile.Write(c.lateNotesPath(command), strings.Join(notes, "\n"))
}

// LateNotes returns, once, the notes on a command that its host would not take before it ran.
func (c Conversation) LateNotes(command string) []string {
	if !c.Host.DropsEarlyNotes {
		return nil
	}
	notes, err := safefile.Read(c.lateNotesPath(command), 1<<20)
	if err != nil {
		return nil
	}
	_ = os.Remove(c.lateNotesPath(command)) // at worst they are said again
	return []string{string(notes)}
}

func (c Conversation) lateNotesPath(command string) string {
	return c.StatePath(fmt.Sprintf("notes-%016x", xxh3.HashString(command)))
}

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
