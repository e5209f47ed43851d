package redact

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const maxPatternsSize = 1 << 20

// Patterns are regular expressions for secrets. If one has a group, only its first is masked.
type Patterns []*regexp.Regexp

// PatternsFile holds the user's own, one a line. A line that starts with # is a comment.
func PatternsFile() string { return filepath.Join(project.UserConfigDir(), "secret-patterns.txt") }

// lastPatterns spares each text the compiling, for as long as the file says the same.
var lastPatterns atomic.Pointer[parsedPatterns]

type parsedPatterns struct {
	text     string
	patterns Patterns
	err      error
}

// UserPatterns reads PatternsFile. The patterns hold even with an error: a line that is no regular
// expression masks its own text.
func UserPatterns() (Patterns, error) {
	data, err := safefile.ReadText(PatternsFile(), maxPatternsSize)
	if safefile.IsAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	parsed := lastPatterns.Load()
	if parsed == nil || parsed.text != string(data) {
		parsed = parsePatterns(string(data))
		lastPatterns.Store(parsed)
	}
	return parsed.patterns, parsed.err
}

func parsePatterns(text string) *parsedPatterns {
	parsed := &parsedPatterns{text: text}
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "."))
	for i, line := range strings.Split(lines, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		pattern, err := regexp.Compile("(?m)" + line)
		if err != nil {
			// The error would quote the line, which may itself be a secret.
			parsed.err = cmp.Or(parsed.err, fmt.Errorf("%s:%d: not a regular expression", PatternsFile(), i+1))
			pattern = regexp.MustCompile(regexp.QuoteMeta(line))
		}
		parsed.patterns = append(parsed.patterns, pattern)
	}
	return parsed
}

func (p Patterns) find(text string) (spans []span) {
	for _, pattern := range p {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			found := span{match[0], match[1]}
			if len(match) > 2 && match[2] >= 0 {
				found = span{match[2], match[3]}
			}
			if !isInMask(text, found) {
				spans = append(spans, found)
			}
		}
	}
	return spans
}

// isInMask reports whether s is empty or part of a mask, which a second pass must leave alone.
func isInMask(text string, s span) bool {
	from, to := max(0, s.end-len(Mask)), min(len(text), s.start+len(Mask))
	return s.start == s.end || from <= s.start && strings.Contains(text[from:to], Mask)
}
