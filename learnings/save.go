package learnings

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/learnings/internal/format"
)

func localName(l *Learning) string {
	agent := agentName(l.Agent)
	if strings.EqualFold(agent, sharedFolder) {
		agent += "_"
	}
	return agent + "/" + l.ID + ".md"
}

// save redacts and writes the learning, under the root's lock, and returns the name of a file in the
// home that holds it. Old copies go last, so that a crash at any point leaves files that load as the old
// learning or the new one.
func (st *stored) save(local bool) (name string, err error) {
	r := st.root
	st.store = r
	st.mask(format.NewMasker())
	own, shared := st.localPlace(), st.sharedPlace()
	for _, at := range []place{own, shared} {
		isOurs := slices.Contains(st.copies, at) || slices.Contains(st.sharedNames, at.name)
		if at.in != nil && !isOurs && safefile.Exists(at.path()) {
			return "", fmt.Errorf("%s is in the way, and does not read as learning %s; repair or move it",
				at.path(), st.ID)
		}
	}
	if local {
		r.markLocal(st)
	}
	if st.loaded.ID == "" {
		err = r.markUnconfined(st.ID)
	}
	switch {
	case err != nil:
	case shared.in == nil:
		st.Path, err = own.path(), st.writeLocal(own)
	default:
		own, err = st.writeBoth(own, shared)
	}
	for _, old := range st.copies {
		if err == nil && old != own {
			err = os.Remove(old.path())
		}
	}
	return own.name, err
}

// localPlace leaves a learning of Terraphim's where it is, until it is published.
func (st *stored) localPlace() place {
	if len(st.copies) > 0 && (st.copies[0].in == st.root.home || !st.Published()) {
		return st.copies[0]
	}
	return place{st.root.home, localName(st.Learning)}
}

// sharedPlace is zero if the learning has no file in this checkout's shared/, and is to get none.
func (st *stored) sharedPlace() place {
	r := st.root
	if len(st.sharedNames) > 0 {
		return place{r.checkout, st.sharedNames[0]}
	}
	at := place{r.checkout, fmt.Sprintf("%s/%.40s-%s.md", sharedFolder, agentName(st.Agent), st.ID)}
	isNew := st.loaded.ID == ""
	switch {
	case !st.Published() && (!isNew || st.PromotedAt.IsZero()):
		return place{}
	case r.clone == nil, !isNew && st.DecidedAt.After(st.loaded.DecidedAt):
		return at
	case !safefile.Exists(filepath.Dir(r.checkout.dir)):
		return place{} // only a person's promotion puts .terraphim in a repository
	case st.loaded.Published() && r.hasElsewhere(at.name, st.PromotedAt):
		return place{} // a second copy would stand in the way of a checkout or a merge
	}
	return at
}

// hasElsewhere reports whether another work tree has a file of the checkout, or any commit has had it.
func (r *root) hasElsewhere(name string, since time.Time) bool {
	if slices.ContainsFunc(r.checkouts(), func(in *root) bool { return safefile.Exists(in.path(name)) }) {
		return true
	}
	file := r.clone.Within(r.checkout.path(name))
	after := fmt.Sprint("--since=", since.Add(-24*time.Hour).Format(time.RFC3339)) // clocks differ
	commit, err := worktree.Git(r.clone.Top, nil, "--literal-pathspecs", "log", "--all", "-1", after, "--", file)
	return err != nil || len(commit) > 0
}

func (st *stored) writeLocal(at place) error {
	data, err := st.marshal(st.publication)
	if err != nil {
		return at.in.fault(at.name, err)
	}
	return at.in.write(at.name, format.PreferDoubleQuotes(data))
}

// writeBoth writes the full text and then the public form. It returns where the full text is.
func (st *stored) writeBoth(own, shared place) (place, error) {
	public := st.Public()
	if st.file != nil && st.file.textDigest() == public.textDigest() && st.DecidedAt.Equal(st.file.DecidedAt) {
		// A change that only this machine sees leaves the tracked file alone.
		st.UpdatedAt, public.UpdatedAt = st.file.UpdatedAt, st.file.UpdatedAt
	}
	st.notePublished(public)
	st.Path = shared.path()
	if own.in == shared.in && st.textDigest() == public.textDigest() {
		own = shared // one file says it all
	} else if err := st.writeLocal(own); err != nil {
		return own, err
	}
	return own, st.writeShared(shared, public)
}

func (st *stored) writeShared(at place, public *Learning) error {
	if err := at.in.hideFromGit(); err != nil {
		return err
	}
	tracked := at.in.inGit()
	if tracked {
		if err := st.writeUses(at.in, public); err != nil {
			return err
		}
	}
	data, err := public.Marshal()
	if err != nil {
		return at.in.fault(at.name, err)
	}
	if len(st.sharedNames) == 1 && st.file.isLaidOutAs(data) {
		return nil
	}
	data = format.PreferDoubleQuotes(data)
	if tracked && len(data)+len(usesNote) <= MaxFileSize {
		data = slices.Insert(data, len("---\n"), []byte(usesNote)...)
	}
	err = at.in.write(at.name, data)
	for _, name := range st.sharedNames {
		if err == nil && name != at.name {
			err = os.Remove(at.in.path(name))
		}
	}
	st.file = public
	return err
}

// writeUses gives each new use a file, and leaves in public those that its own file lists. A use made
// in another work tree stays there, since the same untracked file in both would stop a merge.
func (st *stored) writeUses(in *root, public *Learning) error {
	listed, earlier := st.Uses[:usesUntil(st.Uses, st.PromotedAt)], []Use(nil)
	if st.file != nil {
		listed, earlier = st.file.Uses, st.loaded.Uses
	}
	public.Uses, earlier = listed, uniteUses(listed, earlier)
	for _, use := range st.Uses {
		if _, found := slices.BinarySearchFunc(earlier, use, compareUses); found {
			continue
		}
		if err := in.write(path.Join(usesFolder(st.ID), use.String()), nil); err != nil {
			return err
		}
	}
	return nil
}

// isLaidOutAs reports whether l's file differs from data in layout at most, so that a use recorded
// beside it does not restyle a file that a person, or Terraphim, wrote.
func (l *Learning) isLaidOutAs(data []byte) bool {
	restyled, err := l.Marshal()
	return err == nil && !l.heldReplacedFixes && bytes.Equal(restyled, data)
}
