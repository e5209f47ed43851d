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
	concept string
	count   int
	heading bool
	weight  float64
}

// candidates sums up a file's notes by the concept that conceptOf gives for each, if any.
func candidates(notes []note, conceptOf func(note) string) (found []candidate) {
	for _, n := range notes {
		concept := conceptOf(n)
		if concept == "" {
			continue
		}
		at := slices.IndexFunc(found, func(c candidate) bool { return c.concept == concept })
		if at < 0 {
			at, found = len(found), append(found, candidate{concept: concept})
		}
		c := &found[at]
		if c.count == 0 || n.kind == inHeading {
			c.Line = n.line
		}
		c.count += n.count
		c.heading = c.heading || n.kind == inHeading
	}
	return found
}

// weighDoc returns the concepts that a doc is about.
func (j *joiner) weighDoc(reading reading, notes []note) []candidate {
	found := candidates(notes, func(n note) string { return n.name })
	ofFile := subjectsOfFile(reading.path)
	for i := range found {
		c := &found[i]
		c.weight = saturated(c.count, 2*(1+float64(reading.size)/longDoc))
		if c.heading {
			c.weight += headingWeight
		}
		if j.entries[c.concept].subjects.hasAny(ofFile) {
			c.weight += namedWeight
		}
	}
	return slices.DeleteFunc(found, func(c candidate) bool { return c.weight < leastDocWeight })
}

// weighTest returns the concepts that a test names.
func (j *joiner) weighTest(file string, notes []note) []candidate {
	scope := j.inFile(file, notes)
	found := candidates(notes, func(n note) string {
		// A test is not parsed, so a name of one word counts only if it looks like a type's.
		d := scope.nearest(n.name, "", func(d *definition) bool { return !d.common || d.IsType() })
		if d == nil {
			return ""
		}
		return d.owner
	})
	ofFile := subjectsOfFile(file)
	for i := range found {
		c := &found[i]
		c.weight = saturated(c.count, 10)
		if j.entries[c.concept].subjects.hasAny(ofFile) {
			c.weight += namedWeight
		}
	}
	return found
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

// subjectsOfFile returns those that a file and its folder are named for.
func subjectsOfFile(file string) [2]string {
	return [2]string{subject(stemOf(file)), subject(path.Base(path.Dir(file)))}
}

func (s subjects) hasAny(ofFile [2]string) bool { return s[ofFile[0]] || s[ofFile[1]] }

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
