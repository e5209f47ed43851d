package kgbuild

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/text/markdown"
)

// Directive is a `name:: value` line.
type Directive struct {
	// Name is in lower case.
	Name string
	// Value is trimmed, and otherwise as written, but for a formatter's line breaks.
	Value string
	Line  int

	// Offsets in the concept's text.
	lineStart, valueStart, lineEnd int
}

// parser reads markdown a line at a time. A full markdown parser would not do: directives are
// lines, not blocks, and an edit needs their exact bytes.
type parser struct {
	*Concept
	faults []*Fault

	blocks    markdown.Blocks
	inComment bool
	paragraph []string // the prose lines just read
}

func (p *parser) fault(line int, problem, remedy string) {
	p.faults = append(p.faults, &Fault{Path: p.Path, Line: line, Problem: problem, Remedy: remedy})
}

// lines yields each line's offset and its text without LF, CRLF or CR.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for line := range strings.Lines(text) {
			at := start
			for part := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\r") {
				if !yield(at, part) {
					return
				}
				at += len(part) + 1
			}
			start += len(line)
		}
	}
}

func (p *parser) readLines(bodyStart int) {
	count := 0
	for start, line := range lines(p.text) {
		count++
		number := p.sourceLine(count)
		if !utf8.ValidString(line) || strings.IndexByte(line, 0) >= 0 {
			p.fault(number, "not UTF-8 text", "save the file as UTF-8")
			return
		}
		switch {
		case p.blocks.Open():
			p.blocks.Next(strings.TrimSpace(line))
		case p.inComment:
			p.inComment = !strings.Contains(line, "-->")
		default:
			p.readLine(line, number, start, start < bodyStart)
		}
		if !p.blocks.Open() && !p.inComment && strings.TrimSpace(line) != "" {
			p.proseEnd = start + len(line)
		}
	}
	p.endParagraph()
}

func (p *parser) readLine(line string, number, start int, inFrontMatter bool) {
	content := strings.TrimSpace(withoutBullet(line))
	if directive, ok := ParseDirective(line); ok {
		directive.Line, directive.lineStart = number, start
		directive.valueStart += start
		directive.lineEnd += start
		p.Directives = append(p.Directives, directive)
		p.endParagraph()
		return
	}
	level := len(content) - len(strings.TrimLeft(content, "#"))
	switch {
	case strings.HasPrefix(line, "<<<<<<<") && strings.HasPrefix(strings.TrimLeft(line, "<"), " "):
		p.fault(number, "a merge conflict", "run `tkg refresh` if it holds only synonyms:: lines, or else resolve it")
	case inFrontMatter:
	case content == "":
	case markdown.Fence(content) != "":
		p.blocks.Next(content)
	case strings.HasPrefix(content, "<!--"):
		p.inComment = !strings.Contains(content, "-->")
	case strings.Trim(content, "=") == "":
		if p.Title == "" && len(p.paragraph) > 0 {
			p.Title, p.paragraph = plainText(strings.Join(p.paragraph, " ")), nil
		}
	case strings.Trim(content, "-") == "":
	case level > 0 && (level == len(content) || strings.TrimLeftFunc(content[level:], unicode.IsSpace) != content[level:]):
		if level == 1 && p.Title == "" {
			p.Title = plainText(withoutClosingHashes(content[1:]))
		}
		p.endParagraph()
		p.Prose = append(p.Prose, Item{content, number})
	default:
		p.Prose, p.paragraph = append(p.Prose, Item{content, number}), append(p.paragraph, content)
		return
	}
	p.endParagraph()
}

func (p *parser) endParagraph() {
	if p.Description == "" && len(p.paragraph) > 0 {
		p.descriptionLines = [2]int{p.Prose[len(p.Prose)-len(p.paragraph)].Line, p.Prose[len(p.Prose)-1].Line}
		p.Description = strings.Join(p.paragraph, " ")
	}
	p.paragraph = p.paragraph[:0]
}

func trimIndent(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

func withoutBullet(line string) string {
	line = trimIndent(line)
	if line != "" && strings.ContainsRune("-*+", rune(line[0])) {
		if rest := trimIndent(line[1:]); len(rest) < len(line)-1 {
			return rest
		}
	}
	return line
}

// ParseDirective reads one line as a directive, in any case and at any indent. The forms are
// `name:: value`, `- name:: value`, `[name::] value` and `[name:: value]`. Line is left 0.
func ParseDirective(line string) (Directive, bool) {
	rest, bracketed := strings.CutPrefix(withoutBullet(line), "[")
	afterName := strings.TrimLeftFunc(rest, func(r rune) bool {
		return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})
	value, found := strings.CutPrefix(trimIndent(afterName), "::")
	if !found || len(afterName) == len(rest) {
		return Directive{}, false
	}
	name := strings.ToLower(rest[:len(rest)-len(afterName)])
	value = strings.TrimPrefix(value, ":") // Terraphim's type::: has three
	if bracketed {
		var closed bool
		value, closed = strings.CutPrefix(value, "]")
		bracketed = !closed
	}
	// Without a space after it, name:: is more likely the start of a sentence about std::vector.
	if value != "" && trimIndent(value) == value && !slices.Contains(Directives, name) && name != directiveAlias {
		return Directive{}, false
	}
	start, trimmed := len(line)-len(trimIndent(value)), strings.TrimSpace(value)
	if bracketed {
		if !strings.HasSuffix(trimmed, "]") {
			return Directive{}, false
		}
		trimmed = strings.TrimSpace(trimmed[:len(trimmed)-1])
	}
	return Directive{Name: name, Value: trimmed, valueStart: start, lineEnd: len(line)}, true
}

func withoutClosingHashes(heading string) string {
	if bare := strings.TrimRight(heading, "#"); strings.HasSuffix(bare, " ") {
		return bare
	}
	return heading
}

var inlineMarkup = sync.OnceValue(func() *regexp.Regexp {
	const (
		code     = "`([^`]+)`"
		escape   = `\\([[:punct:]])`
		links    = `\[\[([^\]]+)\]\]|\[([^\]]+)\]\([^)]*\)`
		emphasis = `\*\*([^*]+)\*\*|\B\*([^*\s][^*]*)\*\B`
	)
	return regexp.MustCompile(code + "|" + escape + "|" + links + "|" + emphasis)
})

// plainText drops code marks, escapes, links and emphasis from a heading.
func plainText(heading string) string {
	if strings.ContainsAny(heading, "`*[\\") {
		heading = inlineMarkup().ReplaceAllString(heading, "$1$2$3$4$5$6")
	}
	return strings.Join(strings.Fields(heading), " ")
}
