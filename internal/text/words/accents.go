package words

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Plain returns a folded word as people type it without its accents: "größe" as "grosse". Marks stay
// in the scripts where they make another letter, as in Hindi, Japanese and the Russian "й".
func Plain(word string) string {
	if IsASCII(word) {
		return word
	}
	var plain strings.Builder
	var base rune
	for _, r := range norm.NFKD.String(word) {
		if !unicode.Is(unicode.Mn, r) {
			base = r
			plain.WriteString(plainLetter(r))
		} else if !isAccent(base, r) {
			plain.WriteRune(r)
		}
	}
	return cmp.Or(norm.NFC.String(plain.String()), word)
}

func isAccent(base, mark rune) bool {
	const stress, diaeresis = '\u0301', '\u0308'
	if unicode.Is(unicode.Cyrillic, base) {
		return mark == stress || mark == diaeresis && base == 'е'
	}
	return unicode.In(base, unicode.Latin, unicode.Greek, unicode.Hebrew, unicode.Arabic)
}

// plainLetter spells the letters that Unicode does not take apart into a base and an accent.
func plainLetter(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'þ':
		return "th"
	case 'ø':
		return "o"
	case 'đ', 'ð':
		return "d"
	case 'ħ':
		return "h"
	case 'ı':
		return "i"
	case 'ł':
		return "l"
	case 'ς':
		return "σ"
	}
	return string(unicode.ToLower(r))
}

// transliterate spells out the letters that German and the Nordic languages write as two in ASCII.
func transliterate(word string) string {
	var spelled strings.Builder
	for _, r := range word {
		switch r {
		case 'ä':
			spelled.WriteString("ae")
		case 'ö', 'ø':
			spelled.WriteString("oe")
		case 'ü':
			spelled.WriteString("ue")
		case 'å':
			spelled.WriteString("aa")
		default:
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

// Respellings returns what an ASCII word may be if a vowel stands for an accented one, typed in the
// other way: "uber" for "ueber", and "ueber" for "uber".
func Respellings(word string) []string {
	var others []string
	for i := range len(word) {
		rest := word[i+1:]
		switch {
		case strings.IndexByte("aou", word[i]) < 0 || rest == "":
		case rest[0] == 'e' || word[i] == 'a' && rest[0] == 'a':
			others = append(others, word[:i+1]+rest[1:])
		case word[i] == 'a':
			others = append(others, word[:i]+"ae"+rest, word[:i]+"aa"+rest)
		default:
			others = append(others, word[:i+1]+"e"+rest)
		}
	}
	return others
}
