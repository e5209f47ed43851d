package kgbuild

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
)

// Draft is a concept file yet to be written.
type Draft struct {
	Title, Description string
	// Directives come before the synonyms:: line. Only Name and Value are used.
	Directives []Directive
	Synonyms   []string
}

// Render returns the draft as markdown that formatters leave alone. The title and description stay
// text, whatever they hold, and a rule's globs are quoted.
func (d Draft) Render() ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\n\n", heading(words.OneLine(d.Title)))
	if description := paragraph(d.Description); description != "" {
		fmt.Fprintf(&out, "%s\n\n", description)
	}
	for _, directive := range d.Directives {
		value := words.OneLine(directive.Value)
		if directive.holdsGlobs() {
			value = quoted(splitGlobs(value))
		}
		fmt.Fprintf(&out, "%s:: %s\n", directive.Name, value)
	}
	out.WriteString(DirectiveSynonyms + "::\n")
	concept, err := Parse(words.OneLine(d.Title)+".md", out.Bytes())
	if err != nil {
		return nil, err
	}
	return concept.Edit(d.Synonyms, nil)
}

// heading returns a title in the form that plainText reads back.
func heading(title string) string {
	switch {
	case !markdown.HasMarkup(title) && !strings.Contains(title, "#"):
		return title
	case !strings.Contains(title, "`"):
		return "`" + title + "`"
	}
	return strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "#", `\#`).Replace(title)
}
