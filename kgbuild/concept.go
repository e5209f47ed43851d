// Package kgbuild is the only reader and writer of concept files: it parses them, edits their
// synonyms, compiles them to a thesaurus, and knows which of them a project or role means.
package kgbuild

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

// MaxFileBytes is the size of the largest concept file.
const MaxFileBytes = 16 << 20

// The directives that tkg gives a meaning to in a domain graph.
const (
	DirectiveSynonyms  = "synonyms"
	DirectiveAnchors   = "anchors"
	DirectiveAnchorsIn = "anchors-in"
	DirectiveAnchorsOf = "anchors-of"
	DirectiveRelated   = "related"
)

// Directives lists them.
var Directives = []string{DirectiveSynonyms, DirectiveAnchors, DirectiveAnchorsIn, DirectiveAnchorsOf, DirectiveRelated}

// Concept is one parsed concept file. Treat it as read-only.
type Concept struct {
	// Path is slash-separated, and relative to the project when the concept came from a Folder.
	Path string
	// Stem is the file's name without ".md". It names the concept, and is a key too.
	Stem string
	// Title is the first H1 as plain text, or empty.
	Title string
	// Description is the first paragraph of prose, on one line.
	Description string
	// Synonyms are the terms of every synonyms:: line, as spelled, repeats included.
	Synonyms []Item
	// Aliases are the other names that Logseq or Obsidian gave the page. They are keys too, and are never edited.
	Aliases []Item
	// Rule says which identifiers the concept takes.
	Rule Rule
	// Directives are all the `name:: value` lines, in order.
	Directives []Directive
	// Prose is every other line that is not blank, outside code fences, comments and front matter.
	Prose []Item
	// Source is the file's bytes.
	Source []byte

	text      string // Source, decoded and unwrapped
	globLines []globLine
	proseEnd  int // where in text the last line outside a fence or comment ends
	// descriptionLines are the first and the last.
	descriptionLines [2]int
	// Where a formatter has wrapped the directives, sourceLines has the line of Source for each of
	// text, and width is what it wrapped at, if that is known.
	sourceLines []int
	width       int
}

// Item is a piece of a concept file and its line, counted from 1.
type Item struct {
	Text string
	Line int
}

// Fault is something wrong at a place in a file. Line is 0 for the file as a whole.
type Fault struct {
	Path    string
	Line    int
	Problem string
	Remedy  string
}

func (f *Fault) Error() string {
	place := f.Path
	if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	return words.Printable(place + ": " + f.Problem + "; " + f.Remedy)
}

// Parse reads the concept file at the slash-separated path from data, which it keeps.
// The error, if any, joins a *Fault for each thing wrong.
func Parse(path string, data []byte) (*Concept, error) {
	concept, faults := ParseLoosely(path, data)
	if len(faults) > 0 {
		return nil, JoinFaults(faults)
	}
	return concept, nil
}

// JoinFaults returns the first ten faults as one error, or nil if there are none.
func JoinFaults(faults []*Fault) error {
	var errs []error
	for _, fault := range faults[:min(10, len(faults))] {
		errs = append(errs, fault)
	}
	return errors.Join(errs...)
}

// ParseLoosely is Parse for callers that go on after a fault: the concept holds what could be read.
func ParseLoosely(file string, data []byte) (*Concept, []*Fault) {
	name := path.Base(file)
	p := parser{Concept: &Concept{Path: file, Stem: strings.TrimSuffix(name, path.Ext(name)), Source: data}}
	switch {
	case len(data) > MaxFileBytes:
		p.fault(0, fmt.Sprintf("larger than %d MiB", MaxFileBytes>>20), "split the concept, or narrow its rule")
	case !utf8.ValidString(name):
		p.fault(0, "the file's name is not UTF-8", "rename it")
	default:
		p.text = string(safefile.Text(data))
		// A line may end in CR alone. Offsets must not move, so CRLF becomes a space and LF.
		front, body, _ := markdown.FrontMatter(strings.NewReplacer("\r\n", " \n", "\r", "\n").Replace(p.text))
		bodyStart := len(p.text) - len(body)
		p.readLines(bodyStart)
		if flat := p.unwrap(bodyStart); flat != nil {
			p = parser{Concept: flat}
			p.readLines(bodyStart)
		}
		p.Synonyms = p.validTerms(p.List(DirectiveSynonyms))
		p.readAliases(front)
		p.readRule()
	}
	return p.Concept, p.faults
}

// validTerms drops each term that is too long to be a key, and reports it.
func (p *parser) validTerms(terms []Item) []Item {
	var valid []Item
	for _, term := range terms {
		if len(term.Text) > thesaurus.MaxKeyBytes/2 && len(thesaurus.Key(term.Text)) > thesaurus.MaxKeyBytes {
			problem := fmt.Sprintf("a term is longer than %d bytes", thesaurus.MaxKeyBytes)
			p.fault(term.Line, problem, "separate terms with commas")
			continue
		}
		valid = append(valid, term)
	}
	return valid
}

// Claims returns all that the concept claims as keys: its stem, which has no line, its aliases and its synonyms.
func (c *Concept) Claims() []Item {
	return slices.Concat([]Item{{Text: c.Stem}}, c.Aliases, c.Synonyms)
}

// Name is the concept's nterm: its stem, composed, since macOS may hand back a file's name decomposed.
func (c *Concept) Name() string { return norm.NFC.String(c.Stem) }

// Display is the text that stands for the concept: its H1, else its stem.
func (c *Concept) Display() string { return cmp.Or(c.Title, c.Stem) }

// Terms returns the text of each of the Synonyms.
func (c *Concept) Terms() []string { return Texts(c.Synonyms) }

// Texts returns the text of each item.
func Texts(items []Item) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return texts
}

// Named returns the directives with a lower-case name, in order.
func (c *Concept) Named(name string) []Directive {
	var named []Directive
	for _, directive := range c.Directives {
		if directive.Name == name {
			named = append(named, directive)
		}
	}
	return named
}
