package markdown

import (
	"slices"
	"testing"
)

func TestFrontMatter(t *testing.T) {
	for text, want := range map[string][2]string{
		"---\na: b\n---\nbody\n---\n": {"a: b\n", "body\n---\n"},
		"--- \r\na: b\r\n---":         {"a: b\r\n", ""},
		"---\na: b\n":                 {"", "---\na: b\n"},
		"body\n---\n---\n":            {"", "body\n---\n---\n"},
	} {
		front, body, err := FrontMatter(text)
		if [2]string{front, body} != want || (err == nil) != (front != "") {
			t.Errorf("%q: got %q, %q, %v", text, front, body, err)
		}
	}
}

func TestSections(t *testing.T) {
	got := Sections("top\n## A\n```\n## no\n```\n### sub\n##no\n## B", 2)
	want := []Section{{"", "top\n", 0, 4}, {"A", "```\n## no\n```\n### sub\n##no\n", 4, 36}, {"B", "", 36, 40}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFirstBlock(t *testing.T) {
	for text, want := range map[string][2]string{
		"a\n````sh\n```\nx\n````\nb\n```\ny\n```": {"```\nx", "a\nb\n```\ny\n```"},
		"a\n~~~\nx\n": {"x", "a\n"},
		"a `b`":       {"", "a `b`"},
	} {
		code, around, found := FirstBlock(text)
		if [2]string{code, around} != want || found != (code != "") {
			t.Errorf("%q: got %q, %q, %v", text, code, around, found)
		}
	}
}
