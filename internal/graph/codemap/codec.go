package codemap

import (
	"math"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/cachefile"
)

// codec either reads values from in or writes them to out, so that each layout is stated once.
type codec struct {
	in  *cachefile.Decoder
	out *cachefile.Encoder
}

func (c codec) wholeMap(m *Map) {
	c.text(&m.Name)
	list(c, &m.Concepts, func(concept **Concept) {
		if *concept == nil {
			*concept = &Concept{}
		}
		c.concept(*concept)
	})
	list(c, &m.Links, func(l *Link) {
		c.texts(&l.From, &l.To, &l.Example.Name, &l.Example.In, &l.Example.File)
		numbers(c, &l.Uses, &l.SharedFiles, &l.Example.Line)
		c.flags(&l.Related)
	})
}

func (c codec) concept(concept *Concept) {
	c.texts(&concept.Name, &concept.Title, &concept.Description, &concept.File, &concept.Rule)
	numbers(c, &concept.Rank, &concept.UsedIn, &concept.Anchors)
	list(c, &concept.Terms, c.text)
	list(c, &concept.Words, c.text)
	list(c, &concept.Definitions, func(d *Definition) {
		c.texts(&d.Name, &d.Kind, &d.File)
		numbers(c, &d.Line, &d.UsedIn)
	})
	mention := func(m *Mention) {
		c.text(&m.File)
		numbers(c, &m.Line)
	}
	list(c, &concept.Docs, mention)
	list(c, &concept.Tests, mention)
}

func (c codec) commits(commits *[]Commit) {
	list(c, commits, func(commit *Commit) { c.texts(&commit.ID, &commit.Date, &commit.Subject) })
}

func (c codec) facts(f *facts) {
	c.hash(&f.graph)
	c.hash(&f.vocabulary)
	c.hash(&f.goCode)
	c.hash(&f.shape)
	list(c, &f.versions, c.hash)
	list(c, &f.definitions, func(id *anchors.Identifier) {
		c.texts(&id.Name, &id.Kind, &id.File, &id.Concept)
		numbers(c, &id.Line)
		c.flags(&id.Public, &id.Test, &id.Vendored, &id.Generated)
		list(c, &id.Implements, c.text)
	})
	list(c, &f.readings, func(r *reading) {
		c.texts(&r.path, &r.goPackage)
		numbers(c, &r.role)
		numbers(c, &r.size)
		c.blob((*[]byte)(&r.notes))
		c.blob(&r.contribution)
	})
}

func (c codec) notes(notes *[]note) {
	list(c, notes, func(n *note) {
		c.texts(&n.name, &n.qualifier, &n.in)
		numbers(c, &n.kind)
		numbers(c, &n.line, &n.count)
	})
}

func (c codec) contribution(part *contribution) {
	list(c, &part.used, func(number *int) { numbers(c, number) })
	list(c, &part.links, func(l *growingLink) {
		c.texts(&l.From, &l.To, &l.Example.Name, &l.Example.In)
		numbers(c, &l.Uses, &l.Example.Line, &l.exampleWeight)
	})
	mention := func(m *candidate) {
		c.text(&m.concept)
		numbers(c, &m.Line)
		bits := math.Float64bits(m.weight)
		c.hash(&bits)
		m.weight = math.Float64frombits(bits)
	}
	list(c, &part.docs, mention)
	list(c, &part.tests, mention)
}

// list reads into the memory of items, if that is large enough.
func list[T any](c codec, items *[]T, each func(*T)) {
	if c.in != nil {
		count := c.in.Count()
		if *items == nil || cap(*items) < count {
			*items = make([]T, count)
		}
		*items = (*items)[:count]
	} else {
		c.out.Int(len(*items))
	}
	for i := range *items {
		each(&(*items)[i])
	}
}

func numbers[T ~int](c codec, all ...*T) {
	for _, n := range all {
		if c.in != nil {
			*n = T(c.in.Int())
		} else {
			c.out.Int(int(*n))
		}
	}
}

func (c codec) text(text *string) {
	if c.in != nil {
		*text = c.in.String()
	} else {
		c.out.String(*text)
	}
}

func (c codec) blob(blob *[]byte) {
	if c.in != nil {
		*blob = c.in.Blob()
	} else {
		c.out.Blob(*blob)
	}
}

func (c codec) texts(all ...*string) {
	for _, text := range all {
		c.text(text)
	}
}

func (c codec) flags(all ...*bool) {
	for _, flag := range all {
		if c.in != nil {
			*flag = c.in.Bool()
		} else {
			c.out.Bool(*flag)
		}
	}
}

func (c codec) hash(hash *uint64) {
	if c.in != nil {
		*hash = c.in.Uint64()
	} else {
		c.out.Uint64(*hash)
	}
}
