package grep

import (
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/words"
)

type byteSet [4]uint64

func (s *byteSet) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s *byteSet) addRange(from, to byte) {
	for b := int(from); b <= int(to); b++ {
		s[b>>6] |= 1 << (b & 63)
	}
}

func (s *byteSet) members() (members []byte) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			members = append(members, byte(64*i+bits.TrailingZeros64(word)))
		}
	}
	return members
}

// share is about how many of a text's bytes are in the set.
func (s *byteSet) share() (share float64) {
	for _, b := range s.members() {
		share += words.ByteShare(b)
	}
	return min(1, share)
}

func (s *byteSet) add(other byteSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

// place is what one byte of a match may be.
//
// A class's characters differ in length, which would give every later byte several places. So places
// describe only its shortest characters, and a match with a longer one is found by that one's first byte.
// Source code has few of those.
type place struct {
	bytes, longer byteSet
	// mask has the bits that are the same in all of bytes, and value what they are.
	mask, value byte
	// share is about how many of a text's bytes are in bytes, and maskShare how many have those bits.
	share, maskShare float64
	// literal is the byte, if that is known as well as the index needs: ASCII case aside.
	literal   byte
	isLiteral bool
	// These mark a newline that stands for an anchor.
	isBeforeLine, isAfterLine bool
}

func bytePlace(b byte) *place {
	share := words.ByteShare(b)
	p := &place{literal: b, isLiteral: true, mask: 0xFF, value: b, share: share, maskShare: share}
	p.bytes.addRange(b, b)
	return p
}

// measure sets the fields that follow from bytes.
func (p *place) measure() {
	inAll, inAny := byte(0xFF), byte(0)
	for _, b := range p.bytes.members() {
		inAll, inAny = inAll&b, inAny|b
	}
	p.mask, p.value, p.share = inAll|^inAny, inAll, p.bytes.share()
	p.maskShare = shareWith(p.mask, p.value)
}

// shareWith is about how many of a text's bytes are the same as value in the bits of mask.
func shareWith(mask, value byte) float64 {
	share := words.ByteShare(value & mask)
	for others := ^mask; others != 0; others = (others - 1) &^ mask {
		share += words.ByteShare(value&mask | others)
	}
	return min(1, share)
}

func literalPlaces(runes []rune, ignoreCase bool) (s sequence) {
	for _, r := range runes {
		if !ignoreCase || r < 0 || unicode.SimpleFold(r) == r {
			for _, b := range encode([]rune{r}) {
				s = append(s, bytePlace(b))
			}
			continue
		}
		cases := []rune{r, r}
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases = append(cases, other, other)
		}
		slices.Sort(cases)
		places := classPlaces(cases)
		places[0].literal, places[0].isLiteral = byte(cases[0]), cases[0] < utf8.RuneSelf
		s = append(s, places...)
	}
	return s
}

func rangesOf(class *syntax.Regexp) []rune {
	if class.Op == syntax.OpCharClass {
		return class.Rune
	}
	return []rune{0, unicode.MaxRune}
}

// classPlaces takes the first and last rune of each range, in order.
func classPlaces(ranges []rune) sequence {
	if len(ranges) == 0 {
		return sequence{&place{}}
	}
	s := make(sequence, len(string(ranges[0])))
	for i := range s {
		s[i] = &place{}
	}
	lastShort := [...]rune{1: 0x7F, 2: 0x7FF, 3: 0xFFFF, 4: unicode.MaxRune}[len(s)]
	for pair := range slices.Chunk(ranges, 2) {
		if pair[0] <= lastShort {
			s.addRunes(pair[0], min(pair[1], lastShort))
		}
		if pair[1] > lastShort {
			s[0].longer.addRange(encodeAny(max(pair[0], lastShort+1))[0], encodeAny(pair[1])[0])
		}
	}
	s[0].bytes[0] &^= 1 << '\n'
	for _, p := range s {
		p.measure()
	}
	return s
}

// addRunes adds a range whose runes all have as many bytes as s has places.
func (s sequence) addRunes(from, to rune) {
	low, high := encodeAny(from), encodeAny(to)
	diverged := false
	for i, p := range s {
		if diverged {
			p.bytes.addRange(0x80, 0xBF)
		} else {
			p.bytes.addRange(low[i], high[i])
		}
		diverged = diverged || low[i] != high[i]
	}
}

// encodeAny gives a surrogate, which no text has, the bytes of the last rune before the surrogates.
func encodeAny(r rune) string {
	if !utf8.ValidRune(r) {
		r = 0xD7FF
	}
	return string(r)
}
