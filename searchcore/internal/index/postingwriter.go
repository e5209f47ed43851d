package index

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// postingWriter gathers a segment's postings. It logs them in order of document, and moves each to
// its term's list at the end: to append to so many lists as they come would miss the CPU's cache each time.
type postingWriter struct {
	terms []termState
	inDoc []int32 // the terms of the current document
	// log has, for each posting, 4 bytes with its term and its length, and then the posting.
	log []byte
}

type termState struct {
	packed  uint64 // the current document's Frequencies
	lastDoc int32
	size    uint32 // of its postings in the log
}

const (
	postingSizeBits = 4
	maxLogEntry     = 4 + 1<<postingSizeBits
)

func (w *postingWriter) makeRoom(terms int) {
	for len(w.terms) < terms {
		w.terms = append(w.terms, termState{})
	}
}

// add raises a term's frequency in a field of the current document, as far as that can go.
func (w *postingWriter) add(term int32, field Field, amount uint32) {
	state, shift := &w.terms[term], 16*field%64
	if state.packed == 0 {
		w.inDoc = append(w.inDoc, term)
	}
	state.packed += uint64(min(amount, math.MaxUint16-uint32(uint16(state.packed>>shift)))) << shift
}

func (w *postingWriter) endDoc(doc int32) {
	log := slices.Grow(w.log, maxLogEntry*len(w.inDoc))
	for _, term := range w.inDoc {
		state, head := &w.terms[term], len(log)
		log = appendPosting(log[:head+4], doc-state.lastDoc, state.packed)
		size := uint32(len(log) - head - 4)
		le.PutUint32(log[head:], uint32(term)<<postingSizeBits|size)
		*state = termState{lastDoc: doc, size: state.size + size}
	}
	w.log, w.inDoc = log, w.inDoc[:0]
}

// sections returns the terms, termText and postings sections, and empties the writer.
func (w *postingWriter) sections(texts []string) (ends, text, postings []byte) {
	used := w.usedTerms(texts)
	ends = make([]byte, 0, 8*len(used))
	next, size := make([]uint32, len(w.terms)), uint32(0)
	for _, term := range used {
		next[term.id] = size
		text, size = append(text, texts[term.id]...), size+w.terms[term.id].size
		ends = le.AppendUint32(le.AppendUint32(ends, uint32(len(text))), size)
	}
	postings = make([]byte, size)
	for log := w.log; len(log) > 0; {
		head := le.Uint32(log)
		term, size := head>>postingSizeBits, head%(1<<postingSizeBits)
		copy(postings[next[term]:], log[4:4+size])
		next[term] += size
		log = log[4+size:]
	}
	w.log = w.log[:0]
	clear(w.terms)
	return ends, text, postings
}

// usedTerm has the start of a term's text at hand, which decides most comparisons.
type usedTerm struct {
	start uint64
	id    int32
}

// usedTerms returns the terms that have postings, in order.
func (w *postingWriter) usedTerms(texts []string) (used []usedTerm) {
	for id, state := range w.terms {
		if state.size > 0 {
			var start [8]byte
			copy(start[:], texts[id])
			used = append(used, usedTerm{binary.BigEndian.Uint64(start[:]), int32(id)})
		}
	}
	slices.SortFunc(used, func(a, b usedTerm) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return strings.Compare(texts[a.id], texts[b.id])
	})
	return used
}
