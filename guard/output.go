package guard

import (
	"cmp"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

// setupCommands are the subcommands with which tools print code that sets up a shell.
var setupCommands = []string{
	"init", "env", "shellenv", "hook", "shell.bash", "activate", "completion", "export", "docker-env",
	"virtualenv-init",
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
		const dir = "/tmp/tmp.XXXXXXXXXX" // wherever it really lies, it is new and holds nothing else
		w.places.made[dir] = true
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
		if top, inGit := worktree.Top(at.dir); inGit && !at.remote && in.options.Has("--show-toplevel") {
			return top + "\n"
		}
		return unknown
	}
	if len(words) > 1 && oneOf(words[1], setupCommands...) {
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
	format, args := words[0], words[1:]
	for {
		text, used, err := expand.Format(nil, format, args)
		output += text
		if err != nil || len(output) > maxOutput {
			return unknown
		}
		args = args[used:]
		if used == 0 || len(args) == 0 {
			return output
		}
	}
}
