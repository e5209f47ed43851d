package words

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Korean writes particles and endings against the word, and Snowball has no stemmer for it. Without
// a dictionary the cut is a guess, but it is the same guess in a text and in a query.
const (
	firstSyllable, lastSyllable = '가', '힣'
	syllableBytes               = 3
	// finals is how many syllables differ only in their last consonant. The first of them has none.
	finals = 28
)

// koreanEndings are particles, and the endings of verbs. One that ends another comes after it.
var koreanEndings = []string{
	"습니다", "습니까", "입니다", "입니까", "으세요", "으려면", "십시오",
	"에게", "에서", "한테", "으로", "로서", "로써", "부터", "까지", "보다", "처럼", "마다", "밖에", "조차", "이나", "이랑",
	"이란", "이라", "라는", "라고", "이다", "이면", "이고", "이며", "인지", "는다", "는지", "는데", "으면", "려면", "면서",
	"지만", "도록", "거나", "세요", "어요", "아요",
	"은", "는", "이", "가", "을", "를", "의", "에", "로", "와", "과", "도", "만", "나", "랑", "란", "들", "께", "시", "인",
	"다", "고", "며", "면", "기", "지", "었", "았", "겠",
}

// verbMakers start what turns a noun into a verb: the forms of 하다, 되다 and 시키다.
var verbMakers = []string{
	"하", "한", "할", "함", "합니", "합시", "해", "했", "되", "된", "될", "됨", "됩", "돼", "됐",
	"시키", "시킨", "시킬", "시킵", "시켜", "시켰",
}

// IsKorean reports whether a composed word is all Hangul syllables.
func IsKorean(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r < firstSyllable || r > lastSyllable })
}

// stemKorean keeps two syllables, since most nouns have two and many end like a particle.
func stemKorean(word string) string {
	const shortest = 2 * syllableBytes
	for at := shortest; at < len(word); at += syllableBytes {
		if makesVerb(word[at:]) {
			word = word[:at]
		}
	}
	return trimEndings(withoutTense(word), shortest)
}

// withoutTense undoes the endings that start inside a verb's last syllable: 보낸다 and 보냅니다 are from 보내.
func withoutTense(word string) string {
	const nieun, bieup, ssangSiot = 4, 17, 20
	for _, form := range []struct {
		final  rune
		ending string
	}{{bieup, "니다"}, {nieun, "다"}, {ssangSiot, "다"}, {ssangSiot, "습니다"}} {
		verb, found := strings.CutSuffix(word, form.ending)
		last, size := utf8.DecodeLastRuneInString(verb)
		isEndingItself := last == '습' || last == '입' || last == '는' || last == '었' || last == '았'
		if found && len(verb) > size && !isEndingItself && (last-firstSyllable)%finals == form.final {
			return verb[:len(verb)-size] + string(last-form.final)
		}
	}
	return word
}

func makesVerb(rest string) bool {
	return slices.ContainsFunc(verbMakers, func(maker string) bool { return strings.HasPrefix(rest, maker) })
}

// trimEndings cuts endings off for as long as keep bytes are left.
func trimEndings(word string, keep int) string {
	for {
		at := slices.IndexFunc(koreanEndings, func(ending string) bool {
			return len(word)-len(ending) >= keep && strings.HasSuffix(word, ending)
		})
		if at < 0 {
			return word
		}
		word = word[:len(word)-len(koreanEndings[at])]
	}
}

// koreanPieces returns each pair of syllables, which finds a noun in a compound or before an ending
// that is not listed, and the first syllable if all the rest could be an ending.
func koreanPieces(word string) []string {
	stem := stemKorean(word)
	var pieces []string
	for at := 0; at+2*syllableBytes <= len(word); at += syllableBytes {
		if pair := word[at : at+2*syllableBytes]; pair != stem {
			pieces = append(pieces, pair)
		}
	}
	if len(word) > syllableBytes && trimEndings(word[syllableBytes:], 0) == "" {
		pieces = append(pieces, word[:syllableBytes])
	}
	return pieces
}

// StartsWithKoreanEnding reports whether the Hangul at the start of text is only particles or endings.
func StartsWithKoreanEnding(text string) bool {
	rest := norm.NFC.String(text[:scriptEnd(text[:min(len(text), 24*syllableBytes)], 0, hangul)])
	return rest != "" && (makesVerb(rest) || trimEndings(rest, 0) == "")
}
