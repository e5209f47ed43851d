package learnings

import (
	"iter"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
)

// token is a piece of a command or its output that would be the same were the failure to recur.
type token struct {
	text string
	// path marks a file's path. Its text has lost any line and column.
	path bool
	// quoted marks what the message puts in quotes, which is usually what it is about.
	quoted bool
}

const quotes = "'\"`‘’“”"

func endsToken(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' // the common case, spared the search
	return !isLetter && (unicode.IsSpace(r) || strings.ContainsRune(quotes+"()[]{}<>,;=|", r))
}

// tokens yields the lasting pieces of one line: not times, hashes, addresses, counts or line numbers.
func tokens(line string) iter.Seq[token] {
	return func(yield func(token) bool) {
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
			quoted := len(strings.TrimRight(line[max(0, start-3):start], quotes)) < min(start, 3) && strings.IndexAny(line[at:min(len(line), at+3)], quotes) == 0
			if !splitChunk(chunk, previous, quoted, yield) {
				return
			}
			previous = strings.ToLower(strings.Trim(chunk, ":"))
		}
	}
}

func splitChunk(chunk, previous string, quoted bool, yield func(token) bool) bool {
	if _, address, isURL := strings.Cut(chunk, "://"); isURL {
		host, path, _ := strings.Cut(address, "/")
		return splitChunk(host, "", false, yield) && (path == "" || yield(token{text: "/" + strings.TrimRight(path, ".:"), path: true}))
	}
	if file := strings.TrimRight(chunk, ".:0123456789"); isPath(file, chunk) {
		whole, _, _ := strings.Cut(chunk[len(file):], ":")
		return yield(token{text: strings.TrimRight(file+whole, "."), path: true})
	}
	if isMoment(chunk) {
		return true
	}
	for part := range strings.SplitSeq(chunk, ":") {
		part = strings.Trim(part, ".!?*#~^")
		if strings.ContainsFunc(part, isAlphanumeric) && !isPassing(part, previous) && !yield(token{text: part, quoted: quoted}) {
			return false
		}
		if previous = "line"; !strings.Contains(part, ".") {
			previous = strings.ToLower(part)
		}
	}
	return true
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func only(text, allowed string) bool { return strings.Trim(text, allowed) == "" }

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
	return first[0] != '@' && !strings.Contains(first[1:], ".") && (strings.Contains(last, ".") || strings.Count(file, "/") > 1)
}

// isMoment recognises dates and times of day.
func isMoment(chunk string) bool {
	return only(chunk, digits+":-/.+TZ") && (strings.Count(chunk, "-") > 1 || strings.Count(chunk, "/") > 1 ||
		strings.Contains(strings.Trim(chunk, ":"), ":") && strings.Count(chunk, ".") < 3)
}

// isPassing reports whether a word differs from run to run. A number lasts only where it reads as
// an error's code or a version.
func isPassing(word, previous string) bool {
	lower := strings.ToLower(word)
	switch {
	case !strings.ContainsAny(word, digits):
		return len(word) == 3 && word != lower && shell.Listed("mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec utc gmt", lower)
	case only(word, digits):
		isStatus := len(word) == 3 && (word[0] == '4' || word[0] == '5') && !shell.Listed("line column col pid after in took", previous)
		return !isStatus && !shell.Listed("error code status exit errno signal version", previous)
	case only(word, digits+"."):
		return strings.Count(word, ".") == 3 || shell.Listed("in after took time", previous)
	case unicode.IsDigit(rune(word[0])) && only(lower, digits+".hmsnuµ%kgib"):
		return true
	}
	return len(word) >= 7 && only(strings.TrimPrefix(lower, "0x"), digits+"abcdef-.")
}

// tellingLines returns the lines of output that name a failure, or all of them if none does.
func tellingLines(output string) []string {
	var all, telling []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); !strings.ContainsFunc(line, unicode.IsLetter) {
			continue
		}
		all = append(all, line)
		if isTelling(line) {
			telling = append(telling, line)
		}
	}
	if len(telling) == 0 {
		return all
	}
	return telling
}

func isTelling(line string) bool {
	const signs = "error errors err fatal fail failed failure fails panic panicked exception denied refused rejected cannot can unable " +
		"not no missing invalid unknown unexpected undefined unresolved conflict killed timeout timed abort aborted aborting fault"
	if strings.HasPrefix(line, "at ") || strings.HasPrefix(line, "Compiling ") {
		return false // a stack frame or progress, whatever its names hold
	}
	for t := range tokens(line) {
		for start, end := words.Next(t.text, 0); start < end && !t.path; start, end = words.Next(t.text, end) {
			if shell.Listed(signs, strings.ToLower(t.text[start:end])) {
				return true
			}
		}
	}
	return false
}
