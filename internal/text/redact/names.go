package redact

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/tomlfile"
)

//go:embed names.toml
var namesText string

type wordLists struct {
	Certain, Likely, Ambiguous, Public             []string
	Endings, Qualifiers, Literals, Status, Schemes []string
	Labels, Prose                                  []string
	FlagProse                                      []string `toml:"flag-prose"`
}

var lists = sync.OnceValue(func() *wordLists { return new(tomlfile.Embedded[wordLists](namesText)) })

var secrecies = sync.OnceValue(func() map[string]secrecy {
	table := map[string]secrecy{}
	for of, names := range [][]string{lists().Public, lists().Ambiguous, lists().Likely, lists().Certain} {
		for _, name := range names {
			table[name] = secrecy(of)
		}
	}
	return table
})

// secrecy says how strongly a name suggests that its value is a secret.
type secrecy int

const (
	public    secrecy = iota
	ambiguous         // key, signature: secret if the value looks random
	likely            // token, auth: secret unless the value reads as code or prose
	certain           // password, api_key
)

// secrecyOf judges a variable, key, header or flag by its last words, in any case and spelling.
func secrecyOf(name string) secrecy {
	name = strings.TrimRight(name, "0123456789_-.")
	last, rest := lastWord(name)
	previous, _ := lastWord(rest)
	if slices.Contains(lists().Qualifiers, last) {
		if of := secrecyOfWords(previous, ""); of > ambiguous {
			return of
		}
		last, rest = lastWord(rest)
		previous, _ = lastWord(rest)
	}
	of := secrecyOfWords(last, previous)
	if of == likely && previous != "" && !some(name, isLower) {
		return certain
	}
	return of
}

func secrecyOfWords(last, previous string) secrecy {
	for _, name := range [...]string{previous + "_" + last, last} {
		if of, listed := secrecies()[name]; listed {
			return of
		}
	}
	if slices.ContainsFunc(lists().Endings, func(ending string) bool { return strings.HasSuffix(last, ending) }) {
		return certain
	}
	return public
}

// lastWord splits off the last word of a snake, kebab or camel-case name, in lower case.
func lastWord(name string) (word, rest string) {
	end := skipBack(name, len(name), func(c byte) bool { return !isLetter(c) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, isUpper)
	} else if isUpper(byteAt(name, start-1)) {
		start--
	}
	return strings.ToLower(name[start:end]), name[:start]
}

// given settles an ambiguous name in a variable or query, where even a hash is likely a key.
func (s secrecy) given(value string) secrecy {
	if s == ambiguous && len(value) >= 8 && some(value, isDigit) {
		return likely
	}
	return s
}

// admits reports whether value, given literally to a name of this secrecy, is a secret.
func (s secrecy) admits(value string) bool {
	switch {
	case s == public || isPlaceholder(value) || isPath(value):
		return false
	case s == ambiguous:
		return looksRandom(value)
	}
	return true
}

// isPlaceholder knows values that only stand for a secret: $TOKEN, <token>, {{ token }}, ***, null.
func isPlaceholder(value string) bool {
	if !some(value, func(c byte) bool { return isAlnum(c) || c >= 0x80 }) {
		return true
	}
	first, inner, last := value[0], value[1:], value[len(value)-1]
	switch {
	case first == '$' && (isOneOf(byteAt(inner, 0), "({") || isVariable(inner)):
		return true
	case first == '<' && last == '>', first == '{' && last == '}' && !strings.Contains(value, `":`):
		return true
	case first == '%' && (len(value) == 2 || last == '%'),
		first == '[' && strings.HasSuffix(value, "REDACTED]") && !strings.Contains(inner, "["):
		return true
	}
	return slices.Contains(lists().Literals, strings.ToLower(value))
}

// isVariable tells the name in $DB_PASS or $pass from the rest of a password such as $ecr3T.
func isVariable(name string) bool {
	name = strings.TrimPrefix(name, "env:")
	return all(name, isSlugByte) && (!some(name, isLower) || !some(name, isDigit))
}

// isPath tells a file's path from base64 that happens to start with a slash.
func isPath(value string) bool {
	const awsSecretLength = 40
	if strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") {
		return true
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(value, "/"), "/")
	isPlain := all(value, isTokenByte) && !looksRandom(value) && len(value) != awsSecretLength
	isFolder := all(top, isLower) && len(top) > 2 || len(top) < len(value)-1 && isPlain
	return strings.HasPrefix(value, "/") && isFolder && !strings.ContainsAny(value, "+=")
}

// looksRandom reports whether value is long and switches between digits and cases as words do
// not. A hash does not count.
func looksRandom(value string) bool {
	if len(value) < 16 || !all(value, isTokenByte) || all(value, func(c byte) bool { return isHex(c) || c == '-' }) {
		return false
	}
	switches := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isLower(a) && isUpper(b) || isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) {
			switches++
		}
	}
	return switches*5 >= len(value) && !strings.ContainsAny(value, ".:")
}

func isStatusWord(word string) bool {
	return len(word) < 16 && slices.Contains(lists().Status, strings.ToLower(word))
}
