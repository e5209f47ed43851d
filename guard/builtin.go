package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/terraphim/tkg/internal/shellcmd"
	"github.com/terraphim/tkg/internal/worktree"
)

// builtin follows the commands that change the shell itself.
func (w *walker) builtin(words []string, at site, st *state) (result outcome, ok bool) {
	if !shellcmd.Listed("cd pushd popd exit set shift unset read getopts mapfile readarray eval source . trap", words[0]) {
		return result, false
	}
	in, _ := w.consult(words, at)
	operands := in.rest
	switch words[0] {
	case "cd", "pushd", "popd":
		return w.changeDir(words[0], operands, at, st), true
	case "exit":
		return outcome{}, true
	case "set":
		st = setOptions(words[1:], st)
	case "shift":
		_, rest, _ := strings.Cut(st.get("@").values[0], wordBreak)
		if len(operands) > 0 || len(st.get("@").values) > 1 {
			rest = unknown
		}
		st = st.set("@", cmp.Or(rest, unknown), false)
	case "unset", "getopts", "mapfile", "readarray":
		for _, name := range operands {
			st = st.set(name, unknown, false)
		}
	case "read":
		st = read(operands, at.stdin, st)
	case "eval":
		return w.evaluate(strings.Join(words[1:], " "), at.scope, at.env), true
	case "source", ".":
		if script := w.scriptInput(operands, at); script != "" {
			return w.evaluate(script, at.scope, at.env), true
		}
	case "trap":
		if len(operands) > 1 && operands[0] != "-" {
			w.deferred = append(w.deferred, func(last *state) { w.evaluate(operands[0], at.scope, last) })
		}
	}
	return ran(st, ""), true
}

func (w *walker) changeDir(command string, operands []string, at site, st *state) outcome {
	targets := operands[:min(1, len(operands))]
	switch {
	case command == "popd":
		targets = st.get("DIRSTACK").values
		st = st.set("DIRSTACK", unknown, false)
	case len(operands) == 0:
		targets = st.get("HOME").values
	case operands[0] == "-":
		targets = st.get("OLDPWD").values
	}
	if command == "pushd" {
		st = st.set("DIRSTACK", at.dir, false)
	}
	result := outcome{}
	for _, target := range targets {
		dir := filepath.Clean(absolute(at.dir, strings.ReplaceAll(target, unknown, somewhere)))
		result.ok = join(result.ok, st.set("OLDPWD", at.dir, false).set("PWD", dir, true))
		// After `cd missing; rm -rf *` the shell is still where it was.
		if at.remote || !w.places.willExist(dir) {
			result.failed = st.set("PWD", at.dir, true)
		}
	}
	return result
}

func setOptions(words []string, st *state) *state {
	next := *st
	for i, word := range words {
		switch on := strings.HasPrefix(word, "-"); {
		case word == "--":
			return next.set("@", strings.Join(words[i+1:], wordBreak), false)
		case i > 0 && strings.HasSuffix(words[i-1], "o"):
			on = strings.HasPrefix(words[i-1], "-")
			word = map[string]string{"errexit": "e", "nounset": "u"}[word]
			fallthrough
		case on, strings.HasPrefix(word, "+"):
			if strings.Contains(word, "e") {
				next.errexit = on
			}
			if strings.Contains(word, "u") {
				next.nounset = on
			}
		default:
			return next.set("@", strings.Join(words[i:], wordBreak), false)
		}
	}
	return &next
}

// read gives a lone variable each line of the input, as a loop around it would.
func read(names []string, input string, st *state) *state {
	lines := strings.FieldsFunc(input, func(r rune) bool { return r == '\n' || r == 0 })
	if len(names) != 1 || len(lines) == 0 || len(lines) > maxVariants {
		lines = []string{unknown}
	}
	for _, name := range names {
		st = st.put(variable{name: name, values: lines})
	}
	return st
}

// noteEffects remembers the changes to files that later commands of the line depend on.
func (w *walker) noteEffects(in *invocation, at site) {
	if at.remote || len(in.rest) == 0 {
		return
	}
	switch in.program {
	case "mkdir":
		for _, dir := range in.rest {
			w.places.made.add(filepath.Clean(absolute(at.dir, dir)))
		}
	case "mv", "ln":
		w.places.filled.add(filepath.Clean(absolute(at.dir, in.rest[len(in.rest)-1])))
	case "tee":
		for _, file := range in.rest {
			w.save(redirection{absolute(at.dir, file), len(in.values("-a --append")) > 0}, at.stdin)
		}
	case "curl", "wget":
		for _, file := range in.values("-o -O --output --output-document") {
			w.save(redirection{path: absolute(at.dir, file)}, downloaded)
		}
	}
}

// output returns what a program prints, as far as that can be told.
func (w *walker) output(in *invocation, words []string, at site) string {
	switch in.program {
	case "echo":
		return echo(words[1:])
	case "printf":
		return printf(words[1:])
	case "true", "false", ":", "test", "[", "mkdir":
		return ""
	case "cat":
		if len(in.rest) <= 1 {
			return cmp.Or(w.scriptInput(in.rest, at), unknown)
		}
	case "tee", "sort", "uniq", "head", "tail", "grep":
		// These pass on some of their input, so all of it is the worst that can happen.
		if in.program == "tee" || len(in.rest) == 0 || in.program == "grep" && len(in.rest) == 1 {
			return cmp.Or(at.stdin, unknown)
		}
	case "pwd":
		return at.dir + "\n"
	case "mktemp":
		dir := filepath.Join("/tmp", "tmp.XXXXXXXXXX")
		w.places.made.add(dir)
		return dir + "\n"
	case "which", "command", "type":
		if len(in.rest) == 1 {
			return in.rest[0] + "\n"
		}
	case "realpath", "readlink", "dirname":
		if len(in.rest) == 1 && !isUnknown(in.rest[0]) {
			if in.program == "dirname" {
				return filepath.Dir(in.rest[0]) + "\n"
			}
			return filepath.Clean(absolute(at.dir, in.rest[0])) + "\n"
		}
		return somewhere
	case "date", "whoami", "id", "uname", "hostname", "nproc", "basename":
		return somewhere
	case "curl", "wget", "fetch":
		return downloaded
	case "ssh-agent", "dircolors", "lesspipe":
		return shellSetup
	case "git":
		if top, inGit := worktree.Top(at.dir); inGit && !at.remote && len(in.values("--show-toplevel")) > 0 {
			return top + "\n"
		}
		return unknown
	}
	if len(words) > 1 && shellcmd.Listed("init env shellenv hook shell.bash activate completion export docker-env virtualenv-init", words[1]) {
		return shellSetup
	}
	return unknown
}

func echo(words []string) string {
	escapes := false
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		escapes, words = escapes || strings.Contains(words[0], "e"), words[1:]
	}
	if text := strings.Join(words, " "); !escapes {
		return text + "\n"
	}
	return printf([]string{`%b\n`, strings.Join(words, " ")})
}

func printf(words []string) (output string) {
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 || words[0] == "-v" {
		return ""
	}
	format, args := words[0], slices.Clone(words[1:])
	for {
		text, used, err := expand.Format(nil, format, args)
		if output += text; err != nil || len(output) > maxOutput {
			return unknown
		}
		if args = args[used:]; used == 0 || len(args) == 0 {
			return output
		}
	}
}
