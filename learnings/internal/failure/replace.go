package failure

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxWords bounds the comparison of every word with every other. A longer command is no fix to offer.
const maxWords = 200

// replaces reports whether after is another way to do the job of before, which met the fault.
func replaces(f Fault, before, after step) bool {
	if len(before.words) > maxWords || len(after.words) > maxWords || isUnrelated(before, after) {
		return false
	}
	dropsSubject := before.has(f.Subject) && !after.has(f.Subject)
	sameProgram := runs(after, before.program())
	kept, lost := keptOperands(before, after, f.Subject)
	switch {
	case endsWith(before.words, after.words) || endsWith(after.words, before.words):
		return true // a wrapper or a variable came or went
	case dropsSubject && before.input != "":
		return before.input == after.input // another filter on the same text
	case dropsSubject && f.Kind == Missing && before.job() == "test" && after.job() == "test":
		// Another test runner, or the same one with the name put right.
		return before.script() != after.script() || hasRespelling(after, f.Subject)
	case dropsSubject && sameProgram && f.Kind == Usage:
		return replacesWord(f.Subject, before, after, lost)
	case sameProgram && len(lost) == 0:
		// `make`, then `make clean`, is another job.
		isSameJob := len(kept) == len(after.operands()) || f.Kind == Usage
		return isSameJob || before.program() != after.program() || addsFlag(before, after)
	case sameProgram && before.job() == "install" && after.job() == "install":
		return len(lost) == 1 && len(before.operands()) == len(after.operands()) && lost[0] == before.operands()[0]
	case areAlternatives(before.program(), after.program()):
		// `npm install zod`, then `bun add zod`.
		return len(lost) == 0 || len(kept) > 0 && slices.Equal(lost, before.operands()[:1])
	case f.Kind == Missing && before.has(f.Subject):
		// Another program, on the same things: `pytest t.py`, then `bin/test t.py`.
		return len(lost) == 0 && (len(kept) > 0 || after.has(f.Subject))
	case f.Kind == Missing && before.is(interpreters):
		return len(lost) == 0 && len(kept) > 0 && after.hasAny([]string{"run", "exec"}) // `uv run a.py`
	}
	return false
}

// reconfigures reports whether after does the same work as before, all of it, under another variable,
// runner or configuration. Nothing less is a fix for a failing test or build: the rest only narrow it.
func reconfigures(before, after step) bool {
	isIdle := func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return containsAny(name, idleVariables) && !slices.Contains(before.assignments, assignment)
	}
	if slices.ContainsFunc(after.assignments, isIdle) || isUnrelated(before, after) {
		return false
	}
	var rest []string
	for i := 0; i < len(after.words); i++ {
		word := after.words[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		switch {
		case slices.Contains(before.words, word):
			rest = append(rest, word)
		case isFlag(word) && slices.Contains(configFlags, name) && !hasValue && name != "all-features":
			i++
		case isFlag(word) && slices.Contains(configFlags, name), word == "run":
		default:
			rest = append(rest, word)
		}
	}
	return endsWith(rest, before.words) && !slices.Equal(after.inner, before.words) ||
		slices.Equal(before.words, after.words) && len(after.assignments) > len(before.assignments)
}

// isUnrelated reports whether after, however like before, only looks around, handles files, skips a
// check or has another job.
func isUnrelated(before, after step) bool {
	adds := func(flags ...string) bool { return after.hasAny(flags) && !before.hasAny(flags) }
	was, is := before.job(), after.job()
	skipsCheck := adds(bypasses...) || after.program() == "curl" && adds("-k")
	onlyLooks := after.readOnly() && !before.readOnly() && !isRespelling(before.program(), after.program())
	hasOtherJob := was != is && (was != "" && is != "" || is == "install")
	return skipsCheck || onlyLooks || hasOtherJob || adds(infoFlags...) ||
		after.handlesFiles() && !before.handlesFiles() || (before.input == "") != (after.input == "")
}

// replacesWord judges the same program without the flag or the subcommand that it did not know.
func replacesWord(subject string, before, after step, lost []string) bool {
	at := before.find(subject)
	if !isFlag(before.words[at]) {
		// `make build`, then `make all`; `cargo nextest run`, then `cargo test`.
		return len(lost) == 0 && len(after.operands()) >= len(before.operands()) ||
			before.job() != "" && before.job() == after.job()
	}
	// Only the flag's value may go with it.
	return len(lost) == 0 || at+1 < len(before.words) && slices.Equal(lost, before.words[at+1:at+2])
}

// keptOperands parts the operands of before by whether after has them. The subject is in neither part.
func keptOperands(before, after step, subject string) (kept, lost []string) {
	for _, operand := range before.operands() {
		switch {
		case names(operand, subject):
		case hasRespelling(after, operand):
			kept = append(kept, operand)
		default:
			lost = append(lost, operand)
		}
	}
	return kept, lost
}

func hasRespelling(s step, word string) bool {
	return slices.ContainsFunc(s.words, func(other string) bool { return isRespelling(word, other) })
}

// runs reports whether a step runs program, itself or through another, as `uv pip` does.
func runs(s step, program string) bool {
	return slices.ContainsFunc(append(s.purpose(), s.program()), func(word string) bool {
		return isRespelling(program, word)
	})
}

func addsFlag(before, after step) bool {
	return slices.ContainsFunc(after.essence(), func(word string) bool {
		return isFlag(word) && !slices.Contains(before.words, word)
	})
}

func endsWith(words, end []string) bool {
	return len(end) <= len(words) && slices.Equal(words[len(words)-len(end):], end)
}

func areAlternatives(a, b string) bool {
	return a != b && slices.ContainsFunc(alternatives, func(group []string) bool {
		return slices.Contains(group, a) && slices.Contains(group, b)
	})
}

// isRespelling reports whether two words are the same but for a slip, a folder or a version.
func isRespelling(a, b string) bool {
	a, b = path.Clean("/"+a), path.Clean("/"+b)
	if strings.HasSuffix(a, b) || strings.HasSuffix(b, a) {
		return true
	}
	a, b = a[1:], b[1:]
	short, long := min(len(a), len(b)), max(len(a), len(b))
	switch {
	case short < 3 || long > maxWords || strings.Contains(a+b, "/"):
		return false
	case strings.HasPrefix(a, b) || strings.HasPrefix(b, a):
		return long-short == 1 || !unicode.IsLetter(rune(max(a, b)[short])) && !strings.Contains(max(a, b), ":")
	}
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
