// Package discard lets an agent throw away its own work, and keeps a copy whenever it does.
//
// A Ledger notes what was there when a conversation began. A Review uses it to tell the guard whose
// files and commits a command would destroy. A Copy holds them, since a person may have typed too.
package discard

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/redact"
)

// The files of a ledger. Each work tree's baseline is another.
const (
	startFile = "start" // the time of the first event, in nanoseconds
	callFile  = "call"  // dated at the latest start of a tool's call
	seenFile  = "seen"  // dated at the latest of all other events
	idleFile  = "idle"  // a line "FROM TO" for each wait for a person
	editsFile = "edits" // the real path of each file that an edit tool changed, ended by a NUL
	// exportsFile has each NAME=value that the guard must remember, ended by a NUL.
	exportsFile = "exports"
)

const maxLedgerFile = 16 << 20

// Ledger is the folder of one conversation. Those of the others lie beside it.
type Ledger string

func (l Ledger) path(name string) string { return filepath.Join(string(l), name) }

// Event is a point in a conversation, as far as the ledger cares.
type Event int

// The events.
const (
	// Working is any other.
	Working Event = iota
	// Calling comes before a tool runs.
	Calling
	// Waking ends a wait for a person: a prompt, or the conversation's resumption.
	Waking
)

// Note records an event. It reports whether this is the conversation's first.
func (l Ledger) Note(event Event) (first bool, err error) {
	now := time.Now().UnixNano()
	first = !safefile.Exists(l.path(startFile))
	if first {
		// Of several first events at once, the one that is first in the file counts.
		err = statefile.Append(l.path(startFile), fmt.Sprintln(now))
	}
	if event == Calling {
		return first, cmp.Or(err, statefile.Write(l.path(callFile), ""))
	}
	// A call that was interrupted has no end, and whatever changed after its start may be its doing.
	if event == Waking && !first {
		seen := statefile.ModTime(l.path(seenFile))
		if !seen.IsZero() && !seen.Before(statefile.ModTime(l.path(callFile))) {
			err = statefile.Append(l.path(idleFile), fmt.Sprintln(seen.UnixNano(), now))
		}
	}
	return first, cmp.Or(err, statefile.Write(l.path(seenFile), ""))
}

// NoteEdits records that the conversation has changed these files, which others must then not discard.
func (l Ledger) NoteEdits(paths []string) error {
	var records strings.Builder
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			records.WriteString(resolved + "\x00")
		}
	}
	return statefile.Append(l.path(editsFile), records.String())
}

// Exported returns what NoteExported was last given.
func (l Ledger) Exported() []string {
	records, _ := safefile.Read(l.path(exportsFile), maxLedgerFile) // most conversations have none
	return worktree.SplitNUL(records)
}

// NoteExported records the variables that the conversation's shell may still have.
func (l Ledger) NoteExported(variables []string) error {
	var records strings.Builder
	for _, variable := range variables {
		records.WriteString(redact.Text(variable) + "\x00")
	}
	return statefile.Write(l.path(exportsFile), records.String())
}

// history is what a ledger says of who may have changed a file.
type history struct {
	start time.Time
	// idle holds pairs of times, between which the agent was waiting.
	idle []time.Time
	// foreign holds the files that other conversations have edited since the start.
	foreign map[string]bool
}

// ownHistory lacks what other conversations have done.
func (l Ledger) ownHistory() (history, error) {
	starts := l.times(startFile)
	if len(starts) == 0 {
		return history{}, errors.New("tkg has no record of how this conversation began")
	}
	return history{start: starts[0], idle: l.times(idleFile), foreign: map[string]bool{}}, nil
}

func (l Ledger) history() (history, error) {
	h, err := l.ownHistory()
	if err != nil {
		return h, err
	}
	others, _ := os.ReadDir(filepath.Dir(string(l)))
	for _, entry := range others {
		other := Ledger(filepath.Join(filepath.Dir(string(l)), entry.Name()))
		if other == l || statefile.ModTime(other.path(editsFile)).Before(h.start) {
			continue
		}
		records, _ := safefile.Read(other.path(editsFile), maxLedgerFile)
		for _, path := range worktree.SplitNUL(records) {
			h.foreign[path] = true
		}
	}
	return h, nil
}

func (l Ledger) times(name string) (times []time.Time) {
	text, _ := safefile.Read(l.path(name), maxLedgerFile)
	for field := range strings.FieldsSeq(string(text)) {
		if nanoseconds, err := strconv.ParseInt(field, 10, 64); err == nil {
			times = append(times, time.Unix(0, nanoseconds))
		}
	}
	return times
}

// wasIdle reports whether the agent was waiting for a person at that time.
func (h history) wasIdle(when time.Time) bool {
	for i := 0; i+1 < len(h.idle); i += 2 {
		if when.After(h.idle[i]) && when.Before(h.idle[i+1]) {
			return true
		}
	}
	return false
}

// saw reports whether the file at path is known to have been made since the start.
func (h history) saw(path string) bool {
	birth := stamp.Birth(path)
	return birth.After(h.start) && !h.wasIdle(birth)
}
