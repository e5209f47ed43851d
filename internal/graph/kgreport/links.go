package kgreport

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

// references returns the concept's related:: items and [[links]], without a link's |label or #section.
func references(concept *kgbuild.Concept) []kgbuild.Item {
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

// resolver finds the concept that a reference means.
type resolver struct {
	vocabulary *thesaurus.Thesaurus
	byWords    map[string]string // the words of each stem and title, so that "error handling" finds error-handling.md
}

func newResolver(concepts []*kgbuild.Concept, vocabulary *thesaurus.Thesaurus) resolver {
	r := resolver{vocabulary, map[string]string{}}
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

// resolve returns the name of the concept with that term, stem or title, or "".
func (r resolver) resolve(reference string) string {
	if term, found := r.vocabulary.Lookup(reference); found {
		return term.NTerm
	}
	return r.byWords[wordsOf(strings.TrimSuffix(reference, ".md"))]
}
