package searchcore

import (
	"slices"
	"sync/atomic"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore/internal/grep"
	"github.com/terraphim/tkg/searchcore/internal/query"
	"github.com/terraphim/tkg/searchcore/internal/rank"
	"github.com/terraphim/tkg/searchcore/internal/spell"
	"github.com/terraphim/tkg/thesaurus"
)

// Correction is a word of the query that no file has, and the one that was searched for in its place.
type Correction = spell.Correction

// fitQuery fits a query's words to those of a corpus.
func fitQuery(q *query.Query, vocabulary *thesaurus.Thesaurus, corpus *rank.Corpus) (*query.Query, []Correction) {
	lexicon := spell.Lexicon{Index: corpus.Index, Files: corpus.Files}
	lexicon.AddForms(q)
	corrected, corrections := lexicon.Correct(q)
	if len(corrections) == 0 || holdsText(corpus, q.Text) {
		return q, nil
	}
	q = query.Parse(corrected, vocabulary)
	lexicon.AddForms(q)
	return q, corrections
}

// holdsText reports whether a file has text in any case. A piece of a word is not a mistake.
func holdsText(corpus *rank.Corpus, text string) bool {
	pattern, err := grep.Compile([]string{text}, grep.Options{Literal: true, IgnoreCase: true})
	if err != nil {
		return false // it has several lines
	}
	files := slices.Collect(pattern.MayMatch(corpus.Index).And(corpus.Files).All())
	matchers, buffers := make([]*grep.Matcher, parallel.Workers()), make([][]byte, parallel.Workers())
	var found atomic.Bool
	parallel.Each(len(files), func(worker, i int) {
		if found.Load() {
			return
		}
		if matchers[worker] == nil {
			matchers[worker] = pattern.NewMatcher()
		}
		content, _ := corpus.Index.ReadText(buffers[worker], corpus.Index.Files[files[i]].Path)
		buffers[worker] = content.Bytes
		if matchers[worker].Count(content.Bytes, 1) > 0 {
			found.Store(true)
		}
	})
	return found.Load()
}
