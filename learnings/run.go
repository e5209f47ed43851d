package learnings

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/thesaurus"
)

// A command can be a failure's fix for this long, and for this many commands.
const (
	fixWindow   = 30 * time.Minute
	fixCommands = 10
)

// Run is one line of an agent's work, in which a command can be the fix of an earlier failure.
type Run struct {
	// Conversation identifies it. A Subagent has a memory of its own, and shares the files.
	Conversation, Subagent string
	// Agent is the tool ("claude"), under which learnings are filed and found. Peer is the name
	// under which uses count, such as one conversation of that tool. It defaults to Agent.
	Agent, Peer string
	// Allow, if set, says whether a fix may be offered.
	Allow func(fix string) bool
	// Vocabulary, if set, supplies the keywords of what is captured.
	Vocabulary func() *thesaurus.Thesaurus
}

// runState is what a run remembers. It lies in the user's state folder, so what is learned is the
// run's own text and never that of a file in the project.
type runState struct {
	Pending []pending
	// Noted holds the journal's entries for this run, so that each thing is said and counted once.
	Noted []string
}

// pending is a failure that waits for its fix, or one that the agent was warned of.
type pending struct {
	failure.Pending
	// Store is the Dir of the store that it belongs to, since a conversation can change projects.
	Store          string
	Capture, Agent string
	Concepts       []string
	// Learning is the one that knows this fault, and Offer the fix that it has for it.
	Learning, Offer string
	// Warned is set while the command has not failed in this run.
	Warned bool
	At     time.Time
	// Since counts the commands that have followed, and Edits is the size of the edit log at the time.
	Since int
	Edits int64
}

func (r Run) vocabulary() *thesaurus.Thesaurus {
	if r.Vocabulary == nil {
		return nil
	}
	return r.Vocabulary()
}

func (r Run) path(name string) string {
	return filepath.Join(statefile.Conversation(r.Conversation), name)
}

func (r Run) statePath() string { return r.path("advice-" + idStem(r.Agent, r.Subagent)[:8] + ".json") }

func (r Run) readState() (state runState) {
	data, _ := safefile.Read(r.statePath(), MaxFileSize)
	_ = json.Unmarshal(data, &state) // at worst, one fix goes unlearned
	return state
}

// mayBeWaiting reports whether the run has a pending failure. It takes no lock and parses nothing.
func (r Run) mayBeWaiting() bool {
	data, _ := safefile.Read(r.statePath(), MaxFileSize)
	return len(data) > 0 && !bytes.HasPrefix(data, []byte(`{"Pending":null`))
}

// edit changes the run's state under its lock, since an agent may run several commands at once.
func (s *Store) edit(r Run, change func(*runState) error) error {
	unlock, err := safefile.Lock(r.statePath()+".lock", s.options.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	state := r.readState()
	changeErr := change(&state)
	data, err := json.Marshal(state)
	return errors.Join(changeErr, err, statefile.Overwrite(r.statePath(), string(data)))
}

// wait adds a pending failure, in place of an earlier one of the same fault.
func (state *runState) wait(s *Store, r Run, p pending) {
	p.Store, p.At, p.Edits = s.Dir(), now(), r.edits()
	isRepeat := func(old pending) bool {
		return old.Fault.Key == p.Fault.Key || old.Fault.Command == p.Fault.Command && old.Warned
	}
	state.Pending = append(slices.DeleteFunc(state.Pending, isRepeat), p)
}

// Edited notes that the run has changed files. What succeeds afterwards is then not taken for the fix
// of an earlier failure, and a script among them is the run's own, whose failures teach nothing.
func (r Run) Edited(paths ...string) error {
	var names strings.Builder
	for _, path := range paths {
		names.WriteString(nameDigest(path))
	}
	return statefile.Append(r.path("edits"), names.String())
}

// nameDigest stands for a file in the edit log. Folders are left out, since commands change folder.
func nameDigest(path string) string { return idStem(filepath.Base(path))[:16] + "\n" }

func (r Run) edits() int64 { return stamp.Of(r.path("edits")).Size }

func (r Run) wrote(path string) bool {
	log, _ := safefile.Read(r.path("edits"), MaxFileSize)
	return bytes.Contains(log, []byte(nameDigest(path)))
}
