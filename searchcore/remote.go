package searchcore

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
	"github.com/terraphim/tkg/thesaurus"
)

// Leads is what a ranked query looks for, for a caller that fetches candidates from elsewhere and
// ranks them with OpenDocuments.
type Leads struct {
	// Text is a short query, or the title of a long one.
	Text string
	// Files are the names of those that it points to.
	Files []string
	// Words holds, for each word of the query, the stems that count for it. Its own comes first.
	Words [][]string
	// Names are the identifiers whose definitions the query may be asking for.
	Names []string
	// Keys are the other keys of the query's concepts.
	Keys []string
}

// LeadsOf reads a query as Search does. vocabulary may be nil.
func LeadsOf(text string, vocabulary *thesaurus.Thesaurus) (Leads, error) {
	if err := checkQuery(text); err != nil {
		return Leads{}, err
	}
	q := query.Parse(text, vocabulary)
	leads := Leads{Text: q.Text}
	for _, place := range q.Places {
		if !place.Installed {
			leads.Files = append(leads.Files, path.Base(place.Path))
		}
	}
	for _, word := range q.Words {
		var stems []string
		for _, form := range word.Forms {
			stems = append(stems, form.Term)
		}
		leads.Words = append(leads.Words, stems)
	}
	for _, name := range q.Names {
		if name.Certainty > query.AnyWord && !slices.Contains(leads.Names, name.Text) {
			leads.Names = append(leads.Names, name.Text)
		}
	}
	for _, mention := range q.Mentions {
		if mention.Count > query.Capitalised && !slices.Contains(leads.Names, mention.Name) {
			leads.Names = append(leads.Names, mention.Name)
		}
	}
	for _, concept := range q.Concepts {
		for _, s := range concept.Siblings {
			leads.Keys = append(leads.Keys, s.Key)
		}
	}
	return leads, nil
}

// Takes returns a test of Haystack, Globs and Types for slash-separated paths.
func (f Filter) Takes() (func(path string) bool, error) {
	compiled, err := f.compile("")
	return func(path string) bool {
		return compiled.takesClass(index.ClassOf(path)) && compiled.takesName(path)
	}, err
}

// Expression returns one regular expression that matches every line which the request does, and says
// whether any of it disregards case.
func (r GrepRequest) Expression() (expression string, ignoreCase bool, err error) {
	p, err := r.pattern()
	if err != nil {
		return "", false, err
	}
	return p.Source, strings.Contains(p.Source, "(?i"), nil
}
