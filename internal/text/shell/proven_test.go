package shell

import "testing"

func TestProven(t *testing.T) {
	for line, want := range map[string]string{
		"cd app && CI=1 make all 2>&1":    "cd app && CI=1 make all",
		"make all | tail":                 "tail",
		"make all; echo done":             "echo done",
		"make all || true":                "",
		"! make all":                      "",
		"make all &":                      "",
		"time (cd app && make)":           "cd app && make",
		"set -o pipefail; make | tail":    "make && tail",
		"set -eu\nmake\na && b\necho end": "make && echo end",
		"make 'all":                       "",
	} {
		if got := Proven(line); got != want {
			t.Errorf("%q proves %q, want %q", line, got, want)
		}
	}
}
