package discard

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Keep adds to the copy what is a person's at an absolute path. Removing, replacing and editing a named
// file are everyday work, so they are not held, unless a person's file would be destroyed with no copy.
func (r *Review) Keep(path string, effect guard.Effect) {
	info, err := os.Lstat(path)
	if err != nil {
		return
	}
	if resolved := safefile.Resolve(path); resolved != path { // a write goes through a symlink
		r.Keep(resolved, effect)
	}
	switch {
	case !info.IsDir():
		r.keepFile(r.keeperIn(filepath.Dir(path)), path, info, effect)
	case effect != guard.Destroys:
		r.keepFolder(r.keeperIn(path), path, effect)
	}
}

// keeperIn is a quicker ownerIn, which does not read the ledgers of other conversations.
func (r *Review) keeperIn(dir string) owner {
	top, _ := worktree.Top(dir)
	o, found := r.keepers[top]
	if !found {
		o.top = top
		o.history, _ = r.ledger.ownHistory() // with none, no file is older than the conversation
		o.baseline, o.known = r.ledger.baseline(top)
		r.keepers[top] = o
	}
	return o
}

func (r *Review) keepFile(o owner, path string, info fs.FileInfo, effect guard.Effect) {
	rel := o.rel(path)
	_, wasWork := slices.BinarySearch(o.work, rel)
	wasTyped := o.wasIdle(info.ModTime())
	isUntouched := wasTyped || info.ModTime().Before(o.start)
	wasIgnored := !wasWork && (o.lists(rel) || o.known && o.listsAbove(rel))
	switch {
	case effect == guard.Edits && !isUntouched: // the first edit has kept it
	case wasIgnored && effect == guard.Destroys: // the guard's rules ask about those that matter
	case wasWork && effect == guard.Destroys:
		r.unkept = cmp.Or(r.unkept, r.doomed.addFile(path, info))
	case wasWork, wasTyped, isUntouched && (wasIgnored || !o.known):
		r.doomed.addIfPossible(path, info)
	}
}

// addIfPossible is for a file that may well survive the command, or be nobody's work.
func (c *contents) addIfPossible(path string, info fs.FileInfo) {
	if info.Mode().IsRegular() {
		file, err := safefile.Open(path)
		if err != nil {
			return
		}
		file.Close()
	}
	_ = c.addFile(path, info)
}

// keepFolder goes by the baseline and not by the disk, since a folder may be huge.
func (r *Review) keepFolder(o owner, dir string, effect guard.Effect) {
	prefix := o.rel(dir + "/")
	first, _ := slices.BinarySearch(o.uncommitted, prefix)
	for _, rel := range o.uncommitted[first:] {
		if !strings.HasPrefix(rel, prefix) || r.ctx.Err() != nil {
			return
		}
		path := filepath.Join(o.top, rel)
		_, wasWork := slices.BinarySearch(o.work, rel)
		if info, err := os.Lstat(path); err == nil && !info.IsDir() && (wasWork || dir != o.top) {
			r.keepFile(o, path, info, effect)
		}
	}
}
