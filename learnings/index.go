package learnings

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// index finds a root's learnings without reading them. It is a cache in three layers: a large base
// segment, a small one of recent changes, so that recording a use never rewrites the base, and the
// files that this process has read. Documents are numbered through the layers in that order.
type index struct {
	root         *root
	base, recent *segment
	fresh        []*document
	freshTerms   map[string][]posting
	dead         map[int]bool
	folders      map[string]stamp.Stamp
	folderFaults []Fault
	rows         []row // read on first use
}

// maxRecent is how many changes the recent segment takes, at the least, before the base is rewritten.
const maxRecent = 128

func (r *root) cachePath(name string) string {
	return filepath.Join(project.CacheDir(r.dir), "learnings."+name)
}

func openIndex(r *root, check freshness) *index {
	if !r.exists() {
		ix := emptyIndex(r)
		_, ix.folderFaults = r.folders()
		return ix
	}
	ix := &index{root: r, base: openSegment(r.cachePath("base")), recent: openSegment(r.cachePath("recent")), dead: map[int]bool{}}
	ix.folders = ix.recent.folders
	if ix.recent.generation != ix.base.generation {
		ix.recent.close()
		ix.recent, ix.folders = &segment{}, ix.base.folders
	}
	for _, number := range ix.recent.dead {
		ix.dead[number] = true
	}
	ix.refresh(check)
	return ix
}

func emptyIndex(r *root) *index {
	return &index{root: r, base: &segment{}, recent: &segment{}, dead: map[int]bool{}}
}

func (ix *index) close() {
	ix.base.close()
	ix.recent.close()
}

func (ix *index) damaged() bool { return ix.base.damaged || ix.recent.damaged }

// heal reads every file again if the cache has proved damaged, and reports whether it had to.
func (ix *index) heal() bool {
	if !ix.damaged() {
		return false
	}
	ix.close()
	*ix = *emptyIndex(ix.root)
	ix.refresh(everyFile)
	return true
}

// ask runs a query that changes nothing, a second time if the first met a damaged cache.
// Healing renumbers the documents, so a query must not itself call ask.
func ask[T any](ix *index, query func() T) T {
	answer := query()
	if ix.heal() {
		return query()
	}
	return answer
}

func (ix *index) cached() int { return ix.base.documents + ix.recent.documents }

func (ix *index) add(d *document) {
	if ix.freshTerms == nil {
		ix.freshTerms = map[string][]posting{}
	}
	for i, term := range d.terms {
		ix.freshTerms[term] = append(ix.freshTerms[term], posting{ix.cached() + len(ix.fresh), d.counts[i]})
	}
	ix.fresh = append(ix.fresh, d)
}

// table returns a row for every document, dead ones included.
func (ix *index) table() []row {
	if ix.rows == nil {
		ix.rows = make([]row, 0, ix.cached()+len(ix.fresh))
		ix.rows = appendEach(appendEach(ix.rows, ix.base, blockTable, decodeRow), ix.recent, blockTable, decodeRow)
	}
	for _, d := range ix.fresh[len(ix.rows)-ix.cached():] {
		ix.rows = append(ix.rows, d.row)
	}
	return ix.rows
}

func (ix *index) document(number int) *document {
	switch {
	case number < ix.base.documents:
		return ix.base.document(number)
	case number < ix.cached():
		return ix.recent.document(number - ix.base.documents)
	}
	return ix.fresh[number-ix.cached()]
}

// postings returns the live documents that hold term, in order.
func (ix *index) postings(term string) []posting {
	list := ix.recent.appendPostings(ix.base.appendPostings(nil, term, 0), term, ix.base.documents)
	list = append(list, ix.freshTerms[term]...)
	if len(ix.dead) == 0 {
		return list
	}
	return slices.DeleteFunc(list, func(p posting) bool { return ix.dead[p.document] })
}

// persist saves the index for the next process. This one carries on with the files it has open.
func (ix *index) persist() {
	header := segmentHeader{generation: ix.base.generation, folders: ix.folders}
	from, name := ix.base.documents, "recent"
	if changes := ix.recent.documents + len(ix.fresh) + len(ix.dead); ix.base.file == nil || changes > max(maxRecent, ix.base.documents/64) {
		from, name, header.generation = 0, "base", rand.Uint64()|1
	}
	header.dead = slices.DeleteFunc(slices.Sorted(maps.Keys(ix.dead)), func(number int) bool { return number >= from })
	var documents []*document
	for number := from; number < ix.cached()+len(ix.fresh); number++ {
		if !ix.dead[number] {
			documents = append(documents, ix.document(number))
		}
	}
	slices.SortFunc(documents, func(a, b *document) int { return strings.Compare(a.name, b.name) })
	if !ix.damaged() {
		_ = writeSegment(ix.root.cachePath(name), header, documents) // without a cache, tkg is only slower
	}
}

// idsStarting returns the ids that start with prefix, or with "learning-" and prefix. An id given in
// full is returned alone.
func (ix *index) idsStarting(prefix string) []string {
	return ask(ix, func() (found []string) {
		for _, id := range []string{prefix, learningPrefix + prefix} {
			if len(ix.postings(idTerm(id))) > 0 {
				return []string{id}
			}
		}
		ids := appendEach(appendEach(nil, ix.base, blockIDs, (*cachefile.Decoder).String), ix.recent, blockIDs, (*cachefile.Decoder).String)
		for _, d := range ix.fresh {
			ids = append(ids, d.id)
		}
		for number, id := range ids {
			if (strings.HasPrefix(id, prefix) || strings.HasPrefix(strings.TrimPrefix(id, learningPrefix), prefix)) && !ix.dead[number] {
				found = append(found, id)
			}
		}
		slices.Sort(found)
		return slices.Compact(found)
	})
}

// namesOf returns the files that hold the learning with this id.
func (ix *index) namesOf(id string) (names []string) {
	for _, p := range ix.postings(idTerm(id)) {
		names = append(names, ix.document(p.document).name)
	}
	return names
}

// load reads the learning with this id from its files, or returns nil.
func (ix *index) load(id string) (*stored, error) {
	return ix.root.load(id, ask(ix, func() []string { return ix.namesOf(id) }))
}

// save writes a learning, and lets the rest of this process find it.
func (ix *index) save(st *stored, local bool) error {
	if err := st.save(local); err != nil {
		return err
	}
	for _, p := range ix.postings(idTerm(st.ID)) {
		ix.dead[p.document] = true
	}
	ix.add(newDocument(st.names[0], stamp.Unsure, st.Learning, stemmer{}))
	return nil
}

func (ix *index) faults() []Fault {
	return ask(ix, func() []Fault {
		faults := slices.Clone(ix.folderFaults)
		for number, row := range ix.table() {
			if row.state == unreadable && !ix.dead[number] {
				faults = append(faults, Fault{Path: ix.root.path(row.name), Problem: ix.document(number).problem})
			}
		}
		return faults
	})
}

// published returns the files of the L2 and L3 learnings.
func (ix *index) published() []string {
	return ask(ix, func() (names []string) {
		for number, row := range ix.table() {
			if row.state == active && row.trust >= L2 && !ix.dead[number] {
				names = append(names, row.name)
			}
		}
		return names
	})
}
