package learnings

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// MaxInput is the limit on one command, output, fix or query.
	MaxInput = 16 << 20
	// maxKept is how much of one such text is stored.
	maxKept  = 8 << 10
	maxTitle = 120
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

func checkSizes(texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxInput {
			return fmt.Errorf("the text is %w: the limit is %d MiB", safefile.ErrTooLarge, MaxInput>>20)
		}
	}
	return nil
}

// admit prepares a text for storing. Terminal codes go first, as one could hide a secret from the
// redactor, and the cut comes last, as it could part a secret from its label.
func admit(text string) string {
	text = trimBlankLines(redact.Text(Printable(text)))
	if len(text) <= maxKept {
		return text
	}
	head, tail := text[:maxKept/2], text[len(text)-maxKept/2:]
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < len(tail)/2 {
		tail = tail[start+1:]
	}
	return strings.ToValidUTF8(head+"\n[…]\n"+tail, "")
}

// oneLine returns text on one line of at most limit characters.
func oneLine(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}

// A masker redacts a record in place, just before it is written. Records also come from Terraphim,
// from people and from a wiki, so that is done at every write.
type masker struct{ redact.Redactor }

func newMasker() masker { return masker{redact.FromEnvironment()} }

// text leaves a text as it is, terminal codes included, unless it holds something to mask.
func (m masker) text(texts ...*string) {
	for _, text := range texts {
		if visible := Printable(*text); visible != "" {
			if masked := m.Text(visible); masked != visible {
				*text = masked
			}
		}
	}
}

func (m masker) list(lists ...[]string) {
	for _, list := range lists {
		for i := range list {
			m.text(&list[i])
		}
	}
}

func (m masker) oneCase(c *Case) { m.text(&c.Title, &c.Command, &c.Error, &c.Fix, &c.Content) }

// unknown masks the comments of front matter, and the values of the keys that are not among fields.
func (m masker) unknown(front *string, fields []field) {
	*front = editFront(*front, func(mapping *yaml.Node) (changed bool) {
		var visit func(node *yaml.Node, key string, known bool)
		visit = func(node *yaml.Node, key string, known bool) {
			before := [...]string{node.HeadComment, node.LineComment, node.FootComment, node.Value}
			m.text(&node.HeadComment, &node.LineComment, &node.FootComment)
			if !known && node.Kind == yaml.ScalarNode {
				if redact.IsSecret(key, node.Value) {
					node.Value = redact.Mask
				}
				if m.text(&node.Value); node.Value != before[3] {
					node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
				}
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
