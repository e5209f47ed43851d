package learnings

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// stored is a learning with the files that hold it.
//
// Its full text is <agent>/<id>.md in the home, which git never sees, and lists all its uses. From L2 on,
// its public form is also shared/<agent>-<id>.md in the checkout. In a git work tree each further use is
// an empty file of its own in shared/uses/<id>/, and leaves that file alone: two branches then never touch
// one file, so any merge, on a laptop or on a server, keeps the uses of both.
type stored struct {
	*Learning
	root *root
	// copies are the files of the full text. There are several if Terraphim, or a crash, left them.
	copies []place
	// sharedNames are the files in the checkout's shared/. Learning.file is what they say.
	sharedNames []string
	// loaded is the learning as it was read.
	loaded Learning
}

// A place is a file in a home or a checkout.
type place struct {
	in   *root
	name string
}

func (p place) path() string { return p.in.path(p.name) }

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
	found := map[place]*Learning{}
	for _, in := range r.folders() {
		for _, name := range unite(nil, names...) {
			l, err := in.readLearning(name)
			if err != nil && !safefile.IsAbsent(err) {
				return nil, in.fault(name, err)
			}
			if err == nil && l.ID == id {
				found[place{in, name}] = l
			}
		}
	}
	return r.assemble(id, found)
}

// assemble joins the files of one learning, and the uses kept beside them.
func (r *root) assemble(id string, found map[place]*Learning) (*stored, error) {
	if len(found) == 0 {
		return nil, nil
	}
	if r.hasForgotten(id) {
		r.finishForgetting(id, found)
		return nil, nil
	}
	st := &stored{root: r}
	var own, file *Learning
	homeFirst := func(a, b place) int {
		return cmp.Or(slices.Index(r.folders(), a.in)-slices.Index(r.folders(), b.in), cmp.Compare(a.name, b.name))
	}
	for _, at := range slices.SortedFunc(maps.Keys(found), homeFirst) {
		l := found[at]
		if at.in == r.checkout && isShared(at.name) {
			st.sharedNames, file = append(st.sharedNames, at.name), mergeIfBoth(file, l)
			continue
		}
		if at.in == r.checkout && l.Published() && len(l.publication.texts) == 0 {
			l.keepAsIs(l) // Terraphim left it in git's sight
		}
		st.copies, own = append(st.copies, at), mergeIfBoth(own, l)
	}
	if file == nil {
		st.Learning = own
	} else {
		beside, err := r.checkout.usesBeside(id)
		if err != nil {
			return nil, err
		}
		withUses := file.Clone()
		withUses.Uses = uniteUses(file.Uses, beside)
		st.Learning = joinPublished(own, withUses)
		st.Path = file.Path
	}
	st.store, st.file = r, file
	st.loaded = *st.Clone()
	return st, nil
}

func mergeIfBoth(a, b *Learning) *Learning {
	if a == nil {
		return b
	}
	return Merge(a, b)
}

func (r *root) usesBeside(id string) (uses []Use, err error) {
	folder := usesFolder(id)
	if !safefile.Exists(r.path(folder)) {
		return nil, nil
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
			uses = append(uses, use)
		}
	}
	return uses, nil
}

func (l *Learning) mask(m format.Masker) {
	l.Case.mask(m)
	for i := range l.Variants {
		l.Variants[i].mask(m)
	}
	m.Texts(&l.Agent, &l.Source, &l.VerifyPattern, &l.WikiPageName, &l.WikiBase, &l.RejectionReason)
	m.Lists(l.Keywords, l.ApplicableAgents)
	m.Unknown(&l.front, l.fields(new(Quality)))
}
