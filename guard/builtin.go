package guard

import (
	"cmp"
	"path/filepath"
	"strings"
)

var builtins = []string{
	"cd", "pushd", "popd", "exit", "set", "shift", "unset", "read", "getopts", "mapfile", "readarray", "eval",
	"source", ".", "trap",
}

// builtin follows the commands that change the shell itself.
func (w *walker) builtin(words []string, at site, st *state) outcome {
	in, _ := w.consult(words, at)
	operands := in.rest
	switch words[0] {
	case "cd", "pushd", "popd":
		return w.changeDir(words[0], operands, at, st)
	case "exit":
		return outcome{}
	case "set":
		st = setOptions(words[1:], st)
	case "shift":
		_, rest, _ := strings.Cut(st.get("@").values[0], wordBreak)
		if len(operands) > 0 || len(st.get("@").values) > 1 {
			rest = unknown
		}
		st = st.set("@", cmp.Or(rest, unknown), false)
	case "unset":
		for _, name := range operands {
			st = st.put(variable{name: name, values: []string{unknown}})
		}
	case "getopts", "mapfile", "readarray":
		for _, name := range operands {
			st = st.set(name, unknown, false)
		}
	case "read":
		st = read(operands, at.stdin, st)
	case "eval":
		return w.evaluate(strings.Join(words[1:], " "), at.scope, at.env)
	case "source", ".":
		if script := w.scriptInput(operands, at); script != "" {
			return w.evaluate(script, at.scope, at.env)
		}
	case "trap":
		if len(operands) > 1 && operands[0] != "-" {
			w.deferred = append(w.deferred, func(last *state) { w.evaluate(operands[0], at.scope, last) })
		}
	}
	return ran(st, "")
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
		dir := filepath.Clean(absolute(at.dir, notEmpty(target)))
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
		case i > 0 && strings.HasSuffix(words[i-1], "o") && strings.ContainsAny(words[i-1][:1], "-+"):
			on = strings.HasPrefix(words[i-1], "-")
			next.errexit = word == "errexit" && on || word != "errexit" && next.errexit
			next.nounset = word == "nounset" && on || word != "nounset" && next.nounset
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

// noteEffects remembers the changes to files and branches that later commands of the line depend on.
func (w *walker) noteEffects(in *invocation, at site) {
	if in.program == "git" && !at.remote {
		w.places.noteSwitch(in, at.dir)
	}
	if at.remote || len(in.rest) == 0 {
		return
	}
	switch in.program {
	case "mkdir":
		for _, dir := range in.rest {
			w.places.made[filepath.Clean(absolute(at.dir, dir))] = true
		}
	case "mv", "ln":
		destination := absolute(at.dir, in.rest[len(in.rest)-1])
		if filepath.IsAbs(destination) && len(destination) <= maxPath {
			w.places.filled[target(filepath.Clean(destination))] = true
		}
	case "tee":
		for _, file := range in.rest {
			w.save(redirection{absolute(at.dir, file), in.options.Has("-a", "--append")}, at.stdin)
		}
	case "curl", "wget":
		for _, file := range outputsOf(in) {
			w.save(redirection{path: absolute(at.dir, file)}, downloaded)
		}
	}
}
