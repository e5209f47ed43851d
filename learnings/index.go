package learnings

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/learnings/internal/rank"
)

const (
	// indexVersion changes with anything that changes a learning's terms.
	indexVersion = "6"
	// trustTerm counts one more than a learning's level. A rejected learning lacks it.
	trustTerm = "\x00trust"
)

// catalog is the index of a root.
type catalog struct {
	*index.Index
	root *root
	// unreadable are the files that are no learning.
	unreadable []Fault
	// partial is set if a folder was skipped, as it had none of the wanted keys.
	partial bool
}

// byKey finds learnings by id, by fault and by command. For wanted, see index.Source.
func (r *root) byKey(wanted ...string) catalog {
	return r.open(index.Source{Name: "learnings.keys", Summary: true, Wanted: wanted}, (*Learning).keys)
}

// byWord finds learnings by their words. It is several times the size of byKey.
func (r *root) byWord() catalog {
	return r.open(index.Source{Name: "learnings.words"}, (*Learning).terms)
}

// open joins the indexes of a home and its checkout. A published learning has a document in each.
func (r *root) open(source index.Source, terms func(*Learning) map[string]int) catalog {
	c := catalog{root: r}
	for _, in := range r.folders() {
		ix := in.openFolder(source, terms)
		for i := range ix.Documents {
			if d := &ix.Documents[i]; d.Problem != "" {
				c.unreadable = append(c.unreadable, Fault{Path: in.path(d.Name), Problem: d.Problem})
			}
		}
		c.partial = c.partial || ix.Skipped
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

func (r *root) openFolder(source index.Source, terms func(*Learning) map[string]int) *index.Index {
	source.Dir, source.Version = r.dir, indexVersion
	source.Read = func(name string) (string, map[string]int, error) {
		l, err := r.readLearning(name)
		if err != nil {
			return "", nil, err
		}
		counts := terms(l)
		if !l.Rejected {
			counts[trustTerm] = int(l.Trust) + 1
		}
		return l.ID, counts, nil
	}
	return index.Open(source)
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

// namesOf returns the files that hold the learning with this id.
func (c catalog) namesOf(id string) (names []string) {
	for i := range c.Documents {
		if c.Documents[i].ID == id {
			names = unite(names, c.Documents[i].Name)
		}
	}
	return names
}

// load reads the learning with this id from its files, or returns nil.
func (c catalog) load(id string) (*stored, error) { return c.root.load(id, c.namesOf(id)) }

// save writes a learning, and lets the rest of this process find it.
func (c catalog) save(st *stored, local bool) error {
	name, err := st.save(local)
	if err == nil {
		c.Replace(st.ID, name)
	}
	return err
}

func (c catalog) faults() []Fault { return c.unreadable }
