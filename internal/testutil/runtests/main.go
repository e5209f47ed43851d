// Runtests is `go test` with the same arguments, and ends by saying which tests were skipped and why.
// By itself `go test` says nothing of them unless it prints everything.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Stdout, os.Args[1:]...); err != nil {
		fmt.Fprintln(os.Stderr, "go test:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, args ...string) error {
	tests := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	tests.Stderr = os.Stderr
	events, err := tests.StdoutPipe()
	if err != nil {
		return err
	}
	if err := tests.Start(); err != nil {
		return err
	}
	reportErr := report(out, events)
	_ = events.Close() // or tests whose output is unreadable would wait for a reader
	return errors.Join(reportErr, tests.Wait())
}

// testID has no Test for what a package prints outside its tests.
type testID struct{ Package, Test string }

// event is described by `go doc cmd/test2json`.
type event struct {
	testID
	Action, Output string
}

// report prints each package's result, all that a failed test printed, and then the skipped tests by reason.
func report(out io.Writer, events io.Reader) error {
	printed := map[testID][]string{} // of tests that have not ended
	skipped := map[string][]string{}
	for decoder := json.NewDecoder(events); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		switch {
		case e.Action == "build-output":
			fmt.Fprint(out, e.Output)
		case e.Action == "output" && e.Test == "":
			if e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n") {
				fmt.Fprint(out, e.Output)
			}
		case e.Action == "output" && !strings.HasPrefix(e.Output, "=== "):
			printed[e.testID] = append(printed[e.testID], e.Output)
		case e.Action == "pass":
			delete(printed, e.testID)
		case e.Action == "skip" && e.Test != "":
			reason := skipReason(printed[e.testID])
			skipped[reason] = append(skipped[reason], e.Test)
			delete(printed, e.testID)
		case e.Action == "fail":
			// A package that crashes or runs out of time ends none of its running tests.
			for id, lines := range printed {
				if id == e.testID || e.Test == "" && id.Package == e.Package {
					fmt.Fprint(out, strings.Join(lines, ""))
					delete(printed, id)
				}
			}
		}
	}
	printSkipped(out, skipped)
	return nil
}

var logLine = regexp.MustCompile(`^ +\w+\.go:\d+: (.*)`)

// skipReason is the first line of the message that a test logged with t.Skip.
func skipReason(lines []string) string {
	for _, line := range lines {
		match := logLine.FindStringSubmatch(line)
		if match != nil {
			return match[1]
		}
	}
	return "no reason was given"
}

func printSkipped(out io.Writer, skipped map[string][]string) {
	const named = 3
	if len(skipped) == 0 {
		fmt.Fprintln(out, "\nNo test was skipped.")
		return
	}
	fmt.Fprintln(out, "\nThese tests were skipped:")
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		tests := slices.Sorted(slices.Values(skipped[reason]))
		names := strings.Join(tests[:min(named, len(tests))], ", ")
		if len(tests) > named {
			names += fmt.Sprintf(" and %d more", len(tests)-named)
		}
		fmt.Fprintf(out, "- %s\n    %s\n", reason, names)
	}
}
