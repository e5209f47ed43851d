package kgbuild

import (
	"fmt"
	"strings"
	"testing"
)

func mustParse(t *testing.T, file string) *Concept {
	t.Helper()
	concept, err := Parse("c.md", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return concept
}

func globsOf(concept *Concept) string { return fmt.Sprint(concept.Rule.Names, concept.Rule.Paths) }

func TestFormattedRulesReadAsWritten(t *testing.T) {
	for formatted, want := range map[string]string{
		`anchors:: _Font_, Animation\*`:                       "[*Font* Animation*] []",
		`anchors:: _Provider, impl Provider, !Mock_`:          "[*Provider impl Provider !Mock*] []",
		`anchors:: Curl_mime__, cookie__`:                     "[Curl_mime_* cookie_*] []",
		`anchors:: _\_t, \_Py_, *Foo`:                         "[*_t _Py* *Foo] []",
		"anchors:: _Provider\nanchors-in:: src/_*":            "[*Provider] [src/**]",
		"anchors:: A\nanchors-in:: src/\\*_/_.go":             "[A] [src/**/*.go]",
		"anchors:: A\nanchors-in:: app/\\[id\\]/\\*\\*":       `[A] [app/\[id\]/**]`,
		`anchors:: _IO_*, _Py*, *_t, __init__`:                "[_IO_* _Py* *_t __init__] []",
		"anchors:: `_meta_`":                                  "[_meta_] []",
		"anchors:: _repr_html_\nsynonyms:: _repr_html_":       "[_repr_html_] []",
		"anchors:: A\nanchors-in:: !*_test.go, src/_internal": "[A] [!*_test.go src/_internal]",
	} {
		concept := mustParse(t, formatted)
		if got := globsOf(concept); got != want {
			t.Errorf("%q: got %s, want %s", formatted, got, want)
		}
		quoted := mustParse(t, string(concept.QuoteGlobs()))
		if globsOf(quoted) != want || len(quoted.BareGlobs()) > 0 || quoted.Mangled() != 0 {
			t.Errorf("%q is quoted as %q", formatted, quoted.Source)
		}
	}
}

func TestQuoteGlobsKeepsAllElse(t *testing.T) {
	before := "# T\r\n\r\n- Anchors::  *A ,{B,C}D\r\nanchors-in:: src/\r\nsynonyms:: *x*\r\n"
	want := "# T\r\n\r\n- Anchors::  `*A`, {B,C}D\r\nanchors-in:: src/\r\nsynonyms:: *x*\r\n"
	if got := string(mustParse(t, before).QuoteGlobs()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMangled(t *testing.T) {
	for file, want := range map[string]int{
		"anchors:: *Tool, cookie_*\nanchors-in:: src/**\n\nText.": 0,
		"\nanchors:: _Tool":           2,
		"anchors:: Curl*mime**":       1,
		"anchors:: A,\nB":             2,
		"Tools. anchors:: A, B\n":     1,
		"anchors:: A\nanchors-in:: _": 2,
	} {
		if got := mustParse(t, file).Mangled(); got != want {
			t.Errorf("%q: line %d, want %d", file, got, want)
		}
	}
}

func TestAliases(t *testing.T) {
	for file, want := range map[string]string{
		"alias:: [[Bill, Paid]], tab\n":                       "c:0|Bill, Paid:1|tab:1",
		"---\r\naliases:\r\n  - a, b\r\n  - 7\r\n---\r\n":     "c:0|a, b:3|7:4",
		"---\naliases: [a, \"[[b]]\"]\n---\nsynonyms:: d":     "c:0|a:2|b:2|d:4",
		"---\ntitle: x\nalias: a, b\naliases: null\n---\n":    "c:0|a:3|b:3",
		"---\naliases: [a\n---\n":                             "c:0",
		"aliases: a\n\n```\n---\naliases: [b]\n---\n```\n---": "c:0",
	} {
		var claims []string
		for _, claim := range mustParse(t, file).Claims() {
			claims = append(claims, fmt.Sprintf("%s:%d", claim.Text, claim.Line))
		}
		if got := strings.Join(claims, "|"); got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}
