package learnings

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// maxSameFault is how many fixes of one fault are learned with no person involved.
const maxSameFault = 4

// After learns from a command of a run that has ended. A fault is captured, and its known fixes are
// returned; ordinary work, such as a failing test, is not captured. A command that gets past an earlier
// fault of the run is shared as its fix, or counts as a use of the learning that has that fix.
func (s *Store) After(r Run, command, output string, exitCode int) (advice []Advice, err error) {
	advice, _, err = s.after(r, command, output, exitCode)
	return advice, err
}

// Succeeded is After for a success in the run that a Failure named. It returns what was learned.
func (s *Store) Succeeded(run, command string) ([]Shared, error) {
	_, learned, err := s.after(Run{Conversation: run}, command, "", 0)
	return learned, err
}

func (s *Store) after(r Run, command, output string, exitCode int) (advice []Advice, learned []Shared, err error) {
	if err := checkSizes(command, output); err != nil {
		return nil, nil, err
	}
	if written := failure.Written(command); len(written) > 0 {
		if err := r.Edited(written...); err != nil {
			return nil, nil, err
		}
	}
	s.RecheckAfter(command)
	command, output = admitRun(command, output)
	o := failure.NewOutcome(command, output, exitCode)
	var known, unchanged []Advice
	if o.Failed {
		known = s.lookUp(r, index.Open, o.Keys(), func(a Advice) bool { return o.Shows(a.fault) })
	} else {
		unchanged = slices.DeleteFunc(s.triggered(r, o.Command), func(a Advice) bool { return !o.Passes(a.fault) })
	}
	if !o.Failed && len(unchanged) == 0 && !r.mayBeWaiting() {
		return nil, nil, nil
	}
	err = s.edit(r, func(state *runState) (err error) {
		for _, a := range unchanged {
			state.note(a.Learning.ID, passed)
		}
		learned, err = s.advance(r, state, o)
		if !o.Failed {
			return err
		}
		isTried := func(a Advice) bool { return failure.Runs(o.Fault.Command, a.fault, a.Fix) }
		advice = state.tell(r, slices.DeleteFunc(slices.Clone(known), isTried), maxAdvice)
		return errors.Join(err, s.meet(r, state, o, exitCode, known))
	})
	return advice, learned, err
}

// meet captures a failure that is a fault, and lets it wait for its fix. Work waits too, uncaptured,
// since a step may turn out to have been missing.
func (s *Store) meet(r Run, state *runState, o failure.Outcome, exitCode int, known []Advice) error {
	p := pending{Pending: failure.Pending{Outcome: o}, Agent: r.Agent}
	for _, a := range slices.Backward(known) {
		p.Learning, p.Offer = a.Learning.ID, a.Fix
		state.note(p.Learning, met)
	}
	isScratch := o.Fault.Kind <= failure.Other && r.wrote(failure.Script(o.Fault.Command))
	isFault := o.Fault.Kind >= failure.Other && !isScratch && !s.ignores(o.Fault)
	isWork := o.Fault.Kind == failure.Work && !isScratch && o.Fault.IsSpecific() &&
		!failure.Matches(s.options.Ignore, o.Fault.Command)
	if isFault {
		fresh, stem := s.newCapture(o, exitCode, r.Agent, r.vocabulary()), idStem(o.Fault.Key)
		if o.Fault.Kind == failure.Other {
			stem = repeatStem(o, fresh.ExitCode) // its line may not be all that tells it from another
		}
		c, err := s.addCapture(fresh, stem)
		if err != nil {
			return err
		}
		p.Capture, p.Concepts = c.ID, fresh.Entities
	}
	if isFault || isWork || p.Learning != "" {
		state.wait(s, r, p)
	}
	return nil
}

// advance shows a command to each pending failure, and settles those that it tried again.
func (s *Store) advance(r Run, state *runState, o failure.Outcome) (learned []Shared, err error) {
	var waiting []pending
	for _, p := range state.Pending {
		p.Since++
		if p.Since > fixCommands || time.Since(p.At) > fixWindow {
			continue
		}
		p.Edited = p.Edited || r.edits() > p.Edits
		var result failure.Result
		if p.Store == s.Dir() {
			result = p.Next(o, p.Offer)
		}
		isOffer := p.Offer != "" && result.Fix != "" &&
			failure.Shape(p.Fault, result.Fix) == failure.Shape(p.Fault, p.Offer)
		if (isOffer || failure.Runs(o.Command, p.Fault, p.Offer)) && state.has(p.Learning, offered) {
			state.note(p.Learning, followed)
		}
		switch {
		case isOffer && (result.Passed || result.Failed):
			err = errors.Join(err, s.use(r, state, p, result.Passed))
			p.Offer = "" // one try is one use
		case result.Passed && result.Fix != "" && !p.Warned:
			shared, shareErr := s.learn(state, p, result)
			learned, err = append(learned, shared...), errors.Join(err, shareErr)
		}
		// A new failure of the same command takes this one's place, and work that was edited is done with.
		isOver := result.Passed || result.Unchanged && o.Failed || p.Edited && p.Fault.Kind == failure.Work
		if !isOver {
			waiting = append(waiting, p)
		}
	}
	state.Pending = waiting
	return learned, err
}

// use records that a known fault was met or avoided and its fix was then tried.
func (s *Store) use(r Run, state *runState, p pending, helped bool) error {
	if helped {
		state.note(p.Learning, worked.of(p.Fault, p.Offer))
	}
	if helped && state.has(p.Learning, offered) {
		state.note(p.Learning, effective)
	}
	_, err := s.Apply(p.Learning, cmp.Or(r.Peer, r.Agent), helped)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// learn shares a fix that was found in the run, and gives it to the capture.
func (s *Store) learn(state *runState, p pending, result failure.Result) ([]Shared, error) {
	fix := result.Fix
	if p.Capture != "" {
		_, err := captures().update(s, p.Capture, func(c *Capture) { c.Fix = cmp.Or(c.Fix, fix) })
		if _, unreadable := errors.AsType[Fault](err); err != nil && !unreadable && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	c := Case{Title: p.Fault.Title, Command: p.Fault.Command, Error: p.Output, Fix: fix}
	shared, err := s.share([]Draft{{
		Case: c, Agent: p.Agent, Source: SourceHook, Keywords: p.Concepts, captureID: p.Capture, learned: true,
	}})
	for _, l := range shared {
		state.note(l.ID, met)
		state.note(l.ID, worked.of(p.Fault, fix))
		if result.Unchanged {
			state.note(l.ID, passed)
		}
	}
	return shared, err
}

// hasFix reports whether the learning needs no further variant for a fix that was found again.
func (l *Learning) hasFix(c Case) bool {
	f, count := c.fault(), 0
	for _, own := range l.Cases() {
		if known := own.fault(); known.Key == f.Key && own.Fix != "" {
			if failure.Shape(known, own.Fix) == failure.Shape(f, c.Fix) {
				return true
			}
			count++
		}
	}
	return count >= maxSameFault
}
