// Package format reads and writes the files of a store: YAML front matter and a markdown body. A
// record lists its Fields, and a rewrite changes only those, so what tkg does not know survives.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// MaxFileSize is the limit on one stored file.
	MaxFileSize = 4 << 20
	maxNesting  = 32
	maxAlias    = 200
	// MaxItems is the limit on keys, and on the items of a list other than uses and their agents.
	MaxItems = 1000
)

// Field ties a key of the front matter to the variable that holds its value.
type Field struct {
	key string
	// get returns nil when the key is to be left out.
	get func() *yaml.Node
	set func(*yaml.Node) error
}

// Split cuts a file into its front matter and its body. A file that Terraphim wrote is first made
// YAML: pastedKeys are the keys that hold free text there.
func Split(data []byte, pastedKeys ...string) (front, body string, pasted bool, err error) {
	if len(data) > MaxFileSize {
		return "", "", false, errTooLarge()
	}
	text := strings.ReplaceAll(string(safefile.Text(data)), "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	text = strings.TrimLeft(strings.ToValidUTF8(text, "\uFFFD"), " \t\n")
	if len(pastedKeys) > 0 {
		text, pasted = quotePasted(text, pastedKeys)
	}
	front, body, err = markdown.FrontMatter(text)
	return front, body, pasted, err
}

func errTooLarge() error {
	return fmt.Errorf("the file is %w: the limit is %d MiB", safefile.ErrTooLarge, MaxFileSize>>20)
}

// parseFront returns a YAML document that holds one mapping.
func parseFront(front string) (*yaml.Node, error) {
	var document yaml.Node
	// The leading line makes the parser's line numbers those of the file.
	front = "\n" + front
	if err := yaml.Unmarshal([]byte(front), &document); err != nil {
		problem := strings.TrimPrefix(err.Error(), "yaml: ") + words.NoBreakNote(front)
		return nil, errors.New("the front matter is not YAML: " + problem)
	}
	if len(document.Content) == 0 {
		return &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("line 2: the front matter must be lines of `key: value`")
	}
	if len(document.Content[0].Content) > 2*MaxItems {
		return nil, fmt.Errorf("the front matter has more than %d keys", MaxItems)
	}
	if tooDeep(&document, maxNesting) {
		return nil, fmt.Errorf("the front matter nests deeper than %d levels", maxNesting)
	}
	return &document, nil
}

func tooDeep(node *yaml.Node, levels int) bool {
	return levels < 0 ||
		slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return tooDeep(child, levels-1) })
}

// valueAt returns the index in a mapping of key's value, or -1.
func valueAt(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, key) {
			return i + 1
		}
	}
	return -1
}

func fieldAt(fields []Field, key string) int {
	return slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.key, key) })
}

// Read sets the fields from front matter, which must have the required keys.
func Read(front string, fields []Field, required ...string) error {
	document, err := parseFront(front)
	if err != nil {
		return err
	}
	for _, key := range required {
		if at := valueAt(document.Content[0], key); at < 0 || isNull(document.Content[0].Content[at]) {
			return fmt.Errorf("the front matter has no %s; add it", key)
		}
	}
	return readFields(document.Content[0], fields)
}

func readFields(mapping *yaml.Node, fields []Field) error {
	if mapping.Kind != yaml.MappingNode {
		return errors.New("want lines of `key: value`")
	}
	seen := make([]bool, len(fields))
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		at := fieldAt(fields, key.Value)
		if at < 0 {
			continue
		}
		if seen[at] {
			return fmt.Errorf("line %d: %s is given twice; keep one", key.Line, key.Value)
		}
		seen[at] = true
		if value.Kind == yaml.AliasNode && value.Alias.Kind == yaml.ScalarNode && len(value.Alias.Value) <= maxAlias {
			value = value.Alias // a longer one could multiply a small file into a huge record
		}
		if isNull(value) {
			continue
		}
		if err := fields[at].set(value); err != nil {
			return fmt.Errorf("line %d: %s: %w", key.Line, key.Value, err)
		}
	}
	return nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func mappingOf(fields []Field) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, f := range fields {
		if value := f.get(); value != nil {
			mapping.Content = append(mapping.Content, textNode(f.key), value)
		}
	}
	return mapping
}

// Write returns a whole file. Its front matter is the old one, changed only where the fields
// differ from what it reads as, so that unknown keys, unknown values and comments survive. blank is
// the fields of an empty record.
func Write(oldFront string, blank, fields []Field, body string) ([]byte, error) {
	document, err := parseFront(oldFront)
	if err != nil {
		return nil, err
	}
	mapping := document.Content[0]
	if err := readFields(mapping, blank); err != nil {
		return nil, err
	}
	if len(mapping.Content) == 0 {
		document.Content[0] = mappingOf(fields)
	} else {
		patch(mapping, mappingOf(blank), mappingOf(fields))
	}
	front, err := encodeFront(document)
	if err != nil {
		return nil, err
	}
	if body != "" {
		body = "\n" + body + "\n"
	}
	if size := len(front) + len(body); size > MaxFileSize-len("---\n---\n") {
		return nil, errTooLarge()
	}
	return []byte("---\n" + front + "---\n" + body), nil
}

func encodeFront(document *yaml.Node) (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.String(), err
}

// patch makes in mapping the changes that lead from before to after.
func patch(mapping, before, after *yaml.Node) {
	for i := 0; i < len(before.Content); i += 2 {
		key := before.Content[i].Value
		if at := valueAt(mapping, key); at >= 0 && valueAt(after, key) < 0 {
			mapping.Content = slices.Delete(mapping.Content, at-1, at+1)
		}
	}
	next := 0 // a new key follows the one before it, as it would in a new file
	for i := 0; i < len(after.Content); i += 2 {
		key, value := after.Content[i], after.Content[i+1]
		old := &yaml.Node{}
		if was := valueAt(before, key.Value); was >= 0 {
			old = before.Content[was]
		}
		at := valueAt(mapping, key.Value)
		switch {
		case reflect.DeepEqual(old, value):
		case at < 0:
			mapping.Content = slices.Insert(mapping.Content, next, key, value)
			at = next + 1
		case value.Kind == yaml.MappingNode && mapping.Content[at].Kind == yaml.MappingNode:
			patch(mapping.Content[at], old, value)
		default:
			replace(mapping.Content[at], old, value)
		}
		next = max(next, at+1)
	}
}

// replace overwrites node, which read as old, keeping its anchor, its comment, and the items of a
// list that have not changed.
func replace(node, old, value *yaml.Node) {
	if node.Kind == yaml.SequenceNode && len(node.Content) == len(old.Content) {
		for i := range min(len(old.Content), len(value.Content)) {
			if reflect.DeepEqual(old.Content[i], value.Content[i]) {
				value.Content[i] = node.Content[i]
			}
		}
	}
	value.Anchor = node.Anchor
	if value.Kind == yaml.ScalarNode && value.Style != yaml.LiteralStyle {
		value.LineComment = node.LineComment
	}
	*node = *value
}

// editFront returns front matter after edit has changed its mapping, if it reports that it did.
func editFront(front string, edit func(mapping *yaml.Node) bool) string {
	document, err := parseFront(front)
	if err != nil {
		return front
	}
	changed := edit(document.Content[0])
	if !changed {
		return front
	}
	edited, err := encodeFront(document)
	if _, unreadable := parseFront(edited); err != nil || unreadable != nil {
		return front // an alias may have come without its anchor
	}
	return edited
}

// WithUnknown adds to front the keys that only other has and that are not known.
func WithUnknown(front, other string, known []Field) string {
	if front == "" || front == other {
		return other
	}
	return editFront(front, func(mapping *yaml.Node) (changed bool) {
		document, err := parseFront(other)
		if err != nil {
			return false
		}
		for pair := range slices.Chunk(document.Content[0].Content, 2) {
			if valueAt(mapping, pair[0].Value) < 0 && fieldAt(known, pair[0].Value) < 0 {
				mapping.Content, changed = append(mapping.Content, pair...), true
			}
		}
		return changed
	})
}

// Unknown returns the part of front whose keys are not known.
func Unknown(front string, known []Field) string {
	rest := editFront(front, func(mapping *yaml.Node) bool {
		var others []*yaml.Node
		for pair := range slices.Chunk(mapping.Content, 2) {
			if fieldAt(known, pair[0].Value) < 0 {
				others = append(others, pair...)
			}
		}
		mapping.Content = others
		return true
	})
	return strings.TrimSuffix(strings.TrimSpace(rest), "{}")
}

// PreferDoubleQuotes returns a file from Write with the quotes that Prettier gives it, so that a
// project's formatter leaves it alone.
func PreferDoubleQuotes(file []byte) []byte {
	front, _, _ := markdown.FrontMatter(string(file)) // Write made it
	var requote func(node *yaml.Node) (changed bool)
	requote = func(node *yaml.Node) (changed bool) {
		if node.Style == yaml.SingleQuotedStyle && !strings.ContainsAny(node.Value, `"\`) {
			node.Style, changed = yaml.DoubleQuotedStyle, true
		}
		for _, child := range node.Content {
			changed = requote(child) || changed
		}
		return changed
	}
	return bytes.Replace(file, []byte(front), []byte(editFront(front, requote)), 1)
}
