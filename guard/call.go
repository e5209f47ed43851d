package guard

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/shell"
)

// site is where a command runs.
type site struct {
	scope
	// env holds the assignments that are made for this command alone.
	env *state
	dir string
}

func (e *expander) site() site { return site{scope: e.sc, env: e.st, dir: e.lookUp("PWD")} }

// in returns the site after changing to each folder in turn.
func (at site) in(dirs ...string) site {
	for _, dir := range dirs {
		at.dir = absolute(at.dir, dir)
	}
	return at
}

// shell is the state of a shell that the command starts.
func (at site) shell() *state { return at.env.child().set("PWD", at.dir, true) }

// toolVariables conventionally hold the program that they are named after.
var toolVariables = []string{
	"ar", "awk", "bash", "browser", "bun", "cargo", "cc", "clang", "cmake", "cp", "curl", "cxx", "docker",
	"docker-compose", "dotnet", "editor", "find", "gcc", "git", "go", "gofmt", "gradle", "grep", "helm", "install",
	"java", "javac", "kubectl", "ld", "ln", "make", "mkdir", "mv", "mvn", "mysql", "ninja", "node", "npm", "npx",
	"pager", "perl", "php", "pip", "pnpm", "poetry", "psql", "pytest", "python", "python3", "ranlib", "rm", "rsync",
	"ruby", "ruff", "rustc", "sed", "sh", "ssh", "strip", "sudo", "tar", "terraform", "uv", "visual", "yarn",
}

func oneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

// toolNamedBy returns the program that a word such as "$PYTHON", ${GIT_BIN} or make's $(CC) stands for.
func toolNamedBy(word string) (program string, ok bool) {
	name := strings.Trim(word, `"${}`)
	if name == strings.ToUpper(name) { // $(git) is what git prints
		name = strings.Trim(name, "()")
	}
	program = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	if at := strings.LastIndexByte(program, '-'); oneOf(program[at+1:], "bin", "exe", "executable") && at > 0 {
		program = program[:at]
	}
	if program == "shell" {
		program = "sh"
	}
	return program, oneOf(program, toolVariables...)
}

func (w *walker) call(call *syntax.CallExpr, e *expander) outcome {
	before := e.st
	words := e.fields(call.Args)
	for _, assign := range call.Assigns {
		e.st = e.assign(assign, len(words) > 0)
	}
	if len(words) == 0 {
		return outcome{ok: e.st, failed: e.st}
	}
	if words[0] == unknown || words[0] == somewhere {
		if program, ok := toolNamedBy(shell.Source(e.sc.source, call.Args[0])); ok {
			words[0] = program
		}
	}
	at := e.site()
	if f := w.functions[words[0]]; f != nil {
		// The function may have been defined in a branch that was not taken.
		w.run(words, at)
		return w.callFunction(f, words, e.sc, e.st)
	}
	for len(words) > 1 && oneOf(words[0], "builtin", "command") && !strings.HasPrefix(words[1], "-") {
		words = words[1:]
	}
	if oneOf(words[0], builtins...) {
		return w.builtin(words, at, before)
	}
	return ran(before, w.run(words, at))
}

// consult asks the rules about one command, and reports what they say.
func (w *walker) consult(words []string, at site) (*invocation, finding) {
	name := programName(words[0])
	files := w.rules.filesFor(name)
	in := readInvocation(files, name, words[1:])
	found := w.rules.lists.match(name, words[1:])
	if found.decision == 0 {
		found = w.match(files, in, words, at)
	}
	if at.guessed && found.decision > Allow {
		found.decision, found.detail = Ask, "the program before it may run it as a command"
	}
	w.report(words, found)
	if slices.ContainsFunc(w.rules.broken, func(text []byte) bool { return mentions(text, name) }) {
		w.raise("broken-rules", words, "")
	}
	return in, found
}

// match applies the patterns to a command.
func (w *walker) match(files []*ruleFile, in *invocation, words []string, at site) finding {
	dir := at.in(in.dirs...).dir
	m := matcher{invocation: in, variable: at.env.exported, late: w.late, inScript: w.inScript != ""}
	m.weigh = func(check, path string) weight { return w.places.weigh(check, path, dir, at.remote) }
	found := w.rules.consult(files, m)
	if w.agent.Reviewer == nil || at.remote {
		return found
	}
	step := stepOf(words, at)
	found = w.review(found, files, m, step, dir)
	w.agent.Reviewer.Observe(step)
	w.announceEffects(in, dir)
	return found
}

// programName is the name that rules know a program by. macOS finds RM as rm, and mkfs.ext4 and
// python3.12 are kinds of mkfs and python3. A runner takes prisma@5, alembic==1.13, @mikro-orm/cli,
// npm:prisma or nixpkgs#git.
func programName(word string) string {
	if scope, name, _ := strings.Cut(word, "/"); strings.HasPrefix(scope, "@") && strings.HasPrefix(name, "cli") {
		word = scope[1:]
	}
	name := strings.ToLower(shell.Program(word))
	if version := strings.IndexAny(name, "@=["); version > 0 {
		name = name[:version]
	}
	if source := strings.LastIndexAny(name, ":#"); source > 0 {
		name = name[source+1:]
	}
	if family, _, _ := strings.Cut(name, "."); oneOf(family, "mkfs", "python3") {
		return family
	}
	return name
}

// run judges a program and whatever it would run in turn, and returns what it prints.
func (w *walker) run(words []string, at site) string {
	at.depth++
	w.step(at.scope)
	if len(words) == 0 || w.exhausted(at.scope) {
		return unknown
	}
	if name := shell.Program(words[0]); isUnknown(name) {
		return w.runUnknown(words, name, at)
	}
	in, found := w.consult(words, at)
	if in.grammar.As != "" && in.grammar.Runs == "" && in.depth == 0 {
		if found.rule.Decision == Allow {
			return unknown
		}
		return w.run(append(strings.Fields(in.grammar.As), words[1:]...), at)
	}
	if inner, chdir := shell.Wrapped(words); inner > 0 {
		at.env = at.env.withAssignments(words[1:inner])
		return w.run(words[inner:], at.in(chdir.Value))
	}
	switch in.program {
	case "find":
		return w.find(words[1:], at)
	case "xargs", "parallel":
		return w.xargs(in, at)
	case "sudo", "doas":
		// With no command to run, these and su start a shell that reads its input.
		if in.options.Has("-s", "-i", "--shell", "--login") {
			return w.runInput(nil, at)
		}
	case "su":
		if !in.options.Has(in.grammar.Script...) {
			return w.runInput(nil, at)
		}
	case "env":
		if split := in.options.Named("-S", "--split-string"); len(split) > 0 {
			return w.runScript("env "+split[0].Value+" "+strings.Join(words[split[0].At+2:], " "), nil, at)
		}
	}
	if script := w.content(words[0], at.dir); strings.Contains(words[0], "/") && isShellScript(words[0], script) {
		return w.runScript(script, words[1:], at)
	}
	at = at.in(in.dirs...)
	w.noteEffects(in, at)
	w.judgeShownOver(in, at)
	if found.rule.Decision != Allow {
		w.runRecipes(in, words, at)
	}
	output, ranInner := w.runInner(in, words, at)
	if ranInner || !at.captured {
		return output
	}
	return w.output(in, words, at)
}

func (w *walker) runUnknown(words []string, name string, at site) string {
	switch {
	case name == shellSetup:
		return unknown
	case strings.Contains(name, downloaded):
		w.raise("downloaded-script", words, "")
	case len(words) == 2 && oneOf(words[1], "--help", "--version"):
	default:
		w.raise("unknown-command", words, "")
	}
	// The word may be empty, or a wrapper.
	if len(words) > 1 && !strings.HasPrefix(words[1], "-") {
		w.run(words[1:], at)
	}
	return unknown
}
