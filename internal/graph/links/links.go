// Package links reads the links that people write between concepts.
package links

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// wikiLink also matches code spans, so that brackets inside one are passed over.
var wikiLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]*`" + `|\[\[([^\[\]]+)\]\]`) })

// Of returns the concept's related:: items and [[links]], without a link's |label or #section.
func Of(concept *kgbuild.Concept) []kgbuild.Item {
	found := concept.List(kgbuild.DirectiveRelated)
	for _, line := range concept.Prose {
		if !strings.Contains(line.Text, "[[") {
			continue
		}
		for _, match := range wikiLink().FindAllStringSubmatch(line.Text, -1) {
			found = append(found, kgbuild.Item{Text: match[1], Line: line.Line})
		}
	}
	for i, item := range found {
		if end := strings.IndexAny(item.Text, "|#"); end >= 0 && end < len(item.Text)-1 {
			found[i].Text = item.Text[:end]
		}
	}
	return slices.DeleteFunc(found, func(item kgbuild.Item) bool { return strings.TrimSpace(item.Text) == "" })
}

// Resolver finds the concept that a reference means.
type Resolver struct {
	vocabulary *thesaurus.Thesaurus
	byWords    map[string]string // the words of each stem and title, so that "error handling" finds error-handling.md
}

// NewResolver indexes the concepts, whose vocabulary is given.
func NewResolver(concepts []*kgbuild.Concept, vocabulary *thesaurus.Thesaurus) Resolver {
	r := Resolver{vocabulary, map[string]string{}}
	for _, concept := range slices.Backward(concepts) {
		r.byWords[wordsOf(concept.Title)] = concept.Name()
	}
	for _, concept := range concepts {
		r.byWords[wordsOf(concept.Stem)] = concept.Name()
	}
	delete(r.byWords, "")
	return r
}

func wordsOf(text string) string { return strings.Join(words.Split(text), " ") }

// Resolve returns the name of the concept with that term, stem or title, or "".
func (r Resolver) Resolve(reference string) string {
	if term, found := r.vocabulary.Lookup(reference); found {
		return term.NTerm
	}
	return r.byWords[wordsOf(strings.TrimSuffix(reference, ".md"))]
}
