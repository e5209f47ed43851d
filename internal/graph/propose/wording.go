package propose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

// leastFocus is the share of a phrase's uses that must be about one concept.
const leastFocus = 0.7

// wording is a phrase and how the project's prose uses it.
type wording struct {
	key       string
	spellings map[string]int
	passages  []*passage
	// whole counts its uses as a whole chunk, and isNoun says that one of those follows an article or is a heading.
	whole  int
	isNoun bool
	// defines has the concepts that it introduces: as the heading of their section, or as the "LLM
	// backend" of a comment that opens "An abstract LLM backend".
	defines []*kgbuild.Concept
}

// wordingsOf returns the phrases of the passages, sorted by key.
func wordingsOf(passages []*passage) []*wording {
	chunks := make([][]chunk, len(passages))
	parallel.Each(len(passages), func(_, i int) { chunks[i] = chunksOf(passages[i].text) })
	byKey := map[string]*wording{}
	note := func(phrase []string, p *passage) *wording {
		spelling := strings.Join(phrase, " ")
		key := phraseOf(split(spelling))
		if byKey[key] == nil {
			byKey[key] = &wording{key: key, spellings: map[string]int{}}
		}
		w := byKey[key]
		w.spellings[spelling]++
		w.passages = withOnce(w.passages, p)
		return w
	}
	for i, p := range passages {
		first := chunks[i][:min(2, len(chunks[i]))]
		opening := slices.IndexFunc(first, func(run chunk) bool { return run.afterArticle })
		for at, run := range chunks[i] {
			isHeading := p.source == heading && len(run.words) == len(strings.Fields(p.text))
			for from := range run.words {
				for to := from + 1; to <= min(len(run.words), from+longestPhrase); to++ {
					w, isWhole := note(run.words[from:to], p), to-from == len(run.words)
					if isWhole {
						w.whole, w.isNoun = w.whole+1, w.isNoun || run.afterArticle || isHeading
					}
					isGenus := p.source == docComment && at == opening && to == len(run.words)
					if p.defines && to-from == 2 && (isGenus || isHeading && isWhole) {
						w.defines = append(w.defines, p.concept)
					}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b *wording) int { return strings.Compare(a.key, b.key) })
}

// subject returns the concept that the phrase is kept for, if there is one, and the passages that show it.
func (w *wording) subject() (*kgbuild.Concept, []*passage) {
	var about []*kgbuild.Concept
	for _, p := range w.passages {
		if p.concept != nil || p.source != heading { // a section that names no code is no evidence against
			about = append(about, p.concept)
		}
	}
	concept, times := commonest(about)
	if concept == nil || float64(times) < leastFocus*float64(len(about)) {
		return nil, nil
	}
	return concept, slices.DeleteFunc(slices.Clone(w.passages), func(p *passage) bool { return p.concept != concept })
}

// spelling returns the commonest form, and of equal ones the shortest.
func (w *wording) spelling() string {
	return slices.MinFunc(slices.Sorted(maps.Keys(w.spellings)), func(a, b string) int {
		return cmp.Or(w.spellings[b]-w.spellings[a], len(a)-len(b))
	})
}

// evidenceOf quotes the first passage of each kind, and counts the rest.
func evidenceOf(support []*passage) []string {
	var evidence []string
	for kind, form := range [sources]string{"a heading in %s: %q", "a doc comment in %s: %q", "commit %s: %q"} {
		isOfKind := func(p *passage) bool { return p.source == source(kind) }
		at := slices.IndexFunc(support, isOfKind)
		if at < 0 {
			continue
		}
		line := fmt.Sprintf(form, support[at].where, words.Shorten(words.OneLine(support[at].text), 80))
		if more := count(support, isOfKind) - 1; more > 0 {
			line += fmt.Sprintf(", and %d more", more)
		}
		evidence = append(evidence, line)
	}
	return evidence
}
