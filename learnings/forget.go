package learnings

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// A forgotten learning leaves a file that is named by its id and holds only the time. It hides the copies
// on other branches, and tells a wiki to withdraw the page. One that was published leaves it in git too.
const (
	forgottenHere   = ".forgotten"
	forgottenShared = sharedFolder + "/forgotten"
)

func (r *root) forgottenFolders() []place {
	return []place{{r.home, forgottenHere}, {r.checkout, forgottenShared}}
}

func (r *root) hasForgotten(id string) bool {
	isMarked := func(folder place) bool { return safefile.Exists(filepath.Join(folder.path(), id)) }
	return slices.ContainsFunc(r.forgottenFolders(), isMarked)
}

// Forgotten reports whether l is only the trace of a learning that was forgotten. See Store.Outgoing.
func (l *Learning) Forgotten() bool { return l.forgotten }

// Outgoing is List, and then a rejected learning with no text for each that was forgotten, so that a
// wiki withdraws its page.
func (s *Store) Outgoing() ([]*Learning, []Fault) {
	all, faults := s.List()
	seen := map[string]bool{}
	for _, r := range s.roots {
		for _, folder := range r.forgottenFolders() {
			ids, _ := folder.in.names(folder.name) // hasForgotten could not see them either
			for _, id := range ids {
				if seen[id] || checkID(id) != nil {
					continue
				}
				seen[id] = true
				text, _ := folder.in.read(path.Join(folder.name, id))
				at, _ := time.Parse(time.RFC3339Nano, strings.TrimSpace(string(text)))
				trace := Learning{ID: id, Trust: L1, Rejected: true, UpdatedAt: at, DecidedAt: at, forgotten: true}
				all = append(all, &trace)
			}
		}
	}
	return all, faults
}

// Forgetting is what Forget deleted.
type Forgetting struct {
	// IDs are those of the records, and Changed of the learnings that only lost a variant.
	IDs     []string `json:"forgotten"`
	Changed []string `json:"changed"`
	// Published says that git's history, or a wiki's, may still hold some of the text.
	Published bool `json:"published"`
}

// Forget deletes a record from Lookup, in all of the clone's work trees, with every copy that tkg keeps.
// A learning takes its captures along. A capture takes the learning that began with it, and leaves those
// that it joined later.
func (s *Store) Forget(e Entry) (Forgetting, error) {
	f := forgetter{Store: s, done: Forgetting{IDs: []string{}, Changed: []string{}}}
	var err error
	switch {
	case e.Correction != nil:
		err = f.flat(correctionPrefix, e.Correction.ID, e.Correction)
	case e.Capture != nil:
		err = f.capture(e.Capture)
	default:
		err = f.learning(e.Learning)
	}
	return f.done, cmp.Or(err, f.traces())
}

type forgetter struct {
	*Store
	done Forgetting
}

func (f *forgetter) capture(c *Capture) error {
	told := c.Case()
	key := told.fault().Keys()[0]
	isUnrelated := func(d index.Document) bool { return d.ID != learningPrefix+c.ID && d.Count(key) == 0 }
	// One that cannot be read is left alone, and doctor names it.
	all, _, _ := f.listChosen(func(documents []index.Document) []index.Document {
		return slices.DeleteFunc(documents, isUnrelated)
	})
	isTold := func(other Case) bool { return other.Command == told.Command && other.Error == told.Error }
	for _, l := range all {
		var err error
		switch {
		case l.ID == learningPrefix+c.ID || isTold(l.Case):
			err = f.learning(l)
		case slices.ContainsFunc(l.Variants, isTold):
			f.done.Changed = append(f.done.Changed, l.ID)
			f.done.Published = f.done.Published || !l.PromotedAt.IsZero()
			_, err = f.update(l.ID, func(l *Learning) error {
				l.Variants = slices.DeleteFunc(l.Variants, isTold)
				l.touch()
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return f.flat(learningPrefix, c.ID, c)
}

func (f *forgetter) learning(l *Learning) error {
	var faults []string
	for _, c := range l.Cases() {
		faults = append(faults, c.fault().Key)
	}
	all, _ := f.Captures()
	for _, c := range all {
		told := c.Case()
		isBeside := f.isInGlobalStore(c.Path) == l.store.global
		isOfItsFault := isBeside && (l.hasFailure(told) || slices.Contains(faults, told.fault().Key))
		if l.ID != learningPrefix+c.ID && !isOfItsFault {
			continue
		}
		if err := f.flat(learningPrefix, c.ID, c); err != nil {
			return err
		}
	}
	f.done.IDs = append(f.done.IDs, l.ID)
	f.done.Published = f.done.Published || l.file != nil || l.Published() || !l.PromotedAt.IsZero()
	for _, fix := range l.Fixes() {
		_ = os.Remove(writtenPath(fix)) // most have none
	}
	return f.locked(l.store, func() error { return l.store.forget(l) })
}

// finishForgetting removes the files of a learning that a forget in this clone left when it was killed.
func (r *root) finishForgetting(id string, files map[place]*Learning) {
	if !safefile.Exists(r.path(path.Join(forgottenHere, id))) {
		return
	}
	for at := range files {
		if at.in == r.home && !isShared(at.name) {
			_ = at.in.remove(at.name) // the next reader tries again
		}
	}
}

// forget leaves its marks first: with them, any copy that a kill leaves behind is hidden.
func (r *root) forget(l *Learning) error {
	when := []byte(later(now(), l.nextMoment()).Format(time.RFC3339Nano) + "\n")
	err := r.write(path.Join(forgottenHere, l.ID), when)
	isInGit := l.file != nil || !l.PromotedAt.IsZero() && safefile.Exists(filepath.Dir(r.checkout.dir))
	if err == nil && isInGit {
		err = cmp.Or(r.checkout.hideFromGit(), r.checkout.write(path.Join(forgottenShared, l.ID), when))
	}
	for _, in := range unite(r.checkouts(), r) {
		for _, name := range index.Open(in.keyIndex()).NamesOf(l.ID) {
			err = errors.Join(err, in.remove(name))
		}
		err = errors.Join(err, in.remove(usesFolder(l.ID)))
	}
	_ = os.Remove(proofPath(r.key(), l)) // one that came with a clone has none
	return err
}

func (f *forgetter) flat(filePrefix, id string, record anyRecord) error {
	f.done.IDs = unite(f.done.IDs, id)
	for _, r := range f.captureRoots {
		if !r.exists() {
			continue
		}
		_ = os.Remove(proofPath(r.key(), record)) // only its own root has one
		err := f.locked(r, func() (err error) {
			for _, in := range unite(r.checkouts(), r) {
				err = errors.Join(err, in.remove(filePrefix+id+".md"))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// remove deletes a file or folder, and any temporary copy of it that a killed write has left.
func (r *root) remove(name string) error {
	dir, err := safefile.Inside(r.dir, filepath.Dir(r.path(name)))
	if err != nil {
		return err
	}
	safefile.RemoveLeftovers(dir, func(written string) bool { return written == path.Base(name) })
	return os.RemoveAll(filepath.Join(dir, path.Base(name)))
}

// traces removes what the indexes, conversations and the journal remember of the records.
func (f *forgetter) traces() (err error) {
	for _, r := range f.roots {
		for _, in := range unite(r.checkouts(), r) {
			err = errors.Join(err, index.Purge(in.keyIndex()))
		}
	}
	for _, id := range f.done.IDs {
		err = errors.Join(err, os.RemoveAll(journalPath(id)))
	}
	// The last two are where tkg's first release kept failures and offers.
	patterns := []string{
		"conversations/*/advice-*.json", "conversations/*/notes-*", "learnings/runs/*", "hooks/offers/*/*",
	}
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(project.UserStateDir()), pattern) // the patterns are valid
		for _, name := range names {
			file := filepath.Join(project.UserStateDir(), name)
			text, _ := safefile.Read(file, MaxFileSize)
			if slices.ContainsFunc(f.done.IDs, func(id string) bool { return bytes.Contains(text, []byte(id)) }) {
				err = errors.Join(err, os.Remove(file))
			}
		}
	}
	return err
}
