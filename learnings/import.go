package learnings

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
)

// savers is how many learnings are written at once. A write mostly waits for the disk, which can
// commit many together.
const savers = 32

// Save stores learnings that come from outside, such as a wiki, in the store's own folder, and
// redacts them. Each replaces the stored learning of its id, but for what it could not know of: the
// stored uses are kept, and a stored learning whose UpdatedAt is later is merged in. Pass many at
// once, since each call looks at the whole store. One that cannot be saved does not stop the rest,
// and one that was forgotten is passed over.
//
// A learning that is new here counts as made on this machine, so save only what the user asked for.
func (s *Store) Save(learnings ...*Learning) error {
	if len(learnings) == 0 {
		return nil
	}
	versions := map[string][]*Learning{}
	for _, l := range learnings {
		versions[l.ID] = append(versions[l.ID], l)
	}
	ids := slices.Sorted(maps.Keys(versions))
	return s.locked(s.roots[0], func() error {
		ix := s.roots[0].byKey()
		errs := make([]error, len(ids))
		var group errgroup.Group
		group.SetLimit(savers)
		for i, id := range ids {
			group.Go(func() error {
				errs[i] = ix.root.replace(id, ix.NamesOf(id), versions[id])
				return nil
			})
		}
		_ = group.Wait()
		// A full disk fails them all alike, so the first speaks for the rest.
		errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
		if len(errs) > 0 {
			return fmt.Errorf("%d of %d learnings could not be saved; the first: %w", len(errs), len(ids), errs[0])
		}
		return nil
	})
}

// replace saves the versions, in turn, over the learning that the named files hold.
func (r *root) replace(id string, names []string, versions []*Learning) error {
	if err := checkID(id); err != nil || r.hasForgotten(id) {
		return err
	}
	st, err := r.load(id, names)
	if err != nil {
		return err
	}
	local := st == nil || r.isLocal(st)
	for _, version := range versions {
		l := version.Clone()
		for i, use := range l.Uses {
			l.Uses[i].Agent = agentName(use.Agent)
		}
		l.Uses = uniteUses(l.Uses, nil)
		if st == nil {
			l.keepAsIs(l)
			st = &stored{root: r, Learning: l}
			continue
		}
		l = st.withFullText(l)
		taken := l.publication
		switch {
		case st.UpdatedAt.After(l.UpdatedAt):
			l = Merge(l, st.Learning)
		default:
			l.mergeUses(st.Learning)
		}
		l.store, l.file, l.publication = r, st.file, taken
		st.Learning = l
	}
	_, err = st.save(local)
	return err
}

// withFullText returns a public version of the learning with l's full text wherever it has not changed.
func (l *Learning) withFullText(version *Learning) *Learning {
	public, own := l.Public(), l.Clone()
	own.publication.fields = public.publication.fields
	full := own.restore(version)
	if version.textDigest() == public.textDigest() {
		full.Case, full.Variants, full.Keywords = own.Case, own.Variants, own.Keywords
	}
	full.ReplacedFixes = unite(full.ReplacedFixes, own.ReplacedFixes...)
	full.publication = own.publication
	full.keepAsIs(version)
	return full
}
