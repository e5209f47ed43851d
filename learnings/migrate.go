package learnings

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// tkg's first release kept all of a project's records in .terraphim/learnings, where git ignores them
// and so deletes them with the work tree. Its lock file there shows that they have yet to be moved.

// migrate moves such records, from every work tree, to the home r. What cannot be moved now is still
// read where it is, and the next call tries again.
func (r *root) migrate(wait time.Duration) {
	for _, from := range r.checkouts() {
		if safefile.Exists(from.path(lockFile)) {
			_ = from.moveHome(wait)
		}
	}
}

// checkouts returns the store's checkout in each of the clone's work trees, this one's first.
func (r *root) checkouts() []*root {
	all := []*root{r.checkout}
	if r.clone == nil {
		return all
	}
	for _, top := range r.clone.OtherWorktrees() {
		clone := worktree.Clone{Top: top, Common: r.clone.Common}
		checkout := newHome(clone, filepath.Join(top, r.clone.Within(r.project))).checkout
		if _, err := safefile.Inside(top, checkout.dir); err == nil {
			all = append(all, checkout)
		}
	}
	return all
}

// moveHome empties the checkout r of local records. Each step is whole or absent, and the lock file
// goes last, so a kill loses nothing.
func (r *root) moveHome(wait time.Duration) error {
	unlock, err := r.lock(wait)
	if err != nil {
		return err
	}
	defer unlock()
	if info, err := os.Lstat(r.path(lockFile)); err != nil || !info.Mode().IsRegular() {
		return err // another process has just finished
	}
	unlockOld, err := safefile.Lock(r.path(lockFile), wait) // a hook of the old release may be at work
	if err != nil {
		return err
	}
	defer unlockOld()
	tracked, err := worktree.ReadIndex(r.dir)
	if err != nil {
		return err
	}
	isTracked := func(name string) bool {
		_, found := tracked.Lookup(name)
		return found
	}
	err = errors.Join(captures().moveHome(r, isTracked), corrections().moveHome(r, isTracked))
	for _, name := range index.Files(r.dir) {
		err = errors.Join(err, r.moveLearningHome(name, isTracked(name)))
	}
	if err != nil || isTracked(lockFile) {
		return err
	}
	return os.Remove(r.path(lockFile))
}

func (k flatKind[R]) moveHome(r *root, isTracked func(name string) bool) error {
	names, err := k.names(r, "")
	for _, name := range names {
		record, unreadable := k.read(r, name)
		if unreadable != nil || isTracked(name) {
			continue
		}
		if _, seen := record.identity(); !seen.byTerraphim {
			err = errors.Join(err, r.moveFileHome(name, record))
		}
	}
	return err
}

// moveLearningHome leaves a published learning's file in place, and keeps a copy for other branches.
func (r *root) moveLearningHome(name string, tracked bool) error {
	l, err := r.readLearning(name)
	switch {
	case err != nil:
		return nil //nolint:nilerr // it stays, and doctor names it
	case !isShared(name) && !tracked && !l.Published():
		return r.moveFileHome(name, l)
	case !isShared(name) || tracked && !r.isLocal(l):
		return nil
	}
	ownName := localName(l)
	st, err := r.home.load(l.ID, []string{ownName, name})
	if st == nil {
		return err
	}
	if r.isLocal(st) {
		r.markLocal(st)
	}
	st.notePublished(st.Public())
	return st.writeLocal(place{r.home, ownName})
}

// moveFileHome only copies a record that tkg did not write here as it stands, since it may be Terraphim's.
func (r *root) moveFileHome(name string, record anyRecord) error {
	from, to := r.path(name), r.home.path(name)
	local := r.isLocal(record)
	if local {
		r.markLocal(record)
	}
	data, err := r.read(name)
	if err != nil {
		return err
	}
	if moved, err := r.home.read(name); err == nil && !bytes.Equal(moved, data) {
		return nil // both are read, as one record
	}
	if local && os.Rename(from, to) == nil {
		return nil
	}
	err = r.home.write(name, data) // its folder is new, or on another disk
	if err != nil || !local {
		return err
	}
	return os.Remove(from)
}
