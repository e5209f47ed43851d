package failure

import (
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/shell"
)

// maxFixWords bounds the comparison of every word with every other. A longer script is no fix to offer.
const maxFixWords, maxWord = 400, 200

var (
	// readOnly programs and infoFlags find things out, and so cure nothing but a mistake in looking.
	readOnly = []string{
		"ls", "cat", "head", "tail", "less", "grep", "rg", "find", "fd", "which", "type", "whereis", "command", "man",
		"file", "stat", "wc", "tree", "ps", "test", "[", "du", "df", "env", "history",
	}
	infoFlags = []string{"--help", "-h", "help", "--version", "-V", "--dry-run", "--list"}
	// fileTools change, move or store the files that another program failed on, and do not do its job.
	fileTools = []string{
		"rm", "cp", "mv", "ln", "touch", "mkdir", "rmdir", "chmod", "chown", "sed", "awk", "tee", "patch", "git",
		"vi", "vim", "nano", "code", "open",
	}
	// bypasses make a command succeed by skipping the check that stopped it, which is nothing to teach.
	bypasses = []string{"--no-verify", "--insecure", "--no-check-certificate"}
	// alternatives are programs that do one another's jobs.
	alternatives = [][]string{
		{"npm", "yarn", "pnpm", "bun", "deno"}, {"npx", "pnpx", "bunx"}, {"node", "tsx", "ts-node", "bun", "deno"},
		{"pip", "pip3", "uv", "poetry", "pdm", "pipenv", "pipx", "conda", "mamba"},
		{"apt", "apt-get", "dnf", "yum", "apk", "brew"}, {"docker", "podman", "nerdctl"}, {"terraform", "tofu"},
		{"curl", "wget"}, {"cc", "gcc", "clang", "g++", "clang++"}, {"sh", "bash", "zsh"}, {"grep", "rg"},
		{"make", "gmake", "just"},
	}
	// unknownWord is how programs say that they do not know a word of the command.
	unknownWord = []string{
		"not found", "no rule to make", "unknown", "not a ", "missing script", "unrecognized", "unrecognised",
		"invalid", "no such", "did not match", "did you mean",
	}
)

// IsFix reports whether a line that succeeded is another way of doing what failed.
func IsFix(failure Case, line string) bool {
	failed := mainSteps(steps(failure.Command))
	if len(failed) == 0 {
		return false
	}
	tried := mainSteps(steps(shell.Proven(line))) // `make all | tail` succeeds whatever make does
	if len(wordsOf(failed))+len(wordsOf(tried)) > maxFixWords {
		return false
	}
	return !slices.ContainsFunc(failed, func(before step) bool {
		return !slices.ContainsFunc(tried, func(after step) bool { return replaces(before, after, failure.Error) })
	})
}

// replaces reports whether after does the job of before, which failed with output.
func replaces(before, after step, output string) bool {
	old, current := before.unwrapped(), after.unwrapped()
	if isUnrelated(before, after, output) {
		return false
	}
	operands := slices.DeleteFunc(slices.Clone(old[1:]), isFlag)
	kept := func(word string) bool {
		return slices.ContainsFunc(current, func(other string) bool { return isRespelling(word, other) })
	}
	lost := slices.DeleteFunc(slices.Clone(operands), kept)
	switch {
	case !kept(old[0]):
		// Another tool, on the same things: `npm install zod`, then `bun add zod`.
		return len(lost) < len(operands) && (len(lost) == 0 || slices.Equal(lost, operands[:1])) &&
			(isAbsent(before.program(), output) || areAlternatives(before.program(), after.program()))
	case len(lost) == 0:
		// `make`, then `make clean`, is another job.
		return len(old) > 1 || !isRespelling(old[0], current[0]) || len(current) == 1 || isFlag(current[1])
	}
	// One word was swapped: `make build`, then `make all`. But `git push`, then `git status`, is no fix.
	return len(lost) == 1 && len(current) >= len(old) && isUnknown(lost[0], output) &&
		!slices.Contains(readOnly, after.program())
}

// isUnrelated reports whether after, however like before, only looks around, handles files or skips a check.
func isUnrelated(before, after step, output string) bool {
	adds := func(flags []string) bool {
		return slices.ContainsFunc(after.words, func(word string) bool {
			return slices.Contains(flags, word) && !slices.Contains(before.words, word)
		})
	}
	old, current := before.program(), after.program()
	if slices.Contains(readOnly, old) && slices.Contains(readOnly, current) {
		return output == "" || adds(infoFlags) // a search that finds nothing has not gone wrong
	}
	return adds(infoFlags) || adds(bypasses) || current == "curl" && adds([]string{"-k"}) ||
		slices.Contains(readOnly, current) || slices.Contains(fileTools, current) && !isRespelling(old, current)
}

func areAlternatives(a, b string) bool {
	return slices.ContainsFunc(alternatives, func(group []string) bool {
		return slices.Contains(group, a) && slices.Contains(group, b)
	})
}

// isAbsent reports whether output says that the program is not installed, as the shells word it.
func isAbsent(program, output string) bool {
	return containsAny(output, program+": command not found", program+": not found",
		"command not found: "+program, "Unknown command: "+program)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// isRespelling reports whether two words are the same but for a slip, a folder or a version.
func isRespelling(a, b string) bool {
	a, b = shell.Program(a), shell.Program(b)
	short, long := min(len(a), len(b)), max(len(a), len(b))
	switch {
	case a == b:
		return true
	case short < 3 || long > maxWord:
		return false
	case strings.HasPrefix(a, b) || strings.HasPrefix(b, a):
		return long-short == 1 || !unicode.IsLetter(rune(max(a, b)[short]))
	}
	return sortedBytes(a) == sortedBytes(b)
}

func sortedBytes(word string) string {
	letters := []byte(word)
	slices.Sort(letters)
	return string(letters)
}

// isUnknown reports whether output says that word is not known.
func isUnknown(word, output string) bool {
	for line := range strings.Lines(strings.ToLower(output)) {
		named := slices.Contains(strings.FieldsFunc(line, endsWord), strings.ToLower(word))
		if named && containsAny(line, unknownWord...) {
			return true
		}
	}
	return false
}

// IsRetry reports whether line only runs again what failed: whole or in part, and filtered or not.
func IsRetry(failedLine, failedPart, line string) bool {
	again, failed := Signature(line), Signature(failedPart)
	addsSteps := len(mainSteps(steps(line))) > len(mainSteps(steps(failedPart)))
	return again == Signature(failedLine) || again == failed ||
		strings.HasPrefix(again, failed) && addsSteps && !strings.Contains(line, "||")
}
