package learnings

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/thesaurus"
)

// ErrIgnored is returned by Store.Capture for a command that Options.Ignore leaves out.
var ErrIgnored = errors.New("is on the list of commands that are not captured")

// maxEntities keeps a long log from naming the whole graph.
const maxEntities = 8

// Failure is a command that failed, as it came: Store.Capture redacts it.
type Failure struct {
	Command  string
	Output   string
	ExitCode int
	// Agent names the folder of any learning that follows, so give the tool ("claude") and not one
	// conversation of it. It may be empty.
	Agent string
	// Run identifies one agent run, such as a conversation. With it, Store.Succeeded can learn the fix.
	Run string
	// Vocabulary, which may be nil, supplies the capture's entities, and so the learning's keywords.
	Vocabulary *thesaurus.Thesaurus
}

// Capture stores a failure, of any kind. A repeat, which may differ in its times, hashes and line
// numbers, raises the Count of the first. Of a chain, only the part that failed is blamed.
func (s *Store) Capture(f Failure) (*Capture, error) {
	if err := checkSizes(f.Command, f.Output, f.Agent, f.Run); err != nil {
		return nil, err
	}
	command, output := admitRun(f.Command, f.Output)
	o := failure.NewOutcome(command, output, cmp.Or(f.ExitCode, 1))
	if o.Command == "" {
		return nil, errors.New("the command is empty")
	}
	if s.ignores(o.Fault) {
		return nil, fmt.Errorf("`%s` %w", words.ShortLine(o.Fault.Command, maxTitle), ErrIgnored)
	}
	fresh := s.newCapture(o, f.ExitCode, f.Agent, f.Vocabulary)
	c, err := s.addCapture(fresh, repeatStem(o, fresh.ExitCode))
	if err != nil || f.Run == "" {
		return c, err
	}
	run := Run{Conversation: f.Run}
	return c, s.edit(run, func(state *runState) error {
		p := pending{Pending: failure.Pending{Outcome: o}, Capture: c.ID, Agent: f.Agent, Concepts: c.Entities}
		state.wait(s, run, p)
		return nil
	})
}

// ignores applies Options.Ignore. A test runner that is missing or misused is a fault like any other.
func (s *Store) ignores(f failure.Fault) bool {
	if s.options.Ignore != nil {
		return failure.Matches(s.options.Ignore, f.Command)
	}
	return f.Kind <= failure.Other && failure.Matches(failure.TestRunners, f.Command)
}

func (s *Store) newCapture(o failure.Outcome, exitCode int, agent string, vocabulary *thesaurus.Thesaurus) *Capture {
	c := &Capture{Command: o.Fault.Command, Error: o.Output, ExitCode: int(int32(exitCode))}
	c.Entities = Concepts(vocabulary, o.Command, o.Output)
	c.Entities = c.Entities[:min(len(c.Entities), maxEntities)]
	if c.Command != o.Command {
		c.Chain = o.Command
	}
	if agent != "" {
		c.Agent = agentName(agent)
	}
	c.Sighting = s.newSighting("learning", "exit-"+strconv.Itoa(c.ExitCode))
	return c
}

func repeatStem(o failure.Outcome, exitCode int) string {
	return idStem(failure.RepeatKey(o.Command+"\x00"+strconv.Itoa(exitCode), o.Output))
}

// addCapture stores c, or counts a repeat of the capture with the same stem.
func (s *Store) addCapture(c *Capture, stem string) (*Capture, error) {
	stem = unguessable(stem, cmp.Or(c.Chain, c.Command), c.Command, c.Error)
	c.ID = newID(stem, c.CapturedAt)
	return captures().add(s, stem, c)
}

// Retitle sets the title of the entry's capture, its learning, or both, in the store and in the entry.
func (s *Store) Retitle(e Entry, title string) error {
	if err := checkSizes(title); err != nil {
		return err
	}
	title = words.ShortLine(admit(title), maxTitle)
	if title == "" {
		return errors.New("the title is empty")
	}
	var ofCapture, ofLearning error
	if e.Capture != nil {
		e.Capture.Title = title
		_, ofCapture = captures().update(s, e.Capture.ID, func(c *Capture) { c.Title = title })
	}
	if e.Learning != nil {
		e.Learning.Title = title
		_, ofLearning = s.update(e.Learning.ID, func(l *Learning) error {
			l.Title = title
			l.touch()
			return nil
		})
	}
	return errors.Join(ofCapture, ofLearning)
}

// Captures returns the captures, the last seen first, and the files that could not be read.
func (s *Store) Captures() ([]*Capture, []Fault) { return captures().list(s) }

// CorrectCapture attaches a fix to a capture. If the capture has been shared, it returns the learning
// too, which gets the fix in place of the capture's old one. The fix counts as a person's words, and so is
// published as it is.
func (s *Store) CorrectCapture(prefix, fix string) (*Capture, *Learning, error) {
	if written, err := admitFix(fix); err == nil {
		markWritten(written)
	}
	return s.AttachFix(prefix, fix)
}

// AttachFix is CorrectCapture for a fix that an agent may have given, which is published in its public form.
func (s *Store) AttachFix(prefix, fix string) (*Capture, *Learning, error) {
	fix, err := admitFix(fix)
	if err != nil {
		return nil, nil, err
	}
	var before Case
	c, err := captures().update(s, prefix, func(c *Capture) { before, c.Fix = c.Case(), fix })
	if err != nil {
		return nil, nil, err
	}
	l, err := s.carryFix(before, fix)
	return c, l, err
}

func captures() flatKind[*Capture] {
	return flatKind[*Capture]{noun: "capture", filePrefix: learningPrefix, parse: parseCapture}
}

func (c *Capture) identity() (string, *Sighting) { return c.ID, &c.Sighting }
