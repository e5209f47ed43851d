package discard

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

func (g *repo) checkout(c gitCommand) error {
	source, pathspecs := c.operand(0), c.paths
	switch {
	case c.hasPaths && len(c.operands) > 1:
		return errUnread
	case c.hasPaths:
	case len(c.operands) > 0 && g.resolve(source) != "":
		pathspecs = c.operands[1:]
	case len(c.operands) == 1 && c.options.Has("-f", "--force") && !g.isPath(c): // a branch that is yet to be made
	default:
		source, pathspecs = "", c.operands
	}
	if len(pathspecs) == 0 {
		return g.restore(g.top, cmp.Or(source, "HEAD"), nil)
	}
	return g.restore(c.dir, source, pathspecs)
}

// restore claims what is lost when the pathspecs, or all files, are made as the source revision has
// them. With no source they come from the index, which stays as it is.
func (g *repo) restore(dir, source string, pathspecs []string) error {
	if err := g.checkMoves(g.top); err != nil {
		return err
	}
	pathspecs = append([]string{"--"}, pathspecs...)
	if err := g.checkWatched(dir, pathspecs); err != nil {
		return err
	}
	changes, err := status(g.ctx, dir, append([]string{"--untracked-files=no"}, pathspecs...)...)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if source == "" && change.unstaged == ' ' {
			continue
		}
		if err := g.claimChange(change, source != ""); err != nil {
			return err
		}
	}
	if source == "" {
		return nil
	}
	return g.claimOverwritten(dir, g.revision(source), pathspecs)
}

// checkWatched refuses files whose changes git is told not to look for, and yet overwrites.
func (g *repo) checkWatched(dir string, pathspecs []string) error {
	out, err := g.git(dir, append([]string{"ls-files", "-z", "-v"}, pathspecs...)...)
	for _, record := range worktree.SplitNUL(out) {
		if file, unwatched := strings.CutPrefix(record, "h "); unwatched {
			return fmt.Errorf("git is told to assume that %s is unchanged", file)
		}
	}
	return err
}

func (g *repo) claimChange(c change, losesIndex bool) error {
	o := g.owner
	if g.isCommittedSince(c.path) {
		o.uncommitted = nil
	}
	if g.stashed { // nothing of anyone's is lost, unless the stash fails; the copy is for that
		o = owner{history: history{start: o.start}, top: o.top, known: true}
	}
	file := filepath.Join(g.top, c.path)
	isAdded := (c.staged == 'A' || c.unstaged == 'A') && !g.stashed
	if err := cmp.Or(g.claimInTheWay(o, file), g.claim(o, file, isAdded)); err != nil {
		return err
	}
	if !o.known {
		return fmt.Errorf("%s may have been changed before this conversation began", c.path)
	}
	stagedDiffers := strings.IndexByte("AMT", c.staged) >= 0 && strings.IndexByte("DMT", c.unstaged) >= 0
	if losesIndex && stagedDiffers {
		staged, err := g.git(g.top, "cat-file", "blob", ":0:"+c.path)
		if err != nil {
			return err
		}
		return g.doomed.addStaged(file, staged)
	}
	return nil
}

// isCommittedSince reports whether a file that was uncommitted at the start is now in the branch's
// history exactly as it was then, so that any change to it is a later one.
func (g *repo) isCommittedSince(path string) bool {
	at, listed := slices.BinarySearch(g.owner.uncommitted, path)
	if !listed || g.owner.blobs[at] == "" {
		return false
	}
	since := "HEAD"
	if g.owner.head != "" {
		since = g.owner.head + "..HEAD"
	}
	commit, _ := g.git(g.top, "--literal-pathspecs", "log", "-1", "--format=%H", "--no-show-signature",
		"--find-object="+g.owner.blobs[at], since, "--", path) // with an error, the file stays a person's
	return len(commit) > 0
}

// claimInTheWay claims a file or symlink that stands where git needs a folder for the file.
func (g *repo) claimInTheWay(o owner, file string) error {
	for dir := filepath.Dir(file); dir != g.top; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return g.claim(o, dir, true)
		}
	}
	return nil
}

// claimOverwritten claims the untracked files at paths that the source has.
func (g *repo) claimOverwritten(dir, source string, pathspecs []string) error {
	commit := g.resolve(source)
	if commit == "" { // it may be fetched first, and then hold any path
		return g.claimUntracked(dir, append([]string{"--exclude-standard"}, pathspecs...))
	}
	args := []string{"diff-index", "--cached", "--name-only", "--diff-filter=D", "--no-renames", "-z", commit}
	out, err := g.git(dir, append(args, pathspecs...)...)
	for _, name := range worktree.SplitNUL(out) {
		file := filepath.Join(g.top, name)
		err = cmp.Or(err, g.claimInTheWay(g.owner, file))
		if safefile.Exists(file) {
			err = cmp.Or(err, g.claim(g.owner, file, true))
		}
	}
	return err
}

func (g *repo) clean(c gitCommand, pathspecs []string) error {
	var args []string
	if !c.options.Has("-x") {
		args = append(args, "--exclude-standard")
	}
	if c.options.Has("-X") {
		args = append(args, "--ignored")
	}
	for _, exclude := range c.options.Named("-e", "--exclude") {
		args = append(args, "--exclude="+exclude.Value)
	}
	if err := g.checkMoves(g.top); err != nil {
		return err
	}
	return g.claimUntracked(c.dir, slices.Concat(args, []string{"--"}, pathspecs))
}

func (g *repo) claimUntracked(dir string, args []string) error {
	out, err := g.git(dir, append([]string{"ls-files", "-z", "--others", "--full-name"}, args...)...)
	if err != nil {
		return err
	}
	for _, name := range worktree.SplitNUL(out) {
		if err := g.claim(g.owner, filepath.Join(g.top, name), true); err != nil {
			return err
		}
	}
	return nil
}

// removeWorktree claims what `git worktree remove` would refuse to delete without force.
func (r *Review) removeWorktree(dir string) error {
	if r.makesRepo && !safefile.Exists(dir) {
		return r.checkMoves(dir)
	}
	g, err := r.repoAt(dir)
	if err != nil || g.top != dir {
		return cmp.Or(err, errUnread)
	}
	if err := g.restore(dir, "HEAD", nil); err != nil {
		return err
	}
	return g.claimUntracked(dir, []string{"--exclude-standard"})
}
