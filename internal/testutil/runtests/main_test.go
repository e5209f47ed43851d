package main

import (
	"strings"
	"testing"
)

func TestFailuresAndSkipsAreShown(t *testing.T) {
	var out strings.Builder
	if err := run(&out, "./testdata/sample"); err == nil {
		t.Error("failing tests gave no error")
	}
	for text, want := range map[string]bool{
		"got 1, want 2":     true,
		"last words":        true,
		"nobody reads this": false,
		"- install gitea\n    TestNeedsGitea, TestNeedsItToo\n": true,
	} {
		if strings.Contains(out.String(), text) != want {
			t.Errorf("showing %q should be %v in:\n%s", text, want, &out)
		}
	}
}
