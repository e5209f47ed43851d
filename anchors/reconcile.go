package anchors

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// anchor is an identifier and the concept that it goes to.
type anchor struct {
	concept  *kgbuild.Concept
	spelling string
}

// hiddenIn returns a file that may define a concept's term though it was not found there, or "".
type hiddenIn func(concept *kgbuild.Concept, term string) string

// reconcile plans for tkg's terms to be the wanted ones, which are filed by key, and those that mayDefine
// names a file for.
func (s *state) reconcile(wanted map[string]anchor, mayDefine hiddenIn, options Options) (*Plan, error) {
	plan := &Plan{graph: s.graph, view: s.view, Skipped: s.skipped, Concepts: len(s.concepts)}
	ids := sync.OnceValue(func() kgbuild.IDs { return kgbuild.IDsIn(s.thesaurusFile) })
	go ids()
	adopted := map[*kgbuild.Concept][]string{}
	if options.Adopt {
		adopted = s.adopt(wanted)
	}
	missing := map[*kgbuild.Concept][]string{}
	for key, want := range wanted {
		if s.owners.theirs[key] == nil && !spelledAlike(s.owners.ours[want.concept][key], want.spelling) {
			missing[want.concept] = append(missing[want.concept], norm.NFC.String(want.spelling))
		}
	}
	plan.lock = maps.Clone(s.lock)
	maps.DeleteFunc(plan.lock, func(file string, _ []string) bool { return s.graph.Holds(file) })
	edited := slices.Clone(s.concepts)
	for i, concept := range s.concepts {
		staying, leaving := s.review(concept, wanted, mayDefine, plan)
		change := Change{
			Concept: concept.Stem, Path: concept.Path, Line: lineOf(concept),
			Added: sorted(missing[concept]), Removed: sorted(leaving), Adopted: sorted(adopted[concept]),
			Repaired: !slices.Equal(concept.Source, s.files[i].Data),
			Quoted:   options.QuoteGlobs && len(concept.BareGlobs()) > 0,
		}
		anchors := slices.Concat(staying, change.Added)
		slices.Sort(anchors)
		plan.lock[lockPath(concept)] = anchors
		plan.Anchors += len(anchors)
		var err error
		edited[i], err = s.edit(concept, change, anchors)
		if err != nil {
			return nil, err
		}
		if len(change.Adopted) > 0 || !slices.Equal(edited[i].Source, s.files[i].Data) {
			plan.Changes = append(plan.Changes, change)
			plan.addFile(concept.Path, s.files[i].Data, edited[i].Source)
		}
	}
	name := thesaurus.NameIn(s.thesaurusFile, s.graph.Name)
	plan.vocabulary, plan.Duplicates = kgbuild.Recompile(name, edited, ids())
	plan.Keys = plan.vocabulary.Len()
	return plan, nil
}

// planGeneratedFiles adds the lock and the thesaurus to a plan, if they are stale.
func (s *state) planGeneratedFiles(plan *Plan) {
	plan.addFile(kgbuild.LockFile, s.lockFile, plan.lock.over(s.lockFile))
	if !plan.vocabulary.SavedIn(s.thesaurusFile) {
		plan.addFile(s.graph.Thesaurus, s.thesaurusFile, plan.vocabulary.JSONLike(s.thesaurusFile))
	}
	if plan.Stale() {
		plan.bothLocks = s.lock.union(plan.lock)
	}
}

// edit returns the concept after a change that leaves it with these anchors.
func (s *state) edit(concept *kgbuild.Concept, change Change, anchors []string) (*kgbuild.Concept, error) {
	if len(change.Added)+len(change.Removed) > 0 {
		data, err := concept.Edit(change.Added, change.Removed)
		if err != nil {
			return nil, err
		}
		concept, _ = kgbuild.ParseLoosely(concept.Path, data)
	}
	if change.Quoted {
		concept, _ = kgbuild.ParseLoosely(concept.Path, concept.QuoteGlobs())
	}
	if !s.settings.RefreshInCI {
		return concept, nil
	}
	// A server has no merge driver, so the job's line must not touch one that a pull request may edit.
	isAnchor := keySet(anchors)
	inOrder := slices.DeleteFunc(concept.Terms(), func(term string) bool { return !isAnchor[thesaurus.Key(term)] })
	data, err := concept.SetApart(inOrder)
	if err != nil {
		return nil, err
	}
	concept, _ = kgbuild.ParseLoosely(concept.Path, data)
	return concept, nil
}

// review sorts the terms that tkg added to the concept into those that stay and those that go.
func (s *state) review(
	concept *kgbuild.Concept, wanted map[string]anchor, mayDefine hiddenIn, plan *Plan,
) (staying, leaving []string) {
	keptBefore := len(plan.Kept)
	for key, term := range s.owners.ours[concept] {
		want, isWanted := wanted[key]
		stays := s.owners.theirs[key] == nil && want.concept == concept && spelledAlike(term, want.spelling)
		if !isWanted && s.owners.theirs[key] == nil {
			if file := mayDefine(concept, term); file != "" {
				stays, plan.Kept = true, append(plan.Kept, Kept{concept.Stem, term, file})
			}
		}
		if stays {
			staying = append(staying, term)
		} else {
			leaving = append(leaving, term)
		}
	}
	slices.SortFunc(plan.Kept[keptBefore:], func(a, b Kept) int { return strings.Compare(a.Term, b.Term) })
	return staying, leaving
}

// adopt makes tkg's the wanted terms that a person's concept holds once. One word, such as "session",
// is as likely to be prose as an identifier.
func (s *state) adopt(wanted map[string]anchor) map[*kgbuild.Concept][]string {
	adopted := map[*kgbuild.Concept][]string{}
	for _, concept := range s.concepts {
		uses := map[string]int{thesaurus.Key(concept.Stem): 1}
		for _, term := range concept.Synonyms {
			uses[thesaurus.Key(term.Text)]++
		}
		for _, term := range concept.Synonyms {
			key := thesaurus.Key(term.Text)
			isPersons := s.owners.theirs[key] == concept && uses[key] == 1
			if want := wanted[key]; isPersons && want.concept == concept && len(words.Split(want.spelling)) > 1 {
				s.owners.take(concept, term.Text)
				adopted[concept] = append(adopted[concept], term.Text)
			}
		}
	}
	return adopted
}

// spelledAlike reports whether a term can stand for the identifier. The old scripts wrote terms in
// lower case, and adopting one does not rewrite it.
func spelledAlike(term, identifier string) bool {
	return term != "" && (term == norm.NFC.String(identifier) || term == thesaurus.Key(identifier))
}

func sorted(terms []string) []string {
	terms = append([]string{}, terms...)
	slices.SortFunc(terms, func(a, b string) int {
		return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	})
	return terms
}

func lineOf(concept *kgbuild.Concept) int {
	for _, name := range []string{kgbuild.DirectiveSynonyms, kgbuild.DirectiveAnchors} {
		if directives := concept.Named(name); len(directives) > 0 {
			return directives[len(directives)-1].Line
		}
	}
	return 1
}

// replay plans the changes of another view's plan in this one, whose other terms stay as they are.
func (s *state) replay(original *Plan) (*Plan, error) {
	changes := map[string]Change{}
	for _, change := range original.Changes {
		changes[norm.NFC.String(change.Path)] = change
	}
	wanted := map[string]anchor{}
	for _, concept := range s.concepts {
		for _, term := range changes[lockPath(concept)].Adopted {
			if key := thesaurus.Key(term); s.owners.theirs[key] == concept && slices.Contains(concept.Terms(), term) {
				s.owners.take(concept, term)
			}
		}
		removed := map[string]bool{}
		for _, term := range changes[lockPath(concept)].Removed {
			removed[thesaurus.Key(term)] = true
		}
		for key, term := range s.owners.ours[concept] {
			if !removed[key] {
				wanted[key] = anchor{concept, term}
			}
		}
	}
	for _, concept := range s.concepts {
		for _, term := range changes[lockPath(concept)].Added {
			wanted[thesaurus.Key(term)] = anchor{concept, term}
		}
	}
	plan, err := s.reconcile(wanted, func(*kgbuild.Concept, string) string { return "" }, Options{})
	if err == nil {
		s.planGeneratedFiles(plan)
	}
	return plan, err
}
