package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTP2Frame":     "parse http2 frame",
		"HTTPServer_start":    "http server start",
		"listURLs, utf8Valid": "list urls utf8 valid",
		"CaféÉclair—naïve":    "café éclair naïve",
		"Cafe\u0301":          "café",
		"ПриветМир 世界":        "привет мир 世 界",
		"a\xffb":              "a b",
		"--":                  "",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTermsMeetAcrossFormsOfAWord(t *testing.T) {
	if got := strings.Join(Terms("How are the connectionPools retried?"), " "); got != "connect pool retri" {
		t.Errorf("got %q", got)
	}
}

func TestPrintable(t *testing.T) {
	if got := Printable("a\x1b[2J\u202eb\t\xff\n"); got != "a[2Jb\t\uFFFD\n" {
		t.Errorf("got %q", got)
	}
}
