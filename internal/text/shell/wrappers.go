package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Program returns the name by which a command's first word is known: /bin/rm is rm.
func Program(word string) string { return word[strings.LastIndexByte(word, '/')+1:] }

// wrapper describes a program that runs the command in its later arguments.
type wrapper struct {
	valued   string // its flags that take a value
	inert    string // its flags with which nothing is run
	chdir    string // its flags that name the folder to run in
	operands int    // how many words of its own come before the command
}

func wrapperNamed(program string) (wrapper, bool) {
	switch program {
	case "sudo":
		return wrapper{
			valued: "-u --user -g --group -h --host -p --prompt -C --close-from -D --chdir -R --chroot -r --role -t --type -T --command-timeout -U --other-user",
			inert:  "-l --list -e --edit", chdir: "-D --chdir",
		}, true
	case "doas", "pkexec":
		return wrapper{valued: "-u --user -C -a"}, true
	case "env":
		return wrapper{valued: "-u --unset -C --chdir -S --split-string -P -a --argv0", inert: "-S --split-string", chdir: "-C --chdir"}, true
	case "command":
		return wrapper{inert: "-v -V"}, true
	case "builtin", "nohup", "setsid", "busybox", "toybox", "noglob", "nocorrect", "chronic", "unbuffer", "fakeroot", "eatmydata":
		return wrapper{}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "time":
		return wrapper{valued: "-f --format -o --output"}, true
	case "nice":
		return wrapper{valued: "-n --adjustment"}, true
	case "ionice":
		return wrapper{valued: "-c --class -n --classdata", inert: "-p --pid"}, true
	case "stdbuf":
		return wrapper{valued: "-i --input -o --output -e --error"}, true
	case "caffeinate":
		return wrapper{valued: "-t -w"}, true
	case "strace", "ltrace":
		return wrapper{valued: "-e -o -p -s -u -E -P -a"}, true
	case "xvfb-run":
		return wrapper{valued: "-n --server-num -s --server-args -e --error-file -f --auth-file -w --wait"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-s --signal -k --kill-after", operands: 1}, true
	case "taskset", "chrt":
		return wrapper{inert: "-p --pid", operands: 1}, true
	}
	return wrapper{}, false
}

// Wrapped looks behind one wrapper, such as sudo, env or timeout, whose later arguments are a
// command. It returns the index in words of that command, or 0 if there is none, and the option
// with which the wrapper changes folder, if any.
func Wrapped(words []string) (inner int, chdir Option) {
	wrapper, ok := wrapperNamed(Program(words[0]))
	if !ok {
		return 0, Option{}
	}
	args := Grammar{Valued: wrapper.valued, InOrder: true}.Read(words[1:])
	if args.Has(wrapper.inert) || len(args.Operands) <= wrapper.operands {
		return 0, Option{}
	}
	if option, ok := args.Find(wrapper.chdir); ok {
		chdir = Option{option.Name, option.Value, option.At + 1}
	}
	for _, at := range args.Operands[wrapper.operands:] {
		name, _, assigns := strings.Cut(words[at+1], "=")
		if name != "-" && (!assigns || !syntax.ValidName(name)) {
			return at + 1, chdir
		}
	}
	return 0, Option{}
}

// MaxWrappers is how many wrappers Unwrap looks behind.
const MaxWrappers = 32

// Unwrap returns words from the program that does the work: `sudo -u app env CI=1 make x` is `make x`.
func Unwrap(words []string) []string {
	for i := 0; i < MaxWrappers && len(words) > 0; i++ {
		inner, _ := Wrapped(words)
		if inner == 0 {
			break
		}
		words = words[inner:]
	}
	return words
}
