package learnings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/learnings/internal/rank"
)

const (
	// indexVersion changes with anything that changes a learning's terms.
	indexVersion = "8"
	// trustTerm counts one more than a learning's level. A rejected learning lacks it.
	trustTerm = "\x00trust"
	// usedTerm marks a file that counts any use.
	usedTerm = "\x00used"
)

// catalog is the index of a root. It joins those of a home and its checkout, in each of which a published
// learning has a document.
type catalog struct {
	*index.Index
	root *root
	// unreadable are the files that are no learning.
	unreadable []Fault
}

// keyIndex finds a folder's learnings by id, by fault and by command.
func (r *root) keyIndex() index.Source {
	source := r.source("learnings.keys", (*Learning).keys)
	source.Keyed = true
	return source
}

func (r *root) byKey() catalog {
	return r.open(func(in *root) *index.Index { return index.Open(in.keyIndex()) })
}

// byWord finds learnings by their words. It is several times the size of byKey.
func (r *root) byWord() catalog {
	return r.open(func(in *root) *index.Index { return index.Open(in.source("learnings.words", (*Learning).terms)) })
}

// byID has the learnings whose ids start with prefix. A file is named after its id unless a person has
// renamed it, so a listing nearly always finds them.
func (r *root) byID(prefix string) catalog {
	mayHold := func(name string) bool {
		return strings.Contains(name, prefix) || !strings.Contains(name, learningPrefix)
	}
	c := r.open(func(in *root) *index.Index { return index.OpenNamed(in.keyIndex(), mayHold) })
	if len(c.idsStarting(prefix)) == 0 {
		return r.byKey()
	}
	return c
}

func (r *root) open(openFolder func(*root) *index.Index) catalog {
	c := catalog{root: r}
	for _, in := range r.folders() {
		ix := openFolder(in)
		for i := range ix.Documents {
			if d := &ix.Documents[i]; d.Problem != "" {
				c.unreadable = append(c.unreadable, Fault{Path: in.path(d.Name), Problem: d.Problem})
			}
		}
		switch {
		case c.Index == nil:
			c.Index = ix
		case len(c.Documents) == 0:
			c.Documents = ix.Documents
		default:
			c.Documents = append(c.Documents, ix.Documents...)
		}
	}
	return c
}

func (r *root) source(name string, terms func(*Learning) map[string]int) index.Source {
	read := func(name string) (index.Content, error) {
		l, err := r.readLearning(name)
		if err != nil {
			return index.Content{}, err
		}
		counts := terms(l)
		if !l.Rejected {
			counts[trustTerm] = int(l.Trust) + 1
		}
		return index.Content{ID: l.ID, Time: l.ModifiedAt(), Counts: counts}, nil
	}
	return index.Source{Dir: r.dir, Name: name, Version: indexVersion, Read: read}
}

// Recheck lets Before see each file that has been overwritten in place. Before always reads its advice from the
// files, but in a large store it cannot look at every one to find out which are about a command.
func (s *Store) Recheck() {
	for _, r := range s.roots {
		r.byKey()
	}
}

// RecheckAfter is Recheck if a command, or the path of an edit, names the store's folder or is in it.
func (s *Store) RecheckAfter(text string) {
	for _, r := range s.roots {
		if strings.Contains(text+" "+s.dir+"/", filepath.Base(r.checkout.dir)+"/") {
			r.byKey()
		}
	}
}

func (l *Learning) terms() map[string]int {
	var cases []failure.Case
	for _, c := range l.Cases() {
		cases = append(cases, c.printable())
	}
	return rank.Terms(cases, l.Keywords)
}

// trustOf returns a document's level, unless it is rejected or unreadable.
func trustOf(d *index.Document) (level Trust, active bool) {
	count := d.Count(trustTerm)
	return Trust(count - 1), count > 0
}

// idsStarting returns the ids that start with prefix, or with "learning-" and prefix. An id given in
// full is returned alone.
func (c catalog) idsStarting(prefix string) (ids []string) {
	long := learningPrefix + prefix
	for _, d := range c.Documents {
		if strings.HasPrefix(d.ID, prefix) || strings.HasPrefix(d.ID, long) {
			ids = append(ids, d.ID)
		}
	}
	for _, id := range []string{prefix, long} {
		if slices.Contains(ids, id) {
			return []string{id}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// load reads the learning with this id from its files, or returns nil.
func (c catalog) load(id string) (*stored, error) { return c.root.load(id, c.NamesOf(id)) }

// save writes a learning, and lets the rest of this process find it.
func (c catalog) save(st *stored, local bool) error {
	name, err := st.save(local)
	if err == nil {
		c.Replace(st.ID, name)
	}
	return err
}
