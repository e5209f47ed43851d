package kgbuild

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// directiveAlias is Logseq's name for a page's other names.
const directiveAlias = "alias"

// readAliases reads Logseq's alias:: lines, and the aliases of Obsidian's front matter.
func (p *parser) readAliases(frontMatter string) {
	p.Aliases = p.validTerms(slices.Concat(aliasesIn(frontMatter), p.List(directiveAlias)))
}

// aliasesIn finds none in front matter that is not YAML, which Obsidian does not read either.
func aliasesIn(frontMatter string) []Item {
	if !strings.Contains(frontMatter, "alias") {
		return nil
	}
	var fields struct{ Alias, Aliases yaml.Node }
	if yaml.Unmarshal([]byte(frontMatter), &fields) != nil {
		return nil
	}
	var aliases []Item
	add := func(text string, node *yaml.Node) {
		if term := (piece{text: text}).term(); term != "" && node.Tag != "!!null" {
			aliases = append(aliases, Item{term, node.Line + 1}) // the opening rule is line 1
		}
	}
	for _, field := range []*yaml.Node{&fields.Alias, &fields.Aliases} {
		for _, p := range splitList(field.Value) {
			add(p.text, field)
		}
		for _, item := range field.Content {
			add(item.Value, item)
		}
	}
	return aliases
}
