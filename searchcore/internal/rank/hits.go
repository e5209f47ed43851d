package rank

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// hit is a place where a file has something that the query wants.
type hit struct {
	outline.Span
	target
}

// target is what a term counts for. A sibling from the graph counts for the words it stands in for.
type target struct {
	words   query.WordSet
	weight  float32
	literal bool
}

// maxHits bounds the work on a huge file that is full of the query's words.
const maxHits = 20000

// hitFinder finds a query's terms in text without splitting all of it into words: it stops only
// where the bytes could open a term. It tests for that as Hyperscan's FDR does. Terms fall into eight
// buckets, and a byte's entry in the table has, for each of the next four places, a bit for each
// bucket that the byte would rule out there.
type hitFinder struct {
	rulesOut [256]uint32
	targets  map[string]target
	// spellings remembers, by worker, what each word turned out to be.
	spellings []map[string]target
}

const openingLength = 4

func newHitFinder(typed []query.Word, concepts []query.Concept) *hitFinder {
	f := &hitFinder{targets: map[string]target{}}
	for range parallel.Workers() {
		f.spellings = append(f.spellings, map[string]target{})
	}
	for b := range f.rulesOut {
		f.rulesOut[b] = math.MaxUint32
	}
	for i, word := range typed {
		for _, form := range word.Forms {
			f.add(form.Term, target{words: 1 << i, weight: form.Weight})
		}
	}
	for _, concept := range concepts {
		for _, sibling := range concept.Siblings {
			weight := query.SynonymWeight * sibling.Weight / float32(len(sibling.Terms))
			for _, term := range sibling.Terms {
				if _, taken := f.targets[term]; !taken {
					f.add(term, target{words: concept.Words, weight: weight})
				}
			}
		}
	}
	return f
}

func (f *hitFinder) add(term string, t target) {
	old := f.targets[term]
	t.words, t.weight = t.words|old.words, max(t.weight, old.weight)
	f.targets[term] = t
	if !words.IsASCII(term) {
		return // withUnusual finds it
	}
	// A stem's last letter may not be the word's: "proxi" is from "proxy".
	opening := term
	if len(term) > 2 && strings.IndexByte("iel", term[len(term)-1]) >= 0 {
		opening = term[:len(term)-1]
	}
	bucket := uint32(1) << (len(f.targets) % 7)
	if len(opening) < openingLength {
		bucket = 1 << 7 // its free places would let everything through for the others
	}
	for place := range openingLength {
		for b := range f.rulesOut {
			if place >= len(opening) || byte(b)|0x20 == opening[place]|0x20 {
				f.rulesOut[b] &^= bucket << (8 * place)
			}
		}
	}
}

// appendHits appends the hits in order.
func (f *hitFinder) appendHits(hits []hit, text string, worker int) []hit {
	spellings := f.spellings[worker]
	for at := f.nextOpening(text, 0); at < len(text) && len(hits) < maxHits; at = f.nextOpening(text, at) {
		if at > 0 && text[at]-'a' < 26 && text[at-1]|0x20-'a' < 26 {
			at++ // inside a word
			continue
		}
		start, end := wordAt(text, at)
		if start == at {
			if found := f.targetOf(text[start:end], spellings); found.weight > 0 {
				hits = append(hits, hit{outline.Span{Start: start, End: end}, found})
			}
		}
		if start <= at {
			at = max(at+1, end)
		} else {
			at++
		}
	}
	return f.withUnusual(hits, text, spellings)
}

func (f *hitFinder) nextOpening(text string, at int) int {
	t := &f.rulesOut
	state := uint64(1<<(8*(openingLength-1)) - 1) // nothing opens before at
	for ; at < len(text)+openingLength; at += 4 {
		var four string
		if at+4 <= len(text) {
			four = text[at : at+4]
		} else {
			four = text[min(at, len(text)):] + "\x00\x00\x00\x00"
		}
		state = state<<32 | uint64(t[four[0]])<<24 | uint64(t[four[1]])<<16
		state |= uint64(t[four[2]])<<8 | uint64(t[four[3]])
		// Bytes 6 down to 3 are now complete, for openings at at-3 up to at.
		if open := ^uint32(state >> 24); open != 0 {
			return at - (openingLength - 1) + bits.LeadingZeros32(open)/8
		}
	}
	return len(text)
}

// wordAt returns the word that holds the byte at, or else the next one.
func wordAt(text string, at int) (start, end int) {
	from := at
	for from > max(0, at-64) && text[from-1] != '_' && words.IsIdentifierByte(text[from-1]) {
		from--
	}
	for start, end = words.Next(text, from); end <= at; {
		start, end = words.Next(text, end)
	}
	return start, end
}

// literalHits returns the places where the query stands as it was typed. A query with no capital
// may match in any case, in a file that lacks it as it is; an identifier's words do that for it.
func (q *weightedQuery) literalHits(text string) (hits []hit) {
	within := text
	isSmall := !strings.ContainsFunc(q.Text, unicode.IsUpper) && strings.ContainsFunc(q.Text, unicode.IsLower)
	if isSmall && q.literalSignal() != hasSymbol {
		if !words.ContainsLower(text, q.Text) {
			return nil
		}
		if words.Index(text, q.Text) < 0 {
			within = words.LowerASCII(text)
		}
	}
	for from := 0; len(hits) < maxHits; {
		at := words.Index(within[from:], q.Text)
		if at < 0 {
			break
		}
		span := outline.Span{Start: from + at, End: from + at + len(q.Text)}
		// A short word must start a word, or "read" would be found in "already".
		if start, _ := wordAt(text, span.Start); start >= span.Start || !q.Symbol || len(q.Text) >= 6 {
			hits = append(hits, hit{span, target{words: q.AllWords(), weight: 1, literal: true}})
		}
		from = span.End
	}
	return hits
}

// mergeHits puts literal hits in the place of the hits on words that they overlap.
func mergeHits(literals, onWords []hit) []hit {
	if len(literals) == 0 {
		return onWords
	}
	merged := make([]hit, 0, len(literals)+len(onWords))
	for _, literal := range literals {
		for ; len(onWords) > 0 && onWords[0].Start < literal.End; onWords = onWords[1:] {
			if onWords[0].End <= literal.Start {
				merged = append(merged, onWords[0])
			}
		}
		merged = append(merged, literal)
	}
	return append(merged, onWords...)
}

// hitsIn returns the hits that start in a range.
func hitsIn(hits []hit, from, to int) []hit {
	byStart := func(h hit, offset int) int { return h.Start - offset }
	first, _ := slices.BinarySearchFunc(hits, from, byStart)
	count, _ := slices.BinarySearchFunc(hits[first:], to, byStart)
	return hits[first : first+count]
}

func wordsOf(hits []hit) (set query.WordSet) {
	for _, h := range hits {
		set |= h.words
	}
	return set
}

func hasLiteral(hits []hit) bool {
	return slices.ContainsFunc(hits, func(h hit) bool { return h.literal })
}
