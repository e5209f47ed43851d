package failure

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
)

// Token is a piece of a command or its output that would be the same were the failure to recur.
type Token struct {
	Text string
	// Path marks a file's path. Its text has lost any line and column.
	Path bool
	// quoted marks what the message puts in quotes, which is usually what it is about.
	quoted bool
}

const quotes = "'\"`‘’“”"

func endsToken(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' // the common case, spared the search
	return !isLetter && (unicode.IsSpace(r) || strings.ContainsRune(quotes+"()[]{}<>,;=|", r))
}

// Tokens yields the lasting pieces of one line: not times, hashes, addresses, counts or line numbers.
func Tokens(line string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		previous := ""
		for at := 0; at < len(line); {
			start := strings.IndexFunc(line[at:], func(r rune) bool { return !endsToken(r) })
			if start < 0 {
				return
			}
			start += at
			at = len(line)
			if length := strings.IndexFunc(line[start:], endsToken); length >= 0 {
				at = start + length
			}
			chunk := line[start:at]
			quoted := len(strings.TrimRight(line[max(0, start-3):start], quotes)) < min(start, 3) &&
				strings.IndexAny(line[at:min(len(line), at+3)], quotes) == 0
			if !splitChunk(chunk, previous, quoted, yield) {
				return
			}
			previous = strings.ToLower(strings.Trim(chunk, ":"))
		}
	}
}

func splitChunk(chunk, previous string, quoted bool, yield func(Token) bool) bool {
	if _, address, isURL := strings.Cut(chunk, "://"); isURL {
		host, path, _ := strings.Cut(address, "/")
		return splitChunk(host, "", false, yield) &&
			(path == "" || yield(Token{Text: "/" + strings.TrimRight(path, ".:"), Path: true}))
	}
	if file := strings.TrimRight(chunk, ".:0123456789"); isPath(file, chunk) {
		whole, _, _ := strings.Cut(chunk[len(file):], ":")
		return yield(Token{Text: strings.TrimRight(file+whole, "."), Path: true})
	}
	if isTime(chunk) {
		return true
	}
	for part := range strings.SplitSeq(chunk, ":") {
		part = strings.Trim(part, ".!?*#~^")
		if strings.ContainsFunc(part, isAlphanumeric) && !isVolatile(part, previous) &&
			!yield(Token{Text: part, quoted: quoted}) {
			return false
		}
		previous = "line"
		if !strings.Contains(part, ".") {
			previous = strings.ToLower(part)
		}
	}
	return true
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func only(text, allowed string) bool { return strings.Trim(text, allowed) == "" }

var (
	dateWords = []string{
		"mon", "tue", "wed", "thu", "fri", "sat", "sun", "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug",
		"sep", "oct", "nov", "dec", "utc", "gmt",
	}
	beforeCount    = []string{"line", "column", "col", "pid", "after", "in", "took"}
	beforeCode     = []string{"error", "code", "status", "exit", "errno", "signal", "version"}
	beforeDuration = []string{"in", "after", "took", "time"}
	errorWords     = []string{
		"error", "errors", "err", "fatal", "fail", "failed", "failure", "fails", "panic", "panicked", "exception",
		"denied", "refused", "rejected", "cannot", "can", "unable", "not", "no", "missing", "invalid", "unknown",
		"unexpected", "undefined", "unresolved", "conflict", "killed", "timeout", "timed", "abort", "aborted",
		"aborting", "fault",
	}
)

const digits = "0123456789"

// isPath tells a file's path from a package (@types/node, github.com/a/b) and a branch (origin/main).
// file is chunk without its trailing digits, dots and colons.
func isPath(file, chunk string) bool {
	first, _, nested := strings.Cut(file, "/")
	last := file[strings.LastIndexByte(file, '/')+1:]
	switch {
	case !strings.ContainsFunc(file, unicode.IsLetter):
		return false
	case strings.Count(file, `\`) > 1:
		return true
	case !nested:
		return strings.Contains(file, ".") && strings.HasPrefix(chunk[len(file):], ":") && len(chunk) > len(file)+1
	case first == "" || first == "~" || first == "." || first == ".." || first[0] == '$':
		return true
	}
	return first[0] != '@' && !strings.Contains(first[1:], ".") &&
		(strings.Contains(last, ".") || strings.Count(file, "/") > 1)
}

// isTime recognises dates and times of day.
func isTime(chunk string) bool {
	return only(chunk, digits+":-/.+TZ") && (strings.Count(chunk, "-") > 1 || strings.Count(chunk, "/") > 1 ||
		strings.Contains(strings.Trim(chunk, ":"), ":") && strings.Count(chunk, ".") < 3)
}

// isVolatile reports whether a word differs from run to run. A number lasts only where it reads as
// an error's code or a version.
func isVolatile(word, previous string) bool {
	lower := strings.ToLower(word)
	switch {
	case !strings.ContainsAny(word, digits):
		return len(word) == 3 && word != lower && slices.Contains(dateWords, lower)
	case only(word, digits):
		isStatus := len(word) == 3 && (word[0] == '4' || word[0] == '5') && !slices.Contains(beforeCount, previous)
		return !isStatus && !slices.Contains(beforeCode, previous)
	case only(word, digits+"."):
		return strings.Count(word, ".") == 3 || slices.Contains(beforeDuration, previous)
	case unicode.IsDigit(rune(word[0])) && only(lower, digits+".hmsnuµ%kgib"):
		return true
	}
	return len(word) >= 7 && only(strings.TrimPrefix(lower, "0x"), digits+"abcdef-.")
}

// ErrorLines returns the lines of output that name a failure, or all of them if none does.
func ErrorLines(output string) []string {
	var all, errors []string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if !strings.ContainsFunc(line, unicode.IsLetter) {
			continue
		}
		all = append(all, line)
		if IsErrorLine(line) {
			errors = append(errors, line)
		}
	}
	if len(errors) == 0 {
		return all
	}
	return errors
}

// IsErrorLine reports whether a line names a failure.
func IsErrorLine(line string) bool {
	if strings.HasPrefix(line, "at ") || strings.HasPrefix(line, "Compiling ") {
		return false // a stack frame or progress, whatever its names hold
	}
	for t := range Tokens(line) {
		for start, end := words.Next(t.Text, 0); start < end && !t.Path; start, end = words.Next(t.Text, end) {
			if slices.Contains(errorWords, strings.ToLower(t.Text[start:end])) {
				return true
			}
		}
	}
	return false
}
