package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// weighRefspec tells whether a push goes to main, to master, or to a remote's default branch.
func (p *places) weighRefspec(refspec, dir string, remote bool) weight {
	branch := strings.TrimPrefix(refspec[strings.IndexByte(refspec, ':')+1:], "+")
	defaults := []string{"main", "master"}
	if top, inGit := worktree.Top(dir); inGit && !remote {
		if branch == "HEAD" || branch == "@" {
			branch = p.currentBranch(top)
		}
		heads, _ := worktree.Git(top, nil, "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD")
		defaults = append(defaults, strings.Fields(string(heads))...)
	}
	return weightOf(slices.Contains(defaults, strings.TrimPrefix(branch, "refs/heads/")))
}

// weighUpstream does the same for the branch that a bare `git push` goes to.
func (p *places) weighUpstream(dir string, remote bool) weight {
	top, inGit := worktree.Top(dir)
	if !inGit || remote {
		return weight{}
	}
	// With no branch or no upstream, git prints nothing here and would push nothing.
	branch := "refs/heads/" + cmp.Or(p.currentBranch(top), "HEAD")
	upstream, _ := worktree.Git(top, nil, "for-each-ref", "--format=%(push:lstrip=3)", branch)
	return p.weighRefspec(strings.TrimSpace(string(upstream)), dir, false)
}

// switched is the branch that a line has switched a work tree to, and the one that it left. An empty name is
// that of the branch which the line started on.
type switched struct{ current, previous string }

// branchBeforeLine is git's name for the branch that `git switch -` would go to.
const branchBeforeLine = "@{-1}"

func (p *places) currentBranch(top string) string {
	current := p.switches[top].current
	if current != "" && current != branchBeforeLine {
		return current
	}
	ask := []string{"branch", "--show-current"}
	if current == branchBeforeLine {
		ask = []string{"rev-parse", "--abbrev-ref", current}
	}
	name, _ := worktree.Git(top, nil, ask...) // a detached HEAD has none
	return strings.TrimSpace(string(name))
}

// noteSwitch follows `git switch` and `git checkout` to another branch.
func (p *places) noteSwitch(in *invocation, dir string) {
	if !oneOf(in.subcommand(), "checkout", "switch") || in.afterDoubleDash || in.options.Has("-p", "--patch") {
		return
	}
	top, _ := worktree.Top(dir)
	before, hasSwitched := p.switches[top]
	if !hasSwitched {
		before.previous = branchBeforeLine
	}
	switch name := switchTarget(in, dir); name {
	case "":
	case "-":
		p.switches[top] = switched{before.previous, before.current}
	default:
		p.switches[top] = switched{name, before.current}
	}
}

// switchTarget returns the branch that a checkout or switch goes to, or nothing if it only restores files.
func switchTarget(in *invocation, dir string) string {
	// Before the subcommand, -c gives a setting and -C a folder.
	isNewBranch := func(value string) bool { return !strings.Contains(value, "=") && !slices.Contains(in.dirs, value) }
	values := in.values("-b", "-B", "-c", "-C")
	if at := slices.IndexFunc(values, isNewBranch); at >= 0 {
		return values[at]
	}
	if len(in.operands) < 2 || len(in.operands) > 2 && in.subcommand() == "checkout" {
		return ""
	}
	name := in.operands[1].text
	if in.subcommand() == "checkout" && (hasGlob(name) || safefile.Exists(absolute(dir, name))) {
		if _, err := worktree.Git(dir, nil, "show-ref", "--verify", "--quiet", "refs/heads/"+name); err != nil {
			return ""
		}
	}
	return name
}
