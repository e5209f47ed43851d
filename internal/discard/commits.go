package discard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

const stashRef = "refs/stash"

func (g *repo) reset(target string) error {
	if err := g.restore(g.top, target, nil); err != nil || target == "HEAD" {
		return err
	}
	ref := "refs/heads/" + g.branch
	if g.branch == "" {
		current, _ := g.git(g.top, "symbolic-ref", "--quiet", "HEAD") // a detached HEAD has no branch
		ref = cmp.Or(strings.TrimSpace(string(current)), "HEAD")
	}
	if err := g.moveRef(ref, g.revision(target)); err != nil {
		return fmt.Errorf("it also drops commits, and %w", err)
	}
	return nil
}

// forceBranch reviews `git branch -D NAME...` and `git branch -f NAME [START]`.
func (g *repo) forceBranch(c gitCommand, names []string) error {
	prefix := "refs/heads/"
	if c.options.Has("-r", "--remotes") {
		prefix = "refs/remotes/"
	}
	if !c.options.Has("-D", "-d", "--delete") {
		return g.moveRef(prefix+c.operand(0), g.revision(cmp.Or(c.operand(1), "HEAD")))
	}
	for _, name := range names {
		if strings.ContainsAny(name, "@*?[") || name == "-" {
			return errUnread
		}
		if err := g.moveRef(prefix+name, ""); err != nil {
			return err
		}
	}
	return nil
}

// moveRef claims the commits that nothing reaches once ref points at target, or at nothing.
func (g *repo) moveRef(ref, target string) error {
	tip := g.resolve(cmp.Or(g.pins[ref], ref))
	g.gone = append(g.gone, ref)
	delete(g.pins, ref)
	if target != "" {
		g.pins[ref] = target
	}
	if tip == "" {
		return nil
	}
	return g.claimCommits(ref, tip)
}

func (g *repo) dropStash(all bool, name string) error {
	out, err := g.git(g.top, "stash", "list", "--format=%H")
	if err != nil {
		return err
	}
	stashes := strings.Fields(string(out))
	if g.stashesMoved { // the line may have stashed the present changes, and now drop those
		g.stashed = false
		err = cmp.Or(g.restore(g.top, "HEAD", nil), g.claimUntracked(g.top, []string{"--exclude-standard"}))
	} else if !all {
		index, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(cmp.Or(name, "0"), "stash@{"), "}"))
		if err != nil || index < 0 {
			return errUnread
		}
		stashes = stashes[min(index, len(stashes)):min(index+1, len(stashes))]
	}
	for _, stash := range stashes {
		err = cmp.Or(err, g.claimCommits(stashRef, stash))
	}
	return err
}

// claimCommits adds to the copy the commits under tip that no other ref reaches, if they are the conversation's.
func (g *repo) claimCommits(ref, tip string) error {
	unreached, err := g.rangeOf(tip)
	if err != nil {
		return err
	}
	// A command that was to make a pin may fail, so the copy does not count on it.
	copied, err := g.commitsIn(unreached)
	if err != nil || len(copied) == 0 {
		return err
	}
	lost := slices.Clone(unreached)
	for _, pin := range g.pins {
		if commit := g.resolve(pin); commit != "" {
			lost = append(lost, "^"+commit)
		}
	}
	if err := g.checkCommits(ref, lost); err != nil {
		return err
	}
	pack, err := g.gitWithLines(unreached, "pack-objects", "--revs", "--stdout", "--quiet")
	if err != nil {
		return err
	}
	return g.doomed.addCommits(Commits{Repository: g.top, Ref: ref, Tip: tip}, pack)
}

// rangeOf returns tip, and with a caret each branch and tag that stays.
func (g *repo) rangeOf(tip string) ([]string, error) {
	out, err := g.git(g.top, "for-each-ref", "--format=%(objectname) %(refname) %(symref)",
		"refs/heads", "refs/remotes", "refs/tags")
	revisions := []string{tip}
	for line := range strings.Lines(string(out)) {
		if fields := strings.Fields(line); len(fields) == 2 && !slices.Contains(g.gone, fields[1]) {
			revisions = append(revisions, "^"+fields[0])
		}
	}
	return revisions, err
}

// checkCommits refuses commits that are older than the conversation, that a person made while it
// waited, or that hold what a person had left uncommitted.
func (g *repo) checkCommits(ref string, revisions []string) error {
	lost, err := g.commitsIn(revisions)
	if err != nil || len(lost) == 0 {
		return err
	}
	for _, tip := range g.owner.tips {
		revisions = append(revisions, "^"+tip)
	}
	recent, err := g.commitsIn(revisions)
	if err != nil {
		return err
	}
	// A rebase or an amendment makes new commits of old work, and keeps the author's date.
	isOld := func(c commit) bool {
		wasIdle := g.owner.wasIdle(c.authored) && g.owner.wasIdle(c.authored.Add(time.Second))
		return c.authored.Before(g.owner.start.Truncate(time.Second)) || wasIdle
	}
	if !g.owner.known || len(recent) < len(lost) || slices.ContainsFunc(lost, isOld) {
		name := strings.TrimPrefix(ref, "refs/heads/")
		return fmt.Errorf("only %s holds work that this conversation did not commit", strings.TrimPrefix(name, "refs/"))
	}
	var ids []string
	for _, c := range lost {
		ids = append(ids, c.id)
	}
	out, err := g.gitWithLines(ids, "diff-tree", "--stdin", "-r", "-c", "--root", "--no-commit-id", "--name-only", "-z")
	for _, name := range worktree.SplitNUL(out) {
		err = cmp.Or(err, g.owner.checkName(filepath.Join(g.top, name)))
	}
	return err
}

type commit struct {
	id       string
	authored time.Time
}

func (g *repo) commitsIn(revisions []string) (commits []commit, err error) {
	out, err := g.gitWithLines(revisions, "rev-list", "--ignore-missing", "--format=%at", "--stdin")
	// A record is "commit <id>\n<seconds>\n".
	for fields := range slices.Chunk(strings.Fields(string(out)), 3) {
		seconds, _ := strconv.ParseInt(fields[len(fields)-1], 10, 64) // a commit with no date counts as old
		commits = append(commits, commit{fields[min(1, len(fields)-1)], time.Unix(seconds, 0)})
	}
	return commits, err
}

func (g *repo) gitWithLines(lines []string, args ...string) ([]byte, error) {
	return worktree.Query(g.ctx, g.top, []byte(strings.Join(lines, "\n")+"\n"), args...)
}
