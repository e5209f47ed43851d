package failure

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
)

// blame returns the part of a line that failed with output, or all of it when the output does not tell.
func blame(line, output, subject string) string {
	all := steps(line)
	if len(all) < 2 {
		return line
	}
	signers, mentioned := map[string]bool{}, map[string]bool{}
	for _, line := range ErrorLines(output) {
		// Programs sign their complaints ("make: ***"), and so does the shell for them ("sh: 1: cd: can't").
		if parts := strings.SplitN(line, ":", 5); len(parts) > 1 {
			for _, part := range parts {
				name, _, _ := strings.Cut(strings.TrimSpace(part), "[")
				signers[path.Base(name)] = true
			}
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ':' || endsToken(r) }) {
			mentioned[word] = true
		}
	}
	mentions := func(word string) bool { return mentioned[word] }
	suspects := narrow(all, func(s step) bool { return signers[shell.Program(s.script())] || signers[s.program()] })
	if len(suspects) == len(all) {
		suspects = narrow(mainSteps(all), func(s step) bool { return !s.handlesFiles() })
		suspects = narrow(suspects, func(s step) bool { return !s.readOnly() || s.has(subject) })
		suspects = narrow(suspects, func(s step) bool { return mentions(s.program()) })
	}
	named := slices.IndexFunc(suspects, func(s step) bool { return s.has(subject) })
	if named >= 0 {
		return suspects[named].text
	}
	suspects = narrow(suspects, func(s step) bool { return slices.ContainsFunc(s.arguments(), mentions) })
	if len(suspects) == 1 {
		return suspects[0].text
	}
	return line
}
