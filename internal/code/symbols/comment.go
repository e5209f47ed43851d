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
	syntax := lang.LanguageOf(path).Syntax
	if syntax.TripleQuotes {
		if text := docstring(lines[line-1:]); text != "" {
			return text
		}
	}
	return commentAbove(lines[:line-1], syntax.LineComment == "#")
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

func commentAbove(lines []string, hashComments bool) string {
	var comment []string
	inBlock, unopened := false, 0
	for _, line := range slices.Backward(lines) {
		line = strings.TrimSpace(line)
		switch {
		case unopened > 0 && strings.HasPrefix(line, "//"):
			continue // a remark inside an attribute
		case inBlock || strings.HasSuffix(line, "*/") && (comment == nil && (line[0] == '*' || !strings.Contains(line[1:], "/*"))):
			comment = append(comment, strings.TrimLeft(strings.TrimRight(strings.TrimSuffix(line, "*/"), "*"), "/*!"))
			inBlock = !strings.Contains(line, "/*")
			if inBlock {
				continue
			}
		case strings.HasPrefix(line, "//") || hashComments && strings.HasPrefix(line, "#"):
			if !strings.HasPrefix(line, "//go:") {
				comment = append(comment, strings.TrimLeft(line, "/#!"))
			}
			continue
		case comment == nil:
			// Attributes and annotations stand between a comment and its definition.
			unopened += strings.Count(line, ")") - strings.Count(line, "(")
			if unopened > 0 || line != "" && strings.ContainsAny(line[:1], "#@[") || strings.HasPrefix(line, "template") {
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
