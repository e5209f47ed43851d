package textindex

import (
	"bytes"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/filekind"
	"github.com/terraphim/tkg/internal/outline"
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
	edges       []int32
	inDoc       []int32 // the terms seen in the current document
}

func (b *builder) docCount() int32 { return int32(len(b.docs) / docSize) }

// IsBinary is git's test: a NUL among the first 8000 bytes.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 }

// add indexes a file, or only records it when it could not be read.
func (b *builder) add(file worktree.File, data []byte, readErr error) {
	language := filekind.LanguageOf(file.Path)
	doc := Doc{Class: language.Class, Purpose: filekind.PurposeOf(file.Path), Skipped: readErr != nil || IsBinary(data)}
	if b.docCount() == 0 {
		b.vocabulary = newVocabulary()
	}
	if !doc.Skipped {
		b.textBytes += len(data)
		b.grams.add(b.docCount(), data)
		b.addText(&doc, data, language)
		dir, name := path.Split(file.Path)
		b.count([]byte(strings.TrimSuffix(name, path.Ext(name))), FileName, nil)
		b.count([]byte(dir), Directory, nil)
		b.flushTerms()
	}
	b.paths = append(b.paths, file.Path...)
	b.docs = appendDoc(b.docs, doc, file.Stamp, len(b.paths))
}

func (b *builder) addText(doc *Doc, data []byte, language filekind.Language) {
	text := asString(data)
	if filekind.SaysGenerated(text) || len(text) > 4096 && strings.Count(text[:4096], "\n") < 3 && language.Class == filekind.Code {
		doc.Purpose |= filekind.Generated // the second kind is minified
	}
	b.outline.Scan(text, language)
	doc.Words = b.count(data, Text, b.outline.Comments)
	for _, definition := range b.outline.Definitions {
		name := definition.Name.In(text)
		if definition.Kind >= outline.Function || language.Class == filekind.Docs {
			doc.Definitions++
			b.count(data[definition.Name.Start:definition.Name.End], Names, nil)
		}
		if definition.Kind != outline.Scope {
			b.names = append(b.names, nameRecord(name, definition, b.docCount()))
		}
	}
}

// count adds the terms of text to a field of the current document, and returns how many there were.
func (b *builder) count(text []byte, field Field, comments []outline.Span) (total uint32) {
	const stretch = 4096
	v, edges := &b.vocabulary, b.edges[:0]
	full := uint16(1)
	if field == Text {
		full = Occurrence
	}
	worth, worthUntil := full, int32(0)
	for from := 0; from < len(text); from += stretch {
		edges = appendRunEdges(edges, text, from, min(len(text), from+stretch))
		for i := 1; i < len(edges); i += 2 {
			start, end := edges[i-1], edges[i]
			if text[start] <= '9' && end-start > maxNumber {
				continue
			}
			for start >= worthUntil {
				switch {
				case len(comments) == 0:
					worth, worthUntil = full, math.MaxInt32
				case int(start) < comments[0].Start:
					worth, worthUntil = full, int32(comments[0].Start)
				default:
					worth, worthUntil, comments = 1, int32(comments[0].End), comments[1:]
				}
			}
			key := spellingKey(text, start, end)
			run := &v.recent[scatter(key)>>(64-recentBits)]
			if run.key != key {
				*run = v.learn(key, text, start, end)
			}
			if total += uint32(run.count); run.count == 1 {
				b.tally(run.first, field, worth)
				continue
			}
			for _, id := range v.lists[run.first : run.first+run.count] {
				b.tally(id, field, worth)
			}
		}
		edges = append(edges[:0], edges[len(edges)&^1:]...) // the start of a run that goes on
	}
	b.edges = edges
	return total
}

func (b *builder) tally(id int32, field Field, worth uint16) {
	frequencies := &b.vocabulary.inDoc[id]
	if *frequencies == (Frequencies{}) {
		b.inDoc = append(b.inDoc, id)
	}
	frequencies[field%FieldCount] = uint16(min(uint32(frequencies[field%FieldCount])+uint32(worth), math.MaxUint16))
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
