package index

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
)

// builder makes one segment from files given in path order.
type builder struct {
	docs, paths []byte
	textBytes   int
	names       []uint64
	grams       gramWriter
	vocabulary  vocabulary
	outline     outline.Outline
	runs        []spelling
	edges, ids  []int32
	escaped     []byte
	inDoc       []int32 // the terms seen in the current document
}

func (b *builder) docCount() int32 { return int32(len(b.docs) / docSize) }

// add indexes a file, or only records it when it is binary or could not be read.
func (b *builder) add(file worktree.File, data []byte, readErr error) {
	data, isBinary := lang.Decode(data)
	text := contentOf(file.Path, data)
	doc := Doc{Class: ClassOf(file.Path), Purpose: purposeOf(file.Path)}
	doc.Skipped, doc.Unread = readErr != nil || isBinary, readErr != nil
	if b.vocabulary.recent == nil {
		b.vocabulary = newVocabulary()
	}
	if !doc.Skipped {
		b.textBytes += len(data)
		if text.Notebook != nil {
			data = slices.Concat(data, text.Bytes) // an exact search reads the one, and a ranked search the other
			b.addOutputs(text.Bytes[text.Notebook.Outputs:])
		}
		b.grams.add(b.docCount(), data)
		b.addText(&doc, text.Source(), text.Language)
		dir, name := path.Split(file.Path)
		b.count([]byte(strings.TrimSuffix(name, path.Ext(name))), FileName, nil)
		b.count([]byte(dir), Directory, nil)
		doc.Foreign = b.flushTerms()*wordsPerForeignSign > doc.Words
	}
	b.paths = append(b.paths, file.Path...)
	b.docs = appendDoc(b.docs, doc, file.Stamp, len(b.paths))
}

// wordsPerForeignSign lets code count as foreign for its comments, but not for its author's name.
const wordsPerForeignSign = 200

// addOutputs gives each word that a notebook prints the least weight, however often it does.
// It must come before the document's other text.
func (b *builder) addOutputs(outputs []byte) {
	b.count(outputs, Text, nil)
	for _, id := range b.inDoc {
		b.vocabulary.inDoc[id] = 1
	}
}

// addEscaped counts the words that escapes hide. They do not add to the file's length.
func (b *builder) addEscaped(text string) {
	b.escaped = b.escaped[:0]
	for word := range words.Unescaped(text) {
		b.escaped = append(append(b.escaped, word.Word...), ' ')
	}
	b.count(b.escaped, Text, nil)
}

func (b *builder) addText(doc *Doc, data []byte, language lang.Language) {
	text := nocopy.String(data)
	if lang.SaysGenerated(text) || language.Class == lang.Code && lang.IsMinified(text) {
		doc.Purpose |= lang.Generated
	}
	b.outline.Scan(text, language)
	doc.Words = b.count(data, Text, b.outline.Comments)
	doc.CodeBytes = uint32(len(text))
	for _, comment := range b.outline.Comments {
		doc.CodeBytes -= uint32(comment.End - comment.Start)
	}
	b.addEscaped(text)
	for _, definition := range b.outline.Definitions {
		name := definition.Name.In(text)
		if definition.Kind >= lang.Function || language.Class == lang.Docs {
			doc.Defines = true
			b.count(data[definition.Name.Start:definition.Name.End], Names, nil)
		}
		if definition.Kind != lang.Scope {
			b.names = append(b.names, nameRecord(name, definition, b.docCount()))
		}
	}
}

// count adds the terms of text to a field of the current document, and returns how many there were.
func (b *builder) count(text []byte, field Field, comments []outline.Span) (total uint32) {
	const stretch = 2048
	v, edges := &b.vocabulary, b.edges[:0]
	for from := 0; from < len(text); from += stretch {
		edges = appendRunEdges(edges, text, from, min(len(text), from+stretch))
		b.runs = v.appendSpellings(b.runs[:0], text, edges)
		ids := b.ids[:0]
		for i, run := range b.runs {
			var inComment int32
			for start := int(edges[2*i]); len(comments) > 0 && start >= comments[0].Start; comments = comments[1:] {
				if start < comments[0].End {
					inComment = 1
					break
				}
			}
			if run.count <= 1 { // most runs; with none, what is written here is written over
				ids = append(ids, run.first<<1|inComment)[:len(ids)+int(run.count)]
				continue
			}
			for _, id := range v.lists[run.first : run.first+run.count] {
				ids = append(ids, id<<1|inComment)
			}
		}
		b.countTerms(ids, field)
		b.ids, total = ids, total+uint32(len(ids))
		edges = append(edges[:0], edges[len(edges)&^1:]...) // the start of a run that goes on
	}
	b.edges = edges
	return total
}

// countTerms counts terms, given as their numbers with a last bit for being in a comment. It has no
// branch that depends on the text, so the CPU overlaps its cache misses.
func (b *builder) countTerms(ids []int32, field Field) {
	worths := [2]uint32{1, 1}
	if field == Text {
		worths[0] = Occurrence
	}
	seen, byTerm := len(b.inDoc), b.vocabulary.inDoc
	inDoc := slices.Grow(b.inDoc, len(ids))[:seen+len(ids)]
	shift := 16 * field % 64
	for _, id := range ids {
		packed := byTerm[id>>1]
		inDoc[seen] = id >> 1
		if packed == 0 {
			seen++
		}
		byTerm[id>>1] = packed + uint64(min(worths[id&1], math.MaxUint16-uint32(uint16(packed>>shift))))<<shift
	}
	b.inDoc = inDoc[:seen]
}

// flushTerms ends the document, and returns how many of its terms are signs of another language.
func (b *builder) flushTerms() (foreign uint32) {
	doc := b.docCount()
	for _, id := range b.inDoc {
		term := &b.vocabulary.terms[id]
		term.postings = appendPosting(term.postings, doc-term.lastDoc, b.vocabulary.inDoc[id])
		term.lastDoc, b.vocabulary.inDoc[id] = doc, 0
		if term.foreign {
			foreign++
		}
	}
	b.inDoc = b.inDoc[:0]
	return foreign
}

// finish returns the segment's bytes and empties the builder. The vocabulary serves the next segment
// too, unless it has grown too large to keep.
func (b *builder) finish() []byte {
	v := b.vocabulary
	var used []*term
	postingsSize := 0
	for i := range v.terms {
		if t := &v.terms[i]; len(t.postings) > 0 {
			used, postingsSize = append(used, t), postingsSize+len(t.postings)
		}
	}
	slices.SortFunc(used, func(a, b *term) int { return strings.Compare(a.text, b.text) })
	var text []byte
	ends, postings := make([]byte, 0, 8*len(used)), make([]byte, 0, postingsSize)
	for _, t := range used {
		text, postings = append(text, t.text...), append(postings, t.postings...)
		ends = le.AppendUint32(le.AppendUint32(ends, uint32(len(text))), uint32(len(postings)))
		t.postings, t.lastDoc = t.postings[:0], 0
	}
	sections := [sectionCount][]byte{b.docs, b.paths, ends, text, postings, namesSectionOf(b.names), b.grams.section()}
	*b = builder{names: b.names[:0]}
	if v.used < maxSpellings {
		b.vocabulary = v
	}
	return seal(sections)
}
