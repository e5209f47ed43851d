package codemap

import (
	"cmp"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/parallel"
)

// contribution is what one file adds to the map. Its examples and mentions leave out the file.
type contribution struct {
	// used holds the numbers of the definitions in other files that it uses.
	used        []int
	links       []growingLink
	docs, tests []candidate
}

type growingLink struct {
	Link
	exampleWeight int
}

// take adds the uses of another part of the same link. Of examples that are as good, the first stays.
func (l *growingLink) take(other growingLink) {
	l.Uses += other.Uses
	if other.exampleWeight > l.exampleWeight {
		l.Example, l.exampleWeight = other.Example, other.exampleWeight
	}
}

// scratch is the memory that one goroutine uses again for each file.
type scratch struct {
	notes   []note
	targets map[spelling]*definition
}

// spelling is all of a note that decides what it means.
type spelling struct {
	name, qualifier string
	kind            noteKind
}

// contributionOf changes nothing in the joiner, so it can take many files at once. Uses outside every
// concept's definitions go to the file's subject, if it has one.
func (j *joiner) contributionOf(reading reading, subject string, memory *scratch) contribution {
	memory.notes = reading.notes.unpack(memory.notes)
	switch reading.role {
	case doc:
		return contribution{docs: j.weighDoc(reading, memory.notes)}
	case test:
		return contribution{tests: j.weighTest(reading.path, memory.notes)}
	}
	return j.inFile(reading.path, memory.notes).uses(subject, memory)
}

func (s scope) uses(subject string, memory *scratch) (c contribution) {
	if memory.targets == nil {
		memory.targets = map[spelling]*definition{}
	}
	defer clear(memory.targets)
	in, owner := "", ""
	for _, n := range memory.notes {
		key := spelling{n.name, n.qualifier, n.kind}
		target, resolved := memory.targets[key]
		if !resolved {
			target = s.target(n)
			memory.targets[key] = target
		}
		if target == nil {
			continue
		}
		if !resolved && target.File != s.file {
			c.used = append(c.used, target.number)
		}
		if n.in != in {
			in, owner = n.in, s.owner(n.in)
		}
		from := cmp.Or(owner, subject)
		if n.kind == imported || from == "" || from == target.owner {
			continue
		}
		link := growingLink{Link{From: from, To: target.owner, Uses: n.count}, n.count}
		link.Example = Use{Name: n.name, In: n.in, Line: n.line}
		if owner != "" {
			link.exampleWeight += math.MaxInt32 // a concept's own definition is the better example
		}
		c.addLink(link)
	}
	return c
}

func (c *contribution) addLink(link growingLink) {
	for i := range slices.Backward(c.links) {
		if earlier := &c.links[i]; earlier.From == link.From && earlier.To == link.To {
			earlier.take(link)
			return
		}
	}
	c.links = append(c.links, link)
}

// add takes in the files' contributions, one after another.
func (j *joiner) add(file string, c *contribution) {
	for _, number := range c.used {
		target := j.numbered[number]
		target.users.add(file)
		j.entries[target.owner].users.add(file)
	}
	for _, link := range c.links {
		link.Example.File = file
		j.link(link.From, link.To).take(link)
	}
	for _, mention := range c.docs {
		mention.File = file
		e := j.entries[mention.concept]
		e.docs = append(e.docs, mention)
	}
	for _, mention := range c.tests {
		mention.File = file
		e := j.entries[mention.concept]
		e.tests = append(e.tests, mention)
	}
}

// addReadings adds what each file contributes. Most edits leave the shape as it was, and with it the
// contributions of the other files.
func (j *joiner) addReadings(f *facts, subjects map[string]string) {
	shape, scratches := shapeOf(f), make([]scratch, parallel.Workers())
	parallel.Ranges(len(f.readings), 16, func(worker, from, to int) {
		for i := from; i < to; i++ {
			if r := &f.readings[i]; shape != f.shape || len(r.contribution) == 0 {
				var out cachefile.Encoder
				codec{out: &out}.contribution(new(j.contributionOf(*r, subjects[r.path], &scratches[worker])))
				r.contribution = out.Bytes
			}
		}
	})
	f.shape = shape
	var part contribution
	for _, r := range f.readings {
		codec{in: cachefile.NewDecoder(r.contribution)}.contribution(&part)
		j.add(r.path, &part)
	}
}

// shapeOf stands for all that a file's contribution depends on besides its own reading: the graph, Go's
// packages, and the definitions apart from their lines.
func shapeOf(f *facts) uint64 {
	var out cachefile.Encoder
	out.Uint64(f.graph)
	for _, id := range f.definitions {
		out.Strings([]string{id.Name, id.Kind, id.File, id.Concept})
		out.Bool(id.Test)
		out.Bool(id.IsOurs())
	}
	for _, r := range f.readings {
		if r.goPackage != "" {
			out.Strings([]string{r.path, r.goPackage})
		}
	}
	return xxh3.Hash(out.Bytes)
}
