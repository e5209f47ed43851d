package searchcore

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/outline"
	"github.com/terraphim/tkg/internal/textindex"
	"github.com/terraphim/tkg/internal/words"
)

// hit is a place where a file has something that the query wants.
type hit struct {
	outline.Span
	target
}

// target is what a term counts for. A sibling from the graph counts for the words it stands in for.
type target struct {
	words   uint64
	weight  float32
	literal bool
	sibling bool
}

// maxHits bounds the work on a huge file that is full of the query's words.
const maxHits = 20000

// hitFinder finds a query's terms in text without splitting all of it into words: it stops only
// where two bytes are the first two of a term.
type hitFinder struct {
	openings [1 << 16 / 8]byte
	targets  map[string]target
}

func opening(first, second byte) uint16 { return uint16(first) | uint16(second)<<8 | 0x2020 }

func (r *ranking) newHitFinder() *hitFinder {
	f := &hitFinder{targets: map[string]target{}}
	for i, word := range r.words {
		for _, form := range word.forms {
			f.add(form.term, target{words: 1 << i, weight: form.weight})
		}
	}
	for _, concept := range r.concepts {
		for _, s := range concept.siblings {
			for _, term := range s.terms {
				if _, taken := f.targets[term]; !taken {
					f.add(term, target{words: concept.words, weight: synonymWeight * s.weight / float32(len(s.terms)), sibling: true})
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
	mark := func(pair uint16) { f.openings[pair/8] |= 1 << (pair % 8) }
	switch {
	case len(term) < 2:
	case term[0] < utf8.RuneSelf && term[1] < utf8.RuneSelf:
		mark(opening(term[0], term[1]))
	default: // case and composition change such bytes, so stop at every word that is not plain ASCII
		for first := range 256 {
			for second := range 256 {
				if first >= 0xC0 || second >= 0xC0 {
					mark(opening(byte(first), byte(second)))
				}
			}
		}
	}
}

// appendHits appends the hits in order. Spellings remembers what each word turned out to be.
func (f *hitFinder) appendHits(hits []hit, text string, spellings map[string]target) []hit {
	for at := f.nextOpening(text, 0); at < len(text) && len(hits) < maxHits; at = f.nextOpening(text, at) {
		if at > 0 && text[at]-'a' < 26 && text[at-1]|0x20-'a' < 26 {
			at++ // inside a word
			continue
		}
		start, end := wordAt(text, at)
		if start == at {
			found, known := spellings[text[start:end]]
			if !known {
				spelling := strings.Clone(text[start:end])
				found = f.targets[textindex.Term(spelling)]
				spellings[spelling] = found
			}
			if found.weight > 0 {
				hits = append(hits, hit{outline.Span{Start: start, End: end}, found})
			}
		}
		if at++; start < at {
			at = max(at, end)
		}
	}
	return hits
}

func (f *hitFinder) nextOpening(text string, at int) int {
	for ; at+1 < len(text); at++ {
		if pair := opening(text[at], text[at+1]); f.openings[pair/8]&(1<<(pair%8)) != 0 {
			return at
		}
	}
	return len(text)
}

// wordAt returns the word that holds the byte at, or else the next one.
func wordAt(text string, at int) (start, end int) {
	from := at
	for from > max(0, at-64) && (text[from-1]|0x20-'a' < 26 || text[from-1]-'0' < 10 || text[from-1] >= utf8.RuneSelf) {
		from--
	}
	for start, end = words.Next(text, from); end <= at; {
		start, end = words.Next(text, end)
	}
	return start, end
}

// addLiteralHits adds the places where the query stands as it was typed, in place of the hits they
// overlap. Case matters only if the query has a capital.
func (q *query) addLiteralHits(hits []hit, text string) (all []hit, found bool) {
	needle := q.text
	if strings.IndexFunc(needle, unicode.IsUpper) < 0 && strings.IndexFunc(needle, unicode.IsLower) >= 0 {
		text = lowerASCII(text)
	}
	var merged []hit
	for at := indexFrom(text, needle, 0); at >= 0 && len(merged) < 2*maxHits; at = indexFrom(text, needle, at+len(needle)) {
		end := at + len(needle)
		if q.symbol && len(q.words) > 0 && !isWholeWords(text, hits, at, end) {
			continue
		}
		for ; len(hits) > 0 && hits[0].Start < end; hits = hits[1:] {
			if hits[0].End <= at {
				merged = append(merged, hits[0])
			}
		}
		merged, found = append(merged, hit{outline.Span{Start: at, End: end}, target{words: 1<<len(q.words) - 1, weight: 1, literal: true}}), true
	}
	if !found {
		return hits, false
	}
	return append(merged, hits...), true
}

// isWholeWords keeps a symbol such as "Read" from being found in "Already", unless a file has it no other way.
func isWholeWords(text string, hits []hit, start, end int) bool {
	_, begins := slices.BinarySearchFunc(hits, start, func(h hit, start int) int { return h.Start - start })
	return begins || start == 0 || !isIdentifierRune(rune(text[start-1])) || end-start >= 6
}

func lowerASCII(text string) string {
	lowered := []byte(text)
	for i, b := range lowered {
		if b-'A' < 26 {
			lowered[i] = b | 0x20
		}
	}
	return asString(lowered)
}

// asciiRuns cuts text at the characters whose other case the index does not know.
func asciiRuns(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r })
}
