package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/graph/card"
	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

const mostCardLearnings = 5

// MapOptions say how the code is read for a map of concepts. Either field may be nil.
type MapOptions struct {
	// Resident spares a check of every file, if it will take the job.
	Resident resident.Runner
	Progress anchors.Progress
}

// Map joins the role's graph to the code. With no graph, the error is kgbuild.ErrNoGraph.
func (w *Workspace) Map(ctx context.Context, options MapOptions) (*codemap.Map, error) {
	source, err := w.mapSource()
	if err != nil {
		return nil, err
	}
	return buildMap(ctx, source, options)
}

// mapSource falls back on the vocabulary for a graph that is only a thesaurus, or is a role of the user's.
func (w *Workspace) mapSource() (codemap.Source, error) {
	if graph, err := w.Graph(); err == nil {
		source, err := codemap.FromGraph(graph)
		if !errors.Is(err, kgbuild.ErrNoGraph) {
			return source, err
		}
	}
	vocabulary, err := kgbuild.Vocabulary(w.Selection())
	if err != nil {
		return codemap.Source{}, err
	}
	return codemap.FromVocabulary(w.Root(), vocabulary), nil
}

func buildMap(ctx context.Context, source codemap.Source, options MapOptions) (*codemap.Map, error) {
	files := func(known uint64) (worktree.State, error) {
		dir, err := filepath.EvalSymlinks(source.Root())
		if err == nil && options.Resident != nil {
			tree, inGit := worktree.Top(dir)
			if !inGit {
				tree = dir
			}
			out, err := options.Resident(ctx, tree, resident.Job{State: &resident.StateRequest{Dir: dir, Known: known}})
			if err == nil {
				return out.State, nil
			} else if !errors.Is(err, resident.ErrDeclined) {
				return worktree.State{}, err
			}
		}
		return worktree.StateOf(source.Root())
	}
	return codemap.Build(ctx, source, codemap.Options{Files: files, Progress: options.Progress})
}

// UnknownConcept is the error for a term that no concept has.
type UnknownConcept struct {
	// Concepts are all that the graph has, and Near those with a term like it. The most central come first.
	Concepts, Near []string
}

func (*UnknownConcept) Error() string { return "no concept has that term" }

// Advice says what to try next. search is the interface's own name for a search.
func (u *UnknownConcept) Advice(search string) string {
	const most = 20
	list := func(names []string) string {
		if len(names) > most {
			names = append(names[:most:most], fmt.Sprintf("%d more", len(names)-most))
		}
		return words.OneLine(strings.Join(names, ", "))
	}
	switch {
	case len(u.Concepts) == 0:
		return "the graph has no concepts; `tkg init` proposes some"
	case len(u.Near) > 0:
		return u.Error() + "; these have one like it: " + list(u.Near)
	}
	return u.Error() + "; " + search + " may find it in the code. The concepts are: " + list(u.Concepts)
}

// Concept returns the card of the concept with a term. Its learnings are those that agent may see.
func (w *Workspace) Concept(ctx context.Context, term, agent string, options MapOptions) (*card.Card, error) {
	source, err := w.mapSource()
	if err != nil {
		return nil, err
	}
	m, err := buildMap(ctx, source, options)
	if err != nil {
		return nil, err
	}
	vocabulary, err := kgbuild.Vocabulary(w.Selection())
	if err != nil {
		return nil, err
	}
	concept := conceptWith(term, m, vocabulary)
	if concept == nil {
		return nil, unknownConcept(term, m)
	}
	found := card.New(m, concept, term)
	found.Commits, err = codemap.LatestCommits(ctx, source, concept)
	if err != nil {
		return nil, err
	}
	found.Learnings, err = w.learningsOn(ctx, concept.Name, agent, vocabulary)
	return found, err
}

// conceptWith tries the vocabulary, then titles and the names that a refresh has yet to add, and then a term
// inside a longer phrase, or in another inflection or other accents.
func conceptWith(term string, m *codemap.Map, vocabulary *thesaurus.Thesaurus) *codemap.Concept {
	if found, known := vocabulary.Lookup(term); known {
		return m.Concept(found.NTerm)
	}
	key := thesaurus.Key(term)
	for _, concept := range m.Ranked() {
		if slices.Contains(keysOf(concept), key) {
			return concept
		}
	}
	matches := slices.Collect(vocabulary.Matches(term, thesaurus.WholeWords))
	matches = append(matches, vocabulary.InflectedMatches(term)...)
	if len(matches) == 0 {
		return nil
	}
	longest := slices.MaxFunc(matches, func(a, b thesaurus.Match) int { return (a.End - a.Start) - (b.End - b.Start) })
	return m.Concept(longest.NTerm)
}

func keysOf(concept *codemap.Concept) []string {
	keys := append([]string{concept.Name, concept.Title}, concept.Terms...)
	for _, definition := range concept.Definitions {
		keys = append(keys, definition.Name)
	}
	for i := range keys {
		keys[i] = thesaurus.Key(keys[i])
	}
	return keys
}

func unknownConcept(term string, m *codemap.Map) *UnknownConcept {
	unknown, part := &UnknownConcept{}, words.Plain(thesaurus.Key(term))
	isNear := func(key string) bool {
		return strings.Contains(words.Plain(key), part) || words.Plain(key)+"s" == part
	}
	for _, concept := range m.Ranked() {
		unknown.Concepts = append(unknown.Concepts, concept.Name)
		if slices.ContainsFunc(keysOf(concept), isNear) {
			unknown.Near = append(unknown.Near, concept.Name)
		}
	}
	return unknown
}

func (w *Workspace) learningsOn(
	ctx context.Context, concept, agent string, vocabulary *thesaurus.Thesaurus,
) ([]card.Learning, error) {
	query := learnings.Query{Text: concept, Limit: mostCardLearnings, Vocabulary: vocabulary}
	ranking, err := w.Suggest(ctx, learnings.ProjectOnly, agent, query)
	found := []card.Learning{}
	if errors.Is(err, learnings.ErrNoProject) {
		return found, nil
	}
	for _, match := range ranking.Matches {
		found = append(found, card.Learning{
			ID: match.ID, Title: match.Title, Trust: match.Trust.String(), Fix: match.Fix,
		})
	}
	return found, err
}
