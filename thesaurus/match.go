package thesaurus

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/text/words"
)

// Boundary says where a match may start and end.
type Boundary int

const (
	// WholeWords wants no letter, digit or underscore on either side. Han characters, whose script
	// has no spaces, are each a word. A change to or from Hangul or kana is a boundary too, and so is
	// the start of a Korean particle or ending.
	WholeWords Boundary = iota
	// Anywhere matches inside words too.
	Anywhere
)

// Match is a key found at text[Start:End].
type Match struct {
	Start, End int
	Entry
}

// Matches yields the keys in text from left to right, without overlaps. Of those that start at the
// same place and respect the boundary, the longest wins. Case and Unicode composition are ignored,
// and a space in a key matches any run of blanks within a line.
func (t *Thesaurus) Matches(text string, boundary Boundary) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for match, ok := t.Find(text, 0, boundary); ok; match, ok = t.Find(text, match.End, boundary) {
			if !yield(match) {
				return
			}
		}
	}
}

// Find returns the first match that starts at or after from. The text before from still counts
// for the boundary.
func (t *Thesaurus) Find(text string, from int, boundary Boundary) (Match, bool) {
	if t.Len() == 0 {
		return Match{}, false
	}
	for start := from; start < len(text); start++ {
		c := text[start]
		if t.mayStart(text, start) && (boundary == Anywhere || startsWord(text, start)) {
			if entry, end := t.longestAt(text, start, boundary); end > start {
				return Match{Start: start, End: end, Entry: t.entry(entry)}, true
			}
		}
		if boundary == WholeWords && words.IsWordByte(c) {
			for start+1 < len(text) && words.IsWordByte(text[start+1]) {
				start++
			}
		}
	}
	return Match{}, false
}

// mayStart cheaply rules out most places where no key starts.
func (t *Thesaurus) mayStart(text string, i int) bool {
	if c := text[i]; c < utf8.RuneSelf {
		// A combining mark may turn this letter into one that starts a key.
		return t.first[lowerASCII(c)] != 0 || c > ' ' && i+1 < len(text) && text[i+1] >= utf8.RuneSelf
	}
	r, _ := utf8.DecodeRuneInString(text[i:])
	return r != utf8.RuneError && !isBlank(r)
}

// longestAt returns the longest key at text[start:] and where it ends, which is start if there is none.
func (t *Thesaurus) longestAt(text string, start int, boundary Boundary) (entry, end int) {
	node, label := 0, ""
	pending := "" // the folded bytes, not yet matched, of the character that ends at i
	end = start
	for i := start; i < len(text) || pending != ""; {
		var c byte
		if pending == "" && text[i] > ' ' && text[i] < utf8.RuneSelf && (i+1 == len(text) || text[i+1] < utf8.RuneSelf) {
			c = lowerASCII(text[i])
			i++
		} else {
			if pending == "" {
				pending, i = foldAt(text, i)
			}
			c, pending = pending[0], pending[1:]
		}
		if label == "" {
			children := t.trie.at(node*nodeRow + 2*cell)
			child := strings.IndexByte(t.edges[children:t.trie.at((node+1)*nodeRow+2*cell)], c)
			if child < 0 {
				break
			}
			node = children + child
			label = t.textAt(t.trie, node*nodeRow)
		} else if label[0] != c {
			break
		}
		label = label[1:]
		if label == "" && pending == "" {
			if ending := t.trie.at(node*nodeRow + 3*cell); ending > 0 && (boundary == Anywhere || endsWord(text, i)) {
				entry, end = ending-1, i
			}
		}
	}
	return entry, end
}

// foldAt returns, as Key would have it, the character at text[i:] with its combining marks, or the
// run of blanks there, and where that ends.
func foldAt(text string, i int) (folded string, end int) {
	if rest := strings.TrimLeftFunc(text[i:], isBlank); len(rest) < len(text)-i {
		return " ", len(text) - len(rest)
	}
	end = i + max(1, norm.NFC.NextBoundaryInString(text[i:], true))
	return words.Fold(text[i:end]), end
}

func isBlank(r rune) bool {
	return r == ' ' || r == '\t' || r > unicode.MaxASCII && unicode.Is(unicode.Zs, r)
}

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c | ' '
	}
	return c
}

func startsWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	first, _ := utf8.DecodeRuneInString(text[i:])
	return !isInWord(before) || !joins(before, first)
}

func endsWord(text string, i int) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return !isInWord(after) || !joins(last, after) || after > unicode.MaxASCII && words.StartsWithKoreanEnding(text[i:])
}

func isInWord(r rune) bool {
	if r <= unicode.MaxASCII {
		return words.IsWordByte(byte(r))
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func joins(first, second rune) bool {
	return first|second <= unicode.MaxASCII || words.Joins(first, second)
}
