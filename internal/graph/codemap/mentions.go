package codemap

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

const (
	mostMentions = 5
	// What it adds to a file's weight, which is otherwise at most 1, to be named or headed for a concept.
	namedWeight   = 1.0
	headingWeight = 0.5
	// A doc of this many bytes must mention a concept twice as often as a short one, to weigh the same.
	longDoc = 8 << 10
	// A doc that weighs less mentions a concept in passing.
	leastDocWeight = 0.45
)

// candidate is a doc or test that mentions a concept.
type candidate struct {
	Mention
	count   int
	heading bool
	weight  float64
}

// candidates sums up a file's notes by the concept that conceptOf gives for each, if any.
func candidates(reading reading, conceptOf func(note) string) map[string]candidate {
	found := map[string]candidate{}
	for _, n := range reading.notes {
		concept := conceptOf(n)
		if concept == "" {
			continue
		}
		c := found[concept]
		if c.count == 0 || n.kind == inHeading {
			c.Mention = Mention{reading.path, n.line}
		}
		c.count += n.count
		c.heading = c.heading || n.kind == inHeading
		found[concept] = c
	}
	return found
}

func (j *joiner) addDoc(reading reading) {
	for concept, c := range candidates(reading, func(n note) string { return n.name }) {
		e := j.entries[concept]
		c.weight = saturated(c.count, 2*(1+float64(reading.size)/longDoc))
		if c.heading {
			c.weight += headingWeight
		}
		if e.subjects.nameFile(reading.path) {
			c.weight += namedWeight
		}
		if c.weight >= leastDocWeight {
			e.docs = append(e.docs, c)
		}
	}
}

func (j *joiner) addTest(reading reading) {
	scope := j.inFile(reading)
	conceptOf := func(n note) string {
		// A test is not parsed, so a name of one word counts only if it looks like a type's.
		d := scope.nearest(n.name, "", func(d *definition) bool { return !d.common || d.IsType() })
		if d == nil {
			return ""
		}
		return d.owner
	}
	for concept, c := range candidates(reading, conceptOf) {
		e := j.entries[concept]
		c.weight = saturated(c.count, 10)
		if e.subjects.nameFile(reading.path) {
			c.weight += namedWeight
		}
		e.tests = append(e.tests, c)
	}
}

// saturated grows with count towards 1, and is a half at half.
func saturated(count int, half float64) float64 { return 1 - math.Exp2(-float64(count)/half) }

// subjects are the names of a concept and of its definitions, as a file's name may have them.
type subjects map[string]bool

func subjectsOf(concept *Concept) subjects {
	s := subjects{subject(concept.Name): true, subject(concept.Title): true}
	for _, d := range concept.Definitions {
		s[subject(d.Name)] = true
	}
	delete(s, "")
	return s
}

// nameFile reports whether a file, or its folder, bears one of them.
func (s subjects) nameFile(file string) bool {
	return s[subject(stemOf(file))] || s[subject(path.Base(path.Dir(file)))]
}

// subject reduces a name to what it is about, so that PaymentProviders and test_payment_provider meet.
func subject(name string) string {
	parts := slices.DeleteFunc(words.Split(name), func(word string) bool {
		return word == "test" || word == "tests" || word == "spec"
	})
	return strings.TrimSuffix(strings.Join(parts, ""), "s")
}

func best(all []candidate) []Mention {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
	mentions := []Mention{}
	for _, c := range all[:min(len(all), mostMentions)] {
		mentions = append(mentions, c.Mention)
	}
	return mentions
}
