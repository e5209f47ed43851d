package format

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/markdown"
)

// FixHeading heads the fix in the body of a capture.
const FixHeading = "Suggested Correction"

// pastedShape matches the start of Terraphim's captures and corrections.
var pastedShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^--- *\nid: .*\n` +
		`(?:command: (?s:(.*?))\nexit_code: -?\d+ *\n(?:source: |---|captured_at: )|type: correction *\n)`)
})

// quotePasted makes YAML of a file that Terraphim wrote, whose values were pasted in unquoted, with
// their newlines. Go's escapes are all valid in YAML. Any other file is returned as it is.
func quotePasted(text string, keys []string) (repaired string, pasted bool) {
	if start := strings.SplitN(text, "\n", 4); len(start) < 4 || strings.HasPrefix(start[2], "count: ") {
		return text, false // spares tkg's own files the regular expression
	}
	shape := pastedShape().FindStringSubmatchIndex(text)
	if shape == nil {
		return text, false
	}
	at, command := len("---\n"), ""
	var out strings.Builder
	if shape[2] >= 0 {
		at, command = shape[3]+1, text[shape[2]:shape[3]]
		if !strings.Contains(text[at:], "`"+command+"`") && isQuotedScalar(command) {
			return text, false
		}
		out.WriteString(text[:shape[2]] + strconv.Quote(strings.TrimRight(command, " ")) + "\n")
	} else {
		out.WriteString(text[:at])
	}
	for at < len(text) {
		line, _, _ := strings.Cut(text[at:], "\n")
		if markdown.IsRule(line) {
			break
		}
		length := len(line)
		for _, key := range keys {
			if rest, found := strings.CutPrefix(text[at:], key+": "); found {
				value := pastedValue(key, rest, command)
				length = len(key) + len(": ") + len(value)
				if key == "failing_subcommand" || !isQuotedScalar(value) || strings.Contains(text, "`"+value+"`") {
					line = key + ": " + strconv.Quote(strings.TrimRight(value, " "))
				}
			}
		}
		out.WriteString(line + "\n")
		at = min(len(text), at+length+1)
	}
	return out.String() + text[at:], true
}

// pastedValue returns the value at the start of rest. One of several lines is known by its repeat:
// the failing part repeats the command, and the body repeats the fix.
func pastedValue(key, rest, command string) string {
	repeat := command
	if key == "correction" {
		const heading = "\n## " + FixHeading + "\n"
		repeat = ""
		if at := strings.LastIndex(rest, heading); at >= 0 {
			repeat = Unquote(rest[at+len(heading):])
		}
	}
	if repeat != "" && strings.HasPrefix(rest, repeat+"\n") {
		return repeat
	}
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// isQuotedScalar reports whether a person, or another tool, has made proper YAML of a value.
func isQuotedScalar(value string) bool {
	if strings.IndexAny(value, `"'|>`) != 0 {
		return false
	}
	_, err := parseFront("key: " + value)
	return err == nil
}
