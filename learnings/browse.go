package learnings

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/index"
	"github.com/terraphim/tkg/thesaurus"
)

// Kind names a kind of record.
type Kind string

// The kinds.
const (
	KindCapture    Kind = "capture"
	KindCorrection Kind = "correction"
	KindLearning   Kind = "learning"
)

// Entry is a record of any kind. Exactly one field is set.
type Entry struct {
	Capture    *Capture
	Correction *Correction
	Learning   *Learning
}

// Time is when the record was last seen, changed or used.
func (e Entry) Time() time.Time {
	switch {
	case e.Capture != nil:
		return e.Capture.LastSeen()
	case e.Correction != nil:
		return e.Correction.LastSeen()
	}
	return e.Learning.ModifiedAt()
}

func (e Entry) texts() (texts []string) {
	switch {
	case e.Capture != nil:
		return append([]string{e.Capture.Command, e.Capture.Chain, e.Capture.Error, e.Capture.Fix},
			e.Capture.Entities...)
	case e.Correction != nil:
		return []string{e.Correction.Original, e.Correction.Corrected, e.Correction.Context}
	}
	for _, c := range e.Learning.Cases() {
		texts = append(texts, c.Title, c.Command, c.Error, c.Fix, c.Content)
	}
	return append(texts, e.Learning.Keywords...)
}

// Filter chooses entries. The zero value chooses all.
type Filter struct {
	Kind Kind
	// Text must occur in the entry, in any case unless Exact is set.
	Text  string
	Exact bool
	// Distinct shows each fault once: it leaves out a capture whose fault a learning or a later capture has.
	Distinct bool
	// Vocabulary also lets through the entries that name one of Text's concepts.
	Vocabulary *thesaurus.Thesaurus
}

// Concepts returns the concepts that the texts name, in order of first mention.
func Concepts(vocabulary *thesaurus.Thesaurus, texts ...string) (names []string) {
	for _, text := range texts {
		for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
			names = unite(names, match.NTerm)
		}
	}
	return names
}

// Browse returns the entries that pass the filter, the latest first, and the files that could not be read.
func (s *Store) Browse(filter Filter) (entries []Entry, faults []Fault) {
	entries, _, faults = s.Latest(filter, 0)
	return entries, faults
}

// Latest is Browse for the first n entries, or all if n is 0. It also returns how many there are.
func (s *Store) Latest(filter Filter, n int) (entries []Entry, total int, faults []Fault) {
	concepts, folded := Concepts(filter.Vocabulary, filter.Text), words.Fold(filter.Text)
	isAsked := func(name string) bool { return slices.Contains(concepts, name) }
	holds := func(text string) bool {
		text = Printable(text)
		return strings.Contains(text, filter.Text) || !filter.Exact && strings.Contains(words.Fold(text), folded) ||
			slices.ContainsFunc(Concepts(filter.Vocabulary, text), isAsked)
	}
	keep := func(e Entry) {
		if filter.Text == "" || slices.ContainsFunc(e.texts(), holds) {
			entries = append(entries, e)
		}
	}
	if filter.Kind == "" || filter.Kind == KindLearning {
		var all []*Learning
		var unreadable []Fault
		if n > 0 && filter.Text == "" {
			all, total, unreadable = s.listLatest(n)
		} else {
			all, unreadable = s.List()
		}
		slices.SortFunc(all, func(a, b *Learning) int { return strings.Compare(a.ID, b.ID) })
		for _, l := range all {
			keep(Entry{Learning: l})
		}
		faults = append(faults, unreadable...)
	}
	if filter.Kind == "" || filter.Kind == KindCapture {
		all, unreadable := s.Captures()
		for _, c := range all {
			keep(Entry{Capture: c})
		}
		faults = append(faults, unreadable...)
	}
	if filter.Kind == "" || filter.Kind == KindCorrection {
		all, unreadable := corrections().list(s)
		for _, c := range all {
			keep(Entry{Correction: c})
		}
		faults = append(faults, unreadable...)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Time().Compare(a.Time()) })
	if filter.Distinct {
		entries = s.distinct(entries)
	}
	total += len(entries)
	return entries[:min(cmp.Or(n, total), len(entries))], total, faults
}

// listLatest is List, less those that the index shows to be older than n others. It counts those.
func (s *Store) listLatest(n int) (all []*Learning, older int, faults []Fault) {
	return s.listChosen(func(documents []index.Document) []index.Document {
		slices.SortFunc(documents, func(a, b index.Document) int {
			return cmp.Or(cmp.Compare(b.Time, a.Time), strings.Compare(a.ID, b.ID))
		})
		return documents[:min(n, len(documents))]
	})
}

func (s *Store) distinct(entries []Entry) []Entry {
	var learned []index.Document
	for _, r := range s.roots {
		learned = append(learned, r.byKey().Documents...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e Entry) bool {
		if e.Capture == nil {
			return false
		}
		key := Case{Command: e.Capture.Command, Error: e.Capture.Error}.fault().Keys()[0]
		isRepeat := seen[key] || slices.ContainsFunc(learned, func(d index.Document) bool { return d.Count(key) > 0 })
		seen[key] = true
		return isRepeat
	})
}

// Lookup returns the record, of one of the kinds, whose id starts with prefix. A learning's id is
// "learning-" and its capture's, so a prefix that fits both names the capture.
func (s *Store) Lookup(prefix string, kinds ...Kind) (Entry, error) {
	var found []Entry
	var ids []string
	for _, kind := range kinds {
		var e Entry
		var id string
		var err error
		switch kind {
		case KindCapture:
			e.Capture, _, err = captures().find(s, prefix)
			if err == nil {
				id = e.Capture.ID
			}
		case KindCorrection:
			e.Correction, _, err = corrections().find(s, prefix)
			if err == nil {
				id = e.Correction.ID
			}
		case KindLearning:
			e.Learning, err = s.Find(prefix)
			if err == nil {
				id = e.Learning.ID
			}
		}
		switch {
		case errors.Is(err, ErrNotFound):
		case err != nil:
			return Entry{}, err
		case id == prefix:
			return e, nil
		case !slices.Contains(ids, strings.TrimPrefix(id, learningPrefix)):
			found, ids = append(found, e), append(ids, id)
		}
	}
	switch len(found) {
	case 0:
		return Entry{}, notFound("id", prefix)
	case 1:
		return found[0], nil
	}
	return Entry{}, ambiguous(prefix, ids)
}
