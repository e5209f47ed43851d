package failure

import (
	"slices"
	"strings"
)

// These bound the look-ups for one command, and the words of a learned command that starts a longer one.
const maxKeys, maxStartWords = 64, 8

func commandKey(words []string) string { return "command\x00" + strings.Join(words, "\x00") }
func startKey(words []string) string   { return "start\x00" + strings.Join(words, "\x00") }

// Keys returns the keys under which a failure is found: its command, and the same as the start of a
// longer one. `git push`, fixed by adding arguments, says nothing about one that has them.
func Keys(command, fix string) []string {
	words := wordsOf(mainSteps(steps(command)))
	if fix == "" || len(words) == 0 {
		return nil
	}
	keys := []string{commandKey(words)}
	if len(words) > 1 && !strings.HasPrefix(Signature(fix), Signature(command)) {
		keys = append(keys, startKey(words))
	}
	return keys
}

// Lookups returns the keys of the failures that a command could repeat.
func Lookups(command string) []string {
	main := mainSteps(steps(command))
	keys := []string{commandKey(wordsOf(main))}
	for _, s := range main {
		keys = append(keys, commandKey(s.words))
		for length := min(len(s.words)-1, maxStartWords); length > 1; length-- {
			keys = append(keys, startKey(s.words[:length]))
		}
	}
	return slices.Compact(keys[:min(len(keys), maxKeys)])
}
