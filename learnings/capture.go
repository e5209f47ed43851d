package learnings

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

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

// Capture stores a failure. A repeat, which may differ in its times, hashes and line numbers, raises
// the Count of the first. Of a chain, only the part that failed is blamed.
func (s *Store) Capture(f Failure) (*Capture, error) {
	if err := checkSizes(f.Command, f.Output, f.Agent, f.Run); err != nil {
		return nil, err
	}
	line := strings.TrimSpace(admit(f.Command))
	if line == "" {
		return nil, errors.New("the command is empty")
	}
	fresh := &Capture{Error: admit(f.Output), ExitCode: int(int32(f.ExitCode))}
	fresh.Entities = Concepts(f.Vocabulary, line, fresh.Error)
	fresh.Entities = fresh.Entities[:min(len(fresh.Entities), maxEntities)]
	fresh.Command = failure.Blame(line, fresh.Error)
	if fresh.Command != line {
		fresh.Chain = line
	}
	if failure.Matches(s.options.Ignore, fresh.Command) {
		return nil, fmt.Errorf("`%s` %w", oneLine(fresh.Command, maxTitle), ErrIgnored)
	}
	if f.Agent != "" {
		fresh.Agent = agentName(f.Agent)
	}
	fresh.Sighting = s.newSighting("learning", "exit-"+strconv.Itoa(fresh.ExitCode))
	stem := idStem(failure.RepeatKey(line+"\x00"+strconv.Itoa(fresh.ExitCode), fresh.Error))
	fresh.ID = newID(stem, fresh.CapturedAt)
	c, err := captures().add(s, stem, fresh)
	if err == nil && f.Run != "" {
		err = s.noteFailure(f.Run, pending{
			Capture: c.ID, Line: line, Case: fresh.Case(), Agent: fresh.Agent, Concepts: fresh.Entities, At: now(),
		})
	}
	return c, err
}

// Captures returns the captures, the last seen first, and the files that could not be read.
func (s *Store) Captures() ([]*Capture, []Fault) { return captures().list(s) }

// CorrectCapture attaches a fix to a capture. If the capture has been shared, it returns the learning
// too, which gets the fix in place of the capture's old one.
func (s *Store) CorrectCapture(prefix, fix string) (*Capture, *Learning, error) {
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
