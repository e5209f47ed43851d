package kgbuild

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// EditNames returns the file with add at the end of its last anchors:: line, which is made if need be,
// and without the patterns in remove. Only the lines that gain or lose a pattern change.
func (c *Concept) EditNames(add, remove []string) ([]byte, error) {
	added, err := Parse(c.Path, safefile.EncodeLike(c.Source, c.withNames(add)))
	if err != nil {
		return nil, err
	}
	data := c.encode(added.withoutNames(remove))
	_, err = Parse(c.Path, data)
	return data, err
}

func (c *Concept) withNames(names []string) string {
	if len(names) == 0 {
		return c.text
	}
	value := quoted(names)
	directives := c.Named(DirectiveAnchors)
	if len(directives) == 0 {
		return c.withNewLine(DirectiveAnchors, []string{value}, lastLine)
	}
	last := directives[len(directives)-1]
	end := last.valueStart + len(last.Value)
	if last.Value != "" && !strings.HasSuffix(last.Value, ",") {
		value = ", " + value
	} else if !strings.HasSuffix(c.text[:end], " ") {
		value = " " + value
	}
	return c.text[:end] + value + c.text[end:]
}

func (c *Concept) withoutNames(names []string) string {
	text, isNamed := c.text, func(glob string) bool { return slices.Contains(names, glob) }
	for _, line := range slices.Backward(c.globLines) {
		kept := slices.DeleteFunc(slices.Clone(line.globs), isNamed)
		if line.Name == DirectiveAnchors && len(kept) < len(line.globs) {
			text = text[:line.valueStart] + quoted(kept) + text[line.valueStart+len(line.Value):]
		}
	}
	return text
}
