package discard

import (
	"cmp"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// repo is one work tree, as the line will have left it by the command under review.
type repo struct {
	*Review
	top   string
	owner owner

	// stashed says that the changes to tracked files have been put in a stash.
	stashed bool
	// stashesMoved says that stash@{N} no longer names what it does now.
	stashesMoved bool
	// branch is the one that the line has switched to, or empty.
	branch string
	// pins are the revisions that new branches, tags and merges will keep, by the ref that keeps them.
	pins map[string]string
	// gone are the refs that the line deletes or moves.
	gone []string
}

func (r *Review) repo(top string) *repo {
	if r.repos[top] == nil {
		r.repos[top] = &repo{Review: r, top: top, pins: map[string]string{}}
	}
	return r.repos[top]
}

// repoAt returns the work tree around dir, ready to review a command.
func (r *Review) repoAt(dir string) (*repo, error) {
	o, err := r.ownerIn(dir)
	if err != nil {
		return nil, err
	}
	if o.top == "" {
		return nil, worktree.ErrNotInGit
	}
	g := r.repo(o.top)
	g.owner = o
	return g, nil
}

// observe runs no git, since most lines discard nothing.
func (g *repo) observe(c gitCommand) {
	created := c.value("-b", "-c", "--create")
	switch {
	case c.name == "stash":
		g.observeStash(c)
	case c.name == "mv":
		g.movedInto = append(g.movedInto, g.top)
	case (c.name == "checkout" || c.name == "switch") && created != "" && c.plain:
		g.pins["refs/heads/"+created] = g.revision(cmp.Or(c.operand(0), "HEAD"))
		g.branch = created
	case c.name == "switch", c.name == "checkout" && len(c.operands) == 1 && !c.hasPaths && !g.isPath(c):
		g.branch = c.operand(0)
	case c.name == "branch" && c.takes() && len(c.operands) > 0:
		g.pins["refs/heads/"+c.operand(0)] = g.revision(cmp.Or(c.operand(1), "HEAD"))
	case c.name == "tag" && c.takes("-a", "-m", "--message") && len(c.operands) > 0:
		g.pins["refs/tags/"+c.operand(0)] = g.revision(cmp.Or(c.operand(1), "HEAD"))
	case c.name == "merge" && c.takes("--ff-only", "--no-ff", "--no-edit", "-m") && len(c.operands) == 1:
		g.pins["merge of "+c.operand(0)] = c.operand(0)
	}
}

func (g *repo) isPath(c gitCommand) bool {
	return safefile.Exists(project.UserPath(c.dir, c.operand(0)))
}

func (g *repo) observeStash(c gitCommand) {
	switch verb := cmp.Or(c.operand(0), "push"); verb {
	case "push", "save":
		isWhole := !c.hasPaths && (verb == "save" || len(c.operands) <= 1)
		g.stashed = isWhole && c.takes("-u", "--include-untracked", "-a", "--all", "-m", "--message")
	case "pop", "branch":
		if !g.stashed || c.operand(1) != "" { // the only copy of an older stash is now in the files
			g.movedInto = append(g.movedInto, g.top)
		}
		g.stashed = false
	case "drop", "clear":
		g.stashed = false
	default:
		return
	}
	g.stashesMoved = true
}

// revision names now what rev will name after the line's switch of branch.
func (g *repo) revision(rev string) string {
	if rest, relative := strings.CutPrefix(rev, "HEAD"); relative && g.branch != "" {
		return cmp.Or(g.pins["refs/heads/"+g.branch], g.branch) + rest
	}
	return rev
}

// resolve returns the commit that rev names, or nothing.
func (g *repo) resolve(rev string) string {
	commit, _ := g.git(g.top, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	return strings.TrimSpace(string(commit))
}
