package shape

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
)

// These are between spaces, so that they cost nothing at start-up.
const (
	// openPrograms take no password as a bare word: their operands are subcommands, packages, targets and files.
	openPrograms = " apk apt apt-get brew dnf pacman yum bun bundle cargo composer conda deno dotnet gem go mise mix npm " +
		"pip pip3 pipx pnpm poetry rustup uv yarn bazel cmake gradle gradlew just make mvn mvnw ninja rake task " +
		"docker docker-compose gh git helm kubectl podman systemctl terraform " +
		"black eslint golangci-lint jest mypy prettier pytest ruff tox tsc vitest " +
		"cat cd chmod cp find grep head ln ls mkdir mv rg rm tail tar touch which "
	// launchers run the program that follows them.
	launchers = " bash sh zsh python python3 node ruby php npx bunx uvx "
)

func isAmong(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// unknownOperands returns the bare words that a command gives to a program which may take a password so. No
// list says which of them is one, but the words that belong to a project's commands are in its files.
func unknownOperands(command string) (operands []string) {
	const shortest = 4
	for simple := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("|;&(`\n", r) }) {
		for _, field := range unknownArguments(strings.Fields(simple)) {
			word := strings.Trim(field[strings.LastIndexByte(field, '=')+1:], `"')`)
			if len(word) >= shortest && !strings.ContainsFunc(word, isNotLetter) {
				operands = append(operands, word)
			}
		}
	}
	return operands
}

// unknownArguments returns what a simple command gives to a program that is not an open one, less its subcommand.
func unknownArguments(fields []string) []string {
	isProgram := func(field string) bool {
		return field[0] != '-' && !strings.Contains(field, "=") && !isAmong(launchers, field)
	}
	at := slices.IndexFunc(fields, isProgram)
	if at < 0 {
		return nil
	}
	if inner, _ := shell.Wrapped(fields[at:]); inner > 0 {
		return unknownArguments(fields[at+inner:])
	}
	program, arguments := fields[at], fields[at+1:]
	if !isAmong(openPrograms, shell.Program(program)) {
		if len(arguments) > 0 && arguments[0][0] != '-' {
			return arguments[1:]
		}
		return arguments
	}
	runsAnother := func(field string) bool { return field == "run" || field == "exec" || field == "--" }
	if at = slices.IndexFunc(arguments, runsAnother); at >= 0 {
		return unknownArguments(arguments[at+1:])
	}
	return nil
}
