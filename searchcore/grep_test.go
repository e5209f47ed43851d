package searchcore

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/internal/text/words"
)

func TestGrep(t *testing.T) {
	engine := openTexts(t, map[string]string{"f": "one Cat\n\nconcat\ncat_x cat\nfive\nsix\nseven\nCAT\u212A \xe9t\xe9\r\nend", "bin": "cat\x00"})
	for _, c := range []struct {
		request GrepRequest
		pattern string
		want    string // line numbers, with a dash for context
	}{
		{GrepRequest{Literal: true}, "cat", "3 4"},
		{GrepRequest{Literal: true, WholeWords: true}, "cat", "4"},
		{GrepRequest{WholeWords: true}, "con|cat_|c.t", "4"},
		{GrepRequest{Literal: true, SmartCase: true}, "cat", "1 3 4 8"},
		{GrepRequest{SmartCase: true}, "Cat", "1"},
		{GrepRequest{SmartCase: true}, `\Wcat$`, "1 4"},
		{GrepRequest{IgnoreCase: true}, "catk", "8"},
		{GrepRequest{Literal: true}, "\xe9t", "8"},
		{GrepRequest{}, "^$", "2"},
		{GrepRequest{}, `e\s+s`, ""},
		{GrepRequest{}, "end$", "9"},
		{GrepRequest{Literal: true}, "", "1 2 3 4 5 6 7 8 9"},
		{GrepRequest{Before: 1, After: 2}, "concat|seven", "-2 3 -4 -5 -6 7 -8 -9"},
		{GrepRequest{Limit: 1, After: 1, Before: 1}, "concat|seven", "-2 3 -4 cut"},
		{GrepRequest{Limit: 2}, "concat|seven", "3 7"},
	} {
		c.request.Patterns = []string{c.pattern}
		lines, stats, err := grepLines(engine, c.request)
		for i, line := range lines {
			lines[i] = strings.TrimPrefix(line[1:3], ":")
		}
		if stats.Truncated {
			lines = append(lines, "cut")
		}
		if got := strings.Join(lines, " "); got != c.want || err != nil || stats.FilesSkipped != 1 {
			t.Errorf("%+v: got %q, want %q (%+v, %v)", c.request, got, c.want, stats, err)
		}
	}
}

func plainScan(re *regexp.Regexp, path, text string) (lines []string) {
	for i, line := range slices.Collect(strings.Lines(text)) {
		if line = strings.TrimSuffix(line, "\n"); re.MatchString(line) {
			lines = append(lines, fmt.Sprint(path, ":", i+1, ":", line))
		}
	}
	return lines
}

// FuzzGrep compares the index, the filter and the DFA together with package regexp alone.
func FuzzGrep(f *testing.F) {
	for _, pattern := range []string{`func \w+\(`, `(?i)straße|wxyz`, `\bab+c?\b`, `^\s*$`, `(abcd|efgh){2}x*`, `[^a]z`, `\Aa|b\z`} {
		f.Add(pattern, "func main() {\n\n  STRAßE abb\nabcdefgh\na\nz b\n")
		f.Add(pattern, "func main() {\n\n  WXYZ abb\nabcdefgh\na\nz b")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		re, err := regexp.Compile(pattern)
		// Package regexp reads a byte that is not UTF-8 as U+FFFD. Like ripgrep, tkg matches it only literally.
		if err != nil || strings.Contains(pattern, "\n") || strings.Contains(text, "\x00") || strings.ToValidUTF8(text, "") != text {
			return
		}
		// Its \w and the like are ASCII, and it keeps a byte-order mark.
		hasClasses := regexp.MustCompile(`(?i)\\[bdsw]`).MatchString(pattern)
		if hasClasses && (!words.IsASCII(text) || strings.Contains(text, "\v")) || strings.HasPrefix(text, "\uFEFF") {
			return
		}
		got, _, err := grepLines(openTexts(t, map[string]string{"f": text}), GrepRequest{Patterns: []string{pattern}})
		if want := plainScan(re, "f", text); err == nil && !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestGrepWithNoIndexGivesTheSame(t *testing.T) {
	long := strings.Repeat("a filler line\n", 30000) + "x != y\n" + strings.Repeat("z", 3*pieceSize) + "!=\nlast !="
	root := sandbox.Repository(t, "ln -s long.go link.go; mkfifo pipe; mkdir sub; git -C sub init -q; "+
		"echo '!=' > gone; git add gone; rm gone; printf '!=\\0' > blob")
	sandbox.Write(t, root, map[string]string{
		"long.go": long, "sub/a.md": "a != b\n", "book.ipynb": "!=", "empty": "",
		"wide.cs": string(safefile.EncodeLike([]byte("\xff\xfe"), long)),
	})
	tree := Tree{Root: root}
	engine := must(Open(tree, nil))(t)
	defer engine.Close()
	type grepper func(context.Context, GrepRequest, func(FileMatches) error) (Stats, error)
	summarise := func(grep grepper, request GrepRequest) (summary string) {
		request.Patterns = []string{"!="}
		stats := must(grep(t.Context(), request, func(file FileMatches) error {
			summary += fmt.Sprint(file.Source, " ", file.Count, ":")
			for _, line := range file.Lines {
				summary += fmt.Sprint(" ", line.Number, "+", len(line.Text))
			}
			summary += "; "
			return nil
		}))(t)
		return fmt.Sprint(summary, stats.FilesSkipped, " skipped of ", stats.FilesSearched+stats.FilesSkipped)
	}
	const inLong = " 3: 30001+6 30002+393218 30003+7; "
	if got := summarise(tree.Grep, GrepRequest{Filter: Filter{Globs: []string{"*.go", "*.cs", "blob"}}}); got !=
		"long.go"+inLong+"wide.cs"+inLong+"1 skipped of 3" {
		t.Errorf("got %s", got)
	}
	for _, request := range []GrepRequest{
		{}, {Before: 1}, {Detail: CountOnly}, {Detail: NameOnly},
		{Filter: Filter{Haystack: Code}}, {Filter: Filter{Paths: []string{"sub"}}},
	} {
		if got, want := summarise(tree.Grep, request), summarise(engine.Grep, request); got != want {
			t.Errorf("%+v: got %s, want %s", request, got, want)
		}
	}
}

// A worker gives back the files after a large one, and with a limit those after a match.
func TestGrepKeepsItsOrderWhenWorkersGiveFilesBack(t *testing.T) {
	texts, want := map[string]string{}, []string{}
	for i := range 300 {
		path := fmt.Sprintf("%03d.txt", i)
		texts[path] = "needle\nneedle\n"
		if i%50 == 20 {
			texts[path] += strings.Repeat("hay\n", 300_000)
		}
		want = append(want, path, path)
	}
	engine := openTexts(t, texts)
	for _, limit := range []int{0, 1, 301, 600} {
		var got []string
		request := GrepRequest{Patterns: []string{"needle"}, Limit: limit, Transient: true}
		stats := must(engine.Grep(t.Context(), request, func(file FileMatches) error {
			got = append(got, slices.Repeat([]string{file.Source}, len(file.Lines))...)
			return nil
		}))(t)
		count := cmp.Or(limit, len(want))
		if !slices.Equal(got, want[:count]) || stats.Truncated != (count < len(want)) {
			t.Errorf("limit %d: truncated is %v, with %v", limit, stats.Truncated, got)
		}
	}
}
