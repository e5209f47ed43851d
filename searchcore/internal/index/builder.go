package index

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
)

// builder makes one segment from files given in path order.
type builder struct {
	docs, paths []byte
	textBytes   int
	names       []uint64
	grams       gramWriter
	counter     *counter
	outline     outline.Outline
	// These are scratch space.
	pieces  [][]byte
	escaped []byte
}

func (b *builder) docCount() int32 { return int32(len(b.docs) / docSize) }

// add indexes a file, or only records it when it is binary or could not be read.
func (b *builder) add(file worktree.File, data []byte, readErr error) {
	data, isBinary := lang.Decode(data)
	text := contentOf(file.Path, data)
	doc := Doc{Class: ClassOf(file.Path), Purpose: purposeOf(file.Path)}
	doc.OfGraph = strings.Contains(file.Path, project.DirName+"/")
	doc.Skipped, doc.Unread = readErr != nil || isBinary, readErr != nil
	if b.counter == nil {
		b.counter = newCounter()
	}
	if !doc.Skipped {
		b.textBytes += len(data)
		if text.Notebook != nil {
			data = slices.Concat(data, text.Bytes) // an exact search reads the one, and a ranked search the other
			b.addOutputs(text.Bytes[text.Notebook.Outputs:])
		}
		b.grams.add(b.docCount(), data)
		b.addText(&doc, text.Source(), text.Language)
		doc.CodeShare = min(1, float32(doc.CodeBytes)/float32(max(1, file.Size)))
		dir, name := path.Split(file.Path)
		b.counter.count(FileName, 1, []byte(strings.TrimSuffix(name, path.Ext(name))))
		b.counter.count(Directory, 1, []byte(dir))
		doc.Foreign = b.foreignSigns()*wordsPerForeignSign > doc.Words
		b.counter.postings.endDoc(b.docCount())
	}
	b.paths = append(b.paths, file.Path...)
	b.docs = appendDoc(b.docs, doc, file.Stamp, len(b.paths))
}

// wordsPerForeignSign lets code count as foreign for its comments, but not for its author's name.
const wordsPerForeignSign = 200

// foreignSigns counts the current document's terms that are signs of another language.
func (b *builder) foreignSigns() (signs uint32) {
	for _, term := range b.counter.postings.inDoc {
		if b.counter.vocabulary.foreign[term] {
			signs++
		}
	}
	return signs
}

// addOutputs gives each word that a notebook prints the least weight, however often it does.
// It must come before the document's other text.
func (b *builder) addOutputs(outputs []byte) {
	b.counter.count(Text, 1, outputs)
	for _, term := range b.counter.postings.inDoc {
		b.counter.postings.terms[term].packed = 1
	}
}

// addEscaped counts the words that escapes hide. They do not add to the file's length.
func (b *builder) addEscaped(text string) {
	b.escaped = b.escaped[:0]
	for word := range words.Unescaped(text) {
		b.escaped = append(append(b.escaped, word.Word...), ' ')
	}
	b.counter.count(Text, Occurrence, b.escaped)
}

func (b *builder) addText(doc *Doc, data []byte, language lang.Language) {
	text := nocopy.String(data)
	if lang.SaysGenerated(text) || language.Class == lang.Code && lang.IsMinified(text) {
		doc.Purpose |= lang.Generated
	}
	b.outline.Scan(text, language)
	doc.Words = b.countCode(data) + b.countComments(data)
	doc.CodeBytes = uint32(len(text))
	for _, comment := range b.outline.Comments {
		doc.CodeBytes -= uint32(comment.End - comment.Start)
	}
	b.addEscaped(text)
	b.pieces = b.pieces[:0]
	for _, definition := range b.outline.Definitions {
		if definition.Kind >= lang.Function || language.Class == lang.Docs {
			doc.Defines = true
			b.pieces = append(b.pieces, data[definition.Name.Start:definition.Name.End])
		}
		if definition.Kind != lang.Scope {
			b.names = append(b.names, nameRecord(definition.Name.In(text), definition, b.docCount()))
		}
	}
	b.counter.count(Names, 1, b.pieces...)
}

func (b *builder) countCode(data []byte) uint32 {
	b.pieces = b.pieces[:0]
	from := 0
	for _, comment := range b.outline.Comments {
		b.pieces, from = append(b.pieces, data[from:comment.Start]), comment.End
	}
	b.pieces = append(b.pieces, data[from:])
	return b.counter.count(Text, Occurrence, b.pieces...)
}

func (b *builder) countComments(data []byte) uint32 {
	b.pieces = b.pieces[:0]
	for _, comment := range b.outline.Comments {
		b.pieces = append(b.pieces, data[comment.Start:comment.End])
	}
	return b.counter.count(Text, 1, b.pieces...)
}

// finish returns the parts of the segment's file and empties the builder. The vocabulary serves the
// next segment too, unless it has grown too large to keep.
func (b *builder) finish() [][]byte {
	ends, text, postings := b.counter.postings.sections(b.counter.vocabulary.terms)
	sections := [sectionCount][]byte{b.docs, b.paths, ends, text, postings, namesSectionOf(b.names), b.grams.section()}
	b.docs, b.paths, b.textBytes, b.names, b.grams = nil, nil, 0, b.names[:0], gramWriter{}
	if b.counter.vocabulary.used >= maxSpellings {
		b.counter = nil
	}
	return seal(sections)
}
