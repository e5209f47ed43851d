package textindex

import (
	"bytes"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/filekind"
	"github.com/terraphim/tkg/internal/outline"
	"github.com/terraphim/tkg/internal/words"
	"github.com/terraphim/tkg/internal/worktree"
)

// builder makes one segment from files given in path order.
type builder struct {
	docs, paths []byte
	textBytes   int
	names       []uint64
	grams       gramWriter
	vocabulary  vocabulary
	outline     outline.Outline
	inDoc       []int32 // the terms seen in the current document
}

func (b *builder) docCount() int32 { return int32(len(b.docs) / docSize) }

// IsBinary is git's test: a NUL among the first 8000 bytes.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 }

// add indexes a file, or only records it when it could not be read.
func (b *builder) add(file worktree.File, data []byte, readErr error) {
	language := filekind.LanguageOf(file.Path)
	doc := Doc{Class: language.Class, Purpose: filekind.PurposeOf(file.Path), Skipped: readErr != nil || IsBinary(data)}
	if !doc.Skipped {
		b.textBytes += len(data)
		b.grams.add(b.docCount(), data)
		b.addText(&doc, asString(data), language)
		dir, name := path.Split(file.Path)
		b.count(strings.TrimSuffix(name, path.Ext(name)), FileName)
		b.count(dir, Directory)
		b.flushTerms()
	}
	b.paths = append(b.paths, file.Path...)
	b.docs = appendDoc(b.docs, doc, file.Stamp, len(b.paths))
}

func (b *builder) addText(doc *Doc, text string, language filekind.Language) {
	if filekind.SaysGenerated(text) || len(text) > 4096 && strings.Count(text[:4096], "\n") < 3 && language.Class == filekind.Code {
		doc.Purpose |= filekind.Generated // the second kind is minified
	}
	b.outline.Scan(text, language)
	doc.Words = b.count(text, Text)
	for _, definition := range b.outline.Definitions {
		name := definition.Name.In(text)
		if definition.Kind >= outline.Function || language.Class == filekind.Docs {
			doc.Definitions++
			b.count(name, Names)
		}
		if definition.Kind != outline.Scope {
			b.names = append(b.names, nameRecord(name, definition, b.docCount()))
		}
	}
}

// count adds the terms of text to a field of the current document, and returns how many there were.
func (b *builder) count(text string, field Field) (total uint32) {
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		if !mayBeTerm(text[start:end]) {
			continue
		}
		id := b.vocabulary.termID(text, start, end)
		if id == noTerm {
			continue
		}
		total++
		frequencies := &b.vocabulary.inDoc[id]
		if *frequencies == (Frequencies{}) {
			b.inDoc = append(b.inDoc, id)
		}
		if frequencies[field] < math.MaxUint16 {
			frequencies[field]++
		}
	}
	return total
}

func (b *builder) flushTerms() {
	doc := b.docCount()
	for _, id := range b.inDoc {
		term := &b.vocabulary.terms[id]
		term.postings = appendPosting(term.postings, doc-term.lastDoc, &b.vocabulary.inDoc[id])
		term.lastDoc, b.vocabulary.inDoc[id] = doc, Frequencies{}
	}
	b.inDoc = b.inDoc[:0]
}

// finish returns the segment's bytes and empties the builder.
func (b *builder) finish() []byte {
	terms := b.vocabulary.terms
	slices.SortFunc(terms, func(a, b term) int { return strings.Compare(a.text, b.text) })
	postingsSize := 0
	for _, term := range terms {
		postingsSize += len(term.postings)
	}
	var ends, text []byte
	postings := make([]byte, 0, postingsSize)
	for _, term := range terms {
		text, postings = append(text, term.text...), append(postings, term.postings...)
		ends = le.AppendUint32(le.AppendUint32(ends, uint32(len(text))), uint32(len(postings)))
	}
	slices.Sort(b.names)
	names := make([]byte, 0, 8*len(b.names))
	for _, record := range slices.Compact(b.names) {
		names = le.AppendUint64(names, record)
	}
	sections := [sectionCount][]byte{b.docs, b.paths, ends, text, postings, names, b.grams.section()}
	*b = builder{}
	return seal(sections)
}
