package failure

import (
	"slices"
	"strings"
)

// These bound the look-ups for one command, and the words of a learned command that starts a longer one.
const maxLookups, maxStartWords = 256, 8

func key(kind string, parts ...string) string { return kind + "\x00" + strings.Join(parts, "\x00") }

// Triggers returns the keys of the commands that are bound to meet a fault again: any with the
// program or the flag that it is about, or else the same command. There are none if the fix is a
// step to take first, since the command is right as it stands.
func Triggers(f Fault, fix string) []string {
	failed := mainSteps(steps(f.Command))
	if fix == "" || len(failed) != 1 || IsStep(f, fix) {
		return nil
	}
	s := failed[0]
	switch at := s.find(f.Subject); {
	case at >= 0:
		return []string{s.wordKey(at)}
	case len(s.words) > 1 && !strings.HasPrefix(signature(fix), signature(s.text)):
		// `git push`, fixed by adding arguments, says nothing about one that has them.
		return []string{key("command", s.essence()...), key("start", s.essence()...)}
	}
	return []string{key("command", s.essence()...)}
}

// IsGeneral reports whether other tasks would run the fault's command too: it is about a program or
// a flag, or has no operand of its own.
func (f Fault) IsGeneral() bool {
	failed := lastOf(mainSteps(steps(f.Command)))
	return failed.has(f.Subject) || !slices.ContainsFunc(failed.operands(), func(word string) bool {
		return !isPlainWord(word)
	})
}

// wordKey stands for a word of the step, under the program as it was written and its subcommands.
func (s step) wordKey(at int) string {
	if at == 0 {
		return key("program", s.words[0])
	}
	subcommands := s.subcommands()
	before := min(2, len(subcommands), s.subcommandsBefore(s.words[at]))
	return key("word", slices.Concat(s.words[:1], subcommands[:before], s.words[at:at+1])...)
}

// Lookups returns the step of a line that each of its triggers would stand for.
func Lookups(line string) map[string]string {
	keys := map[string]string{}
	for _, s := range steps(line) {
		essence := s.essence()
		keys[key("command", essence...)] = s.text
		for length := min(len(essence)-1, maxStartWords); length > 1; length-- {
			keys[key("start", essence[:length]...)] = s.text
		}
		for at := range min(len(s.words), maxLookups-len(keys)) {
			keys[s.wordKey(at)] = s.text
		}
		if len(keys) >= maxLookups {
			break
		}
	}
	return keys
}

// Keys returns what a stored fault is found by after a failure: first its own key, and then the longest
// word of its line, since a person may have written down only a part of the message.
func (f Fault) Keys() []string {
	failed := lastOf(mainSteps(steps(f.Command)))
	longest := slices.MaxFunc(append(patternOf(f.Line, failed), ""), func(a, b string) int { return len(a) - len(b) })
	return []string{key("fault", f.Key), key("error", failed.program(), longest)}
}

// Keys returns the keys of the stored faults that a failure may be.
func (o Outcome) Keys() []string {
	keys := []string{key("fault", o.Fault.Key)}
	for _, failed := range mainSteps(steps(o.Fault.Command)) {
		keys = append(keys, key("error", failed.program(), ""))
		for _, line := range o.errorLines() {
			for _, word := range patternOf(line, failed) {
				keys = append(keys, key("error", failed.program(), word))
			}
		}
	}
	return keys
}

func (o Outcome) errorLines() []string { return append(ErrorLines(o.Output), o.Fault.Line) }

// Shows reports whether a failure is the stored fault: it has its key, or the same program printed
// the words of its line, in their order.
func (o Outcome) Shows(stored Fault) bool {
	if o.Fault.Key == stored.Key {
		return true
	}
	before := lastOf(mainSteps(steps(stored.Command)))
	pattern := patternOf(stored.Line, before)
	for _, s := range mainSteps(steps(o.Fault.Command)) {
		holds := func(line string) bool { return isSubsequence(pattern, patternOf(line, s)) }
		isSameTool := s.head(min(1, len(before.subcommands()))) == before.head(1)
		switch {
		case stored.Subject != "":
		case len(pattern) == 0 && s.sameAs(before):
			return true
		case len(pattern) > 0 && isSameTool && slices.ContainsFunc(o.errorLines(), holds):
			return true
		}
	}
	return false
}

func isSubsequence(part, whole []string) bool {
	for _, word := range whole {
		if len(part) > 0 && part[0] == word {
			part = part[1:]
		}
	}
	return len(part) == 0
}
