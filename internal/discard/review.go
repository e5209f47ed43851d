package discard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/shell"
)

// Review is the guard's Reviewer for one command line. It collects what the commands that it lets
// through would destroy, and Save must succeed before they run.
type Review struct {
	ctx      context.Context // the guard's calls carry none
	ledger   Ledger
	history  func() (history, error)
	stateDir func() string

	// What the line does before the command under review.
	dirs      []string
	movedInto []string
	made      []string
	makesRepo bool
	repos     map[string]*repo

	keepers map[string]owner
	doomed  contents
	// unkept says why a person's file is missing from doomed.
	unkept error
}

// Review starts the review of a line.
func (l Ledger) Review(ctx context.Context) *Review {
	return &Review{
		ctx: ctx, ledger: l, history: sync.OnceValues(l.history),
		repos: map[string]*repo{}, keepers: map[string]owner{},
		stateDir: sync.OnceValue(func() string { return safefile.Resolve(project.UserStateDir()) }),
	}
}

// Dirs are the folders in which the line runs commands.
func (r *Review) Dirs() []string { return r.dirs }

const maxDirs = 8

// Observe follows the commands that change what a later one would destroy.
func (r *Review) Observe(step guard.Step) {
	if !step.Opaque && len(r.dirs) < maxDirs && !slices.Contains(r.dirs, step.Dir) {
		r.dirs = append(r.dirs, step.Dir)
	}
	switch shell.Program(step.Words[0]) {
	case "git":
		r.observeGit(step)
	case "mkdir":
		r.made = append(r.made, pathsIn(step)...)
	case "mv", "ln", "mount", "rename":
		paths := pathsIn(step)
		if step.Opaque || len(paths) < 2 || slices.ContainsFunc(step.Words, namesTarget) {
			paths = []string{"/"}
		}
		r.movedInto = append(r.movedInto, paths[len(paths)-1])
	}
}

func pathsIn(step guard.Step) (paths []string) {
	for _, word := range step.Words[1:] {
		if !strings.HasPrefix(word, "-") {
			paths = append(paths, safefile.Resolve(project.UserPath(step.Dir, word)))
		}
	}
	return paths
}

func namesTarget(word string) bool {
	return strings.HasPrefix(word, "-t") || strings.HasPrefix(word, "--target")
}

// checkMoves refuses a path that the line first moves something to, which no copy made now would hold.
func (r *Review) checkMoves(path string) error {
	for _, into := range r.movedInto {
		if safefile.Within(into, path) || safefile.Within(path, into) {
			return errors.New("the line first moves other files there")
		}
	}
	return nil
}

// Path lets through the deletion of what the conversation made.
func (r *Review) Path(glob string) error { return r.attempt(func() error { return r.claimGlob(glob) }) }

// Command lets through a git command that destroys nothing but the conversation's own work.
func (r *Review) Command(step guard.Step) error {
	return r.attempt(func() error { return r.claimGit(readGit(step)) })
}

// attempt leaves out of the copy whatever a claim had added before it failed.
func (r *Review) attempt(claim func() error) error {
	before := r.doomed
	before.members = maps.Clone(before.members)
	err := claim()
	if err != nil {
		r.doomed = before
	}
	return err
}

func (r *Review) claimGlob(glob string) error {
	base, _ := doublestar.SplitPattern(glob)
	roots := []string{glob}
	if strings.ContainsAny(glob, "*?[") && !safefile.Exists(glob) {
		if _, inGit := worktree.Top(base); !inGit && strings.Contains(glob, "**") {
			return errors.New("it sweeps a folder outside git, which may be as large as the disk")
		}
		roots, _ = doublestar.FilepathGlob(glob, doublestar.WithNoFollow()) // a malformed glob matches nothing
	} else {
		base = glob
	}
	if err := r.checkMoves(base); err != nil {
		return err
	}
	holdsBase := func(dir string) bool { return safefile.Within(dir, base) }
	if !safefile.Exists(base) && slices.ContainsFunc(r.made, holdsBase) {
		return nil
	}
	if len(roots) == 0 || !safefile.Exists(roots[0]) {
		return errors.New("nothing is there yet")
	}
	for _, root := range roots {
		if err := r.claimTree(filepath.Join(safefile.Resolve(filepath.Dir(root)), filepath.Base(root))); err != nil {
			return err
		}
	}
	return nil
}

// claimTree checks that the conversation made root and all beneath it.
func (r *Review) claimTree(root string) error {
	owner, err := r.ownerIn(filepath.Dir(root))
	if err != nil {
		return err
	}
	if err := r.checkUncommitted(owner, root); err != nil {
		return err
	}
	return r.claim(owner, root, true)
}

// checkUncommitted refuses a repository's own data, and what it had committed before the conversation.
// Git and editors write files anew, so their age does not show that.
func (r *Review) checkUncommitted(o owner, path string) error {
	if o.top == "" || o.isNew {
		return nil
	}
	if safefile.Within(filepath.Join(o.top, ".git"), path) {
		return errors.New("it is the repository's own data")
	}
	if o.known && o.head == "" {
		return nil
	}
	committed, err := r.git(o.top, "--literal-pathspecs", "ls-tree", cmp.Or(o.head, "HEAD"), "--", o.rel(path))
	if len(committed) > 0 {
		return fmt.Errorf("%s was committed before this conversation began", o.rel(path))
	}
	return err
}

// claim adds to the copy whatever is at path, if it is all the conversation's. mustBeNew is for files
// that the last commit lacks.
func (r *Review) claim(o owner, root string, mustBeNew bool) error {
	if safefile.Within(root, r.stateDir()) || safefile.Within(r.stateDir(), root) {
		return errors.New("the copy would be deleted too")
	}
	if err := o.checkName(root); err != nil || !safefile.Exists(root) {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if err := cmp.Or(o.check(path, info, mustBeNew || info.IsDir() || path != root), r.ctx.Err()); err != nil {
			return err
		}
		return r.doomed.addFile(path, info)
	})
}

func (r *Review) git(dir string, args ...string) ([]byte, error) {
	return worktree.Query(r.ctx, dir, nil, args...)
}
