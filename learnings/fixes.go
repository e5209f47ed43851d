package learnings

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/learnings/internal/failure"
)

// A success can be a failure's fix for this long, and for this many commands.
const (
	fixWindow   = 10 * time.Minute
	fixCommands = 8
)

// pending is a failure that waits for its fix. Each run keeps its own in the user's state folder,
// so what is learned is the run's own text and never that of a file in the project.
type pending struct {
	Capture  string
	Line     string
	Case     Case
	Agent    string
	Concepts []string
	At       time.Time
	// Since counts the commands that have followed.
	Since int
}

func runsDir() string { return filepath.Join(project.UserStateDir(), "learnings", "runs") }

func (s *Store) runPath(run string) string {
	return filepath.Join(runsDir(), idStem(s.Dir(), run)+".json")
}

// editRun counts one more command in a run, and lets edit change the failures that still wait.
func (s *Store) editRun(run string, edit func([]pending) []pending) error {
	unlock, err := safefile.Lock(runsDir()+".lock", s.options.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	path := s.runPath(run)
	var waiting []pending
	data, _ := safefile.Read(path, MaxFileSize)
	_ = json.Unmarshal(data, &waiting) // at worst, one fix goes unlearned
	for i := range waiting {
		waiting[i].Since++
	}
	expired := func(p pending) bool { return p.Since > fixCommands || time.Since(p.At) > fixWindow }
	waiting = edit(slices.DeleteFunc(waiting, expired))
	if len(waiting) == 0 {
		_ = os.Remove(path)
		return nil
	}
	data, err = json.Marshal(waiting)
	if err != nil {
		return err
	}
	return cachefile.Put(path, data)
}

func (s *Store) noteFailure(run string, failed pending) error {
	return s.editRun(run, func(waiting []pending) []pending {
		forgetEndedRuns()
		// The latest error of a command is the one that a fix answers.
		same := func(p pending) bool { return failure.Signature(p.Line) == failure.Signature(failed.Line) }
		return append(slices.DeleteFunc(waiting, same), failed)
	})
}

func forgetEndedRuns() {
	entries, _ := os.ReadDir(runsDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > fixWindow {
			_ = os.Remove(filepath.Join(runsDir(), entry.Name()))
		}
	}
}

// Succeeded notes that a command succeeded in an agent run. If it is like one that failed there
// shortly before, and is no mere retry, it becomes that failure's fix and the learning is shared at
// L1. It returns those learnings. When nothing in the run has failed, it costs one stat.
func (s *Store) Succeeded(run, command string) ([]Shared, error) {
	if run == "" || stamp.Of(s.runPath(run)).Kind == stamp.Missing {
		return nil, nil
	}
	line, err := admitFix(command)
	if err != nil {
		return nil, err
	}
	var fixed []pending
	err = s.editRun(run, func(waiting []pending) []pending {
		return slices.DeleteFunc(waiting, func(p pending) bool {
			if failure.IsRetry(p.Line, p.Case.Command, line) {
				return true
			}
			if len(command) > maxKept || !failure.IsFix(p.Case.printable(), line) {
				return false
			}
			fixed = append(fixed, p)
			return true
		})
	})
	if err != nil {
		return nil, err
	}
	var drafts []Draft
	for _, p := range fixed {
		p.Case.Fix = line
		drafts = append(drafts, Draft{
			Case: p.Case, Agent: p.Agent, Source: SourceHook, Keywords: p.Concepts, captureID: p.Capture, learned: true,
		})
		_, err := captures().update(s, p.Capture, func(c *Capture) {
			if c.Fix == "" {
				c.Fix = line
			}
		})
		if _, unreadable := errors.AsType[Fault](err); err != nil && !unreadable && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return s.share(drafts)
}
