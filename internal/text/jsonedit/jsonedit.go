// Package jsonedit changes a JSON file that belongs to someone else. An edit touches only its own
// bytes and follows the file's layout, and removing what was added gives the first bytes back,
// which neither a decoder nor a general JSON setter promises.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

const space = " \t\r\n"

// Doc is a JSON object as text. A path into it is a list of keys, with array indexes in decimal.
type Doc struct {
	// Empties holds the text of each object or array that was empty before an edit added to it.
	// Remove restores these, and drops any other that it empties. Keep it between runs.
	Empties map[string]string

	// text is source with any comments turned into spaces, so that an offset holds for both.
	bom, source, text string
	hasComments       bool
}

// Parse reads strict JSON, perhaps after a byte-order mark. Blank text is an empty object.
func Parse(data []byte) (*Doc, error) { return parse(data, false) }

// ParseWithComments is Parse for a file that may hold comments, which edits keep.
func ParseWithComments(data []byte) (*Doc, error) { return parse(data, true) }

func parse(data []byte, hasComments bool) (*Doc, error) {
	mark := safefile.MarkLength(data)
	doc := &Doc{Empties: map[string]string{}, bom: string(data[:mark]), hasComments: hasComments}
	doc.replace(string(data[mark:]))
	if strings.Trim(doc.text, space) == "" {
		return doc, nil
	}
	err := json.Unmarshal([]byte(doc.text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if json.Valid(jsonc.ToJSON([]byte(doc.text))) {
			err = errors.New("a comment or a trailing comma, which this file may not have")
		}
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(doc.text[:syntax.Offset], "\n"), err)
	}
	if err == nil && !doc.Get().IsObject() {
		err = errors.New("line 1: not a JSON object")
	}
	return doc, err
}

// Bytes returns the text as edited.
func (d *Doc) Bytes() []byte { return []byte(d.bom + d.source) }

// Get returns the value at path. Of a repeated key it takes the last, as JavaScript does.
func (d *Doc) Get(path ...string) gjson.Result {
	raw := strings.TrimLeft(d.text, space)
	value := gjson.Parse(strings.TrimRight(raw, space))
	value.Index = len(d.text) - len(raw)
	for _, key := range path {
		all := members(value)
		at := lastNamed(all, key)
		if at < 0 {
			return gjson.Result{}
		}
		value = all[at].value
	}
	return value
}

// Set puts value at path, creating the objects that lead to it.
func (d *Doc) Set(path []string, value json.RawMessage) error {
	if old := d.Get(path...); old.Exists() {
		d.splice(old.Index, end(old), string(value))
		return nil
	}
	parent := path[:len(path)-1]
	key, _ := json.Marshal(path[len(parent)]) // a string always encodes
	switch container := d.Get(parent...); {
	case container.IsObject() || len(parent) == 0:
		return d.add(parent, string(key), value)
	case container.Exists():
		return fmt.Errorf("%s is not an object", strings.Join(parent, "."))
	}
	return d.Set(parent, fmt.Appendf(nil, "{%s:%s}", key, value))
}

// Append adds value to the array at path, creating that as needed.
func (d *Doc) Append(path []string, value json.RawMessage) error {
	switch array := d.Get(path...); {
	case array.IsArray():
		return d.add(path, "", value)
	case array.Exists():
		return fmt.Errorf("%s is not an array", strings.Join(path, "."))
	}
	return d.Set(path, fmt.Appendf(nil, "[%s]", value))
}

// Remove deletes the value at path, if there is one. The text of a document left empty is blank.
func (d *Doc) Remove(path ...string) {
	parent := path[:len(path)-1]
	container := d.Get(parent...)
	all := members(container)
	before, wasEmpty := d.Empties[emptiesKey(parent)]
	switch at := lastNamed(all, path[len(parent)]); {
	case at < 0:
	case at > 0:
		d.splice(end(all[at-1].value), end(all[at].value), "")
	case len(all) > 1:
		d.splice(all[0].start, all[1].start, "")
	case len(parent) == 0:
		d.replace(before)
	case wasEmpty:
		d.splice(container.Index, end(container), before)
	default:
		d.Remove(parent...)
	}
}

// add makes value the last member of a container. An array's member has no key.
func (d *Doc) add(path []string, key string, value json.RawMessage) error {
	eol, unit := d.layout()
	container := d.Get(path...)
	all := members(container)
	if len(all) > 0 {
		last := all[len(all)-1]
		gap := d.text[len(strings.TrimRight(d.text[:last.start], space)):last.start]
		text, err := render(key, value, gap, unit)
		if err == nil {
			d.splice(end(last.value), end(last.value), ","+text)
		}
		return err
	}
	d.Empties[emptiesKey(path)] = d.source[container.Index:end(container)]
	if len(path) == 0 {
		d.Empties[emptiesKey(path)] = d.source
	}
	if !container.Exists() {
		d.replace(strings.TrimLeft(d.source+eol, space) + "{}" + eol)
		container = d.Get()
	}
	line := d.text[strings.LastIndexByte(d.text[:container.Index], '\n')+1:]
	outer := eol + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	text, err := render(key, value, outer+unit, unit)
	if err == nil {
		comments := strings.TrimRight(d.source[container.Index+1:end(container)-1], space)
		d.splice(container.Index+1, end(container)-1, comments+text+outer)
	}
	return err
}

// render writes a member after gap: indented if the gap starts a line, and on one line if not.
func render(key string, value json.RawMessage, gap, unit string) (string, error) {
	var buf bytes.Buffer
	if key != "" {
		key += ": "
	}
	at := strings.LastIndexByte(gap, '\n')
	if at < 0 {
		err := json.Compact(&buf, value)
		return gap + key + buf.String(), err
	}
	eol, indent := lineEnd(gap), gap[at+1:]
	err := json.Indent(&buf, value, indent, unit)
	return eol + indent + key + strings.ReplaceAll(buf.String(), "\n", eol), err
}

// layout returns the document's line end and one step of its indentation.
func (d *Doc) layout() (eol, unit string) {
	unit = "  "
	if all := members(d.Get()); len(all) > 0 {
		line := d.text[strings.LastIndexByte(d.text[:all[0].start], '\n')+1 : all[0].start]
		if strings.Trim(line, " \t") == "" {
			unit = line
		}
	}
	return lineEnd(d.text), unit
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *Doc) splice(from, to int, text string) { d.replace(d.source[:from] + text + d.source[to:]) }

func (d *Doc) replace(source string) {
	d.source, d.text = source, source
	if d.hasComments {
		d.text = string(jsonc.ToJSON([]byte(source)))
	}
}

// member is one entry of an object or array. It starts at its key, if it has one.
type member struct {
	name  string
	start int
	value gjson.Result
}

func members(container gjson.Result) (all []member) {
	if !container.IsObject() && !container.IsArray() {
		return nil
	}
	container.ForEach(func(key, value gjson.Result) bool {
		if container.IsArray() {
			key.Str, key.Index = strconv.Itoa(len(all)), value.Index
		}
		all = append(all, member{name: key.Str, start: key.Index, value: value})
		return true
	})
	return all
}

func lastNamed(all []member, name string) int {
	for at, m := range slices.Backward(all) {
		if m.name == name {
			return at
		}
	}
	return -1
}

func end(value gjson.Result) int { return value.Index + len(value.Raw) }

func emptiesKey(path []string) string { return "/" + strings.Join(path, "/") }
