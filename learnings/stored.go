package learnings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// stored is a learning with the files that hold it.
//
// Until it reaches L2 it is <agent>/<id>.md, which git ignores, and lists its own uses. From then on
// it is shared/<agent>-<id>.md. In a git work tree each further use is an empty file of its own in
// shared/uses/<id>/, and leaves the learning's file alone: two branches then never touch one file,
// so any merge, on a laptop or on a server, keeps the uses of both.
type stored struct {
	*Learning
	root *root
	// names has more than one entry when Terraphim, or a crash during the move, left two copies.
	names []string
	// inShared are the uses that the file in shared/ lists, and beside those with files of their own.
	inShared, beside []Use
}

// usesNote opens the front matter of such a file, whose reader could take its counts for the totals.
const usesNote = "# Later uses are files in uses/, and are not counted here. `tkg learn show` has the totals.\n"

func isShared(name string) bool { return strings.HasPrefix(name, sharedFolder+"/") }

func usesFolder(id string) string { return path.Join(sharedFolder, "uses", id) }

func (r *root) readLearning(name string) (*Learning, error) {
	data, err := r.read(name)
	if err != nil {
		return nil, err
	}
	l, err := Parse(data)
	if err == nil {
		l.Path = r.path(name)
	}
	return l, err
}

// load reads the files that were last seen to hold the learning id. It returns nil if none does now.
func (r *root) load(id string, names []string) (*stored, error) {
	copies := map[string]*Learning{}
	for _, name := range names {
		l, err := r.readLearning(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, r.fault(name, err)
		}
		if err == nil && l.ID == id {
			copies[name] = l
		}
	}
	return r.assemble(copies)
}

// assemble joins the copies of one learning, by file name, with the uses kept beside them.
func (r *root) assemble(copies map[string]*Learning) (*stored, error) {
	if len(copies) == 0 {
		return nil, nil
	}
	// The agent's copy comes first, and so leads a tie, as in Terraphim.
	st := &stored{root: r, names: slices.SortedFunc(maps.Keys(copies), func(a, b string) int {
		return cmp.Or(strings.Count(a, sharedFolder+"/")-strings.Count(b, sharedFolder+"/"), cmp.Compare(a, b))
	})}
	st.Learning = copies[st.names[0]]
	for _, name := range st.names[1:] {
		st.Learning = Merge(st.Learning, copies[name])
	}
	last := st.names[len(st.names)-1]
	if !isShared(last) {
		return st, nil
	}
	st.inShared = copies[last].Uses
	folder := usesFolder(st.ID)
	if _, err := os.Lstat(r.path(folder)); errors.Is(err, fs.ErrNotExist) {
		return st, nil
	}
	if _, err := safefile.Inside(r.dir, r.path(folder)); err != nil {
		return nil, r.fault(folder, err)
	}
	names, err := r.names(folder)
	if err != nil {
		return nil, r.fault(folder, err)
	}
	for _, name := range names {
		if use, err := parseUse(name); err == nil {
			st.beside = append(st.beside, use)
		}
	}
	st.beside = uniteUses(st.beside, nil)
	st.Uses = uniteUses(st.Uses, st.beside)
	return st, nil
}

// home returns the file that the learning belongs in.
func (st *stored) home() string {
	agent := agentName(st.Agent)
	switch last := len(st.names) - 1; {
	case last >= 0 && isShared(st.names[last]):
		return st.names[last]
	case st.Published() || !st.PromotedAt.IsZero() && len(st.names) == 0:
		return fmt.Sprintf("%s/%.40s-%s.md", sharedFolder, agent, st.ID)
	case last >= 0:
		return st.names[0]
	case strings.EqualFold(agent, sharedFolder):
		agent += "_"
	}
	return agent + "/" + st.ID + ".md"
}

// save redacts and writes the learning, under the root's lock. Uses go first and old copies last,
// so that a crash at any point leaves files that load as the old learning, the new one, or the old
// one with its new uses.
func (st *stored) save(local bool) error {
	r := st.root
	st.mask(format.NewMasker())
	name := st.home()
	isNew := !slices.Contains(st.names, name)
	if _, err := os.Lstat(r.path(name)); isNew && err == nil {
		return fmt.Errorf("%s is in the way, and does not read as learning %s; repair or move it", r.path(name), st.ID)
	}
	file := *st.Learning
	tracked := isShared(name) && r.inGit()
	if tracked {
		if isNew {
			st.inShared = slices.Clone(st.Uses[:usesUntil(st.Uses, st.PromotedAt)])
		}
		file.Uses = st.inShared
	}
	data, err := file.Marshal()
	if err != nil {
		return r.fault(name, err)
	}
	if local {
		r.markLocal(st.advice())
	}
	written := uniteUses(file.Uses, st.beside)
	for _, use := range st.Uses {
		if _, found := slices.BinarySearchFunc(written, use, compareUses); !found {
			if err := r.write(path.Join(usesFolder(st.ID), use.String()), nil); err != nil {
				return err
			}
		}
	}
	if isNew || !sameLearning(r, name, data) {
		if tracked && len(data)+len(usesNote) <= MaxFileSize {
			data = slices.Insert(data, len("---\n"), []byte(usesNote)...)
		}
		if err := r.write(name, data); err != nil {
			return err
		}
	}
	for _, old := range st.names {
		if old != name {
			if err := os.Remove(r.path(old)); err != nil {
				return err
			}
		}
	}
	st.names, st.Path = []string{name}, r.path(name)
	return nil
}

// sameLearning reports whether the file differs from data in layout at most, so that a use recorded
// beside it does not restyle a file that a person, or Terraphim, wrote.
func sameLearning(r *root, name string, data []byte) bool {
	if !isShared(name) {
		return false
	}
	old, err := r.readLearning(name)
	if err != nil {
		return false
	}
	restyled, err := old.Marshal()
	return err == nil && string(restyled) == string(data)
}

func (l *Learning) mask(m format.Masker) {
	l.Case.mask(m)
	for i := range l.Variants {
		l.Variants[i].mask(m)
	}
	m.Texts(&l.Agent, &l.Source, &l.VerifyPattern, &l.WikiPageName, &l.WikiBase, &l.RejectionReason)
	m.Lists(l.Keywords, l.ReplacedFixes, l.ApplicableAgents)
	m.Unknown(&l.front, l.fields(new(Quality)))
}
