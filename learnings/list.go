package learnings

import (
	"cmp"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// List reads every shared learning, rejected ones included, and returns them newest first. The
// faults are the files and folders that could not be read: with any, the list may be incomplete.
func (s *Store) List() ([]*Learning, []Fault) {
	var all []*Learning
	var faults []Fault
	seen := map[string]bool{}
	for _, r := range s.roots {
		found, unreadable := r.loadAll()
		faults = append(faults, unreadable...)
		for _, l := range found {
			if !seen[l.ID] && s.mayShow(r, l) {
				all, seen[l.ID] = append(all, l), true
			}
		}
	}
	sortListing(all, faults)
	return all, faults
}

func sortListing(all []*Learning, faults []Fault) {
	slices.SortFunc(all, func(a, b *Learning) int {
		return cmp.Or(b.CapturedAt.Compare(a.CapturedAt), cmp.Compare(a.ID, b.ID))
	})
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Path, b.Path) })
}

func (r *root) loadAll() (all []*Learning, faults []Fault) {
	var places []place
	for _, in := range r.folders() {
		for _, name := range index.Files(in.dir) {
			places = append(places, place{in, name})
		}
	}
	read, errs := make([]*Learning, len(places)), make([]error, len(places))
	parallel.Each(len(places), func(_, i int) { read[i], errs[i] = places[i].in.readLearning(places[i].name) })
	copies := make(map[string]map[place]*Learning, len(places))
	for i, l := range read {
		if errs[i] != nil {
			faults = append(faults, places[i].in.fault(places[i].name, errs[i]))
			continue
		}
		if copies[l.ID] == nil {
			copies[l.ID] = map[place]*Learning{}
		}
		copies[l.ID][places[i]] = l
	}
	for id, ofOne := range copies {
		st, err := r.assemble(id, ofOne)
		if err != nil {
			faults = append(faults, r.fault("", err))
		} else if st != nil {
			all = append(all, st.Learning)
		}
	}
	return all, faults
}

// listChosen is List, but reads fewer files. choose is given the documents that tell all of a learning, and
// returns those worth reading. The others are only counted.
func (s *Store) listChosen(
	choose func([]index.Document) []index.Document,
) (all []*Learning, others int, faults []Fault) {
	seen := map[string]bool{}
	for _, r := range s.roots {
		ix := r.byKey()
		faults = append(faults, ix.unreadable...)
		names := make(map[string][]string, len(ix.Documents))
		for _, d := range ix.Documents {
			names[d.ID] = append(names[d.ID], d.Name)
		}
		unsure, mayHide := r.idsWithFilesBeside(), r.crossesRepositories || s.options.ForAgent
		var plain []index.Document
		var ids []string
		for _, d := range ix.Documents {
			switch {
			case d.ID == "" || seen[d.ID]:
			case len(names[d.ID]) > 1 || unsure[d.ID] || mayHide:
				ids = append(ids, d.ID)
			default:
				plain, seen[d.ID] = append(plain, d), true
			}
		}
		chosen := choose(plain)
		others += len(plain) - len(chosen)
		for _, d := range chosen {
			ids = append(ids, d.ID)
		}
		slices.Sort(ids)
		found, unreadable := r.loadEach(slices.Compact(ids), names)
		faults = append(faults, unreadable...)
		for _, st := range found {
			if s.mayShow(r, st) {
				all, seen[st.ID] = append(all, st.Learning), true
			}
		}
	}
	sortListing(all, faults)
	return all, others, faults
}

// loadEach is load for many ids at once, given the names of each one's files.
func (r *root) loadEach(ids []string, names map[string][]string) (found []*stored, faults []Fault) {
	loaded, errs := make([]*stored, len(ids)), make([]error, len(ids))
	parallel.Each(len(ids), func(_, i int) { loaded[i], errs[i] = r.load(ids[i], names[ids[i]]) })
	for i, st := range loaded {
		if errs[i] != nil {
			faults = append(faults, r.fault("", errs[i]))
		} else if st != nil {
			found = append(found, st)
		}
	}
	return found, faults
}

// idsWithFilesBeside returns the learnings that have uses in files of their own, or are marked as forgotten.
func (r *root) idsWithFilesBeside() map[string]bool {
	ids := map[string]bool{}
	for _, folder := range append(r.forgottenFolders(), place{r.checkout, usesFolder("")}) {
		names, _ := folder.in.names(folder.name) // loading one names the fault
		for _, id := range names {
			ids[id] = true
		}
	}
	return ids
}
