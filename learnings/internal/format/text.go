package format

import (
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

// terminalCodes matches colours and cursor moves (CSI), and titles and links (OSC).
var terminalCodes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])`)
})

// Printable returns stored text without terminal codes and control characters, but for newline and tab.
func Printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalCodes().ReplaceAllString(text, "")
	}
	return words.Printable(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
}

// Trim drops the blank lines around text, and keeps the indent of its first line.
func Trim(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	indent := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:indent], '\n')+1:]
}

// Masker redacts a record in place, just before it is written. Records also come from Terraphim,
// from people and from a wiki, so that is done at every write.
type Masker struct{ redact.Redactor }

// NewMasker returns a masker that also knows the secrets in this process's environment.
func NewMasker() Masker { return Masker{redact.FromEnvironment()} }

// Texts leaves a text as it is, terminal codes included, unless it holds something to mask.
func (m Masker) Texts(texts ...*string) {
	for _, text := range texts {
		visible := Printable(*text)
		if masked := m.Text(visible); masked != visible {
			*text = masked
		}
	}
}

// Lists masks each item.
func (m Masker) Lists(lists ...[]string) {
	for _, list := range lists {
		for i := range list {
			m.Texts(&list[i])
		}
	}
}

// Unknown masks the comments of front matter, and the values of the keys that are not among fields.
func (m Masker) Unknown(front *string, fields []Field) {
	*front = editFront(*front, func(mapping *yaml.Node) (changed bool) {
		var visit func(node *yaml.Node, key string, known bool)
		visit = func(node *yaml.Node, key string, known bool) {
			before := [...]string{node.HeadComment, node.LineComment, node.FootComment, node.Value}
			m.Texts(&node.HeadComment, &node.LineComment, &node.FootComment)
			if !known && node.Kind == yaml.ScalarNode {
				if redact.IsSecret(key, node.Value) {
					node.Value = redact.Mask
				}
				m.Texts(&node.Value)
			}
			if node.Value != before[3] {
				node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
			}
			changed = changed || before != [...]string{node.HeadComment, node.LineComment, node.FootComment, node.Value}
			for i, child := range node.Content {
				if node.Kind == yaml.MappingNode && i%2 == 0 {
					key = ""
				} else if node.Kind == yaml.MappingNode {
					key = node.Content[i-1].Value
				}
				visit(child, key, known || node == mapping && fieldAt(fields, mapping.Content[i&^1].Value) >= 0)
			}
		}
		visit(mapping, "", false)
		return changed
	})
}
