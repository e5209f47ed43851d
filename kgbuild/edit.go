package kgbuild

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

// ValidTerm reports whether term can stand on a synonyms:: line and be read back as it is.
func ValidTerm(term string) bool {
	return term != "" && unwrap(term) == term && utf8.ValidString(term) && len(thesaurus.Key(term)) <= thesaurus.MaxKeyBytes &&
		!strings.ContainsFunc(term, func(r rune) bool { return r == ',' || unicode.IsControl(r) })
}

// Edit returns the file with the terms in remove taken off its synonyms:: lines, and then those in
// add that it lacks put at the end of the last such line, which is made if need be. Terms compare
// as keys do. Every other byte stays as it was.
func (c *Concept) Edit(add, remove []string) ([]byte, error) {
	removed, present := map[string]bool{}, map[string]bool{}
	for _, term := range remove {
		removed[thesaurus.Key(term)] = true
	}
	for _, term := range c.Synonyms {
		key := thesaurus.Key(term.Text)
		present[key] = !removed[key]
	}
	var added []string
	for _, term := range add {
		if !ValidTerm(term) {
			return nil, fmt.Errorf("%s: %q cannot be a synonym", c.Path, term)
		}
		if key := thesaurus.Key(term); !present[key] {
			present[key], added = true, append(added, term)
		}
	}
	text := c.text
	if directives := c.Named(DirectiveSynonyms); len(directives) > 0 {
		text = c.withEditedLines(directives, added, removed)
	} else if len(added) > 0 {
		text = c.withNewLine(added)
	}
	if text == c.text {
		return c.Source, nil
	}
	if len(text) > MaxFileBytes {
		return nil, &Fault{Path: c.Path, Problem: fmt.Sprintf("would grow past %d MiB", MaxFileBytes>>20), Remedy: "narrow its rule"}
	}
	return safefile.EncodeLike(c.Source, text), nil
}

func (c *Concept) withEditedLines(directives []Directive, added []string, removed map[string]bool) string {
	var out strings.Builder
	done := 0
	for i, directive := range directives {
		pieces := slices.DeleteFunc(strings.Split(directive.Value, ","), func(piece string) bool {
			term := unwrap(piece)
			return term != "" && removed[thesaurus.Key(term)]
		})
		value := strings.TrimSpace(strings.Join(pieces, ","))
		before := c.text[done:directive.valueStart]
		if i == len(directives)-1 && len(added) > 0 {
			switch {
			case strings.HasSuffix(value, ","):
				value += " "
			case value != "":
				value += ", "
			case strings.TrimRightFunc(before, unicode.IsSpace) == before:
				value = " "
			}
			value += strings.Join(added, ", ")
		} else if value == "" && directive.Value != "" {
			before = strings.TrimSuffix(before, " ")
		}
		if strings.HasPrefix(value, ":") && strings.HasSuffix(before, ":") {
			before += " " // or the term's colon would join the directive's
		}
		out.WriteString(before)
		out.WriteString(value)
		done = directive.valueStart + len(directive.Value)
	}
	return out.String() + c.text[done:]
}

// withNewLine puts a synonyms:: line under the last directive, indented like it, or else after the prose.
func (c *Concept) withNewLine(terms []string) string {
	newline := "\n"
	if end := strings.IndexAny(c.text, "\r\n"); end >= 0 && c.text[end] == '\r' {
		newline = "\r"
		if strings.HasPrefix(c.text[end:], "\r\n") {
			newline = "\r\n"
		}
	}
	at, line := c.proseEnd, DirectiveSynonyms+":: "+strings.Join(terms, ", ")
	switch {
	case len(c.Directives) > 0:
		last := c.Directives[len(c.Directives)-1]
		whole := c.text[last.lineStart:last.lineEnd]
		at, line = last.lineEnd, newline+strings.TrimSuffix(whole, withoutBullet(whole))+line
	case at > 0:
		line = newline + newline + line
	default:
		line += newline
	}
	return c.text[:at] + line + c.text[at:]
}

// Draft is a concept file yet to be written.
type Draft struct {
	Title, Description string
	// Directives come before the synonyms:: line. Only Name and Value are used.
	Directives []Directive
	Synonyms   []string
}

// Render returns the draft as markdown. The title and description stay text, whatever they hold.
func (d Draft) Render() ([]byte, error) {
	var out bytes.Buffer
	escape := strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, " #", ` \#`)
	fmt.Fprintf(&out, "#%s\n\n", escape.Replace(" "+words.OneLine(d.Title)))
	if description := words.OneLine(d.Description); description != "" {
		if _, isDirective := ParseDirective(description); isDirective {
			description = strings.Replace(description, "::", `\::`, 1)
		}
		if probe, _ := ParseLoosely("", []byte(description)); probe.Description != description {
			description = `\` + description
		}
		fmt.Fprintf(&out, "%s\n\n", description)
	}
	for _, directive := range d.Directives {
		fmt.Fprintf(&out, "%s:: %s\n", directive.Name, words.OneLine(directive.Value))
	}
	out.WriteString(DirectiveSynonyms + "::\n")
	concept, err := Parse(words.OneLine(d.Title)+".md", out.Bytes())
	if err != nil {
		return nil, err
	}
	return concept.Edit(d.Synonyms, nil)
}
