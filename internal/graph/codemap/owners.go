package codemap

import (
	"cmp"
	"maps"

	"github.com/terraphim/tkg/anchors"
)

// Owners says which concept a place in the code belongs to.
type Owners struct {
	*resolver
	subjects map[string]string
}

// Owners goes by the map's definitions.
func (m *Map) Owners() Owners {
	r := emptyResolver()
	for _, concept := range m.Concepts {
		for _, d := range concept.Definitions {
			r.add(&anchors.Identifier{Name: d.Name, Kind: d.Kind, File: d.File, Line: d.Line}, concept.Name)
		}
	}
	return Owners{r, fileSubjects(m.Concepts, subjectsOf)}
}

// fileSubjects returns the concept of each file that defines only that one, and is named for it.
func fileSubjects(concepts []*Concept, namesOf func(*Concept) subjects) map[string]string {
	subjects, shared := map[string]string{}, map[string]bool{}
	for _, concept := range concepts {
		names := namesOf(concept)
		for _, d := range concept.Definitions {
			other, seen := subjects[d.File]
			if other != concept.Name {
				shared[d.File] = seen || !names.hasAny(subjectsOfFile(d.File))
			}
			subjects[d.File] = concept.Name
		}
	}
	maps.DeleteFunc(subjects, func(file, _ string) bool { return shared[file] })
	return subjects
}

// Of returns the concept of the innermost definition that has one, in a dotted chain such as "Cart.Add".
// Failing that it is the file's, which takes in a concept's private helpers. It is "" if there is none.
func (o Owners) Of(file, chain string) string {
	return cmp.Or(o.inFile(file, nil).owner(chain), o.subjects[file])
}

// Defines reports whether some concept has a definition of that name.
func (o Owners) Defines(name string) bool { return o.byName[name] != nil }
