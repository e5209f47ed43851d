package symbols

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
)

// Doc returns the doc comment or docstring of the definition whose name is on the line, without
// comment marks, or "".
func Doc(path, source string, line int) string {
	lines := strings.Split(source, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	language := lang.LanguageOf(path)
	syntax := language.Syntax
	if language.Name == "elixir" {
		return docAttribute(lines, line-1)
	}
	if syntax.TripleQuotes {
		if text := docstring(lines[line-1:]); text != "" {
			return text
		}
	}
	return commentAbove(lines[:line-1], syntax.LineComment)
}

// docAttribute returns Elixir's @moduledoc just inside a module, or the @doc above any other definition.
func docAttribute(lines []string, at int) string {
	starts := func(prefix string) func(string) bool {
		return func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), prefix) }
	}
	start := -1
	if starts("defmodule ")(lines[at]) || starts("defprotocol ")(lines[at]) {
		inside := lines[at+1:]
		if next := slices.IndexFunc(inside, starts("def")); next >= 0 {
			inside = inside[:next]
		}
		if i := slices.IndexFunc(inside, starts("@moduledoc ")); i >= 0 {
			start = at + 1 + i
		}
	}
	indent := lines[at][:len(lines[at])-len(strings.TrimLeft(lines[at], " \t"))]
	for i := at - 1; start < 0 && i >= 0 && !strings.HasPrefix(lines[i], indent+"def"); i-- {
		if strings.HasPrefix(lines[i], indent+`@doc "`) || strings.HasPrefix(lines[i], indent+"@doc ~") {
			start = i
		}
	}
	if start < 0 || !strings.Contains(lines[start], `"`) {
		return ""
	}
	_, text, _ := strings.Cut(strings.Join(lines[start:], "\n"), `"`)
	closer := `"`
	if rest, isBlock := strings.CutPrefix(text, `""`); isBlock {
		text, closer = rest, `"""`
	}
	text, _, _ = strings.Cut(text, closer)
	return tidy(strings.Split(text, "\n"))
}

func docstring(lines []string) string {
	opens := slices.IndexFunc(lines, func(line string) bool {
		code, _, _ := strings.Cut(line, "#")
		return strings.HasSuffix(strings.TrimSpace(code), ":") || strings.HasSuffix(strings.TrimSpace(code), "...")
	})
	body := strings.TrimLeft(strings.Join(lines[opens+1:], "\n"), " \t\r\nru")
	for _, quote := range []string{`"""`, `'''`} {
		if rest, ok := strings.CutPrefix(body, quote); ok && opens >= 0 {
			text, _, _ := strings.Cut(rest, quote)
			return tidy(strings.Split(text, "\n"))
		}
	}
	return ""
}

func commentAbove(lines []string, marker string) string {
	var comment []string
	inBlock, unopened := false, 0
	for _, line := range slices.Backward(lines) {
		line = strings.TrimSpace(line)
		switch {
		case unopened > 0 && strings.HasPrefix(line, "//"):
			continue // a remark inside an attribute
		case inBlock || strings.HasSuffix(line, "*/") &&
			(comment == nil && (line[0] == '*' || !strings.Contains(line[1:], "/*"))):
			comment = append(comment, strings.TrimLeft(strings.TrimRight(strings.TrimSuffix(line, "*/"), "*"), "/*!"))
			inBlock = !strings.Contains(line, "/*")
			if inBlock {
				continue
			}
		case strings.HasPrefix(line, "//") || marker != "" && strings.HasPrefix(line, marker):
			if !strings.HasPrefix(line, "//go:") {
				comment = append(comment, strings.TrimLeft(line, "/#!"+marker))
			}
			continue
		case comment == nil:
			// Attributes and annotations stand between a comment and its definition.
			unopened += strings.Count(line, ")") - strings.Count(line, "(")
			if unopened > 0 || line != "" && strings.ContainsAny(line[:1], "#@[") ||
				strings.HasPrefix(line, "template") {
				continue
			}
		}
		break
	}
	slices.Reverse(comment)
	return tidy(comment)
}

func tidy(lines []string) string {
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
