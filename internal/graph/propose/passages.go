package propose

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

const (
	// docsPerFile bounds the reading, to the comments on a file's main names.
	docsPerFile = 8
	// A heading that more pages have is part of their form, as "Synopsis" is.
	mostRepeats = 3
)

// source is a kind of prose.
type source int

const (
	docComment source = iota
	heading
	opening // the first sentence of a section
	commitSubject
)

// passage is a piece of the project's prose, and the concept that it is about, if there is just one.
type passage struct {
	source      source
	text, where string
	concept     *kgbuild.Concept
	// defines marks the comment on the concept's own type or file.
	defines bool
	// phrase is the text's words, folded and singular.
	phrase string
}

// corpus is the project's prose.
type corpus struct {
	size      int // in passages
	byConcept map[*kgbuild.Concept][]*passage
	byWord    map[string][]*passage
}

func (c *code) readProse(g *trial) corpus {
	passages := slices.Concat(c.docComments(g), c.sections(g), c.commitSubjects(g))
	parallel.Each(len(passages), func(_, i int) { passages[i].phrase = phraseOf(split(passages[i].text)) })
	prose := corpus{len(passages), map[*kgbuild.Concept][]*passage{}, map[string][]*passage{}}
	for _, p := range passages {
		prose.byConcept[p.concept] = append(prose.byConcept[p.concept], p)
		for word := range strings.FieldsSeq(p.phrase) {
			prose.byWord[word] = withOnce(prose.byWord[word], p)
		}
	}
	return prose
}

// usesOf returns the passages that have a phrase and are about the concept, and those about other code.
func (c corpus) usesOf(phrase string, concept *kgbuild.Concept) (own, others []*passage) {
	for _, p := range c.byWord[lastWord(phrase)] {
		switch {
		case !hasPhrase(p.phrase, phrase):
		case p.concept == concept:
			own = append(own, p)
		default:
			others = append(others, p)
		}
	}
	return own, others
}

// sections gives each one's heading and first sentence to the concept whose anchors it names most, or else
// that its page is named after.
func (c *code) sections(g *trial) []*passage {
	byKey := map[string]*kgbuild.Concept{}
	for _, concept := range g.concepts {
		byKey[keyOfText(concept.Stem)] = concept
	}
	bySection := make([][]*passage, len(c.manual.sections))
	parallel.Each(len(bySection), func(_, i int) {
		s := c.manual.sections[i]
		named := c.conceptsIn(s.text, g)
		concept, times := commonest(named)
		if len(named) == 0 {
			concept = byKey[keyOfText(strings.TrimSuffix(path.Base(s.file), path.Ext(s.file)))]
		} else if 3*times < 2*len(named) {
			concept = nil
		}
		if concept != nil && len(c.manual.headed[s.key]) <= mostRepeats {
			bySection[i] = []*passage{
				{source: heading, text: s.heading, where: s.file, concept: concept},
				{source: opening, text: firstSentence(s.text), where: s.file, concept: concept},
			}
		}
	})
	return slices.Concat(bySection...)
}

// conceptsIn returns the concept of each anchor that a text names.
func (c *code) conceptsIn(text string, g *trial) []*kgbuild.Concept {
	var named []*kgbuild.Concept
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if holder := g.holders[word]; holder != nil && c.byText[word] != nil && c.byText[word].mass > 0 {
			named = append(named, holder)
		}
	}
	return named
}

func (c *code) docComments(g *trial) []*passage {
	byFile := make([][]*passage, len(c.files))
	parallel.Each(len(c.files), func(_, i int) {
		f := c.files[i]
		source, owner, seen := c.read(f.path), g.ownerOf(f), map[string]bool{"": true}
		add := func(doc string, concept *kgbuild.Concept, subject []part) {
			sentence := firstSentence(doc)
			if !seen[sentence] {
				seen[sentence] = true
				defines := concept != nil && keyOf(phraseOf(subject)) == keyOfText(concept.Stem)
				byFile[i] = append(byFile[i], &passage{docComment, sentence, f.path, concept, defines, ""})
			}
		}
		add(packageDocOf(f.path, source), owner, f.parts)
		for _, n := range f.names[:min(len(f.names), docsPerFile)] {
			add(symbols.Doc(f.path, source, n.ids[0].Line), cmp.Or(g.holders[n.text], owner), n.parts)
		}
	})
	return slices.Concat(byFile...)
}

// read returns a listed file's text, or "".
func (c *code) read(file string) string {
	text, _ := safefile.ReadText(filepath.Join(c.root, file), symbols.MaxSize) // mining reports what cannot be read
	return string(text)
}

func (c *code) commitSubjects(g *trial) []*passage {
	var passages []*passage
	seen := map[string]bool{}
	for _, commit := range c.commits {
		touched := make([]*kgbuild.Concept, len(commit.files))
		for i, f := range commit.files {
			touched[i] = g.ownerOf(f)
		}
		p := &passage{source: commitSubject, text: commit.subject, where: commit.id}
		if concept, times := commonest(touched); 2*times > len(touched) {
			p.concept = concept
		}
		if !seen[p.text] {
			seen[p.text], passages = true, append(passages, p)
		}
	}
	return passages
}

// commonest returns the concept that is most often in the list. Of equal ones, the first to get there.
func commonest(concepts []*kgbuild.Concept) (most *kgbuild.Concept, times int) {
	counts := map[*kgbuild.Concept]int{}
	for _, concept := range concepts {
		counts[concept]++
		if concept != nil && counts[concept] > times {
			most, times = concept, counts[concept]
		}
	}
	return most, times
}

// evidenceOf quotes the first passage of each kind, and counts the rest.
func evidenceOf(support []*passage) []string {
	var evidence []string
	for kind, form := range []string{"a doc comment in %s: %q", "a heading in %s: %q", "%s: %q", "commit %s: %q"} {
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
