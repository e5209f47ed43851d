// Package tomlfile reads TOML: files that people edit, with a line in each error, and tkg's own tables.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/terraphim/tkg/internal/text/words"
)

// Decode is toml.Unmarshal with an error that starts with path and the line at fault.
func Decode[T any](path string, text []byte, into *T) error {
	return located(path, text, toml.Unmarshal(text, into))
}

// DecodeStrictly is Decode for a file in which an unknown key is a fault.
func DecodeStrictly[T any](path string, text []byte, into *T) error {
	return located(path, text, toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into))
}

func located(path string, text []byte, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		key := strings.Join(strict.Errors[0].Key(), ".")
		return fmt.Errorf("%s:%d: unknown key %q; the manual lists the keys", path, line, key)
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	if err != nil {
		return fmt.Errorf("%s: %w%s", path, err, words.NoBreakNote(string(text)))
	}
	return nil
}

// Embedded decodes a table that is built into tkg, where a fault is a bug that any test would show.
func Embedded[T any](text string) (table T) {
	if err := Decode("built-in", []byte(text), &table); err != nil {
		panic(err)
	}
	return table
}
