// Package redact masks secrets in text before it is stored or sent.
//
// A secret is known by its shape (gitleaks' rules and a few more), by its position (after a
// secret's name, in a URL, after a password flag), by a pattern of the user's, or by being the value of a secret-named
// environment variable. Nothing is parsed or compiled until a text gives cause.
package redact

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/words"
)

// Mask stands in for each secret.
const Mask = "[REDACTED]"

// maxPasses bounds the work on text in which each mask uncovers another secret.
const maxPasses = 8

// maxKnown bounds the secrets of one command that are sought in its output.
const maxKnown = 32

// minKnownLength keeps a variable such as AUTH=true from masking an everyday word.
const minKnownLength = 6

// Text masks the secrets in text, the values of secret-named environment variables among them, and
// writes the home directory as ~. Its result is a fixed point, and its time is linear. Call it
// before truncating. To redact many texts, use [FromEnvironment] once.
func Text(text string) string { return FromEnvironment().Text(text) }

// IsSecret reports whether a value is a secret by its name, for data that is already parsed.
func IsSecret(name, value string) bool { return secrecyOf(name).admits(value) }

// A Redactor masks secrets by shape and position, and those it is told of. The zero value gives
// the same result on every machine. It is safe for concurrent use.
type Redactor struct {
	Home     string   // written as ~
	Secrets  []string // masked wherever they occur
	Patterns Patterns
}

// FromEnvironment is New for this process's variables, with the user's own patterns.
func FromEnvironment() Redactor {
	r := New(os.Environ())
	r.Patterns, _ = UserPatterns() // doctor reports a fault
	return r
}

// New returns the Redactor for the home directory and the secrets among variables, given as NAME=value.
func New(variables []string) (r Redactor) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		switch value := strings.TrimSpace(value); {
		case name == "HOME":
			r.Home = strings.TrimRight(value, "/")
		case name == "PWD", len(value) < minKnownLength, isStatusWord(value):
		case secrecyOf(name).given(value).admits(value):
			r.Secrets = append(r.Secrets, value)
		}
	}
	return r
}

// Text is like the function [Text].
func (r Redactor) Text(text string) string {
	if text == "" { // as most fields of a record are
		return ""
	}
	for range maxPasses {
		next := r.pass(text)
		if next == text {
			return text
		}
		text = next
	}
	return Mask
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

func (r Redactor) pass(text string) string {
	// Colour codes can split a name from its value, so text that needs a change loses them.
	if strings.Contains(text, "\x1b[") {
		plain := colourCode().ReplaceAllLiteralString(text, "")
		if masked := r.shortenHome(r.mask(plain)); masked != plain {
			text = masked
		}
	}
	return r.shortenHome(r.mask(text))
}

// A span is the bytes text[start:end].
type span struct{ start, end int }

func (r Redactor) mask(text string) string { return replace(text, r.secretsIn(text), Mask) }

// Find returns the secrets that Text would mask first.
func (r Redactor) Find(text string) (secrets []string) {
	for _, s := range r.secretsIn(text) {
		secrets = append(secrets, text[s.start:s.end])
	}
	return secrets
}

// Knowing returns a Redactor that also masks the secrets of a command wherever its output repeats them.
func (r Redactor) Knowing(command string) Redactor {
	found := slices.DeleteFunc(r.Find(command), func(secret string) bool {
		return len(secret) < minKnownLength || isStatusWord(secret)
	})
	r.Secrets = slices.Concat(r.Secrets, found[:min(len(found), maxKnown)])
	return r
}

func (r Redactor) secretsIn(text string) []span {
	lower := words.LowerASCII(text)
	spans := slices.Concat(assignedSecrets(text), urlCredentials(text), privateKeys(text),
		positionedSecrets(text, lower), shapedSecrets(text, lower), pairedSecrets(text), labelledSecrets(text),
		r.Patterns.find(text))
	for _, secret := range r.Secrets {
		if strings.Contains(Mask, secret) {
			continue
		}
		for at := range occurrences(text, secret) {
			spans = append(spans, span{at, at + len(secret)})
		}
	}
	return merged(spans)
}

func (r Redactor) shortenHome(text string) string {
	if len(r.Home) < 2 {
		return text
	}
	var spans []span
	for at := range occurrences(text, r.Home) {
		end := at + len(r.Home)
		before, after := byteAt(text, at-1), byteAt(text, end)
		if after == '.' {
			after = byteAt(text, end+1)
		}
		if !isSlugByte(before) && before != '~' && before != '.' && !isSlugByte(after) {
			spans = append(spans, span{at, end})
		}
	}
	return replace(text, spans, "~")
}

// merged sorts spans and joins those that touch.
func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := spans[:0]
	for _, s := range spans {
		joined = appendJoined(joined, s)
	}
	return joined
}

// appendJoined adds s, which starts no earlier than the last span, to spans.
func appendJoined(spans []span, s span) []span {
	if last := len(spans) - 1; last >= 0 && s.start <= spans[last].end {
		spans[last].end = max(spans[last].end, s.end)
		return spans
	}
	return append(spans, s)
}

func replace(text string, spans []span, with string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.start])
		out.WriteString(with)
		done = s.end
	}
	out.WriteString(text[done:])
	return out.String()
}
