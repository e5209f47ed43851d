package shape

import (
	"net/netip"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// Up to shortWord letters are too few to be a secret, and often an abbreviation.
	shortWord = 5
	// randomLength is where a run of letters and digits counts as random, even if it is public.
	randomLength = 16
)

// jargon is common, and is spelt with signs or digits.
var jargon = []string{
	"+x", "a+x", "u+x", "e2e", "i18n", "k8s", "l10n", "externally-managed-environment", "non-fast-forward",
}

var (
	// A name with a version in it is plain only if it is one of these. hunter2 has the same shape.
	versioned = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:python|pypy|pip|sqlite|sha|md|utf-?|base|ipv|https?/?|tlsv?|x86_|arm|amd|` +
			`aarch|llvm-?|clang-?|gcc-?|node|php|java|ruby|lua|perl|go|es|libssl|oauth|ssh|win|int|uint|float|[a-z])` +
			`\d{1,3}(?:\.\d{1,2}){0,2}\b`)
	})
	// A version may follow a package's name. A code is a compiler's or a linter's, such as E0432 and
	// TS2304. A number may have a unit, or be sed's range.
	numbered = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^v?|[@:]\^?v?|HEAD~|[<>=~]=)\d{1,3}(?:\.\d{1,3}){0,2}$|\b[A-Z]{1,2}\d{3,4}$|` +
			`^\d{1,4}(?:,\d{1,4}p|m?s|[mhdkMG])$`)
	})
	errorName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[a-z]+\.)*[A-Z][A-Za-z]*(?:Error|Exception|Warning|NotFound)$`)
	})
	capitalised = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z][a-z]+`) })
)

// isPlain reports whether word is made only of what is common in commands and messages and rare in secrets.
func isPlain(word string) bool {
	if slices.Contains(jargon, word) {
		return true
	}
	// Brackets and quotes may join two words, as in arg(s) and "name":"value".
	if strings.ContainsFunc(word, isBracket) && !strings.ContainsRune(word, '=') {
		pieces := strings.FieldsFunc(word, isBracket)
		pieces = slices.DeleteFunc(pieces, func(piece string) bool { return piece == ":" || piece == "," })
		return len(pieces) <= 2 && !slices.ContainsFunc(pieces, func(piece string) bool { return !isPlain(piece) })
	}
	if errorName().MatchString(word) {
		return allPlain(strings.FieldsFunc(capitalised().ReplaceAllString(word, ".$0"), isNotLetter))
	}
	if ip, err := netip.ParseAddr(word); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	word = versioned().ReplaceAllString(numbered().ReplaceAllString(word, ""), "v")
	parts := strings.FieldsFunc(word, isNotLetter)
	switch {
	case len(parts) == 0: // an operator, or a small number
		return len(word) <= shortWord && !strings.ContainsFunc(word, unicode.IsDigit) || len(word) <= 3
	case word == "-"+parts[0] && len(word) <= shortWord: // as in -xzF
		return true
	case hasOddSigns(word) || !allPlain(parts):
		return false
	case strings.HasPrefix(word, "--") || strings.ToUpper(word) == word && strings.Contains(word, "_"):
		return true // a long flag, or a variable
	}
	for segment := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '/' || r == ',' }) {
		// Three words in a row, less a file's extension, are how passphrases are made.
		segment = strings.TrimSuffix(segment, filepath.Ext(segment))
		if len(strings.FieldsFunc(segment, isNotLetter)) > 2 {
			return false
		}
	}
	return true
}

// hasOddSigns lets pass the signs that start a part of a path, as in ~/$DIR/*.go, and those of c++.
func hasOddSigns(word string) bool {
	return slices.ContainsFunc(strings.Split(word, "/"), func(segment string) bool {
		return strings.ContainsFunc(strings.TrimSuffix(strings.TrimLeft(segment, "~$*"), "++"), isOdd)
	})
}

func isBracket(r rune) bool { return strings.ContainsRune(`()[]<>"`, r) }

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }

// isOdd is true of digits, and of the signs that join no words in a name, a path or a sentence.
func isOdd(r rune) bool {
	return isNotLetter(r) && !strings.ContainsRune("-_./:,@'’、。，：", r)
}

func allPlain(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isPlainWord(word) })
}

// isPlainWord reports whether a run of letters is cased as words are, and is short or listed.
func isPlainWord(word string) bool {
	_, first := utf8.DecodeRuneInString(word)
	isCased := word == strings.ToUpper(word) || strings.ToLower(word[first:]) == word[first:]
	isLatin := strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
	// Some other scripts put no space between words.
	return isCased && (utf8.RuneCountInString(word) <= shortWord || !isLatin || isListedOrJoined(strings.ToLower(word)))
}

// isRandom reports whether word holds a long run of letters and digits, or is a UUID.
func isRandom(word string) bool {
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if strings.Trim(word, "0123456789abcdefABCDEF-") == "" && len(word) >= randomLength {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(word, isSign), func(run string) bool {
		return len(run) >= randomLength && strings.ContainsFunc(run, unicode.IsDigit)
	})
}
