package propose

import (
	"cmp"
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
	heading source = iota
	docComment
	commitSubject
	sources
)

// passage is a piece of the project's prose, and the concept that it is about, if there is just one.
type passage struct {
	source      source
	text, where string
	concept     *kgbuild.Concept
	// defines marks the comment on the concept's own type, and a section that opens by naming it.
	defines bool
}

// headings gives each heading to the concept whose anchors its section names most, or else that its page is
// named after.
func (c *code) headings(concepts []*kgbuild.Concept, holders conceptsByName) []*passage {
	byKey := map[string]*kgbuild.Concept{}
	for _, concept := range concepts {
		byKey[keyOfText(concept.Stem)] = concept
	}
	var passages []*passage
	for _, s := range c.manual.sections {
		if len(c.manual.headed[keyOfText(s.heading)]) > mostRepeats {
			continue
		}
		p, named := &passage{source: heading, text: s.heading, where: s.file}, c.conceptsIn(s.text, holders)
		if concept, times := commonest(named); times > 0 && 3*times >= 2*len(named) {
			opening := split(firstSentence(s.text))
			p.concept = concept
			p.defines = slices.Contains(c.conceptsIn(firstSentence(s.text), holders), concept) &&
				hasPhrase(phraseOf(opening), phraseOf(split(concept.Stem)))
		} else if len(named) == 0 {
			p.concept = byKey[keyOfText(strings.TrimSuffix(path.Base(s.file), path.Ext(s.file)))]
		}
		passages = append(passages, p)
	}
	return passages
}

// conceptsIn returns the concept of each anchor that a text names.
func (c *code) conceptsIn(text string, holders conceptsByName) []*kgbuild.Concept {
	var named []*kgbuild.Concept
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !words.IsWordByte(byte(r)) }) {
		if n := c.byText[word]; n != nil && n.mass > 0 && holders[word] != nil {
			named = append(named, holders[word])
		}
	}
	return named
}

func (c *code) docComments(holders conceptsByName, owners conceptsByFile) []*passage {
	byFile := make([][]*passage, len(c.files))
	parallel.Each(len(c.files), func(_, i int) {
		f := c.files[i]
		source, seen := c.read(f.path), map[string]bool{"": true}
		add := func(doc string, concept *kgbuild.Concept, defines bool) {
			if sentence := firstSentence(doc); !seen[sentence] {
				seen[sentence] = true
				byFile[i] = append(byFile[i], &passage{docComment, sentence, f.path, concept, defines})
			}
		}
		isAbout := func(parts []part, concept *kgbuild.Concept) bool {
			return concept != nil && keyOf(phraseOf(parts)) == keyOfText(concept.Stem)
		}
		add(packageDocOf(f.path, source), owners[f], isAbout(f.parts, owners[f]))
		for _, n := range f.names[:min(len(f.names), docsPerFile)] {
			concept := cmp.Or(holders[n.text], owners[f])
			add(symbols.Doc(f.path, source, n.ids[0].Line), concept, isAbout(n.parts, concept))
		}
	})
	return slices.Concat(byFile...)
}

// read returns a listed file's text, or "".
func (c *code) read(file string) string {
	text, _ := safefile.ReadText(filepath.Join(c.root, file), symbols.MaxSize) // mining reports what cannot be read
	return string(text)
}

func (c *code) commitSubjects(owners conceptsByFile) []*passage {
	var passages []*passage
	seen := map[string]bool{}
	for _, commit := range c.commits {
		touched := make([]*kgbuild.Concept, len(commit.files))
		for i, f := range commit.files {
			touched[i] = owners[f]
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
