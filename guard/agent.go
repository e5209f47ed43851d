package guard

import "slices"

// Agent is what a hook knows of whoever sent a command, beyond the command itself.
type Agent struct {
	// Reviewer, unless nil, may let through what a rule marked recoverable would hold.
	Reviewer Reviewer
	// Unparsable, unless zero, replaces the question about a line that is not valid shell.
	Unparsable Decision
	// Exported holds, as NAME=value, what earlier lines have left in a shell that may still be running.
	Exported []string
}

// A Reviewer knows whose work a command would destroy. It is shown one line's commands in order.
type Reviewer interface {
	// Observe is given each command that would run on this machine, after it has been judged.
	Observe(Step)
	// Command returns nil if the command may discard what it would, and else the reason why not.
	Command(Step) error
	// Path does the same for deleting an absolute path or glob, with all beneath it.
	Path(path string) error
	// Keep is given the absolute path of each file or folder, outside temp, that a command would change.
	Keep(path string, effect Effect)
}

// Step is one command of a line, after expansion.
type Step struct {
	Words []string
	// Dir is the folder that it starts in.
	Dir string
	// Opaque marks a command whose words or folder are not all known, or that the line's variables
	// point somewhere else. Its Words and Dir cannot be relied on.
	Opaque bool
}

// JudgeFor is Judge for a command that an agent is about to run.
func (g *Guard) JudgeFor(agent Agent, command string) Verdict { return g.judge(command, agent, false) }

func stepOf(words []string, at site) Step {
	// Whichever paths git is given after --, they are among all of the work tree's.
	paths := slices.Index(words, "--") + 1
	if paths > 0 && programName(words[0]) == "git" && slices.ContainsFunc(words[paths:], isUnknown) {
		words = append(slices.Clone(words[:paths]), ":/")
	}
	isExported := func(name string) bool { return at.env.get(name).exported }
	relocated := programName(words[0]) == "git" && slices.ContainsFunc(gitLocators, isExported)
	opaque := relocated || isUnknown(at.dir) || slices.ContainsFunc(words, isUnknown)
	return Step{Words: words, Dir: at.dir, Opaque: opaque}
}

// review judges a command again, with the reviewer's help, if a recoverable rule holds it.
func (w *walker) review(found finding, files []*ruleFile, m matcher, step Step, dir string) finding {
	if found.decision <= Allow || !found.rule.Recoverable {
		return found
	}
	m.spares = func(path string) bool {
		whole := absolute(dir, path)
		return !isUnknown(whole) && w.agent.Reviewer.Path(target(whole)) == nil
	}
	if m.program == "git" {
		if err := w.agent.Reviewer.Command(step); err != nil {
			found.detail = display(err.Error())
			return found
		}
		m.spared = true
	}
	return w.rules.consult(files, m)
}
