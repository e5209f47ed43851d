package resident

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/events"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore"
)

// maxPending is where checking every file becomes cheaper than following each change.
const maxPending = 8192

// follower keeps a search engine true to its tree.
type follower struct {
	root string
	core *searchcore.Engine
	// queue is nil once events cannot be had, and noEvents says why.
	queue    *events.Queue
	noEvents error

	pending pending
	// rootInfo and rules are what no event tells of: a folder above the root that is moved, and git's
	// index and settings. A branch switch shows as a new index.
	rootInfo os.FileInfo
	rules    map[string]stamp.Stamp
	// linked are the files that can be written under another name, which raises no event here.
	linked []worktree.File
	// updates counts the times that a searched file may have changed, and fullChecks those that checked all.
	updates, fullChecks int
}

// pending is the work that events have called for.
type pending struct {
	// files tells, for each changed file, whether it may be new.
	files map[string]bool
	// folders must be listed again, and their files checked.
	folders map[string]bool
	relist  bool
	all     bool
}

func (p *pending) empty() bool { return !p.all && !p.relist && len(p.files)+len(p.folders) == 0 }

func newPending() pending { return pending{files: map[string]bool{}, folders: map[string]bool{}} }

func newFollower(root string, core *searchcore.Engine) *follower {
	f := &follower{root: root, core: core, pending: newPending()}
	f.queue, f.noEvents = events.NewQueue(root)
	f.reconcile()
	f.pending.all = true // files may have changed before their folders were watched
	return f
}

func (f *follower) close() {
	if f.queue != nil {
		f.queue.Close()
		f.queue = nil
	}
}

// collect takes in what has happened, and reports whether anything has since the last call.
func (f *follower) collect() (busy bool) {
	if f.queue == nil {
		return false
	}
	moved := map[string]bool{}
	f.queue.Drain(func(e events.Event) {
		busy = true
		switch name := path.Base(e.Path); {
		case e.Kind == events.Overflowed:
			moved["."], f.pending.all = true, true
		case name == ".git":
			f.pending.all = true
		case e.Kind == events.FolderChanged:
			moved[e.Path], f.pending.folders[e.Path] = true, true
		case !f.pending.all:
			f.pending.files[e.Path] = f.pending.files[e.Path] || e.Kind == events.Renamed
			f.pending.relist = f.pending.relist || name == ".gitignore"
		}
	})
	if info, err := os.Stat(f.root); f.rootInfo != nil && (err != nil || !os.SameFile(info, f.rootInfo)) {
		moved["."], f.pending.all = true, true
	}
	if len(moved) > 0 {
		f.queue.Unwatch(func(dir string) bool { return within(dir, moved) })
	}
	for rule, was := range f.rules {
		f.pending.all = f.pending.all || !stamp.Of(rule).Stamp.Same(was)
	}
	if f.pending.all || len(f.pending.files)+len(f.pending.folders) > maxPending {
		f.pending = newPending()
		f.pending.all = true
	}
	return busy
}

// collectLinked takes in the changes to the files with other hard links.
func (f *follower) collectLinked() {
	if f.queue == nil || f.pending.all {
		return
	}
	paths := make([]string, len(f.linked))
	for i, file := range f.linked {
		paths[i] = file.Path
	}
	for i, now := range stamp.All(f.root, paths) {
		if !now.Stamp.Same(f.linked[i].Stamp) {
			f.pending.files[paths[i]] = true
		}
	}
}

// within reports whether dir is one of folders, or below one.
func within(dir string, folders map[string]bool) bool {
	for dir != "." && !folders[dir] {
		dir = path.Dir(dir)
	}
	return folders[dir]
}

// apply does the pending work. After an error or a panic, the next call checks everything.
func (f *follower) apply() (err error) {
	work := f.pending
	if work.empty() && f.queue != nil {
		return nil
	}
	f.pending = newPending()
	f.pending.all = true
	if work.all || f.queue == nil {
		err = f.checkAll()
	} else {
		err = f.checkSome(work)
	}
	f.pending.all, f.linked = err != nil, f.core.LinkedFiles()
	return err
}

func (f *follower) checkAll() error {
	start := time.Now()
	f.updates++
	f.fullChecks++
	info, err := os.Stat(f.root)
	if err == nil {
		err = f.core.Refresh()
	}
	if err != nil {
		return err
	}
	f.rootInfo, f.rules = info, map[string]stamp.Stamp{}
	for _, rule := range f.core.Listing().Rules {
		if path.Base(rule) != ".gitignore" || !strings.HasPrefix(rule, f.root+"/") {
			f.rules[rule] = stamp.Since(rule, start).Stamp
		}
	}
	f.reconcile()
	return nil
}

func (f *follower) checkSome(work pending) error {
	relist := work.relist || len(work.folders) > 0
	listed := f.core.Listing().Paths
	var changed []string
	for file, mayBeNew := range work.files {
		if has(listed, file) {
			changed = append(changed, file)
		} else if mayBeNew && !relist {
			// An editor's temporary file is gone by now, and costs no listing.
			_, err := os.Lstat(filepath.Join(f.root, file))
			relist = err == nil
		}
	}
	for dir := range work.folders {
		if dir == "." || !within(path.Dir(dir), work.folders) {
			from, to := worktree.Under(dir, len(listed), func(i int) string { return listed[i] })
			changed = append(changed, listed[from:to]...)
		}
	}
	if len(changed) == 0 && !relist {
		return nil
	}
	f.updates++
	err := f.core.RefreshPaths(changed, relist)
	if err == nil && relist {
		f.reconcile()
	}
	return err
}

func has(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}

// reconcile watches the folders that the engine lists, and no others. What happens in a folder
// between its listing and its watch raises no event, so each new one is left pending.
func (f *follower) reconcile() {
	if f.queue == nil {
		return
	}
	dirs := f.core.Listing().Dirs
	f.queue.Unwatch(func(dir string) bool { return !has(dirs, dir) })
	for _, dir := range dirs {
		if f.queue.Watching(dir) {
			continue
		}
		added, err := f.queue.Watch(dir)
		if err != nil {
			f.noEvents = err
			f.close() // which gives the watches back to other programs
			return
		}
		if added {
			f.pending.folders[dir] = true
		}
	}
}
