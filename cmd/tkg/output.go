package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

// stdout keeps the first failure to write a result, which then makes the command exit 2.
var stdout output

type output struct{ err error }

func (o *output) Write(data []byte) (int, error) {
	n, err := os.Stdout.Write(data)
	o.err = cmp.Or(o.err, err)
	return n, err
}

func printf(format string, args ...any) { fmt.Fprintf(&stdout, format, args...) }

// printSafely prints text that may hold anything, without what a terminal would obey.
func printSafely(format string, args ...any) {
	printf("%s", learnings.Printable(fmt.Sprintf(format, args...)))
}

// printJSON prints value indented.
func printJSON[T any](value T) { encodeJSON(value, "  ") }

// printJSONLine prints value on one line.
func printJSONLine[T any](value T) { encodeJSON(value, "") }

func encodeJSON[T any](value T, indent string) {
	encoder := json.NewEncoder(&stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	stdout.err = cmp.Or(stdout.err, encoder.Encode(value))
}

// printResult prints value under --json, and text otherwise.
func printResult[T any](c *cli.Context, value T, text string) error {
	if c.Bool("json") {
		printJSON(value)
	} else {
		printSafely("%s", text)
	}
	return stdout.err
}

// remark tells the user something that is not a result.
func remark(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "tkg: "+format+"\n", args...)
}

const mostShown = 10

// remarkOnFirst names the first few faults, and counts the rest.
func remarkOnFirst[E error](prefix string, faults []E, more string) {
	for _, fault := range faults[:min(mostShown, len(faults))] {
		remark("%s%s", prefix, words.Printable(fault.Error()))
	}
	if len(faults) > mostShown {
		remark("and %d more%s", len(faults)-mostShown, more)
	}
}

func shownPath(path string) string { return words.QuoteIfNeeded(fromWorkingDir(path)) }

// fromWorkingDir shortens an absolute path for display.
func fromWorkingDir(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil && len(rel) < len(path) {
			return rel
		}
	}
	return path
}
