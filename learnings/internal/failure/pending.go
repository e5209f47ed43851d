package failure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// A fix is a line or two that someone else can reuse.
	maxFixSteps, maxFixSize = 3, 300
)

// Outcome is a command line that has ended.
type Outcome struct {
	Command, Output string
	Failed          bool
	// Fault is the diagnosis of a failure.
	Fault Fault
}

// NewOutcome reads how a line ended. One that exits 0 through a pipe has failed if its output shows
// a missing program or a wrong flag of its own.
func NewOutcome(line, output string, exitCode int) Outcome {
	o := Outcome{Command: line, Output: output, Failed: exitCode != 0}
	if o.Failed {
		o.Fault = Diagnose(line, output)
	} else if strings.ContainsAny(line, "|;\n") {
		f := Diagnose(line, output)
		isOwn := slices.ContainsFunc(steps(f.Command), func(s step) bool {
			return s.has(f.Subject) && (!s.readOnly() || strings.HasPrefix(f.Line, s.program()+":"))
		})
		if isOwn && !isProven(f.Command, line) {
			o.Failed, o.Fault = true, f
		}
	}
	return o
}

// isProven reports whether a part of a line must have succeeded if the line did.
func isProven(part, line string) bool {
	return slices.ContainsFunc(steps(shell.Proven(line)), lastOf(mainSteps(steps(part))).sameAs)
}

// Pending is a failure that waits for its fix, with what has happened since.
type Pending struct {
	Outcome
	// Steps are the commands since that may have prepared the way.
	Steps []string
	// Edited is set once a file has changed. What succeeds afterwards may owe it to that.
	Edited bool
}

// Result is what a later command says about a pending failure.
type Result struct {
	// Passed is set when the command got past the fault, and Failed when it tried and did not.
	Passed, Failed bool
	// Unchanged is set when it was the failed command as it stood.
	Unchanged bool
	// Fix is what was done differently, or "" if that was nothing, or an edit.
	Fix string
}

// Next takes the next command line of the same run. offer is a fix that is known already, or "".
func (p *Pending) Next(o Outcome, offer string) Result {
	failed, old, earlier := p.failedSteps(), steps(p.Command), len(p.Steps)
	var retries, changes []step
	for _, s := range steps(o.Command) {
		if len(retries) == len(failed) {
			break
		}
		switch before := failed[len(retries)]; {
		case p.isChange(before, s):
			retries, changes = append(retries, s), append(changes, s)
		case p.isRetry(before, s):
			retries = append(retries, s)
		case s.edits() || !slices.ContainsFunc(old, s.sameAs):
			p.note(s, o, offer)
		}
	}
	var result Result
	last := lastOf(retries)
	switch {
	case len(retries) == len(failed) && len(changes) == 0 && len(p.Steps) > earlier:
		result = Result{Unchanged: true, Fix: p.fix(nil, last.brief)} // `git pull && git push` stays whole
	case len(retries) == len(failed):
		result = Result{Unchanged: len(changes) == 0, Fix: p.fix(changes, "")}
	case Runs(o.Command, p.Fault, offer) && !IsStep(p.Fault, offer):
		// A person may have given a fix that looks nothing like the failed command.
		result.Fix, last = offer, lastOf(mainSteps(steps(offer)))
	default:
		return result
	}
	result.Passed = p.isPassed(last, o)
	result.Failed = o.Failed && !result.Passed && o.Fault.Kind != Work && o.blames(last)
	return result
}

// blames reports whether a step is the one that failed.
func (o Outcome) blames(s step) bool {
	failed := mainSteps(steps(o.Fault.Command))
	return len(failed) == 1 && failed[0].sameAs(s)
}

// Passes reports whether the line ran the fault's command without meeting the fault.
func (o Outcome) Passes(f Fault) bool {
	return !o.Failed && (isProven(f.Command, o.Command) || f.Subject != "" && o.ranClean())
}

// ranClean judges a line whose status a pipe hid: it printed something, and no word on its usage.
func (o Outcome) ranClean() bool {
	return o.Output != "" && !containsAny(words.LowerASCII(o.Output), []string{"usage", "--help", "not found"})
}

// failedSteps are those that a retry must run again.
func (p *Pending) failedSteps() []step {
	all := steps(p.Command)
	if at := slices.IndexFunc(all, func(s step) bool { return s.text == p.Fault.Command }); at >= 0 {
		return all[at : at+1]
	}
	return narrow(mainSteps(all), func(s step) bool { return !s.handlesFiles() && !s.readOnly() })
}

// isChange reports whether after tries the job of before in another way.
func (p *Pending) isChange(before, after step) bool {
	switch {
	case after.sameAs(before):
		return p.Fault.Kind == Quoting && after.text != before.text
	case p.Fault.Kind == Work:
		return reconfigures(before, after)
	}
	return p.Fault.Kind > Work && replaces(p.Fault, before, after)
}

// isRetry reports whether after runs before again. A missing step stops a program whatever its
// operands, so after one they may differ.
func (p *Pending) isRetry(before, after step) bool {
	isLike := p.Fault.Kind == Setup && len(p.Steps) > 0 && len(before.subcommands()) > 0 &&
		after.head(2) == before.head(2) && !after.readOnly() && !after.hasAny(bypasses)
	return isLike || after.sameAs(before)
}

// note takes a step that is neither a retry nor a part of the failed line.
func (p *Pending) note(s step, o Outcome, offer string) {
	switch {
	case s.edits(), p.Fault.Kind == Work && s.hasVerb(formatVerbs):
		p.Edited = true
	case s.readOnly() && !s.is(settings):
	case slices.ContainsFunc(steps(offer), s.sameAs) && !o.Failed:
		p.Steps = append(p.Steps, s.text)
	case (s.is(fileTools) || s.is(interpreters)) && !p.isNamed(s) && !s.isSetup():
		p.Edited = true // or a script, which may have edited anything
	case o.Failed && (o.Fault.Command == o.Command || strings.Contains(o.Fault.Command, s.text)):
		p.Edited = p.Edited || s.isSetup() // a formatter that fails has still done its part
	case s.job() == "test", s.job() == "lint" && !s.isSetup():
	case !slices.Contains(p.Steps, s.text):
		p.Steps = append(p.Steps, s.text)
	}
}

// isNamed reports whether the error points at a step: by asking for it, or by naming what it acts on.
func (p *Pending) isNamed(s step) bool {
	if s.is(settings) || s.is(interpreters) && !s.isSetup() || p.Fault.Kind == Work {
		return false
	}
	if s.program() == "chmod" && s.has(shell.Program(Script(p.Fault.Command))) {
		return true
	}
	if len(s.subcommands()) > 0 && strings.Contains(p.Output, s.head(2)) {
		return true
	}
	return slices.ContainsFunc(s.operands(), func(operand string) bool {
		namesFile := s.is(fileTools) && p.Fault.Subject == "" && len(operand) > 2 &&
			strings.Contains(p.Fault.Line, path.Base(operand))
		return namesFile || slices.Contains(strings.Split(operand, "/"), cmp.Or(p.Fault.Subject, "/"))
	})
}

// isPassed reports whether the retry got past the fault. A fault with a sign is also past when the
// program now runs far enough to fail in the work itself.
func (p *Pending) isPassed(retry step, o Outcome) bool {
	hasSign := p.Fault.Kind > Other
	if !o.Failed {
		// Behind a pipe, the output shows that the fault is gone, but not that another target does the job.
		before := p.failedSteps()[0]
		isSwap := slices.Contains(before.subcommands(), p.Fault.Subject) && !retry.has(p.Fault.Subject)
		return isProven(retry.text, o.Command) || hasSign && !isSwap && o.ranClean() && !p.recursIn(o)
	}
	isReport := containsAny(words.LowerASCII(o.Output), workSigns) || hasFinding(o.Output)
	return hasSign && o.blames(retry) && isReport && o.Fault.Kind != Missing && !p.recursIn(o)
}

// recursIn reports whether a line's output shows the fault again, or another of its kind.
func (p *Pending) recursIn(o Outcome) bool {
	return Diagnose(o.Command, o.Output).Kind == p.Fault.Kind
}

// fix words what made the difference: the steps that bear on the fault, and the changed commands.
func (p *Pending) fix(changes []step, retry string) string {
	// No edit installs a program or teaches it a flag, so going round one counts even after an edit.
	avoids := slices.ContainsFunc(changes, func(s step) bool {
		before := p.failedSteps()[0]
		return before.has(p.Fault.Subject) && (!s.has(p.Fault.Subject) || s.words[0] != before.words[0])
	})
	var parts []string
	if !avoids {
		parts = p.helpfulSteps(len(changes) == 0)
	}
	for _, s := range changes {
		if s.isInline() && s.brief != s.text {
			return "" // the script is the fix, and is too long
		}
		parts = append(parts, s.input+s.brief)
	}
	if retry != "" && len(parts) > 0 && len(parts) < maxFixSteps {
		parts = append(parts, retry)
	}
	fix := strings.Join(parts, " && ")
	if p.Edited && !avoids || len(parts) > maxFixSteps || len(fix) > maxFixSize {
		return ""
	}
	return fix
}

// helpfulSteps picks the steps with the best claim: those that the error names, else those that set
// something up, else, if nothing else changed, the only one there was.
func (p *Pending) helpfulSteps(alone bool) (texts []string) {
	isCD := func(s step) bool { return s.program() == "cd" }
	mayGuess := alone && p.Fault.Kind != Work
	claims := []func(step) bool{
		p.isNamed,
		func(s step) bool { return s.isSetup() && !isCD(s) && (alone || s.is(settings)) },
		func(s step) bool { return mayGuess && isCD(s) },
		// Agents commit and add all the time, so only a sign makes such a command more than chance.
		func(s step) bool {
			return mayGuess && len(p.Steps) == 1 && (s.program() != "git" || p.Fault.Kind == Setup)
		},
	}
	for _, claim := range claims {
		for _, text := range p.Steps {
			if claim(lastOf(steps(text))) {
				texts = append(texts, text)
			}
		}
		if len(texts) > 0 {
			break
		}
	}
	return texts
}
