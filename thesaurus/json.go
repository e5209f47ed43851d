package thesaurus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/jsonfile"
)

// MaxFileBytes is the size of the largest thesaurus file that is read.
const MaxFileBytes = 256 << 20

// Read loads a thesaurus file, as Parse does.
func Read(path string) (*Thesaurus, error) {
	data, err := safefile.Read(path, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads Terraphim's JSON: {"name", "data": {key: term}}, or a bare {key: term}.
// An error starts with path and the line at fault.
func Parse(path string, data []byte) (*Thesaurus, error) {
	data = safefile.Text(data)
	if err := jsonfile.Check(path, data); err != nil {
		return nil, err
	}
	terms, name := gjson.ParseBytes(data), ""
	if inner := terms.Get("data"); inner.Exists() && inner.Get("nterm").Type != gjson.String {
		terms, name = inner, terms.Get("name").Str
	}
	if !terms.IsObject() {
		err := errors.New(`not a thesaurus: want {"name": …, "data": {key: {"id", "nterm"}}}`)
		return nil, jsonfile.At(path, data, terms.Index, err)
	}
	var entries []Entry
	for key, value := range terms.ForEach {
		entry, err := parseEntry(key.Str, value)
		if err != nil {
			return nil, jsonfile.At(path, data, value.Index, err)
		}
		entries = append(entries, entry)
	}
	return New(name, entries), nil
}

func parseEntry(key string, value gjson.Result) (Entry, error) {
	id, err := strconv.ParseUint(value.Get("id").Raw, 10, 64)
	term := Term{ID: id, NTerm: value.Get("nterm").Str, Display: value.Get("display_value").Str, URL: value.Get("url").Str}
	switch {
	case len(key) > MaxKeyBytes:
		return Entry{}, fmt.Errorf("a key is longer than %d bytes", MaxKeyBytes)
	case !utf8.ValidString(key) || !utf8.ValidString(value.Raw):
		return Entry{}, errors.New("not UTF-8; save the file as UTF-8")
	case err != nil || term.NTerm == "":
		return Entry{}, fmt.Errorf(`key %q needs a whole number "id" and a string "nterm"`, key)
	}
	return Entry{Key: key, Term: term}, nil
}

// NameIn returns the name in a thesaurus file, even one that a merge left in conflict, else fallback.
func NameIn(data []byte, fallback string) string {
	return cmp.Or(gjson.GetBytes(safefile.Text(data), "name").Str, fallback)
}

// SavedIn reports whether a thesaurus file holds what JSON returns, apart from layout: git may have
// changed its line ends, or a formatter its spacing.
func (t *Thesaurus) SavedIn(file []byte) bool {
	fresh := t.JSON()
	if bytes.Equal(file, fresh) {
		return true
	}
	saved, err := Parse("", file)
	return err == nil && bytes.Equal(saved.JSON(), fresh)
}

// JSON returns the thesaurus with each key's id and nterm, laid out as Python's json.dump does with
// indent=2, so that a file made by Terraphim's script is rebuilt without a diff.
func (t *Thesaurus) JSON() []byte {
	out := make([]byte, 0, 64+len(t.text)+64*t.Len())
	out = append(appendQuoted(append(out, "{\n  \"name\": "...), t.name), ",\n  \"data\": {"...)
	for entry := range t.Entries() {
		out = appendQuoted(append(out, "\n    "...), entry.Key)
		out = strconv.AppendUint(append(out, ": {\n      \"id\": "...), entry.ID, 10)
		out = append(appendQuoted(append(out, ",\n      \"nterm\": "...), entry.NTerm), "\n    },"...)
	}
	if t.Len() > 0 {
		out = append(out[:len(out)-1], "\n  "...)
	}
	return append(out, "}\n}\n"...)
}

// JSONLike is JSON with the indentation and line ends of an older file, so that a team's formatter has
// nothing to change back.
func (t *Thesaurus) JSONLike(older []byte) []byte {
	indent, lineEnd := []byte("  "), []byte("\n")
	first, rest, _ := bytes.Cut(older, []byte("\n"))
	if bytes.HasSuffix(first, []byte("\r")) {
		lineEnd = []byte("\r\n")
	}
	if blanks := len(rest) - len(bytes.TrimLeft(rest, " \t")); blanks > 0 {
		indent = rest[:blanks]
	}
	var out []byte
	for line := range bytes.Lines(t.JSON()) {
		text := bytes.TrimLeft(line, " ")
		for range (len(line) - len(text)) / 2 {
			out = append(out, indent...)
		}
		out = append(append(out, text[:len(text)-1]...), lineEnd...)
	}
	return out
}

// appendQuoted writes ASCII only, which encoding/json cannot be asked to do.
func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return append(out, '"')
}
