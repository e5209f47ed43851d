package markdown

import (
	"iter"
	"strings"
	"unicode"
)

// HasMarkup reports whether a viewer, a formatter or a linter might take part of text for inline markup.
func HasMarkup(text string) bool {
	if strings.ContainsAny(text, "*<[\\~@`") || strings.Contains(text, "://") || strings.Contains(text, "www.") {
		return true
	}
	if strings.Contains(text, "&") && strings.Contains(text, ";") {
		return true
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !IsWordRune(r) }) {
		if run[0] == '_' || run[len(run)-1] == '_' {
			return true
		}
	}
	return false
}

// IsWordRune reports whether r joins a word. An underscore between two such runes is never emphasis.
func IsWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Spans yields the stretches of one line in order, and whether each is a code span, with its backticks.
func Spans(line string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for {
			before, _, found := strings.Cut(line, "`")
			rest := line[len(before):]
			ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
			_, after, closed := strings.Cut(rest[len(ticks):], ticks)
			if !found || !closed {
				yield(line, false)
				return
			}
			if !yield(before, false) || !yield(rest[:len(rest)-len(after)], true) {
				return
			}
			line = after
		}
	}
}

// Paragraph returns text as a one-line paragraph that formatters leave alone. Its code spans stay, and
// each other word that would be read as markup goes into one.
func Paragraph(text string) string {
	var words []string
	for _, word := range fieldsAroundSpans(text) {
		if hasBareMarkup(word) || len(words) == 0 && opensBlock(word) {
			word = asCode(word)
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// opensBlock reports whether a line that starts with word might be a heading, a list, a quotation or a directive.
func opensBlock(word string) bool {
	afterNumber := strings.TrimLeft(word, "0123456789")
	numbersItem := afterNumber == "." || afterNumber == ")"
	return numbersItem || strings.ContainsAny(word[:1], "#>-+=|:$") || strings.Contains(word, "::")
}

// fieldsAroundSpans is strings.Fields, but a space in a code span does not end a word.
func fieldsAroundSpans(text string) []string {
	var joined strings.Builder
	for stretch, isCode := range Spans(strings.Join(strings.Fields(text), " ")) {
		if !isCode {
			stretch = strings.ReplaceAll(stretch, " ", "\n")
		}
		joined.WriteString(stretch)
	}
	return strings.FieldsFunc(joined.String(), func(r rune) bool { return r == '\n' })
}

func hasBareMarkup(word string) bool {
	for stretch, isCode := range Spans(word) {
		if isCode && stretch != "`"+strings.Trim(stretch, "` ")+"`" || !isCode && HasMarkup(stretch) {
			return true
		}
	}
	return false
}

// asCode puts a word in one code span, less its own backticks and the punctuation that ends a clause.
func asCode(word string) string {
	word = strings.TrimSpace(strings.ReplaceAll(word, "`", ""))
	code := strings.TrimRight(word, ".,; ")
	if code == "" {
		return word
	}
	return "`" + code + "`" + word[len(code):]
}
