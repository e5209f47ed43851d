package failure

import (
	"slices"
	"strings"
)

// IsStep reports whether a fix is something to do before the failed command, and not in its place.
func IsStep(f Fault, fix string) bool {
	failed, all := lastOf(mainSteps(steps(f.Command))), steps(fix)
	if slices.ContainsFunc(all, failed.sameAs) {
		return true
	}
	isChange := func(s step) bool { return replaces(f, failed, s) }
	return !slices.ContainsFunc(all, isChange) && (lastOf(all).isSetup() || lastOf(all).is(fileTools))
}

// Shape is equal for two fixes that do the same about a fault, whatever their operands. It holds
// each step's program, and the variables, subcommands and flags that the failed command lacked.
func Shape(f Fault, fix string) string {
	failed := lastOf(mainSteps(steps(f.Command)))
	var shape []string
	for _, s := range steps(fix) {
		if s.sameAs(failed) || s.readOnly() && s.input == "" && s.program() != failed.program() && !s.is(settings) {
			continue
		}
		isChange := replaces(f, failed, s)
		if !isChange || s.program() != failed.program() {
			shape = append(shape, s.program())
		}
		for i, word := range s.essence() {
			word, _, _ = strings.Cut(word, "=")
			isSubcommand := slices.Contains(s.subcommands(), word) && !s.is(fileTools) && !s.is(settings)
			counts := i < len(s.assignments) || isChange && isFlag(word) || isSubcommand
			if counts && !failed.has(word) && !slices.Contains(failed.assignments, s.essence()[i]) {
				shape = append(shape, word)
			}
		}
	}
	return strings.Join(shape, " ")
}

// Runs reports whether a line runs a fix. Quoting, redirections and other commands around it make no
// difference. `git push` does not count as run by the `git push -f` that it is the fix for.
func Runs(line string, f Fault, fix string) bool {
	ran, wanted, failed := signature(line), signature(fix), signature(f.Command)
	return fix != "" && strings.Contains(ran, wanted) &&
		(!strings.Contains(failed, wanted) || !strings.Contains(ran, failed))
}

// signature is what a line does, with its folder and variables but not its filters and reports. Each
// word is enclosed in NULs, so that one signature can be looked for in another.
func signature(line string) string {
	var parts []string
	for _, s := range narrow(steps(line), func(s step) bool { return !s.minor() || s.is(settings) }) {
		parts = slices.Concat(parts, s.assignments, s.words)
	}
	return "\x00" + strings.Join(parts, "\x00") + "\x00"
}
