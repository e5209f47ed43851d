// Package jsonfile gives faults in JSON that people edit a file and a line.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Decode is json.Unmarshal with an error that starts with path and the line at fault.
func Decode[T any](path string, data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return At(path, data, int(syntax.Offset)-1, fmt.Errorf("not valid JSON: %w", err))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the file"
		if wrong.Field != "" {
			what = fmt.Sprintf("%q", wrong.Field)
		}
		return At(path, data, int(wrong.Offset)-1, fmt.Errorf("%s cannot be a JSON %s", what, wrong.Value))
	}
	return err
}

// Check returns Decode's error for data that is not JSON.
func Check(path string, data []byte) error {
	if json.Valid(data) {
		return nil
	}
	return Decode(path, data, &struct{}{})
}

// At puts path and the line of data[offset] before err.
func At(path string, data []byte, offset int, err error) error {
	line := 1 + bytes.Count(data[:min(max(offset, 0), len(data))], []byte("\n"))
	return fmt.Errorf("%s:%d: %w", path, line, err)
}
