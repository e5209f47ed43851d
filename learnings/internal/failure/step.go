package failure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
)

// arguments are those of the program that does the work.
func (s step) arguments() []string { return s.inner[min(1, len(s.inner)):] }

// program is without its folder and its version: /usr/bin/python3.12 is python.
func (s step) program() string {
	word := cmp.Or(s.inner...)
	name := shell.Program(word)
	if name == "test" {
		return word // a project's bin/test is not the shell's test
	}
	if plain := strings.TrimRight(name, digits+"."); plain == "pip" || slices.Contains(interpreters, plain) {
		return plain
	}
	return name
}

func (s step) operands() []string { return slices.DeleteFunc(slices.Clone(s.arguments()), isFlag) }

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// isPlainWord admits what could be a subcommand or a target.
func isPlainWord(word string) bool {
	return word != "" && !isFlag(word) && only(word, "abcdefghijklmnopqrstuvwxyz-:")
}

// subcommands are the plain words that lead the arguments.
func (s step) subcommands() []string {
	arguments := s.arguments()
	if end := slices.IndexFunc(arguments, func(word string) bool { return !isPlainWord(word) }); end >= 0 {
		return arguments[:end]
	}
	return arguments
}

// head is the program and up to n subcommands.
func (s step) head(n int) string {
	subcommands := s.subcommands()
	return strings.Join(append([]string{s.program()}, subcommands[:min(n, len(subcommands))]...), " ")
}

// subcommandsBefore counts the subcommands ahead of the argument that subject names, if one does.
func (s step) subcommandsBefore(subject string) int {
	at := slices.IndexFunc(s.arguments(), func(word string) bool { return names(word, subject) })
	return min(max(at, 0), len(s.subcommands()))
}

// names reports whether a word of a command is the one that an error calls subject: `-A` is "A".
func names(word, subject string) bool {
	word, _, _ = strings.Cut(word, "=")
	bare, subject := strings.TrimLeft(word, "-"), strings.TrimLeft(subject, "-")
	inCluster := len(subject) == 1 && len(word) == len(bare)+1 && strings.Contains(bare, subject)
	inList := slices.Contains(strings.Split(bare, ","), subject)
	return subject != "" && (inList || shell.Program(word) == subject || inCluster)
}

// find returns the index of the word that subject names, or -1.
func (s step) find(subject string) int {
	return slices.IndexFunc(s.words, func(word string) bool { return names(word, subject) })
}

func (s step) has(subject string) bool { return s.find(subject) >= 0 }

func (s step) hasAny(list []string) bool {
	return slices.ContainsFunc(slices.Concat(s.assignments, s.words), func(word string) bool {
		return slices.Contains(list, word)
	})
}

func (s step) is(programs []string) bool { return slices.Contains(programs, s.program()) }

func (s step) isGit(subcommands []string) bool { return s.program() == "git" && s.hasAny(subcommands) }

func (s step) minor() bool { return s.is(builtins) || s.is(settings) || s.input != "" && s.is(filters) }

func (s step) readOnly() bool {
	return !s.edits() && (s.minor() || s.is(readers) || s.isGit(gitReaders) || s.hasAny(infoFlags))
}

func (s step) handlesFiles() bool { return s.is(fileTools) || s.edits() }

// edits reports whether the step changes what files say.
func (s step) edits() bool {
	inPlace := slices.ContainsFunc(s.words, func(word string) bool {
		return strings.HasPrefix(word, "-i") || strings.HasPrefix(word, "-pi") || word == "--in-place"
	})
	writesText := len(s.written) > 0 && (s.is(readers) || s.is(builtins))
	return writesText || s.isGit(gitEditors) || inPlace && s.is([]string{"sed", "gsed", "perl"})
}

// isInline reports whether the step runs a script that the command line itself holds.
func (s step) isInline() bool {
	return s.is(interpreters) && (s.inline || s.hasAny([]string{"-c", "-e"}))
}

// script is the file that the step runs, if it runs one.
func (s step) script() string {
	if s.is(interpreters) {
		return cmp.Or(s.operands()...)
	}
	return cmp.Or(s.inner...)
}

// purpose is the words that say what the step is for: its program or script, and plain arguments.
func (s step) purpose() []string {
	plain := slices.DeleteFunc(s.operands(), func(word string) bool { return !isPlainWord(strings.ToLower(word)) })
	return append([]string{shell.Program(s.script())}, plain[:min(len(plain), 3)]...)
}

// job is "install", one of jobs' names, or "".
func (s step) job() string {
	verbs := s.purpose()[1:]
	isInstall := func(verb string) bool { return slices.Contains(installVerbs, verb) }
	if (s.is(packageManagers) || slices.Contains(verbs, "install")) &&
		slices.ContainsFunc(verbs[:min(2, len(verbs))], isInstall) {
		return "install"
	}
	purpose := strings.ToLower(strings.Join(s.purpose(), " "))
	for _, job := range jobs {
		if containsAny(purpose, job.parts) {
			return job.name
		}
	}
	return ""
}

// isSetup reports whether the step prepares for others, as an install or a formatter does.
func (s step) isSetup() bool {
	return s.is(settings) || s.job() == "install" || s.hasVerb(setupVerbs) || s.hasVerb(formatVerbs)
}

// hasVerb looks among the parts of the step's purpose and flags.
func (s step) hasVerb(verbs []string) bool {
	flags := slices.DeleteFunc(slices.Clone(s.arguments()), func(word string) bool { return !isFlag(word) })
	parts := words.Split(strings.Join(append(s.purpose(), flags...), " "))
	found := slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(verbs, part) })
	return found && !s.readOnly() && !s.handlesFiles() && s.job() != "test"
}

// sameAs reports whether two steps differ at most in quoting and in how much they print.
func (s step) sameAs(other step) bool { return slices.Equal(s.essence(), other.essence()) }

func (s step) essence() []string {
	isNoise := func(word string) bool { return slices.Contains(noiseFlags, word) }
	return slices.DeleteFunc(slices.Concat(s.assignments, s.words), isNoise)
}
