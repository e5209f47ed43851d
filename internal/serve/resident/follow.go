package resident

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/searchcore"
)

// maxPending is where checking every file becomes cheaper than following each change.
const maxPending = 8192

// follower keeps a search engine true to its tree.
type follower struct {
	root string
	core *searchcore.Engine
	// queue is nil once events cannot be had, and blind says why.
	queue *eventQueue
	blind error

	pending pending
	// rootInfo and rules are what no event tells of: a folder above the root that is moved, and git's
	// index and settings. A branch switch shows as a new index.
	rootInfo os.FileInfo
	rules    map[string]stamp.Stamp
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
	f.queue, f.blind = newEventQueue(root)
	f.reconcile()
	f.pending.all = true // files may have changed before their folders were watched
	return f
}

func (f *follower) close() {
	if f.queue != nil {
		f.queue.close()
		f.queue = nil
	}
}

// collect takes in what has happened, and reports whether anything has since the last call.
func (f *follower) collect() (busy bool) {
	if f.queue == nil {
		return false
	}
	moved := map[string]bool{}
	f.queue.drain(func(e event) {
		busy = true
		switch name := path.Base(e.path); {
		case e.kind == overflowed:
			moved["."], f.pending.all = true, true
		case name == ".git":
			f.pending.all = true
		case e.kind == folderChanged:
			moved[e.path], f.pending.folders[e.path] = true, true
		case !f.pending.all:
			f.pending.files[e.path] = f.pending.files[e.path] || e.kind == renamed
			f.pending.relist = f.pending.relist || name == ".gitignore"
		}
	})
	if info, err := os.Stat(f.root); f.rootInfo != nil && (err != nil || !os.SameFile(info, f.rootInfo)) {
		moved["."], f.pending.all = true, true
	}
	if len(moved) > 0 {
		f.queue.unwatch(func(dir string) bool { return within(dir, moved) })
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

// within reports whether dir is one of folders, or below one.
func within(dir string, folders map[string]bool) bool {
	for ; dir != "." && !folders[dir]; dir = path.Dir(dir) {
	}
	return folders[dir]
}

// apply does the pending work. After an error, the next call checks everything.
func (f *follower) apply() (err error) {
	work := f.pending
	if work.empty() && f.queue != nil {
		return nil
	}
	f.pending = newPending()
	if work.all || f.queue == nil {
		err = f.checkAll()
	} else {
		err = f.checkSome(work)
	}
	f.pending.all = err != nil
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
	_, rules := f.core.Watched()
	for _, rule := range rules {
		if path.Base(rule) != ".gitignore" || !strings.HasPrefix(rule, f.root+"/") {
			f.rules[rule] = stamp.Since(rule, start).Stamp
		}
	}
	f.reconcile()
	return nil
}

func (f *follower) checkSome(work pending) error {
	relist := work.relist || len(work.folders) > 0
	var changed []string
	for file, mayBeNew := range work.files {
		if listed, _ := f.core.Lists(file); listed {
			changed = append(changed, file)
		} else if mayBeNew && !relist {
			// An editor's temporary file is gone by now, and costs no listing.
			_, err := os.Lstat(filepath.Join(f.root, file))
			relist = err == nil
		}
	}
	for dir := range work.folders {
		if dir == "." || !within(path.Dir(dir), work.folders) {
			changed = append(changed, f.core.ListedUnder(dir)...)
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

// reconcile watches the folders that the engine lists, and no others. What happens in a folder
// between its listing and its watch raises no event, so each new one is left pending.
func (f *follower) reconcile() {
	if f.queue == nil {
		return
	}
	f.queue.unwatch(func(dir string) bool {
		_, listed := f.core.Lists(dir)
		return !listed
	})
	dirs, _ := f.core.Watched()
	for _, dir := range dirs {
		if f.queue.watching(dir) {
			continue
		}
		added, err := f.queue.watch(dir)
		if err != nil {
			f.blind = err
			f.close() // which gives the watches back to other programs
			return
		}
		if added {
			f.pending.folders[dir] = true
		}
	}
}
