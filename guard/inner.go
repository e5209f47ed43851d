package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
)

// isShellScript goes by a file's first line, or else by its name: `go run ./a.go` starts no shell.
func isShellScript(path, text string) bool {
	firstLine, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(firstLine, "#!") {
		return strings.HasSuffix(firstLine, "sh") || strings.Contains(firstLine, "sh -")
	}
	return text != "" && oneOf(filepath.Ext(path), "", ".sh", ".bash", ".zsh")
}

func (w *walker) runScript(script string, parameters []string, at site) string {
	return w.script(script, at.scope, at.shell().set("@", strings.Join(parameters, wordBreak), false)).output
}

// runInner judges the command, script or SQL that a program is given, if it is given one.
func (w *walker) runInner(in *invocation, words []string, at site) (output string, ok bool) {
	grammar := in.grammar
	if grammar.Remote {
		at.remote, at.env, at.dir = true, startingState(remoteHome, remoteHome, ""), remoteHome
	}
	scripts := in.values(grammar.Script...)
	for _, script := range scripts {
		output = concat(output, w.runScript(script, nil, at))
	}
	for _, code := range in.values(grammar.Code...) {
		w.inlineSQL(code, words, at)
	}
	if marker := slices.IndexFunc(words, func(word string) bool { return oneOf(word, grammar.After...) }); marker > 0 {
		w.runCommand(words[marker+1:], at)
	}
	switch grammar.Runs {
	case "":
		if len(grammar.Names) == 0 {
			w.guessWrapped(words, at)
		}
	case runsCommand, runsPackage:
		if len(scripts) == 0 && (len(in.rest) > 1 || len(in.rest) == 1 && grammar.Runs == runsCommand) {
			return w.runCommand(append(strings.Fields(grammar.As), in.rest...), at), true
		}
	case runsScript:
		if len(in.rest) > 0 {
			return w.runScript(strings.Join(in.rest, " "), nil, at), true
		}
		return w.runInput(nil, at), true
	case runsScripts:
		for _, script := range in.rest {
			w.runScript(script, nil, at)
		}
	case runsShell:
		if len(in.rest) > 0 && strings.HasPrefix(in.rest[0], "+") { // an option that is turned off
			off := len(words) - len(in.rest)
			next := off + 1
			if strings.HasSuffix(strings.ToLower(words[off]), "o") {
				next = min(next+1, len(words))
			}
			return w.run(slices.Concat(words[:off], words[next:]), at), true
		}
		return w.runShell(in, at), true
	case runsInterpreter:
		w.runInterpreter(in, words, at)
	case runsSQL:
		for _, file := range in.values("-f", "--file") {
			w.sql(w.content(file, at.dir), at)
		}
		for _, text := range slices.Concat(in.values(grammar.SQL...), in.rest, []string{at.stdin}) {
			w.sql(text, at)
		}
	}
	return output, len(scripts) > 0
}

// runCommand judges what a runner is given. Some take assignments first, or the whole line as one word.
func (w *walker) runCommand(words []string, at site) string {
	if len(words) == 1 && strings.Contains(words[0], " ") && !at.remote && !isFile(absolute(at.dir, words[0])) {
		return w.runScript(words[0], nil, at)
	}
	if len(words) > 2 && words[1] == "--" && !oneOf(programName(words[0]), takesNoCommand...) {
		words = slices.Concat(words[:1], words[2:]) // the runner's own, before the program's arguments
	}
	if len(words) > 0 {
		if _, _, assigns := shell.Assignment(words[0]); assigns && !strings.Contains(words[0], "==") {
			words = append([]string{"env"}, words...)
		}
	}
	return w.run(words, at)
}

// takesNoCommand are programs for which the words after -- are text, names, or another program's arguments.
var takesNoCommand = []string{
	"echo", "printf", "grep", "egrep", "fgrep", "rg", "ag", "ack", "fd", "cat", "ls", "man", "which", "whatis",
	"type", "pgrep", "logger", "touch", "sed", "awk", "test", "[", "tkg", "cargo", "dotnet", "pytest", "tox",
}

// guessWrapped judges what follows -- in a program that the rules do not describe, or the git that follows its name.
func (w *walker) guessWrapped(words []string, at site) {
	inner := words[slices.Index(words, "--")+1:]
	if len(words) > 1 && words[1] == "git" {
		inner = words[1:]
	}
	isCommand := len(inner) < len(words) && len(inner) > 1 && !isUnknown(inner[0])
	if isCommand && !oneOf(programName(words[0]), takesNoCommand...) {
		at.guessed = true
		w.runCommand(inner, at)
	}
}

func (w *walker) runShell(in *invocation, at site) string {
	at.foreign = in.program == "fish"
	switch {
	case in.options.Has("-n"): // only checks the syntax
		return ""
	case in.options.Has("-c") && len(in.rest) > 0:
		st := at.shell().set("@", strings.Join(in.rest[min(2, len(in.rest)):], wordBreak), false)
		if len(in.rest) > 1 {
			st = st.set("0", in.rest[1], false)
		}
		st.errexit, st.nounset = in.options.Has("-e"), in.options.Has("-u")
		return w.script(in.rest[0], at.scope, st).output
	case in.options.Has("-s"):
		return w.runInput(append([]string{"-"}, in.rest...), at)
	}
	w.runByName(in.rest, at)
	return w.runInput(in.rest, at)
}

// runInput judges the script that a shell reads from the file in its first operand, or else from
// standard input.
func (w *walker) runInput(operands []string, at site) string {
	script := w.scriptInput(operands, at)
	if script == "" {
		return unknown
	}
	if readsStdin(operands) {
		at.stdin = ""
	}
	return w.runScript(script, operands[min(1, len(operands)):], at)
}

func readsStdin(operands []string) bool {
	return len(operands) == 0 || operands[0] == "-" || operands[0] == "/dev/stdin"
}

func (w *walker) scriptInput(operands []string, at site) string {
	if readsStdin(operands) {
		return at.stdin
	}
	return w.content(operands[0], at.dir)
}

// xargs judges the command that xargs or parallel would build from its input.
func (w *walker) xargs(in *invocation, at site) string {
	command, input := in.rest, at.stdin
	if split := slices.Index(command, ":::"); split >= 0 {
		command, input = command[:split], strings.Join(command[split+1:], "\n")
	}
	if in.options.Has("-a", "--arg-file") {
		input = ""
	}
	items := strings.Fields(strings.NewReplacer(unknown, anyList, "\x00", " ").Replace(cmp.Or(input, anyList)))
	at.stdin = ""
	if in.program == "parallel" && len(command) == 1 {
		command = strings.Fields(command[0])
	}
	slot := ""
	if slots := in.values("-I", "-J", "-i", "--replace"); len(slots) > 0 {
		slot = cmp.Or(slots[0], "{}")
	} else if in.program == "parallel" && strings.Contains(strings.Join(command, " "), "{}") {
		slot = "{}"
	}
	if slot == "" {
		if len(command) > 0 {
			w.run(slices.Concat(command, items), at)
		}
		return unknown
	}
	w.runEach(command, slot, items, at)
	return unknown
}

// runEach judges the command once for each item, which takes the place of slot.
func (w *walker) runEach(command []string, slot string, items []string, at site) {
	for _, item := range items {
		words := make([]string, len(command))
		for i, word := range command {
			w.expanded += wordCost + len(word) + strings.Count(word, slot)*len(item)
			if w.exhausted(at.scope) {
				return
			}
			words[i] = strings.ReplaceAll(word, slot, item)
		}
		w.run(words, at)
	}
}
