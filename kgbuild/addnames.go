package kgbuild

import (
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// AddNames returns the file with exact names put at the end of its last anchors:: line, which is made
// if need be. Every other byte stays as it was.
func (c *Concept) AddNames(names []string) ([]byte, error) {
	value := quoted(names)
	var text string
	if directives := c.Named(DirectiveAnchors); len(directives) == 0 {
		text = c.withNewLine(DirectiveAnchors, []string{value}, lastLine)
	} else {
		last := directives[len(directives)-1]
		end := last.valueStart + len(last.Value)
		if last.Value != "" && !strings.HasSuffix(last.Value, ",") {
			value = ", " + value
		} else if !strings.HasSuffix(c.text[:end], " ") {
			value = " " + value
		}
		text = c.text[:end] + value + c.text[end:]
	}
	data := safefile.EncodeLike(c.Source, text)
	_, err := Parse(c.Path, data)
	return data, err
}
