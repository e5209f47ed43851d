package discard

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/shell"
)

// gitCommand is one run of git, taken apart.
type gitCommand struct {
	name string
	// dir is where it runs, after any -C, free of symlinks.
	dir     string
	options shell.Options
	// operands come before any --, and paths after it.
	operands, paths []string
	hasPaths        bool
	// plain is false if it has words that are not known, or options of git's own that could redirect it.
	plain bool
}

var gitGrammar = shell.Grammar{Valued: []string{"-C", "-c", "--git-dir", "--work-tree"}, InOrder: true}

// valuedIn returns the options of a subcommand that take a value.
func valuedIn(name string) []string {
	switch name {
	case "checkout", "switch":
		return []string{"-b", "-B", "-c", "-C", "--create", "--orphan"}
	case "restore":
		return []string{"-s", "--source"}
	case "clean":
		return []string{"-e", "--exclude"}
	case "stash", "tag", "merge":
		return []string{"-m", "--message"}
	}
	return nil
}

func readGit(step guard.Step) (c gitCommand) {
	words := step.Words[1:]
	own := gitGrammar.Read(words)
	if len(own.Operands) == 0 {
		return gitCommand{dir: step.Dir}
	}
	c.dir = step.Dir
	for _, chdir := range own.Options.Named("-C") {
		c.dir = project.UserPath(c.dir, chdir.Value)
	}
	c.dir = safefile.Resolve(c.dir)
	c.plain = !step.Opaque && hasOnly(own.Options, "-C", "-P", "--no-pager", "--no-optional-locks")
	c.name, words = words[own.Operands[0]], words[own.Operands[0]+1:]
	args := shell.Grammar{Valued: valuedIn(c.name)}.Read(words)
	c.options, c.hasPaths = args.Options, args.DoubleDash >= 0
	for _, at := range args.Operands {
		if c.hasPaths && at > args.DoubleDash {
			c.paths = append(c.paths, words[at])
		} else {
			c.operands = append(c.operands, words[at])
		}
	}
	return c
}

func hasOnly(options shell.Options, names ...string) bool {
	return len(options.Named(names...)) == len(options)
}

// takes reports whether the command has no options but these and --quiet. Any other could widen what it destroys.
func (c gitCommand) takes(names ...string) bool {
	return c.plain && hasOnly(c.options, append(names, "-q", "--quiet")...)
}

func (c gitCommand) operand(i int) string {
	if i < len(c.operands) {
		return c.operands[i]
	}
	return ""
}

func (c gitCommand) value(names ...string) (value string) {
	for _, option := range c.options.Named(names...) {
		value = option.Value
	}
	return value
}

var errUnread = errors.New("tkg cannot tell what this form of the command would discard")

func (r *Review) claimGit(c gitCommand) error {
	if !c.plain {
		return errUnread
	}
	if r.makesRepo && !safefile.Exists(c.dir) {
		return r.checkMoves(c.dir) // all that will be there comes from the line itself
	}
	g, err := r.repoAt(c.dir)
	if err != nil {
		return err
	}
	all := slices.Concat(c.operands, c.paths)
	switch {
	case c.name == "checkout" && c.takes("-f", "--force", "-b", "--detach", "-t", "--track", "--no-track"):
		return g.checkout(c)
	case c.name == "switch" && c.takes("-f", "--force", "--discard-changes", "-c", "--create", "-d", "--detach"):
		return g.restore(g.top, cmp.Or(c.operand(0), "HEAD"), nil)
	case c.name == "restore" && c.takes("-W", "--worktree", "-s", "--source"):
		return g.restore(c.dir, c.value("-s", "--source"), all)
	case c.name == "restore" && c.takes("-W", "--worktree", "-s", "--source", "-S", "--staged"):
		return g.restore(c.dir, cmp.Or(c.value("-s", "--source"), "HEAD"), all)
	case c.name == "rm" && c.takes("-f", "--force", "-r", "--ignore-unmatch"):
		return g.restore(c.dir, "HEAD", all)
	case c.name == "reset" && c.takes("--hard", "--merge") && len(all) <= 1:
		return g.reset(cmp.Or(c.operand(0), "HEAD"))
	case c.name == "clean" && c.takes("-f", "--force", "-d", "-x", "-X", "-e", "--exclude"):
		return g.clean(c, all)
	case c.name == "branch" && c.takes("-D", "-d", "--delete", "-f", "--force", "-r", "--remotes"):
		return g.forceBranch(c, all)
	case c.name == "stash" && c.takes():
		return g.dropStash(c.operand(0) == "clear", c.operand(1))
	case c.name == "worktree" && c.takes("-f", "--force") && len(all) == 2:
		return r.removeWorktree(safefile.Resolve(project.UserPath(c.dir, all[1])))
	}
	return errUnread
}

// observeGit notes what a command does to the branches, the stashes and the files.
func (r *Review) observeGit(step guard.Step) {
	c := readGit(step)
	top, inGit := worktree.Top(c.dir)
	if c.name == "init" || c.name == "clone" || c.name == "worktree" && c.operand(0) == "add" {
		r.makesRepo = true
	} else if inGit {
		r.repo(top).observe(c)
	}
}
